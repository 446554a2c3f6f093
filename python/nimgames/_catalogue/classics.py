"""The games that a formula solves."""

from typing import TYPE_CHECKING, Any, SupportsIndex

from nimgames import _core
from nimgames._catalogue import stand_ins
from nimgames._catalogue.base import CatalogueGame
from nimgames._catalogue.heap import HeapGame
from nimgames._catalogue.rule import ChangedRule
from nimgames._game.changed import Change
from nimgames._game.game import Game
from nimgames._positions.shapes import Shape
from nimgames._run.errors import RulesError
from nimgames._run.integers import integer

if TYPE_CHECKING:
    from nimgames._display.pieces import Drawing


class Nim(HeapGame, name="nim", start="3 4 5"):
    """Take any number of counters from one heap.

    >>> Nim().winning_move([3, 4, 5]).position
    (1, 4, 5)
    """

    def __init__(self) -> None:
        self._play_by("nim")

    _as_rule = stand_ins.as_rule


class Bachet(HeapGame, name="bachet"):
    """Take from min_take to max_take counters from one heap.

    A heap below min_take is dead.

    >>> Bachet(3).p_positions(range(10))
    [0, 4, 8]
    """

    def __init__(self, max_take: SupportsIndex, min_take: SupportsIndex = 1) -> None:
        self._max_take = integer(max_take, "max_take", 1, RulesError)
        self._min_take = integer(min_take, "min_take", 1, RulesError)
        self._play_by("bachet", self._max_take, self._min_take)

    @property
    def max_take(self) -> int:
        """The most that a move takes.

        >>> Bachet(5, 2).max_take
        5
        """
        return self._max_take

    @property
    def min_take(self) -> int:
        """The least that a move takes.

        >>> Bachet(5, 2).min_take
        2
        """
        return self._min_take

    _as_rule = stand_ins.as_rule


class Lasker(HeapGame, name="lasker"):
    """Take any number of counters from one heap, or split it in two.

    >>> Lasker().grundy(3)
    4
    """

    def __init__(self) -> None:
        self._play_by("lasker")


class RaceTo(CatalogueGame, name="race-to", shape=Shape.TOTAL):
    """Add from 1 to max_add to a running total, up to target.

    A position is the total.

    >>> RaceTo().winning_move(0).position
    1
    """

    def __init__(self, target: SupportsIndex = 100, max_add: SupportsIndex = 10) -> None:
        self._target = integer(target, "target", 0, RulesError)
        self._max_add = integer(max_add, "max_add", 1, RulesError)
        self._play_by("race-to", self._target, self._max_add)

    @property
    def target(self) -> int:
        """The total that ends the game.

        >>> RaceTo().target
        100
        """
        return self._target

    @property
    def max_add(self) -> int:
        """The most that a move adds.

        >>> RaceTo().max_add
        10
        """
        return self._max_add

    def _drawing(self) -> "Drawing":
        from nimgames._display.pieces import Track

        return Track(self._target)


class Moore(CatalogueGame, name="moore", shape=Shape.HEAPS):
    """Reduce from 1 to m heaps, each by any amount.

    Outcomes and winning moves are instant at any size. Grundy values are, for up to m + 1 non-empty heaps; beyond
    that they are searched for. Moore(1) is Nim, and so it is a HeapGame.

    >>> Moore(2).outcome([1, 1, 1])
    Outcome.P
    """

    def __init__(self, m: SupportsIndex) -> None:
        self._m = integer(m, "m", 1, RulesError)
        self._play_by("moore", self._m)
        if type(self) is Moore and self._is_heap_game():
            self.__class__ = _MooreOnOneHeap

    @property
    def m(self) -> int:
        """The most heaps that a move reduces.

        >>> Moore(2).m
        2
        """
        return self._m

    _as_rule = stand_ins.as_rule


class _MooreOnOneHeap(Moore, HeapGame):
    __doc__ = Moore.__doc__

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled_as(Moore, *self._arguments())


_MooreOnOneHeap.__name__ = Moore.__name__


class Staircase(CatalogueGame, name="staircase", shape=Shape.STEPS):
    """Move any number of coins one step down; from the lowest step they leave.

    A position is the coins on each step, lowest first.

    >>> Staircase().outcome([2, 9, 2])
    Outcome.P
    """

    def __init__(self) -> None:
        self._play_by("staircase")


class Wythoff(CatalogueGame, name="wythoff", shape=Shape.TWO_HEAPS):
    """Take any number of counters from one of two heaps, or the same number from both.

    Outcomes and winning moves are instant at any size. Other Grundy values need those of all positions below.

    With a > 1 it is Fraenkel's game, in which the two amounts differ by less than a. That is answered as a Rule is.

    >>> Wythoff().outcome([3, 5])
    Outcome.P
    """

    def __init__(self, a: SupportsIndex = 1) -> None:
        a = integer(a, "a", 1, RulesError)
        if a == 1:
            self._play_by("wythoff")
        else:
            self._play_by("fraenkel", a)

    _as_rule = stand_ins.as_rule

    def _with_change(self, change: Change) -> Game:
        return ChangedRule(self, change) if self._rule() and not callable(change) else super()._with_change(change)


def wythoff_pair(k: SupportsIndex) -> tuple[int, int]:
    """The k-th P-position of Wythoff's game, from (0, 0): floor(k phi), and that plus k.

    >>> wythoff_pair(102334155)
    (165580140, 267914295)
    """
    return _core.wythoff_pair(k)
