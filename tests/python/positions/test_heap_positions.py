"""What serves as a position of heaps, and what could be misread and is refused."""

import collections
import itertools
import types

import numpy as np
import pandas as pd
import pytest

import nimgames as ng


@pytest.mark.parametrize(
    "heaps",
    [collections.UserDict({3: 2}), types.MappingProxyType({3: 2}), collections.Counter([3, 3]), pd.DataFrame([[3, 4]])],
)
def test_a_mapping_is_not_its_keys(heaps):
    calls = [
        ng.Nim().grundy,
        ng.Moore(2).grundy,
        ng.Staircase().grundy,
        ng.nim_sum,
        ng.Nim().misere_quotient(3).element,
    ]
    for call in [*calls, lambda heaps: ng.moore_sum(heaps, 2)]:
        with pytest.raises(TypeError, match="sequence"):
            call(heaps)


@pytest.mark.parametrize(
    ("call", "position"),
    [
        (ng.Staircase().grundy, {30, 4}),
        (ng.Chomp().grundy, frozenset({3, 1})),
        (ng.Cram().grundy, {(1, 1), (0, 1)}),
        (ng.Cram().grundy, [{0, 1}]),
        (ng.Babylon().grundy, [{1, 2}]),
        (ng.GameSum([ng.Nim(), ng.Kayles()]).grundy, {4, 5}),
        (ng.Nim().table, {30, 4}),
        (ng.tabletop.Colors, [{1, 2}]),
        (ng.tabletop.Colors([[1, 1]]).play, [{0, 1}]),
    ],
)
def test_a_set_is_refused_where_order_matters(call, position):
    with pytest.raises(TypeError, match="set"):
        call(position)


def test_a_set_serves_where_order_does_not_matter():
    assert ng.Nim().grundy({30, 4}) == ng.Nim().grundy(pd.Series([30, 4])) == 26
    assert ng.Hackenbush().grundy({frozenset({0, 1}), frozenset({1, 2})}) == 2
    assert ng.Staircase().grundy({30: "a", 4: "b"}.keys()) == 30


@pytest.mark.parametrize(
    "position", [[3, 4], (3, 4), range(3, 5), iter([3, 4]), np.array([3, 4], np.uint8), [np.int64(3), np.array(4)]]
)
def test_any_iterable_is_a_position(position):
    value = ng.Octal("0.77").grundy(position)
    assert (value, type(value)) == (2, int)


@pytest.mark.parametrize(
    ("position", "error"),
    [
        (-1, ng.PositionError),
        ([1, -(10**5000)], ng.PositionError),
        ([[1, 2]], ng.PositionError),
        (np.ones((2, 2), int), ng.PositionError),
        (2.0, TypeError),
        (True, TypeError),
        ([np.True_], TypeError),
        (np.ones(2), TypeError),
        ("", TypeError),
        (b"\x01", TypeError),
        (None, TypeError),
        (collections.Counter([3, 3]), TypeError),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_bad_position_is_refused(position, error):
    with pytest.raises(error):
        ng.Octal("0.77").grundy(position)


def test_an_endless_position_meets_a_limit():
    with pytest.raises(ng.LimitError, match="positions"):
        ng.Octal("0.77").grundy(itertools.repeat(1))
