"""22 Apples and Colors."""

import collections
import dataclasses
import re
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, Literal, Self, SupportsIndex

from nimgames._core import TableState
from nimgames._run.errors import PositionError, RulesError
from nimgames._run.integers import integer
from nimgames.tabletop._state import State, items, read_seed, small


def _cell(cell: Any) -> tuple[int, int]:
    row, column = items(cell, "a cell, (row, col),", 2)
    return small(row, "a row"), small(column, "a column")


def _counted(counts: Mapping[Hashable, SupportsIndex]) -> Iterator[Hashable]:
    return collections.Counter({label: small(count, "a count of chips") for label, count in counts.items()}).elements()


def _apples(held: Any) -> tuple[int, int]:
    """The red and the green apples, from those two numbers or from tokens."""
    tokens = items(held, "what a player holds", is_ordered=False)
    if len(tokens) == 2 and not any(isinstance(token, str) for token in tokens):
        if isinstance(held, set | frozenset):
            raise TypeError("the totals (red, green) have an order, so they cannot be a set")
        red, green = (small(count, "a count of apples") for count in tokens)
    elif all(isinstance(token, str) and re.fullmatch("[rg][1235]", token) for token in tokens):
        red, green = (sum(int(token[1]) for token in tokens if token[0] == color) for color in "rg")
    else:
        raise PositionError('a player holds tokens, such as ["r3", "g5"], or the totals (red, green)')
    return min(red, 255), min(green, 255)


@dataclasses.dataclass(frozen=True)
class Apples(State):
    """22 Apples. Take a token in the picker's row or column; 11 red and 11 green wins, and more of a colour loses.

    A cell of the 5 by 5 grid is such as "r3" or "g5", or "P" for the picker, or None. A move is (row, col), and the
    winner scores 1. `held` is each player's tokens or (red, green) totals, and is kept as totals. `stuck` says what
    becomes of a player with no token in reach.

    >>> ng.tabletop.Apples.deal(seed=1).solve().winner in (0, 1)
    True
    """

    grid: Any
    _: dataclasses.KW_ONLY
    stuck: Literal["loses", "wins"] = "loses"
    held: Any = None
    player: int = 0

    def __post_init__(self) -> None:
        if self.stuck not in ("loses", "wins"):
            raise RulesError(f'stuck is {self.stuck!r}, but must be "loses" or "wins"')
        grid = tuple(items(row, "a row of the 5 by 5 grid", 5) for row in items(self.grid, "the 5 by 5 grid", 5))
        if not all(cell is None or isinstance(cell, str) for row in grid for cell in row):
            raise PositionError('a cell must be such as "r3" or "g5", or "P" or None')
        held = tuple(map(_apples, items(((), ()) if self.held is None else self.held, "held", 2)))
        player = small(self.player, "the player")
        self._set(
            grid=grid, held=held, player=player, _native=TableState.apples(grid, held, player, self.stuck == "wins")
        )

    @classmethod
    def deal(cls, seed: SupportsIndex | None = None, *, stuck: Literal["loses", "wins"] = "loses") -> Self:
        """A shuffled grid, which is the same for the same seed on every platform and in every release.

        >>> ng.tabletop.Apples.deal(seed=1).grid[0]
        ('r1', 'r1', 'g5', 'r3', 'P')
        """
        return cls(TableState.deal("apples", read_seed(seed), 2, ())[0], stuck=stuck)

    def _read_move(self, move: Any) -> Any:
        return _cell(move)

    def _changes(self, after: TableState, move: Any) -> dict[str, Any]:
        grid, held = after.fields()
        return {"grid": grid, "held": held, "player": 1 - self.player}


@dataclasses.dataclass(frozen=True)
class Colors(State):
    """Colors. Take 1 to max_take chips in an unbroken line; each player scores the colours that they hold evenly.

    The grid is any rectangle of colour labels or None, with at most 64 chips. A move is a tuple of cells (row, col).
    `held` is each player's chips, as a list of labels or as counts by label.

    >>> len(ng.tabletop.Colors.deal(seed=1).legal_moves())
    413
    """

    grid: Any
    _: dataclasses.KW_ONLY
    max_take: int = 4
    held: Any = None
    player: int = 0

    def __post_init__(self) -> None:
        grid = tuple(items(row, "a row of the grid") for row in items(self.grid, "the grid"))
        hands = items(((), ()) if self.held is None else self.held, "held", 2)
        chips = (_counted(hand) if isinstance(hand, Mapping) else hand for hand in hands)
        held = tuple(tuple(sorted(items(hand, "what a player holds", is_ordered=False), key=repr)) for hand in chips)
        numbers: dict[Hashable, int] = {}

        def number(label: Hashable) -> int | None:
            return None if label is None else min(numbers.setdefault(label, len(numbers)), 255)

        if None in (*held[0], *held[1]):
            raise PositionError("None is no colour, so a player cannot hold it")
        player, max_take = small(self.player, "the player"), integer(self.max_take, "max_take", 1, RulesError)
        rows, taken = ([list(map(number, line)) for line in lines] for lines in (grid, held))
        native = TableState.colors(rows, taken, player, min(max_take, 64))
        self._set(grid=grid, held=held, player=player, max_take=max_take, _native=native)

    @classmethod
    def deal(cls, seed: SupportsIndex | None = None, *, max_take: int = 4) -> Self:
        """Seven chips in each of seven colours, the same for the same seed on every platform and in every release.

        >>> ng.tabletop.Colors.deal(seed=1).grid[0]
        (1, 6, 6, 2, 0, 2, 6)
        """
        return cls(TableState.deal("colors", read_seed(seed), 2, ()), max_take=max_take)

    def _read_move(self, move: Any) -> Any:
        return [_cell(cell) for cell in items(move, "a move, a tuple of cells,", is_ordered=False)]

    def _write_move(self, move: Any) -> Any:
        return tuple(move)

    def _changes(self, after: TableState, move: Any) -> dict[str, Any]:
        grid, held = list(map(list, self.grid)), list(map(list, self.held))
        for row, column in move:
            held[self.player].append(grid[row][column])
            grid[row][column] = None
        return {"grid": grid, "held": held, "player": 1 - self.player}
