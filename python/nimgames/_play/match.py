"""One match against the computer, for the notebook and the terminal alike."""

import collections
import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from nimgames._display.pieces import Picks
from nimgames._play.rules import Rules, Step

_MOST_NEWS = 24


class _Places(NamedTuple):
    """Where in a match's steps the moves are that some pieces stand for."""

    direct: list[int]
    implied: list[int]


class Match:
    """Between calls it is the user's turn, or the game is over.

    There is one selection: the `chosen` pieces, and the step that is `selected` once they stand for exactly one. A
    click, the list and a hint all set it, and nothing but `play` moves.
    """

    news: list[str]
    # The moves so far, and the state and that count before each of the user's.
    _played: int
    _earlier: list[tuple[Any, int]]

    def __init__(self, rules: Rules, start: Any, user_starts: bool) -> None:
        self.rules, self._start = rules, start
        # It changes with the state, so that a click can say which one it was meant for.
        self.turn = 0
        # Called when the computer starts to think, so that the move before can be shown.
        self.on_wait: Callable[[], None] = lambda: None
        self._begin(user_starts)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def is_users_turn(self) -> bool:
        return bool(self.steps) and self.rules.seat(self.state, self._played) == self.rules.user_seat

    def restart(self, user_starts: bool) -> None:
        with self._all_or_nothing():
            self._start = self.rules.start_again(self._start)
            self._begin(user_starts)

    def play(self, step: Step) -> None:
        with self._all_or_nothing():
            self._earlier = [*self._earlier, (self.state, self._played)]
            self.news = []
            self._make(step, "")
            self._answer()

    def undo(self) -> None:
        """Takes back the user's last move, and the answer to it."""
        if self._earlier:
            with self._all_or_nothing():
                *self._earlier, (state, self._played) = self._earlier
                self._reach(state)
                self.news = ["Your move."]

    @contextlib.contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """After an error or an interrupt, the match is as it was. For that, no list here is changed in place."""
        before, seat = dict(vars(self)), self.rules.user_seat
        try:
            yield
        except BaseException:
            vars(self).update(before, turn=self.turn + 1)
            self.rules.user_seat = seat
            raise

    def _begin(self, user_starts: bool) -> None:
        self.rules.user_seat, self._played = int(not user_starts), 0
        self._earlier, self.news = [], []
        self._reach(self._start)
        self._answer()

    def _reach(self, state: Any) -> None:
        self.state, self.steps = state, self.rules.steps(state)
        self.turn += 1
        self.chosen: Picks = frozenset()
        self.selected: Step | None = None
        self._is_clicked = False
        self._by_picks: dict[Picks, _Places] | None = None

    def _make(self, step: Step, remark: str) -> None:
        mover = self.rules.name(self.rules.seat(self.state, self._played))
        told = [f"{mover}: {step.words}. {remark}".rstrip(), *self.rules.events(self.state, step)]
        self.news = [*self.news, *told][-_MOST_NEWS:]
        self._played += 1
        self._reach(step.after)

    def _answer(self) -> None:
        while self.steps and not self.is_users_turn:
            self.on_wait()
            self._make(*self.rules.best(self.state, self.steps))
        self.news = [*self.news, "Your move." if self.steps else self.rules.result(self.state, self._played)]

    def select(self, step: Step | None) -> None:
        self.selected, self._is_clicked, self.news = step, False, ["Your move."]
        self.chosen = next(iter(self.rules.picks(self.state, step)), frozenset()) if step else frozenset()

    def hint(self) -> None:
        if self.steps:
            step, remark = self.rules.best(self.state, self.steps)
            self.select(step)
            self.news = [f"Hint: {step.words}. {remark}"]

    def _pointed_at(self) -> dict[Picks, _Places]:
        if self._by_picks is None:
            found: dict[Picks, _Places] = collections.defaultdict(lambda: _Places([], []))
            for place, step in enumerate(self.steps):
                for picks in set(self.rules.picks(self.state, step)):
                    found[picks].direct.append(place)
                for picks in set(self.rules.implied(self.state, step)):
                    found[picks].implied.append(place)
            self._by_picks = dict(found)
        return self._by_picks

    def _meant(self, chosen: Picks) -> list[int]:
        """The places of the moves that just these pieces stand for."""
        places = self._pointed_at().get(chosen) if chosen else None
        return places.direct or places.implied if places else []

    def _fitting(self, chosen: Picks) -> list[int]:
        """Those moves, and then the ones that more clicks could lead to."""
        larger = (places.direct + places.implied for picks, places in self._pointed_at().items() if picks >= chosen)
        return list(dict.fromkeys([*self._meant(chosen), *sorted(set().union(*larger))]))

    def offered(self) -> Sequence[int]:
        """The places in `steps` of the moves that the clicked pieces could belong to, or else of all."""
        return self._fitting(self.chosen) if self._is_clicked and self.chosen else range(len(self.steps))

    def click(self, name: str) -> None:
        """Chooses a piece, or lets go of it. The chosen pieces always belong to some move."""
        if not self.steps:
            return
        # A click looks at every step, so they are built now, and once.
        self.steps = list(self.steps)
        held = self.chosen if self._is_clicked else frozenset()
        chosen, remark = self.rules.drawing.clicked(self.state, name, held), ""
        if chosen and not self._fitting(chosen):
            chosen = self.rules.drawing.clicked(self.state, name, frozenset())
            if not self._fitting(chosen):
                self.news = [self.rules.drawing.refusal(name) or self.rules.refusal]
                return
            remark = "No move takes those pieces together, so only the last is chosen. "
        places = self._meant(chosen)
        self.chosen, self._is_clicked = chosen, True
        self.selected = self.steps[places[0]] if len(places) == 1 else None
        if self.selected or not chosen:
            self.news = [f"{remark}Your move."]
        elif places:
            self.news = [f"{remark}That can be done in several ways: choose one from the list."]
        else:
            self.news = [f"{remark}That is not a whole move yet: click more pieces, or choose from the list."]
