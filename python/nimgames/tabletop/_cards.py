"""Lobo 77 and Straw."""

import dataclasses
import random
from collections.abc import Callable
from typing import Any, ClassVar, Self, SupportsIndex

from nimgames._core import TableState
from nimgames._run.errors import RulesError
from nimgames._run.integers import flag, integer
from nimgames.tabletop._state import State, items, read_seed, small

_LEAST = -(2**31)
_STRAW_DECK = tuple(TableState.straw_deck())


@dataclasses.dataclass(frozen=True)
class _CardState(State):
    # The fields that are rules, and stay from one deal to the next.
    _OPTIONS: ClassVar[tuple[str, ...]]
    deal: ClassVar[Callable[..., Self]]

    hands: Any
    pile: Any
    _: dataclasses.KW_ONLY
    total: int = 0
    player: int = 0
    reversed: bool = False
    seed: int = 0

    def _read_table(self) -> None:
        hands = tuple(items(hand, "a hand", is_ordered=False) for hand in items(self.hands, "the hands"))
        self._set(hands=hands, pile=items(self.pile, "the pile"), played=(), seed=read_seed(self.seed))
        self._set(total=small(self.total, "the total", _LEAST), player=small(self.player, "the player"))
        flag(self.reversed, "reversed")

    def _dealt_anew(self) -> Self:
        """Another game with the same players, first player and rules. This one's seed decides the cards."""
        options = {name: getattr(self, name) for name in self._OPTIONS}
        dealt = self.deal(random.Random(self.seed).getrandbits(64), players=len(self.hands), **options)
        return dataclasses.replace(dealt, player=self.player)

    def _keep(self, native: TableState) -> None:
        table = native.fields()[0]
        self._set(_native=native, hands=tuple(map(tuple, table["hands"])), played=tuple(table["played"]))


def _arguments(table: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name != "played"}


def _dealt(name: str, seed: SupportsIndex | None, players: SupportsIndex, deck: Any = ()) -> dict[str, Any]:
    count = min(integer(players, "players", 2, RulesError), 2**31)
    return _arguments(TableState.deal(name, read_seed(seed), count, deck)[0])


@dataclasses.dataclass(frozen=True, kw_only=True)
class Lobo77(_CardState):
    """Lobo 77. Play a card and announce the total; 11, 22 and so on cost a chip, and 77 or more ends the round too.

    A card, and a move, is a number, "x2" or "reverse". The pile is listed from the top, `played` is the rest of the
    deck, and `seed` decides later shuffles. `chips`, which are the scores, are -1 for a player who is out. `owed` is
    2 after an x2 and 1 between the two cards that answer it.

    No rule book settles the last three options, and their defaults are this project's choice: whether it costs a chip
    to repeat a total such as 22, or to announce such as -11, and whether a reverse gives one of two another turn.

    >>> ng.tabletop.Lobo77.deal(seed=1, players=3).scores
    (3, 3, 3)
    """

    _OPTIONS = ("repeat_costs", "negative_costs", "reverse_replays")

    chips: Any = None
    owed: int = 0
    repeat_costs: bool = True
    negative_costs: bool = False
    reverse_replays: bool = False

    def __post_init__(self) -> None:
        self._read_table()
        for name in self._OPTIONS:
            flag(getattr(self, name), name)
        chips = items([3] * len(self.hands) if self.chips is None else self.chips, "the chips")
        self._set(chips=tuple(small(count, "a count of chips", -1) for count in chips), owed=small(self.owed, "owed"))
        self._keep(TableState.lobo(self, self.chips, self.owed))

    @classmethod
    def deal(cls, seed: SupportsIndex | None = None, *, players: SupportsIndex = 2, **options: Any) -> Self:
        """A game of 2 to 8 players, which is the same for the same seed on every platform and in every release.

        >>> ng.tabletop.Lobo77.deal(seed=1).hands[0]
        (-10, 6, 10, 10, 10)
        """
        return cls(**_dealt("lobo", seed, players), **options)

    def _changes(self, after: TableState, move: Any) -> dict[str, Any]:
        table, owed = after.fields()
        return _arguments(table) | {"chips": after.scores(), "owed": owed}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Straw(_CardState):
    """Straw. Load cards on the camel; whoever passes 50 scores nothing, the others score their hands, and 100 wins.

    A card is a weight, below 0 for a carpet, or "lamp", "reverse", "copy" or "straw". A move is a card, or ("lamp",
    weight). `total` is the load, `points` are the scores, and `last` is what a copy would do: (weight, reverses). The
    other fields are as in Lobo77.

    No rule book settles the last four options, and their defaults are this project's choice: the deck of 64, the
    Straw's weight below 50, whether a load can go below 0, and whether a tie for the lead ends the game.

    >>> len(ng.tabletop.Straw.deal(seed=1, players=6).pile)
    40
    """

    _OPTIONS = ("deck", "straw_weight", "negative_loads", "ties_end")

    points: Any = None
    last: tuple[int, bool] = (0, False)
    deck: Any = _STRAW_DECK
    straw_weight: int = 1
    negative_loads: bool = False
    ties_end: bool = False

    def __post_init__(self) -> None:
        self._read_table()
        for name in ("negative_loads", "ties_end"):
            flag(getattr(self, name), name)
        points = items([0] * len(self.hands) if self.points is None else self.points, "the points")
        weight, reverses = items(self.last, "last", 2)
        self._set(
            points=tuple(small(count, "a score") for count in points),
            deck=items(self.deck, "the deck", is_ordered=False),
        )
        self._set(last=(small(weight, "the last weight", _LEAST), flag(reverses, "the second item of last")))
        self._set(straw_weight=min(integer(self.straw_weight, "straw_weight", 0, RulesError), 11))
        self._keep(TableState.straw(self, self.points, self.last))

    @classmethod
    def deal(cls, seed: SupportsIndex | None = None, *, players: SupportsIndex = 2, **options: Any) -> Self:
        """A game of 2 to 6 players, which is the same for the same seed on every platform and in every release.

        >>> ng.tabletop.Straw.deal(seed=1).hands[0]
        (1, 1, 4, 9)
        """
        deck = items(options.pop("deck", _STRAW_DECK), "the deck", is_ordered=False)
        return cls(**_dealt("straw", seed, players, deck), deck=deck, **options)

    def _read_move(self, move: Any) -> Any:
        if not isinstance(move, tuple | list):
            return move, None
        card, weight = items(move, 'a move such as ("lamp", 5)', 2)
        return card, small(weight, "a lamp's weight", _LEAST)

    def _write_move(self, move: Any) -> Any:
        return move[0] if move[1] is None else move

    def _changes(self, after: TableState, move: Any) -> dict[str, Any]:
        table, last = after.fields()
        return _arguments(table) | {"points": after.scores(), "last": last}
