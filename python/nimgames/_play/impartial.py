"""An impartial game, as a match needs it."""

import random
from collections.abc import Sequence
from typing import Any

from nimgames import _core
from nimgames._display.pieces import Picks
from nimgames._display.words import brief_move
from nimgames._game.game import Game
from nimgames._play.rules import LOST, WON, Rules, Step
from nimgames._run.deadline import OutOfTime, time_limit
from nimgames._run.errors import LimitError

_THINKING_SECONDS = 3


def _step(words: str, before: Any, after: Any) -> Step:
    return Step(brief_move(words, before, after), after)


class _Steps(Sequence[Step]):
    """Built on access, as a large heap has millions."""

    def __init__(self, moves: _core.MoveList, state: Any) -> None:
        self._moves, self._state = moves, state

    def __len__(self) -> int:
        return len(self._moves)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        return _step(self._moves.describe(place), self._state, self._moves.after(place))


class Impartial(Rules):
    def __init__(self, game: Game, misere: bool) -> None:
        self.game, self.misere, self.drawing = game, misere, game._drawing()
        self.title = f"{game._title()}: the last player to move {'loses' if misere else 'wins'}."

    def steps(self, state: Any) -> Sequence[Step]:
        try:
            steps = _Steps(self.game._options(state), state)
        except LimitError as error:
            if error.limit == "options":
                error.reason = f"a match lists every move, and here there are more than {self.game.limits.options}"
            raise
        # A user's rule may give one option twice.
        return list({step.after: step for step in steps}.values()) if self.game._runs_python else steps

    def picks(self, state: Any, step: Step) -> list[Picks]:
        return self.drawing.taken(state, step.after)

    def implied(self, state: Any, step: Step) -> list[Picks]:
        return self.drawing.implied(state, step.after)

    def seat(self, state: Any, played: int) -> int:
        return played % 2

    def best(self, state: Any, steps: Sequence[Step]) -> tuple[Step, str]:
        try:
            with time_limit(_THINKING_SECONDS) as deadline:
                if move := self.game.winning_move(state, misere=self.misere, progress=deadline.check):
                    return _step(str(move), state, move.position), "This wins with best play."
                if draws := self.game.drawing_moves(state, misere=self.misere, progress=deadline.check):
                    move = random.choice(draws)
                    return _step(str(move), state, move.position), "With best play this is a draw, and never ends."
        except (LimitError, OutOfTime):
            return random.choice(steps), "The position is too large to solve quickly, so this is a guess."
        return random.choice(steps), "No move wins against best play."

    def result(self, state: Any, played: int) -> str:
        is_stuck = self.seat(state, played) == self.user_seat
        return f"{'You have' if is_stuck else 'The computer has'} no move. {WON if is_stuck == self.misere else LOST}"
