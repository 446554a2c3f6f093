"""Coin-turning games and their products, beyond the conformance suite."""

import itertools
import pickle

import pytest

import nimgames as ng
import plain


@pytest.mark.parametrize("counts", [[1, 2, 3, 4, 5], [2, 5], [4]])
def test_coin_values_are_the_least_that_no_move_makes(counts):
    values = []
    for coin in range(22):
        values.append(
            ng.mex({ng.nim_sum(values[lower] for lower in turn - {coin}) for turn in plain.turns(coin, counts, False)})
        )
    assert ng.CoinTurning(counts).sequence(22).tolist() == values


@pytest.mark.parametrize(
    ("game", "heads"),
    [
        (ng.CoinTurning(range(1, 8)), [3, 17, 30, 39]),
        (ng.CoinTurning([1, 2, 3]), [5, 777, 9999]),
        (ng.CoinTurning(None), [0, 64, 500]),
        (ng.CoinTurning(None, consecutive=True), [1023, 5000]),
        (ng.CoinTurning([1, 2, 3]) * ng.CoinTurning([2]), [(40, 900), (7, 7)]),
    ],
)
def test_a_winning_move_among_many_coins_needs_no_list(game, heads):
    game.limits = ng.Limits(options=1000)
    assert game.grundy(game.winning_move(heads).position) == 0 != game.grundy(heads)


def test_a_product_is_the_table_of_nim_products():
    corners = ng.CoinTurning([2]) * ng.CoinTurning([2])
    assert corners.table(9, 9).tolist() == [[ng.nim_product(row, col) for col in range(9)] for row in range(9)]
    assert pickle.loads(pickle.dumps(corners)) == corners == eval(repr(corners), vars(ng).copy())
    assert ng.CoinTurning(None).sequence(70)[-1] == 2**69


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: ng.CoinTurning([0, 1]), ng.RulesError, "at least 1"),
        (lambda: ng.CoinTurning(3), TypeError, "collection"),
        (lambda: ng.CoinTurning(itertools.count(1)), ng.RulesError, "at most"),
        (lambda: ng.CoinTurning([2]) * ng.Nim(), TypeError, "unsupported"),
        (lambda: ng.CoinTurning([2]) * ng.CoinTurning([2]) * ng.CoinTurning([2]), TypeError, "two factors"),
        (lambda: ng.Kayles().misere_quotient(positions=5), TypeError, "list of positions"),
        (lambda: ng.CoinTurning([2]).grundy([3, 3]), ng.PositionError, "twice"),
        (lambda: ng.CoinTurning([2]).grundy([-1]), ng.PositionError, "coin"),
        (lambda: ng.CoinTurning([3]).grundy([10**15]), ng.LimitError, "below it"),
        (lambda: ng.CoinTurning(None).grundy([10**15]), ng.LimitError, "memory"),
        (lambda: ng.CoinTurning(None).options([90]), ng.LimitError, "options"),
        (lambda: ng.CoinTurning([1]).sequence(10**15), ng.LimitError, "memory"),
        (lambda: (ng.CoinTurning([2]) * ng.CoinTurning([2])).grundy([1, 2, 3]), ng.PositionError, "pair"),
        (lambda: ng.SelectiveSum([ng.Nim(), 3]), TypeError, "made of games"),
        (lambda: ng.SelectiveSum([ng.Nim()] * 30).options([3] * 30), ng.LimitError, "options"),
        (lambda: ng.ConjunctiveSum([ng.Nim()] * 2).outcome([1]), ng.PositionError, "2 in all"),
        (lambda: ng.OrdinalSum([ng.Nim()] * 3).outcome([1, None, 1]), ng.PositionError, "None too"),
        (lambda: ng.OrdinalSum([ng.Nim()] * 2).outcome([None, None]), TypeError, "NoneType"),
        (lambda: ng.Kayles().misere_quotient(3, positions=[3]), TypeError, "not both"),
        (lambda: ng.Kayles().misere_quotient(positions=[3]).element(4), ng.PositionError, "4 cannot follow"),
        (lambda: ng.Game.from_options(lambda n: [n]).misere_quotient(positions=[1]), ng.CycleError, "return"),
    ],
)
def test_bad_input_names_the_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()
