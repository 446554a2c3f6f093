"""What the states of all table games offer."""

import dataclasses
import functools
import itertools
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, Self, SupportsIndex

from nimgames import _core
from nimgames._run.errors import LimitError, PositionError
from nimgames._run.integers import WORD_MAX, integer, show
from nimgames._run.limits import Limits, as_words
from nimgames._run.progress import Progress

_MOST_ITEMS = 1024


@dataclasses.dataclass(frozen=True)
class Solution:
    """The result of best play. `margin` is player 0's points less player 1's, and `winner` is None for a draw.

    >>> ng.tabletop.Colors([["red"]]).solve()
    Solution(winner=1, margin=-1, move=((0, 0),))
    """

    winner: int | None
    margin: int
    move: Any


class State:
    """One state of a table game. It never changes; `play` gives the next.

    >>> state = ng.tabletop.Lobo77.deal(seed=1)
    >>> state.play(state.best_move(nodes=1000, seed=1)).player
    1
    """

    player: int
    _native: _core.TableState

    def _set(self, **fields: Any) -> None:
        vars(self).update(fields)

    def _arguments(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}  # type: ignore[arg-type]

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._arguments()), ()

    def _read_move(self, move: Any) -> Any:
        return move

    def _write_move(self, move: Any) -> Any:
        return move

    def _changes(self, after: _core.TableState, move: Any) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def scores(self) -> tuple[int, ...]:
        """Each player's points.

        >>> ng.tabletop.Lobo77.deal(seed=1).scores
        (3, 3)
        """
        return tuple(self._native.scores())

    @property
    def is_over(self) -> bool:
        """Whether the whole game has ended.

        >>> ng.tabletop.Colors([["red"]]).play([(0, 0)]).is_over
        True
        """
        return not self._native.moves()

    def legal_moves(self) -> list[Any]:
        """The distinct moves of the player to move.

        >>> ng.tabletop.Colors([["red", "blue"]]).legal_moves()
        [((0, 0), (0, 1)), ((0, 0),), ((0, 1),)]
        """
        return list(map(self._write_move, self._native.moves()))

    def play(self, move: Any) -> Self:
        """The state after a move. An illegal one is a PositionError.

        >>> ng.tabletop.Colors([["red", "blue"]]).play([(0, 1)]).grid
        (('red', None),)
        """
        move = self._read_move(move)
        return type(self)(**self._arguments() | self._changes(self._native.play(move), move))

    def solve(self, *, limits: Limits | None = None, progress: Progress = None) -> Solution:
        """The exact result for two players: of the game, or of the round with every card in view.

        >>> ng.tabletop.Colors([["red", "red", "blue"]]).solve()
        Solution(winner=0, margin=1, move=((0, 0), (0, 1)))
        """
        memory, positions, *_ = as_words(Limits() if limits is None else limits)
        try:
            winner, margin, move = self._native.solve(memory, positions, progress)
        except LimitError as error:
            error.advice = f"pass limits=nimgames.Limits({error.limit}=...)"
            raise
        return Solution(winner, margin, None if move is None else self._write_move(move))

    def best_move(
        self, seconds: float | None = None, nodes: SupportsIndex | None = None, seed: SupportsIndex | None = None
    ) -> Any:
        """The best move found within either bound, by default one second, or None if the game is over.

        It is exact where it can be, and sees no card that the player cannot. With nodes and a seed, it repeats.

        >>> ng.tabletop.Colors([["red", "red", "blue"]]).best_move(nodes=1000, seed=1)
        ((0, 0), (0, 1))
        """
        return self._choose(seconds, nodes, seed)[0]

    def _choose(
        self, seconds: float | None, nodes: SupportsIndex | None, seed: SupportsIndex | None
    ) -> tuple[Any, bool]:
        """The move, and whether it is exact."""
        if seconds is not None and (isinstance(seconds, bool) or not isinstance(seconds, numbers.Real)):
            raise TypeError(f"seconds must be a number, not {type(seconds).__name__}")
        if seconds is not None and not 0 <= seconds < 1e9:
            raise ValueError(f"seconds is {seconds}, but must be from 0 to 1e9")
        most = None if nodes is None else min(integer(nodes, "nodes"), WORD_MAX)
        found = self._native.choose(seconds, most, read_seed(seed))
        return (None, True) if found is None else (self._write_move(found[0]), found[1])


def read_seed(seed: SupportsIndex | None) -> int:
    """One word. None is a new one each time."""
    number = int.from_bytes(os.urandom(8)) if seed is None else integer(seed, "seed")
    if number <= WORD_MAX:
        return number
    import hashlib

    return int.from_bytes(hashlib.sha256(number.to_bytes(number.bit_length() // 8 + 1)).digest()[:8])


def small(value: SupportsIndex, name: str, least: int = 0) -> int:
    """An integer that fits the crate's words. The crate checks its range further."""
    if (number := integer(value, name, least, PositionError)) >= 2**31:
        raise PositionError(f"{name} is {show(number)[:90]}, which is too large")
    return number


def items(given: Any, what: str, count: int | None = None, *, is_ordered: bool = True) -> tuple[Any, ...]:
    """The items of a short iterable, with NumPy's scalars as Python's."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise PositionError(f"{what} must be a sequence, not {type(given).__name__}")
    if isinstance(given, Mapping) or (isinstance(given, set | frozenset) and is_ordered):
        raise TypeError(f"{what} must be a sequence, not {type(given).__name__}")
    found = tuple(
        item.item() if getattr(item, "ndim", None) == 0 else item for item in itertools.islice(given, _MOST_ITEMS + 1)
    )
    if len(found) > _MOST_ITEMS or count not in (None, len(found)):
        raise PositionError(f"{what} must have {count or f'at most {_MOST_ITEMS}'} items")
    return found
