"""Nimber arithmetic, on integers of any size and on NumPy arrays."""

import functools
import operator
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from nimgames import _core
from nimgames._run.errors import PositionError, RulesError
from nimgames._run.integers import integer, show
from nimgames._values import arrays

if TYPE_CHECKING:
    from numpy.typing import NDArray


def mex(values: Iterable[SupportsIndex]) -> int:
    """The least number from 0 up that is not among the values. An array of any shape stands for all its items.

    >>> mex([0, 1, 3])
    2
    """
    items, in_pieces = arrays.values_or_pieces(values)
    return _core.mex(items, values.size if in_pieces and arrays.is_array(values) else None)


def _heaps(heaps: Iterable[SupportsIndex]) -> Iterable[SupportsIndex]:
    # A mapping would give its keys, and a data frame the names of its columns.
    if isinstance(heaps, Mapping) or hasattr(heaps, "columns"):
        raise TypeError(f"the heaps must be a sequence, not {type(heaps).__name__}")
    return heaps


def nim_sum(*heaps: SupportsIndex | Iterable[SupportsIndex]) -> int:
    """Binary addition with no carry, of the arguments, or of all the items of one iterable or array.

    >>> nim_sum(3, 4, 5)
    2
    """
    if len(heaps) == 1 and isinstance(heaps[0], Iterable):
        return _core.nim_sum(*arrays.values_or_pieces(_heaps(heaps[0])))
    return _core.nim_sum(heaps, False)


def moore_sum(heaps: Iterable[SupportsIndex], m: SupportsIndex) -> int:
    """The binary columns summed modulo m + 1, read as a number in base m + 1.

    It is 0 at the P-positions of Moore(m), but is not their Grundy value.

    >>> moore_sum([1, 1, 2], 2)
    5
    """
    return _core.moore_sum(*arrays.values_or_pieces(_heaps(heaps)), integer(m, "m", 1, RulesError))


@overload
def nim_product(a: "NDArray[Any]", b: "SupportsIndex | NDArray[Any]") -> "NDArray[Any]": ...  # type: ignore[overload-overlap]
@overload
def nim_product(a: SupportsIndex, b: "NDArray[Any]") -> "NDArray[Any]": ...  # type: ignore[overload-overlap]
@overload
def nim_product(a: SupportsIndex, b: SupportsIndex) -> int: ...
def nim_product(a: Any, b: Any) -> Any:
    """The nim-product. Arrays are multiplied item by item, into the unsigned dtype of the wider one.

    >>> nim_product(4, 4)
    6
    """
    if arrays.is_array(a) or arrays.is_array(b):
        return arrays.products(a, b)
    return _core.nim_product(a, b)


def _is_integer(value: object) -> bool:
    return isinstance(value, SupportsIndex) and not isinstance(value, bool | Iterable)


@functools.total_ordering
class Nimber:
    """An element of the field of nimbers. A plain integer beside one counts as a nimber, except as an exponent.

    >>> Nimber(2) * Nimber(2) + 1
    Nimber(2)
    """

    __slots__ = ("_value",)
    # Makes NumPy's integers leave mixed arithmetic to this class.
    __array_ufunc__ = None

    def __init__(self, n: SupportsIndex) -> None:
        self._value = integer(n, "a nimber", 0, PositionError)

    def inverse(self) -> "Nimber":
        """The nimber whose product with this one is 1.

        >>> Nimber(2).inverse()
        Nimber(3)
        """
        return Nimber(_core.nim_inverse(self._value))

    def sqrt(self) -> "Nimber":
        """The one nimber whose square is this.

        >>> Nimber(3).sqrt()
        Nimber(2)
        """
        return Nimber(_core.nim_sqrt(self._value))

    def __add__(self, other: SupportsIndex) -> "Nimber":
        return Nimber(self._value ^ Nimber(other)._value) if _is_integer(other) else NotImplemented

    def __mul__(self, other: SupportsIndex) -> "Nimber":
        return Nimber(_core.nim_product(self._value, other)) if _is_integer(other) else NotImplemented

    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: SupportsIndex) -> "Nimber":
        return self * Nimber(other).inverse() if _is_integer(other) else NotImplemented

    def __rtruediv__(self, other: SupportsIndex) -> "Nimber":
        return self.inverse() * other if _is_integer(other) else NotImplemented

    def __pow__(self, exponent: SupportsIndex) -> "Nimber":
        if not _is_integer(exponent):
            return NotImplemented
        count = operator.index(exponent)
        return Nimber(_core.nim_power((self.inverse() if count < 0 else self)._value, abs(count)))

    def __neg__(self) -> "Nimber":
        return self

    def __index__(self) -> int:
        return self._value

    def __bool__(self) -> bool:
        return self._value != 0

    def __eq__(self, other: Any) -> bool:
        return self._value == operator.index(other) if _is_integer(other) else NotImplemented

    def __lt__(self, other: SupportsIndex) -> bool:
        return self._value < operator.index(other) if _is_integer(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value)

    def __repr__(self) -> str:
        return f"Nimber({show(self._value)})"

    def __str__(self) -> str:
        return f"*{show(self._value)}"

    def __reduce__(self) -> tuple[type["Nimber"], tuple[int]]:
        return type(self), (self._value,)
