"""Nimber arithmetic, on integers and on arrays."""

import functools
import itertools
import operator
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nimgames as ng
import plain

NUMBERS = st.integers(0, 20) | st.integers(0, 2**300)
LAYOUTS = {
    "contiguous": lambda array: array,
    "strided": lambda array: array[::-3],
    "columns": lambda array: array.reshape(-1, 4)[:, 1:].T,
    "fortran": lambda array: array.reshape(-1, 4).T,
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": lambda array: np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1),
    "broadcast": lambda array: np.broadcast_to(array[:5], (3, 5)),
    "objects": lambda array: array[:100].astype(object),
    "empty": lambda array: array[:0],
    "scalar": lambda array: array[3:4].reshape(()),
    "swapped scalar": lambda array: LAYOUTS["swapped"](array)[-1:].reshape(()),
    "swapped zero": lambda array: LAYOUTS["swapped"](array)[:1].reshape(()),
    "unaligned scalar": lambda array: LAYOUTS["unaligned"](array)[-1:].reshape(()),
    "repeated scalar": lambda array: np.broadcast_to(LAYOUTS["swapped scalar"](array), (2, 3)),
}


def plain_moore_sum(heaps, m):
    bits = max(heaps, default=0).bit_length()
    return sum(sum(heap >> bit & 1 for heap in heaps) % (m + 1) * (m + 1) ** bit for bit in range(bits))


@given(st.lists(NUMBERS), st.integers(1, 9) | st.integers(1, 10**30))
def test_sums_follow_their_definitions(values, m):
    assert ng.nim_sum(*values) == ng.nim_sum(iter(values)) == functools.reduce(operator.xor, values, 0)
    assert ng.mex(iter(values)) == plain.mex(values)
    assert ng.moore_sum(values, m) == plain_moore_sum(values, m)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_arrays_give_what_lists_give(dtype, layout):
    array = np.random.default_rng(1).integers(np.iinfo(dtype).max, size=40_004, dtype=dtype, endpoint=True)
    array[:90] = range(90)
    array = LAYOUTS[layout](array)
    values = array.ravel().tolist()
    assert ng.nim_sum(array) == ng.nim_sum(values)
    assert ng.mex(array) == ng.mex(values)
    assert ng.moore_sum(array, 6) == ng.moore_sum(values, 6)
    products = ng.nim_product(array, 201)
    assert products.shape == array.shape
    assert products.ravel().tolist() == [ng.nim_product(value, 201) for value in values]


def test_a_large_array_is_not_copied():
    array = np.arange(3_000_001)
    tracemalloc.start()
    results = ng.nim_sum(array), ng.mex(array), ng.moore_sum(array, 1), ng.nim_sum(array[::-1])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert results == (3_000_000, 3_000_001, 3_000_000, 3_000_000)
    assert peak < array.nbytes / 20


def test_an_array_times_a_number():
    array = np.array([1, 2, 3])
    for two in (2, np.uint8(2), np.array(2), np.array(2, ">u2"), np.array(2, object), ng.Nimber(2)):
        assert ng.nim_product(array, two).tolist() == ng.nim_product(two, array).tolist() == [2, 3, 1]


@pytest.mark.parametrize("dtypes", [("u1", "u1"), ("i8", "u2"), (">u4", "u8"), ("u8", "u8"), ("O", "i1")], ids=str)
def test_products_of_any_two_shapes(dtypes):
    shapes = [(), (1,), (1, 1), (5,), (3, 1), (3, 5), (0, 1)]
    random = np.random.default_rng(2)
    for pair in itertools.product(shapes, repeat=2):
        if (0, 1) in pair and any(shape[:1] == (3,) for shape in pair):
            continue
        a, b = (random.integers(2, 128, shape).astype(dtype) for shape, dtype in zip(pair, dtypes, strict=True))
        both, products = np.broadcast(a, b), ng.nim_product(a, b)
        assert products.shape == both.shape
        assert products.ravel().tolist() == [ng.nim_product(int(x), int(y)) for x, y in both]


def test_array_products_broadcast_and_widen():
    small = np.arange(4, dtype=np.int8)
    assert ng.nim_product(small[:, None], small).tolist() == [[0, 0, 0, 0], [0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]]
    for factor in (2**40, 2**200):
        assert ng.nim_product(factor, small).tolist() == [ng.nim_product(factor, n) for n in range(4)]


@pytest.mark.parametrize("function", [ng.nim_sum, ng.mex, lambda values: ng.moore_sum(values, 2)])
@pytest.mark.parametrize(
    ("values", "error"),
    [
        ([1, -1], ValueError),
        (np.array([-1, -1]), ValueError),
        (np.array([3, 0, -1], np.int8)[::2], ValueError),
        ([1.0], TypeError),
        ([True], TypeError),
        (np.ones(2), TypeError),
        (np.ones(2, bool), TypeError),
        (np.ma.array([1, 2], mask=[0, 1]), TypeError),
        ("12", TypeError),
        (b"12", TypeError),
    ],
)
def test_only_naturals_are_taken(function, values, error):
    with pytest.raises(error):
        function(values)


@given(NUMBERS, NUMBERS.filter(bool), st.integers(-5, 5))
def test_nimber_operators(a, b, exponent):
    x, y = ng.Nimber(a), ng.Nimber(b)
    assert x + y == x - y == a + y == -x + b == a ^ b
    assert x * y == a * y == ng.nim_product(a, b)
    assert (x / y) * y == (a / y) * b == x
    assert y.inverse() * y == 1
    assert x.sqrt() ** 2 == x
    assert y**exponent * y == y ** (exponent + 1)
    assert (operator.index(x), bool(x), x < y) == (a, bool(a), a < b)
    assert {pickle.loads(pickle.dumps(x)), eval(repr(x), dict(vars(ng)))} == {x}


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: ng.Nimber(0).inverse(), ZeroDivisionError),
        (lambda: ng.Nimber(1) / 0, ZeroDivisionError),
        (lambda: ng.Nimber(0) ** -1, ZeroDivisionError),
        (lambda: ng.Nimber(-1), ValueError),
        (lambda: ng.Nimber(1) + -1, ValueError),
        (lambda: ng.Nimber(1.0), TypeError),
        (lambda: ng.Nimber(np.True_), TypeError),
        (lambda: ng.Nimber(1) * 1.0, TypeError),
        (lambda: ng.nim_product(np.array([-1]), 1), ValueError),
        (lambda: ng.nim_product(2, 2.0), TypeError),
        (lambda: ng.moore_sum([1], 0), ng.RulesError),
    ],
)
def test_bad_operands_are_refused(call, error):
    with pytest.raises(error):
        call()


def test_numpy_integers_do_not_take_over_the_arithmetic():
    assert repr(np.int64(3) + ng.Nimber(1)) == "Nimber(2)"
