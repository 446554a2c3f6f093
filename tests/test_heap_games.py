"""Heap games from a function, periods of outcomes, equal games, and what sums keep."""

import gc
import pickle
import random
import shutil
import types
import weakref
from pathlib import Path

import numpy as np
import pytest

import nimgames as ng
from nimgames._catalogue.fingerprint import fingerprint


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
    path = shutil.copy(Path(__file__).parent / "data/checkpoints/2-moves.ckpt", tmp_path)
    with pytest.raises(ng.CheckpointError, match="heap 1234 "):
        ng.HeapGame.from_moves(lambda n: [] if n == 1234 else mark(n)).survey(4000, checkpoint=path)
    assert ng.HeapGame.from_moves(mark).survey(4000, checkpoint=path) == ng.HeapGame.from_moves(mark).survey(4000)


def defined(source):
    module = types.ModuleType("helpers")
    exec(source, vars(module))
    return module


@pytest.mark.parametrize(
    "source",
    [
        "def f(n): return [n - X]",
        "STEP = X\ndef f(n): return [n - STEP for _ in 'a']",
        "def f(n, step=X): return [n - step]",
        "f = (lambda step: lambda n: [n - step for _ in 'a'])(X)",
        "import functools\n@functools.cache\ndef g(n): return n and g(n - X)\ndef f(n): return [g(n)]",
        "import functools, math\nf = functools.partial(lambda k, n: [math.isqrt(n) - k], X)",
        "import types\nm = types.ModuleType('m')\nm.g = lambda n: n - X\ndef f(n): return [m.g(n)]",
        "from nimgames import Split\nT = {'a': [{X, 'b'}]}\ndef f(n): return [Split(len(T), 0)]",
    ],
)
def test_a_fingerprint_follows_all_that_a_function_refers_to(source):
    first, again, other = (fingerprint(defined(source.replace("X", step)).f) for step in "112")
    assert None not in (first, other)
    assert first == again != other


@pytest.mark.parametrize(
    "source",
    [
        "def f(n): return [int(open('step').read())]",
        "import os\ndef f(n): return [int(os.environ['STEP'])]",
        "def f(n):\n import helpers\n return helpers.g(n)",
        "class C: step = 1\ndef f(n): return [n - C.step]",
        "f = {1: [0]}.get",
        "import sys\ndef f(n): return [n - len(sys.modules)]",
        "def f(n): return [globals()['STEP']]",
        "def f(n): return [f.__globals__['STEP']]",
        "T = []\nT.append(T)\ndef f(n): return T",
    ],
)
def test_what_could_change_unseen_leaves_no_fingerprint(source):
    assert fingerprint(defined(source).f) is None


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


def test_counts_are_axes():
    assert ng.Wythoff().table(3, np.int8(4)).tolist() == ng.Wythoff().table(range(3), range(4)).tolist()
    assert ng.Kayles().table(5).tolist() == [0, 1, 2, 3, 1]
    with pytest.raises(ValueError, match="-1"):
        ng.Nim().table(-1)
    for axis in (True, 2.0):
        with pytest.raises(TypeError):
            ng.Nim().table(axis)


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


def test_an_outcome_stops_at_the_first_option_that_is_p():
    asked = []

    def options(n):
        asked.append(n)
        return [0, n + 1] if n else []

    game = ng.Game.from_options(options)
    assert (game.outcome(5), game.p_positions(range(4))) == ("N", [0])
    assert max(asked) == 5


def test_a_failed_call_keeps_what_earlier_ones_found():
    game = ng.Game.from_options(lambda n: range(n) if n >= 0 else [n - 1])
    game.limits = ng.Limits(positions=1000)
    assert game.grundy(50) == 50
    with pytest.raises(ng.LimitError):
        game.grundy(-1)
    assert (game.cache_info().positions, game.grundy(900)) == (51, 900)
