"""Subtraction games."""

import itertools
from collections.abc import Callable, Iterable
from typing import SupportsIndex, TypeAlias

from nimgames._catalogue import stand_ins
from nimgames._catalogue.heap import HeapGame
from nimgames._positions.shapes import Parameters
from nimgames._run.errors import RulesError
from nimgames._run.integers import integer, show

Generated: TypeAlias = Callable[[], Iterable[SupportsIndex]]

MAX_AMOUNTS = 10_000_000
_NAMED = ("squares", "primes")


def _finite(amounts: Iterable[SupportsIndex], advice: str) -> tuple[int, ...]:
    if isinstance(amounts, str | bytes) or not isinstance(amounts, Iterable):
        raise TypeError(f"the amounts must be a collection of integers, not {type(amounts).__name__}")
    listed = [integer(amount, "an amount", 1, RulesError) for amount in itertools.islice(amounts, MAX_AMOUNTS + 1)]
    if len(listed) > MAX_AMOUNTS:
        raise RulesError(f"there are more than {MAX_AMOUNTS} amounts{advice}")
    if (largest := max(listed, default=0)) >= 2**63:
        raise RulesError(f"an amount is {show(largest)}, but must be below 2^63")
    return tuple(sorted(set(listed)))


class Subtraction(HeapGame, name="subtraction", parameters=Parameters.AMOUNTS_OR_NAME):
    """Take one of some amounts from one heap.

    The amounts are a finite collection, "squares", "primes", or a function that yields them in increasing order.

    >>> Subtraction([2, 4, 7]).period()
    Period(preperiod=8, period=3, saltus=0, proved=True)
    """

    def __init__(self, amounts: Iterable[SupportsIndex] | str | Generated) -> None:
        self._amounts: tuple[int, ...] | str | Generated
        if isinstance(amounts, str):
            self._amounts = amounts.strip().casefold()
            if self._amounts not in _NAMED:
                raise RulesError(f'the amounts are {amounts[:40]!r}, but those with a name are "squares" and "primes"')
        elif callable(amounts):
            self._amounts = amounts
        else:
            self._amounts = _finite(amounts, "; for endless ones, pass a function that yields them")
        self._play_by("subtraction", self._amounts)

    @property
    def amounts(self) -> tuple[int, ...] | str | Generated:
        """The amounts in increasing order, or the name or the function that gives them.

        >>> Subtraction({4, 1, 3}).amounts
        (1, 3, 4)
        """
        return self._amounts

    _as_rule = stand_ins.as_rule


class AllBut(HeapGame, name="all-but", parameters=Parameters.AMOUNTS):
    """Take any number of counters from one heap, other than these amounts.

    >>> AllBut([2, 3, 4]).sequence(10)
    array([0, 1, 0, 1, 0, 1, 2, 3, 2, 3], dtype=int32)
    """

    def __init__(self, amounts: Iterable[SupportsIndex]) -> None:
        self._amounts = _finite(amounts, "")
        self._play_by("all-but", self._amounts)

    @property
    def amounts(self) -> tuple[int, ...]:
        """The amounts that may not be taken, in increasing order.

        >>> AllBut({4, 2}).amounts
        (2, 4)
        """
        return self._amounts
