"""Subtraction games, against their definition."""

import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nimgames as ng
from samples import triangular


def by_subtracting(amounts, count):
    amounts, values = np.array(sorted(amounts), dtype=np.int64), np.zeros(count, dtype=np.int64)
    for heap in range(1, count):
        options = values[heap - amounts[: np.searchsorted(amounts, heap, "right")]]
        values[heap] = np.bincount(options, minlength=options.max(initial=0) + 2).argmin()
    return values.tolist()


def primes(end):
    return [n for n in range(2, end) if all(n % d for d in range(2, math.isqrt(n) + 1))]


@pytest.mark.parametrize(
    ("given", "amounts"),
    [
        ("squares", [n * n for n in range(1, 200)]),
        ("primes", primes(30_000)),
        (triangular, list(itertools.islice(triangular(), 300))),
        *[
            (amounts, amounts)
            for size, end in [(5, 30), (63, 99), (64, 99), (200, 9000), (900, 1000)]
            for amounts in [random.Random(size).sample(range(1, end), size)]
        ],
    ],
    ids=lambda value: str(value)[:12],
)
def test_subtraction_games_have_the_values_of_their_definition(given, amounts):
    expected, game = by_subtracting(amounts, 30_000), ng.Subtraction(given)
    assert [game.grundy(heap) for heap in range(7000)] == expected[:7000]
    assert game.sequence(30_000).tolist() == expected


@given(st.sets(st.integers(1, 14), max_size=5))
def test_finite_sets_and_their_complements_have_proved_periods(amounts):
    for game, allowed in [(ng.Subtraction(amounts), amounts), (ng.AllBut(amounts), set(range(1, 1500)) - amounts)]:
        found, expected = game.period(), by_subtracting(allowed, 1500)
        assert game.sequence(1500).tolist() == expected
        assert ng.guess_period(game.sequence(10**5)) == ng.Period(found.preperiod, found.period, found.saltus, False)
        for misere in [False, True]:
            move = game.winning_move([10**30, 3], misere=misere)
            assert game.outcome(move.position if move else [10**30, 3], misere=misere) == "P" or not allowed


def test_a_generator_that_ends_has_a_period_and_one_that_fails_can_be_asked_again():
    assert ng.Subtraction(lambda: iter([2, 4, 7])).period() == ng.Period(8, 3, 0, True)
    failures = [KeyError("once")]

    def odd():
        for amount in itertools.count(1, 2):
            if amount == 21 and failures:
                raise failures.pop()
            yield amount

    game = ng.Subtraction(odd)
    with pytest.raises(KeyError, match="once"):
        game.sequence(100)
    assert (game.sequence(100).tolist(), game.period(1000)) == ([0, 1] * 50, None)
    assert ng.Subtraction(lambda: [1, 10**30]).sequence(4).tolist() == [0, 1, 0, 1]
    with pytest.raises(ng.RulesError, match="below 2"):
        ng.Subtraction(lambda: [1, 10**30]).options(10**31)


@pytest.mark.parametrize("amounts", ["squares", "primes"])
def test_too_many_amounts_are_refused_before_they_are_listed(amounts):
    with pytest.raises(ng.LimitError, match="at least"):
        ng.Subtraction(amounts).options(10**30)
    game = ng.Subtraction(amounts)
    for heap in range(200):
        game.limits = ng.Limits(options=len(ng.Subtraction(amounts).options(heap)))
        assert len(game.options(heap)) == game.limits.options
