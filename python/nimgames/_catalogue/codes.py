"""Take-and-break games, given by their codes."""

import math

from nimgames import _core
from nimgames._catalogue.heap import HeapGame


class TakeAndBreak(HeapGame):
    """The take-and-break game with this code, in CGSuite's notation.

    Digit t after the point says how many heaps may be left when t counters are taken from a heap.

    0-9, A-V or &33; has bit i set if exactly i heaps may be left. * is any number, {2,3} is these numbers, and {0,3+}
    is these and all larger. After a digit, a brace or a count, ! makes the heaps all different, ? not all equal and
    = all equal. A final [37] repeats for ever.

    >>> TakeAndBreak("0.29").period()
    Period(preperiod=1, period=53, saltus=16, proved=True)
    """

    _is_octal = False

    def __init__(self, code: str) -> None:
        if not isinstance(code, str):
            spelling = code if isinstance(code, float) and math.isfinite(code) else 0.77
            kind = "Octal" if self._is_octal else "TakeAndBreak"
            raise TypeError(f'a code must be a string, not {type(code).__name__}: write {kind}("{spelling}")')
        self._code = _core.normal_code(code, self._is_octal)
        self._play_by("code", self._code)

    @property
    def code(self) -> str:
        """The code in its normal spelling.

        >>> Octal(".070").code
        '0.07'
        """
        return self._code


class Octal(TakeAndBreak):
    """The take-and-break game with this octal code, such as "0.77" for Kayles.

    Digit t after the point says what may be left when t counters are taken from a heap: add 1 for nothing, 2 for one
    heap and 4 for two heaps. A 4 before the point allows a split that takes nothing. Once a period is proved, heaps
    of any size are answered from it.

    >>> Octal(".77").sequence(8)
    array([0, 1, 2, 3, 1, 4, 3, 2], dtype=int32)
    """

    _is_octal = True


class _Named(TakeAndBreak):
    def _arguments(self) -> tuple[str, ...]:
        return ()


class Kayles(_Named, Octal, name="kayles"):
    """Take one pin, or two that are neighbours, from a row: the octal game 0.77.

    >>> Kayles().period().period
    12
    """

    def __init__(self) -> None:
        super().__init__("0.77")


class DawsonsKayles(_Named, Octal, name="dawsons-kayles"):
    """Take two pins that are neighbours from a row: the octal game 0.07.

    >>> DawsonsKayles().options(4)
    [(2,), (1, 1)]
    """

    def __init__(self) -> None:
        super().__init__("0.07")


class DawsonsChess(_Named, Octal, name="dawsons-chess"):
    """Take a pin from a row, with its neighbours: the octal game 0.137.

    >>> DawsonsChess().period().period
    34
    """

    def __init__(self) -> None:
        super().__init__("0.137")


class Officers(_Named, Octal, name="officers"):
    """Take one counter, and leave the rest of its heap in one or two heaps: the octal game 0.6.

    >>> Officers().options(4)
    [(3,), (1, 2)]
    """

    def __init__(self) -> None:
        super().__init__("0.6")


class GrundysGame(_Named, name="grundys-game"):
    """Split a heap into two unequal heaps: the code 4!.0.

    >>> GrundysGame().sequence(10)
    array([0, 0, 0, 1, 0, 2, 1, 0, 2, 1], dtype=int32)
    """

    def __init__(self) -> None:
        super().__init__("4!.0")
