"""Periods of codes with conditions or repeating digits, and the moves that they give from large heaps."""

import functools
import operator

import pytest

import nimgames as ng

CODES = ["0.15=", "0.6=4!7=", "0.2[41]", "0.755[1]", "0.572[5]", "0.5[51]", "0.2[1]", "0.00[1]", "0.5[01]", "0.[30]"]


def worth(game, heaps):
    return functools.reduce(operator.xor, map(game.grundy, heaps), 0)


def test_splitting_in_three_has_a_saltus():
    game = ng.TakeAndBreak("8.0")
    assert game.period(200) == ng.Period(1, 2, 1, True)
    assert game.grundy(10**30 + 1) == 10**30 // 2


@pytest.mark.parametrize(("code", "enough"), [("0.6=4!7=", 2 * 134 + 3 * 30 + 3), ("0.572[5]", 2 * 1 + 3 * 5 + 3)])
def test_a_period_is_not_proved_one_heap_early(code, enough):
    assert ng.TakeAndBreak(code).period(enough - 1) is None
    assert ng.TakeAndBreak(code).period(enough).proved


@pytest.mark.parametrize("code", CODES)
def test_the_winning_moves_are_the_options_that_win(code):
    game = ng.TakeAndBreak(code)
    assert game.period(1000).proved
    for heap in range(100, 112):
        for other in [1, 2, 3, 4, 7]:
            expected = {option for option in game.options([heap, other]) if worth(game, option) == 0}
            assert {move.position for move in game.winning_moves([heap, other])} == expected


@pytest.mark.parametrize("code", CODES)
def test_a_huge_heap_has_a_winning_move_unless_it_is_p(code):
    game = ng.TakeAndBreak(code)
    for heap in range(10**40, 10**40 + 12):
        for other in [1, 2, 3, 4, 7]:
            move = game.winning_move([heap, other])
            assert worth(game, move.position) == 0 if worth(game, [heap, other]) else move is None


def test_a_huge_heap_can_be_taken_whole():
    assert len(ng.TakeAndBreak("0.2[01]").options(10**40 + 1)) == 2
    assert len(ng.TakeAndBreak("0.2[01]").options(10**40)) == 1
