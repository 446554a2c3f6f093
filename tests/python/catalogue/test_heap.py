"""Heap games: sequences, periods of outcomes, equal games, and games from a function."""

import gc
import pickle
import random
import shutil
import weakref

import numpy as np
import pytest

import nimgames as ng
from samples import DATA


def kayles(n):
    return [(left, n - taken - left) for taken in (1, 2) for left in range(n - taken + 1)]


def test_a_function_gives_the_sequence_survey_and_quotient_of_its_code():
    game = ng.HeapGame.from_moves(kayles)
    assert game.sequence(400).tolist() == ng.Kayles().sequence(400).tolist()
    assert game.survey(300).histogram.tolist() == ng.Kayles().survey(300).histogram.tolist()
    quotient = game.misere_quotient(30)
    assert (quotient.order, len(quotient.p_portion), quotient.complete) == (40, 9, False)
    assert [game.period(500), game.period(), game.outcome_period(500), game.survey(500).period] == [None] * 4


@pytest.mark.parametrize(
    "wrap", [tuple, list, lambda parts: ng.Split(*parts), lambda parts: tuple(map(np.int64, parts))]
)
def test_an_option_may_be_any_sequence_of_heaps(wrap):
    game = ng.HeapGame.from_moves(lambda n: map(wrap, kayles(n)))
    assert game.sequence(50).tolist() == ng.Kayles().sequence(50).tolist()
    assert sorted(game.options(4)) == sorted(ng.Kayles().options(4))


@pytest.mark.parametrize(
    ("moves", "error", "words"),
    [
        (lambda n: [n], ng.RulesError, "smaller"),
        (lambda n: [(1, n + 1)] * bool(n), ng.RulesError, "smaller"),
        (lambda n: [2**70] * bool(n), ng.RulesError, "smaller"),
        (lambda n: [n - 2] * bool(n), ng.RulesError, "-1"),
        (lambda n: [n / 2] * bool(n), TypeError, "float"),
        (lambda n: None, TypeError, "iterable of options"),
        (lambda n: [1 // (3 - n) * 0] * bool(n), ZeroDivisionError, "zero"),
    ],
)
def test_a_slip_in_the_function_is_named(moves, error, words):
    with pytest.raises(error, match=words):
        ng.HeapGame.from_moves(moves).sequence(9)


def test_endless_options_meet_the_limit():
    game = ng.HeapGame.from_moves(lambda n: iter(lambda: 0, 1) if n else [])
    game.limits = ng.Limits(options=1000)
    with pytest.raises(ng.LimitError):
        game.sequence(5)


def test_sweeps_take_functions_and_never_trust_their_names(tmp_path):
    rows = [
        ng.sweep([ng.HeapGame.from_moves(moves, name="mine")], max_heaps=100, checkpoint=tmp_path / "run")[0]
        for moves in (kayles, range)
    ]
    assert rows == [ng.SweepRow("mine", heaps=100, max_value=8), ng.SweepRow("mine", heaps=100, max_value=99)]


def mark(n):
    return [n - 1, n // 2]


def test_a_survey_never_resumes_with_other_values(tmp_path):
    path, odd = tmp_path / "run", set()
    game = ng.HeapGame.from_moves(lambda n: [n - 1, n - 2] if n in odd else [n - 1])
    game.survey(5000, checkpoint=path)
    odd.add(2345)
    saved = path.read_bytes()
    with pytest.raises(ng.CheckpointError, match="heap 2345 has the value 1 there, and 2 here"):
        game.survey(6000, checkpoint=path)
    assert path.read_bytes() == saved


def test_a_survey_of_the_same_function_goes_on_without_its_earlier_heaps(tmp_path):
    def asked_about(count, moves):
        heaps = []
        game = ng.HeapGame.from_moves(lambda n: heaps.append(n) or moves(n))
        assert game.survey(count, checkpoint=tmp_path / "run") == ng.HeapGame.from_moves(mark).survey(count)
        return heaps

    assert asked_about(100, mark) == list(range(1, 100))
    assert asked_about(200, mark) == list(range(100, 200))
    # Other code with the same values is compared once.
    assert asked_about(300, lambda n: mark(n)[::-1]) == list(range(1, 300))
    assert asked_about(400, lambda n: mark(n)[::-1]) == list(range(300, 400))


def test_a_stored_survey_of_a_function_is_compared_heap_by_heap(tmp_path):
    path = shutil.copy(DATA / "checkpoints/2-moves.ckpt", tmp_path)
    with pytest.raises(ng.CheckpointError, match="heap 1236 "):
        ng.HeapGame.from_moves(lambda n: [] if n == 1236 else mark(n)).survey(4000, checkpoint=path)
    assert ng.HeapGame.from_moves(mark).survey(4000, checkpoint=path) == ng.HeapGame.from_moves(mark).survey(4000)


@pytest.mark.parametrize("make", [ng.HeapGame.from_moves, ng.Game.from_options])
def test_a_name_is_shown_as_text_and_survives_a_pickle(make):
    game = pickle.loads(pickle.dumps(make(range, name="<b>Mine")))
    assert (str(game), game.grundy(7)) == ("<b>Mine", 7)
    assert repr(game).endswith("(range, name='<b>Mine')")
    assert "&lt;b&gt;Mine" in ng.GameSum([game]).show([3])
    with pytest.raises(TypeError, match="name must be a string"):
        make(range, name=3)


def test_a_game_whose_function_refers_to_it_is_collected():
    holder = []
    holder.append(ng.HeapGame.from_moves(lambda n, _holder=holder: range(n)))
    assert holder[0].grundy(5) == 5
    gone = weakref.ref(holder[0])
    del holder
    gc.collect()
    assert gone() is None


def least_period(values):
    """By definition, for a sequence that is long enough to show it."""
    half = len(values) // 2
    period = next(p for p in range(1, half) if values[half + p :] == values[half:-p])
    return max((n + 1 for n in range(half) if values[n] != values[n + period]), default=0), period


def test_periods_of_outcomes_are_those_of_a_long_sequence():
    chance = random.Random(1)
    games = [ng.Subtraction(chance.sample(range(1, 16), chance.randint(1, 4))) for _ in range(150)]
    games += [ng.Kayles(), ng.DawsonsChess(), ng.Nim(), ng.Lasker(), ng.Bachet(7, 3), ng.AllBut([2, 3])]
    for game in [*games, ng.TakeAndBreak("0.29")]:
        found = game.outcome_period()
        assert (found.preperiod, found.period) == least_period((game.sequence(4000) == 0).tolist()), game
        assert (found.saltus, found.proved) == (0, True)
    assert ng.Officers().outcome_period(2000) is None


@pytest.mark.parametrize(
    "games",
    [
        [ng.Bachet(3), ng.Octal("0.333"), ng.Subtraction([1, 2, 3])],
        [ng.Bachet(3, 2), ng.Octal("0.033"), ng.Subtraction([3, 2])],
        [ng.Nim(), ng.Moore(1), ng.AllBut([]), ng.TakeAndBreak("0.[3]")],
        [ng.Lasker(), ng.TakeAndBreak("4.[3]")],
        [ng.AllBut([2]), ng.TakeAndBreak("0.30[3]")],
        [ng.Subtraction([1, 4]), ng.Octal("0.3003")],
    ],
    ids=repr,
)
def test_equal_games_answer_alike(games):
    def answers(game):
        game = pickle.loads(pickle.dumps(game))
        assert isinstance(game, ng.HeapGame)
        return game, hash(game), game.period(4), game.sequence(30).tolist(), game.options(7), game.grundy(10**30)

    assert all(answers(game) == answers(games[0]) for game in games)


def test_a_sequence_extends_and_then_repeats():
    game = ng.Octal("0.156")
    short = game.sequence(5000)
    assert game.period(5000) is None
    long = game.sequence(1_000_000)
    assert long.dtype == np.int32
    assert game.period(0) == ng.Period(preperiod=3479, period=349, saltus=0, proved=True)
    assert game.cache_info().positions < 10_000
    assert np.array_equal(long[:5000], short)
    assert np.array_equal(long[3479:-349], long[3479 + 349 :])
    game.clear_cache()
    assert game.cache_info().positions == 0


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", int, np.longlong])
def test_every_integer_dtype_is_served(dtype):
    values = ng.Octal("0.77").sequence(6, dtype=dtype)
    assert (values.tolist(), values.dtype) == ([0, 1, 2, 3, 1, 4], np.dtype(dtype))


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"n": 30_000, "dtype": np.uint8}, ValueError),
        ({"n": 5, "dtype": float}, TypeError),
        ({"n": -1}, ValueError),
        ({"n": 1e3}, TypeError),
        ({"n": 10**15}, ng.LimitError),
        ({"n": 10**5000}, ng.LimitError),
        ({"n": 5, "threads": 0}, ValueError),
        ({"n": 5, "progress": "yes"}, TypeError),
    ],
)
def test_a_bad_request_for_a_sequence_is_refused(arguments, error):
    with pytest.raises(error):
        ng.Octal("0.6").sequence(**arguments)
