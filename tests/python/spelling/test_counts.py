"""Counts as they are typed."""

import pytest

from nimgames._spelling.counts import parse_count


@pytest.mark.parametrize(
    ("text", "count"),
    [("1000", 1000), ("1_000", 1000), ("1e3", 1000), ("2.5E6", 2_500_000), ("2^20", 2**20), ("1e30", 10**30)],
)
def test_counts_are_exact(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize("text", ["", "-1", "1.5", "1.000", "1.25e1", "1e-1", "1,000", "1e999999", "9^9999999", "²"])
def test_other_text_is_no_count(text):
    with pytest.raises(ValueError, match=r"not a count|too large"):
        parse_count(text)
