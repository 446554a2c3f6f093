"""Periods that are only observed."""

import collections
import itertools
import types

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nimgames as ng


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series, lambda values: list(np.array(values))])
def test_booleans_have_a_period(kind):
    assert ng.guess_period(kind([True] * 2 + [True, False, False] * 9)) == ng.Period(2, 3, 0, False)


@pytest.mark.parametrize("kind", [dict, set, collections.UserDict, types.MappingProxyType, dict.keys])
def test_a_mapping_or_a_set_is_refused(kind):
    with pytest.raises(TypeError, match="sequence"):
        ng.guess_period(kind(dict.fromkeys(range(20), 1)))


def test_a_table_or_a_mixture_is_refused():
    with pytest.raises(ValueError, match="flat"):
        ng.guess_period(pd.DataFrame(np.zeros((2, 20), int)))
    with pytest.raises(TypeError, match="bool"):
        ng.guess_period([True, 2] * 9)


@given(
    st.lists(st.integers(0, 2), max_size=8),
    st.lists(st.integers(0, 2), min_size=1, max_size=4),
    st.integers(-1, 2),
    st.integers(0, 24),
)
def test_a_guess_is_the_least_period_that_its_definition_allows(start, cycle, saltus, count):
    values = [*start, *(50 + cycle[n % len(cycle)] + n // len(cycle) * saltus for n in range(count))]

    def guesses():
        for period, first in itertools.product(range(1, len(values) // 3 + 1), range(len(values) // 2 + 1)):
            rises = {values[n + period] - values[n] for n in range(first, len(values) - period)}
            if len(rises) == 1 and len(values) - first >= 3 * period:
                yield ng.Period(first, period, min(rises), False) if min(rises) >= 0 else None

    expected = next(guesses(), None)
    assert ng.guess_period(values) == ng.guess_period(np.array(values, dtype=">u2")) == expected
    assert ng.guess_period(value + 10**30 for value in values) == expected
