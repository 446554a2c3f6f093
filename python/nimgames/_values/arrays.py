"""Goes through NumPy arrays in contiguous pieces, without importing NumPy for a caller who has no array."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeGuard

from nimgames import _core
from nimgames._run.errors import PositionError
from nimgames._run.integers import integer

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Few enough that Ctrl-C is seen soon, and that a converted piece stays in the cache.
_PIECE = 1 << 20
_BUFFER = 1 << 14


def is_array(value: object) -> "TypeGuard[NDArray[Any]]":
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray)


def _plain(array: "NDArray[Any]") -> "NDArray[Any]":
    import numpy as np

    if type(array) is not np.ndarray and np.ma.is_masked(array):
        raise TypeError("this array has masked values; pass array.compressed() to leave them out")
    if array.dtype.kind not in "iuO" and array.size:
        raise TypeError(f"the values must be integers, not {array.dtype}")
    return np.asarray(array)


def values_or_pieces(values: Iterable[Any]) -> tuple[Iterable[Any], bool]:
    """For an integer array, its items as contiguous arrays, and True. For anything else, its items, and False."""
    if is_array(values):
        array = _plain(values)
        return (_pieces(array), True) if array.dtype.kind in "iu" else (array.flat, False)
    if isinstance(values, str | bytes | bytearray):
        raise TypeError(f"expected an iterable of integers, not {type(values).__name__}")
    return values, False


def _pieces(array: "NDArray[Any]") -> Iterator[Any]:
    if array.flags.forc and array.flags.aligned and array.dtype.isnative:
        flat = array.ravel("K")
        for start in range(0, flat.size, _PIECE):
            yield flat[start : start + _PIECE]
    else:
        yield from _buffered([array], ["readonly"], array.dtype.newbyteorder("="))


def _buffered(arrays: "list[NDArray[Any]]", access: list[str], dtype: object) -> Any:
    """Goes through arrays together, in contiguous pieces of one dtype that their values fit."""
    import numpy as np

    # NumPy's stubs do not know the flag "contig".
    flags: Any = [[mode, "contig", "aligned"] for mode in access]
    dtypes: Any = [dtype] * len(arrays)
    # Before 2.3, NumPy never fills the buffer of a 0-dimensional operand that it must convert.
    views = [np.atleast_1d(array) for array in arrays]
    return np.nditer(
        views, ["external_loop", "buffered", "zerosize_ok"], flags, dtypes, casting="unsafe", buffersize=_BUFFER
    )


def products(a: Any, b: Any) -> "NDArray[Any]":
    """Nim-products item by item, with broadcasting. Each unsigned dtype is a field, so the wider one holds them."""
    import numpy as np

    a, b = (
        _plain(side) if is_array(side) else _as_array(integer(side, "a nimber", 0, PositionError)) for side in (a, b)
    )
    if "O" in (a.dtype.kind, b.dtype.kind):
        return np.asarray(np.frompyfunc(_core.nim_product, 2, 1)(a, b), object)
    for side in (a, b):
        if side.dtype.kind == "i":
            integer(side.min(initial=0), "a nimber", 0, PositionError)
    out = np.empty(np.broadcast_shapes(a.shape, b.shape), f"u{max(a.itemsize, b.itemsize)}")
    with _buffered([a, b, out], ["readonly", "readonly", "writeonly"], np.uint64) as pieces:
        for piece in pieces:
            _core.nim_products(*piece)
    return out


def _as_array(number: int) -> "NDArray[Any]":
    import numpy as np

    return np.array(number, np.min_scalar_type(number))
