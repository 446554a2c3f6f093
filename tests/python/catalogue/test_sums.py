"""Sums and other compounds of games."""

import functools

import pytest

import nimgames as ng


def test_a_sum_keeps_quotients_and_remoteness():
    twice = ng.GameSum([ng.Kayles(), ng.Octal("0.77")])
    for heaps in [(10**30, 10**30), (10**30, 10**30 + 1), (5, 10**20)]:
        assert twice.outcome(heaps, misere=True) == ng.Kayles().outcome(heaps, misere=True)
    assert ng.GameSum([ng.Nim(), ng.Moore(1)]).remoteness([10**30, [10**30]]) == 2 * 10**30


def test_equal_games_in_a_sum_share_one_store():
    def stored(games):
        both = ng.GameSum(games)
        assert both.grundy([900] * len(games)) == (games[0].grundy(900) if len(games) % 2 else 0)
        return both.cache_info().positions

    assert stored([ng.Officers(), ng.Octal("0.6")] * 20) == stored([ng.Officers()])
    own = ng.Game.from_options(lambda n: range(max(0, n - 3), n))
    assert stored([own] * 40) == stored([own])


@pytest.mark.parametrize("kind", [ng.ConjunctiveSum, ng.SelectiveSum, ng.OrdinalSum])
@pytest.mark.parametrize("misere", [False, True])
def test_nested_compounds_do_not_double_with_each_level(kind, misere):
    game, position = ng.Nim(), (1,)
    for _ in range(60):
        game, position = kind([game, ng.Nim()]), (position, (1,))
    flat = kind([ng.Nim()] * 61)
    assert game.outcome(position, misere=misere) == flat.outcome([(1,)] * 61, misere=misere)
    assert (game.winning_move(position, misere=misere) is None) == (game.outcome(position, misere=misere) == "P")
    if kind is not ng.SelectiveSum:
        assert game.grundy(position) == flat.grundy([(1,)] * 61)


def test_the_games_within_a_sum_count_towards_its_limit():
    with pytest.raises(ng.RulesError, match="at most 1000000 games"):
        functools.reduce(lambda game, _: ng.GameSum([game, game]), range(40), ng.Nim())


def test_a_compound_of_own_games_forgets_a_failed_call():
    game = ng.SelectiveSum([ng.Game.from_options({"a": ["b"], "b": [], "c": ["a"]}.__getitem__)] * 2)
    with pytest.raises(KeyError):
        game.outcome(("c", "missing"))
    assert [game.outcome((one, "b")) for one in "abc"] == ["N", "P", "P"]
