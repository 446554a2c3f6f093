"""The table games, as a match needs them."""

import abc
import collections
from collections.abc import Sequence
from typing import Any

from nimgames._display.pieces import Picks
from nimgames._play.drawings import Grid, Hand
from nimgames._play.rules import DRAWN, WON, Rules, Step
from nimgames.tabletop import Apples, Colors, Lobo77, State, Straw

_THINKING_SECONDS = 0.5
_APPLES_TO_WIN, _LOBO_ROUND_END = 11, 77


def rules_of(start: State) -> Rules:
    if isinstance(start, Apples):
        return _AppleRules(start)
    if isinstance(start, Colors):
        return _ColorRules(start)
    return _CardRules(start)


class _TableRules(Rules):
    def __init__(self, start: State) -> None:
        self._first, self._count = start.player, len(start.scores)

    @abc.abstractmethod
    def _words(self, move: Any) -> str: ...

    def _step(self, state: State, move: Any) -> Step:
        return Step(self._words(move), state.play(move), move)

    def steps(self, state: State) -> list[Step]:
        return [self._step(state, move) for move in state.legal_moves()]

    def seat(self, state: State, played: int) -> int:
        return (state.player - self._first) % len(state.scores)

    def best(self, state: State, steps: Sequence[Step]) -> tuple[Step, str]:
        move, is_exact = state._choose(_THINKING_SECONDS, None, None)
        remark = "This is best play." if is_exact else "The game is not solved from here, so this is an estimate."
        return self._step(state, move), remark

    def _player(self, seat: int) -> int:
        return (self._first + seat) % self._count

    def _user(self) -> int:
        return self._player(self.user_seat)

    def _name_of(self, player: int) -> str:
        """Computers are numbered in the order of their seats after the user's."""
        after_user = (player - self._user()) % self._count
        return "You" if not after_user else "The computer" if self._count == 2 else f"Computer {after_user}"

    def name(self, seat: int) -> str:
        return self._name_of(self._player(seat))

    def _does(self, player: int, you_do: str, it_does: str) -> str:
        return f"{self._name_of(player)} {you_do if player == self._user() else it_does}"

    def _scores(self, scores: Sequence[object], what: str) -> str:
        players = [self._player(self.user_seat + step) for step in range(self._count)]
        return f"{what}: {', '.join(f'{self._name_of(player).lower()} {scores[player]}' for player in players)}."

    @abc.abstractmethod
    def _why_over(self, state: Any) -> str: ...

    def result(self, state: State, played: int) -> str:
        leaders = [player for player, score in enumerate(state.scores) if score == max(state.scores)]
        if self._user() in leaders:
            return f"{self._why_over(state)} {WON if len(leaders) == 1 else DRAWN}"
        winners = " and ".join(map(self._name_of, leaders))
        return f"{self._why_over(state)} {winners} {'wins' if len(leaders) == 1 else 'win'}."


class _GridRules(_TableRules):
    def __init__(self, start: Apples | Colors) -> None:
        super().__init__(start)
        self.drawing = Grid(start)

    @abc.abstractmethod
    def _cells(self, move: Any) -> list[tuple[int, int]]: ...

    @abc.abstractmethod
    def _held(self, held: Any) -> str: ...

    def _words(self, move: Any) -> str:
        return f"take {' '.join(map(str, self._cells(move)))}"

    def picks(self, state: State, step: Step) -> list[Picks]:
        return [frozenset(f"{row}:{column}" for row, column in self._cells(step.move))]

    def facts(self, state: Apples | Colors) -> list[str]:
        own, other = self._held(state.held[self._user()]), self._held(state.held[1 - self._user()])
        return [f"You hold {own}.", f"The computer holds {other}."]


class _AppleRules(_GridRules):
    title = (
        "22 Apples: take a token in line with the picker, P. Exactly 11 red and 11 green wins, and more of either "
        "loses. Rows and columns count from 0."
    )
    refusal = "That cannot be taken: take a token in the row or the column of the picker, P."

    def _why_over(self, state: Apples) -> str:
        for player, held in enumerate(state.held):
            if max(held) > _APPLES_TO_WIN:
                return f"{self._does(player, 'hold', 'holds')} {self._held(held)}, and more than 11 of a colour loses."
            if min(held) == _APPLES_TO_WIN:
                return f"{self._does(player, 'hold', 'holds')} exactly {self._held(held)}."
        return f"{self._does(state.player, 'have', 'has')} no token in reach."

    def _cells(self, move: Any) -> list[tuple[int, int]]:
        return [move]

    def _held(self, held: Any) -> str:
        return f"{held[0]} red and {held[1]} green"


class _ColorRules(_GridRules):
    def __init__(self, start: Colors) -> None:
        super().__init__(start)
        self.title = (
            f"Colors: take up to {start.max_take} chips in an unbroken line. You score each colour that you hold "
            "evenly. Rows and columns count from 0."
        )

    def _why_over(self, state: Colors) -> str:
        return f"The board is empty. {self._scores(state.scores, 'Colours held evenly')}"

    def _cells(self, move: Any) -> list[tuple[int, int]]:
        return list(move)

    def _held(self, held: Any) -> str:
        counts = collections.Counter(held)
        return ", ".join(f"{count} of colour {label}" for label, count in counts.items()) or "nothing"


class _CardRules(_TableRules):
    refusal = "That card cannot be played now: the first answer to an x2 may not be another."

    def __init__(self, start: State) -> None:
        super().__init__(start)
        self.drawing = Hand(self._user)
        self.title = (
            "Lobo 77: a total of 11, 22 and so on costs a chip, and so does 77 or more, which ends the round."
            if isinstance(start, Lobo77)
            else "Straw: whoever takes the load past 50 scores nothing, the others score their hands, and 100 wins."
        )

    def _is_user_out(self, state: State) -> bool:
        return isinstance(state, Lobo77) and state.scores[self._user()] < 0

    def steps(self, state: State) -> list[Step]:
        """The match ends for a user who is out, though the computers could play on."""
        return [] if self._is_user_out(state) else super().steps(state)

    def start_again(self, last_start: Lobo77 | Straw) -> State:
        return last_start._dealt_anew()

    def result(self, state: State, played: int) -> str:
        if state.is_over:
            return super().result(state, played)
        return "You are out, and so you lose."

    def _words(self, move: Any) -> str:
        return f"play {' '.join(map(str, move)) if isinstance(move, tuple) else move}"

    def picks(self, state: Lobo77 | Straw, step: Step) -> list[Picks]:
        played = step.move[0] if isinstance(step.move, tuple) else step.move
        return [frozenset({str(place)}) for place, card in enumerate(state.hands[state.player]) if card == played]

    def facts(self, state: Lobo77 | Straw) -> list[str]:
        if isinstance(state, Straw):
            score, total = self._scores(state.scores, "Points"), f"The load is {state.total}."
        else:
            score = self._scores([chips if chips >= 0 else "out" for chips in state.scores], "Chips")
            total = f"The total is {state.total}.{' After an x2, two cards are to be played.' * (state.owed == 2)}"
        return [score] if state.is_over or self._is_user_out(state) else [score, total]

    def events(self, state: Lobo77 | Straw, step: Step) -> list[str]:
        changes = [after - before for before, after in zip(state.scores, step.after.scores, strict=True)]
        new_round = [] if step.after.is_over or self._is_user_out(step.after) else ["A new round is dealt."]
        if isinstance(state, Straw):
            others = (player for player in range(self._count) if player != state.player)
            is_dealt_anew = any(state.hands[player] != step.after.hands[player] for player in others)
            if not (is_dealt_anew or any(changes)):
                return []
            why = "the Straw is played on exactly 50" if changes[state.player] else "the load passes 50"
            return [f"The round ends, as {why}. {self._scores(changes, 'Points won')}", *new_round]
        total = state.total + (step.move if isinstance(step.move, int) else 0)
        losses = [
            f"{self._does(player, *(('are out', 'is out') if chips < 0 else ('lose a chip', 'loses a chip')))}, "
            f"as the total is {total}."
            for player, chips in enumerate(step.after.scores)
            if changes[player]
        ]
        return [*losses, "The round ends.", *new_round] if total >= _LOBO_ROUND_END else losses

    def _why_over(self, state: Lobo77 | Straw) -> str:
        if isinstance(state, Straw):
            return "The highest score wins once it reaches 100."
        return "Only one player is left."
