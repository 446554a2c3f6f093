"""Coin-turning games, and their products."""

import functools
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex

from nimgames._catalogue.base import CatalogueGame
from nimgames._positions.shapes import Parameters, Shape
from nimgames._run.errors import RulesError
from nimgames._run.integers import WORD_MAX, flag, integer
from nimgames._run.progress import Progress

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MAX_COUNTS = 1_000_000


def _read_counts(counts: Iterable[SupportsIndex]) -> tuple[int, ...]:
    if isinstance(counts, str | bytes) or not isinstance(counts, Iterable):
        raise TypeError(f"counts must be a collection, such as [1, 2], or None, not {type(counts).__name__}")
    read = set()
    for place, count in enumerate(counts):
        read.add(number := integer(count, "a count of coins", 1, RulesError))
        if place >= _MAX_COUNTS or number > WORD_MAX:
            raise RulesError(f"there are at most {_MAX_COUNTS} counts, each below 2^64; None is any number")
    return tuple(sorted(read))


class CoinTurning(CatalogueGame, name="coin-turning", shape=Shape.COINS, parameters=Parameters.AMOUNTS):
    """Turn over one of these numbers of coins, the highest from heads to tails.

    A position is the coins that show heads, numbered from 0. `counts=None` is any number of coins, and with
    `consecutive=True` they must be next to each other. `a * b` is the product of two such games.

    >>> mock_turtles = CoinTurning([1, 2, 3])
    >>> mock_turtles.grundy({2, 4}), str(mock_turtles.winning_move({2, 4}))
    (12, 'turn coins 2 and 4')
    """

    def __init__(self, counts: Iterable[SupportsIndex] | None, *, consecutive: bool = False) -> None:
        self._counts = None if counts is None else _read_counts(counts)
        self._play_by("coin-turning", self._counts, flag(consecutive, "consecutive"))

    @property
    def counts(self) -> tuple[int, ...] | None:
        """How many coins a move may turn, or None for any number.

        >>> CoinTurning(range(3, 0, -1)).counts
        (1, 2, 3)
        """
        return self._counts

    @property
    def consecutive(self) -> bool:
        """Whether the coins of one move must be next to each other.

        >>> CoinTurning([2]).consecutive
        False
        """
        return bool(self._native_rules[2])

    def sequence(self, n: SupportsIndex, *, progress: Progress = None) -> "NDArray[Any]":
        """The values of coins 0 to n - 1, each on its own. The dtype is int32, or int64 or object if a value needs it.

        >>> CoinTurning(None, consecutive=True).sequence(8)
        array([1, 2, 1, 4, 1, 2, 1, 8], dtype=int32)
        """
        import numpy as np

        values = self._coin_values(min(integer(n, "n"), WORD_MAX), progress)
        largest = max(values, default=0)
        return np.array(values, np.int32 if largest < 2**31 else np.int64 if largest < 2**63 else object)

    def __mul__(self, other: "CoinTurning") -> CatalogueGame:
        """The game on coins (row, col), in which a move turns the rows of one move by the columns of another.

        >>> (CoinTurning([2]) * CoinTurning([2])).grundy([(2, 3)])
        1
        """
        return _Product(self, other) if isinstance(other, CoinTurning) else NotImplemented

    def __repr__(self) -> str:
        counts = None if self.counts is None else list(self.counts)
        return f"{type(self).__name__}({counts}{', consecutive=True' * self.consecutive})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled_as(functools.partial(type(self), consecutive=self.consecutive), self.counts)


class _Product(CatalogueGame, shape=Shape.COIN_BOARD):
    def __init__(self, rows: CoinTurning, columns: CoinTurning) -> None:
        self._factors = rows, columns
        self._play_by("coin-product", rows._arguments(), columns._arguments())

    def __mul__(self, other: object) -> NoReturn:
        raise TypeError("a product has two factors, each a CoinTurning")

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return " * ".join(map(repr, self._factors))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled_as(operator.mul, *self._factors)
