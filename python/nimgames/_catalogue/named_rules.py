"""The games of the catalogue that are nothing but a rule."""

import itertools
from collections.abc import Iterable, Mapping, Set
from typing import Any, SupportsIndex

from nimgames._catalogue.rule import Rule
from nimgames._positions.shapes import Parameters
from nimgames._run.errors import RulesError
from nimgames._run.integers import integer, show

# No rule with more is short enough.
_MOST_ITEMS = 50_000


def _items(collection: Any, what: str) -> list[Any]:
    if not isinstance(collection, Iterable) or isinstance(collection, str | bytes | Mapping):
        raise TypeError(f"{what} must be a collection, not {type(collection).__name__}")
    items = list(itertools.islice(collection, _MOST_ITEMS + 1))
    if len(items) > _MOST_ITEMS:
        raise RulesError(f"{what} may have at most {_MOST_ITEMS} items")
    return items


def _word(value: SupportsIndex, name: str, least: int) -> int:
    number = integer(value, name, least, RulesError)
    if number >= 2**63:
        raise RulesError(f"{name} is {show(number)}, but must be below 2^63; a Rule takes numbers of any size")
    return number


class VectorSubtraction(Rule, name="vector-subtraction", parameters=Parameters.LISTS):
    """Subtract one of some vectors.

    >>> VectorSubtraction([(1, 0), (1, 2)]).options((2, 2))
    [(1, 2), (1, 0)]
    """

    def __init__(self, steps: Iterable[Iterable[SupportsIndex]]) -> None:
        listed = _items(steps, "the steps")
        if any(isinstance(step, Set) for step in listed):
            raise TypeError("a step has an order, so it cannot be a set")
        vectors = {tuple(_word(entry, "an entry", -(2**63)) for entry in _items(step, "a step")) for step in listed}
        self._play_by("vector-subtraction", tuple(sorted(vectors)))


class HypergraphNim(Rule, name="hypergraph-nim", parameters=Parameters.LISTS):
    """Reduce any heaps of one edge, by at least one counter in all.

    An edge lists heaps, which are numbered from 0 to the last in any edge.

    >>> HypergraphNim([(0, 1), (2,)]).outcome((1, 2, 3))
    Outcome.P
    """

    def __init__(self, edges: Iterable[Iterable[SupportsIndex]]) -> None:
        sets = [{_word(heap, "a heap", 0) for heap in _items(edge, "an edge")} for edge in _items(edges, "the edges")]
        self._play_by("hypergraph-nim", tuple(sorted({tuple(sorted(edge)) for edge in sets})))


class CircularNim(Rule, name="circular-nim"):
    """Reduce any of k neighbours among n heaps in a ring, by at least one counter in all.

    >>> CircularNim(4, 2).outcome((2, 5, 2, 5))
    Outcome.P
    """

    def __init__(self, n: SupportsIndex, k: SupportsIndex) -> None:
        self._play_by("circular-nim", _word(n, "n", 1), _word(k, "k", 1))


class ExactNim(Rule, name="exact-nim"):
    """Reduce exactly k of n heaps.

    >>> ExactNim(3, 2).options((1, 2, 0))
    [(0, 1, 0), (0, 0, 0)]
    """

    def __init__(self, n: SupportsIndex, k: SupportsIndex) -> None:
        self._play_by("exact-nim", _word(n, "n", 1), _word(k, "k", 1))


class SlowNim(Rule, name="slow-nim"):
    """Take one counter from each of exactly k of n heaps.

    >>> SlowNim(3, 2).options((1, 2, 0))
    [(0, 1, 0)]
    """

    def __init__(self, n: SupportsIndex, k: SupportsIndex) -> None:
        self._play_by("slow-nim", _word(n, "n", 1), _word(k, "k", 1))


class FibonacciNim(Rule, name="fibonacci-nim"):
    """Take k counters, from 1 to the most that is allowed; the most then becomes 2k.

    A position is (heap, most).

    >>> FibonacciNim().outcome((13, 12))
    Outcome.P
    """

    def __init__(self) -> None:
        self._play_by("fibonacci-nim")


class Euclid(Rule, name="euclid"):
    """Take a multiple of one positive number from the other.

    >>> Euclid().winning_move((25, 7)).position
    (11, 7)
    """

    def __init__(self) -> None:
        self._play_by("euclid")
