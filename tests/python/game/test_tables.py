"""The axes, dtypes and limits of tables."""

import numpy as np
import pytest

import nimgames as ng


def test_a_table_widens_and_never_wraps():
    assert ng.Nim().table(range(3), range(2), [1]).tolist() == [[[1], [0]], [[0], [1]], [[3], [2]]]
    for heap, dtype in [(2**31 - 1, np.int32), (2**31, np.int64), (2**63, object)]:
        table = ng.Nim().table([*range(5000), heap])
        assert (table.tolist(), table.dtype) == ([*range(5000), heap], dtype)
    assert ng.Wythoff().table([0], [10**9, 10**30]).tolist() == [[10**9, 10**30]]
    assert ng.Nim().table([], range(3)).shape == ng.Wythoff().table([], range(3)).shape == (0, 3)


def test_counts_are_axes():
    assert ng.Wythoff().table(3, np.int8(4)).tolist() == ng.Wythoff().table(range(3), range(4)).tolist()
    assert ng.Kayles().table(5).tolist() == [0, 1, 2, 3, 1]
    with pytest.raises(ValueError, match="-1"):
        ng.Nim().table(-1)
    for axis in (True, 2.0):
        with pytest.raises(TypeError):
            ng.Nim().table(axis)


def test_a_table_is_bounded_by_memory_alone():
    rule = ng.Rule("n -> n - 1; n // 2")
    rule.limits = ng.Limits(positions=10, memory=10**6)
    assert rule.table(100_000)[:8].tolist() == [0, 1, 0, 2, 1, 2, 0, 1]
    with pytest.raises(ng.LimitError, match="memory"):
        rule.p_table(10**7)
    assert rule.table(0).shape == (0,)


def test_cells_that_were_not_asked_for_are_no_fault():
    assert ng.Rule("n -> n - 1 if 4 // (n - 9) < 9 and n != 10").table(range(10, 13)).tolist() == [0, 1, 0]
