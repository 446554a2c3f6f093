"""Games written in Python."""

import dataclasses
import gc
import itertools
import pickle
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import nimgames as ng
import plain


def take_1_3_4(heap):
    return (heap - taken for taken in (1, 3, 4, 1) if taken <= heap)


@dataclasses.dataclass(frozen=True)
class Take(ng.Game):
    amounts: tuple

    def options(self, heap):
        yield from (heap - taken for taken in self.amounts if taken <= heap)


class OrHalve(Take):
    def options(self, heap):
        return super().options(heap) + [heap // 2] * (heap > 0)


class Kayles(ng.Game):
    @staticmethod
    def options(row):
        return [
            ng.Split(*filter(None, (left, row - taken - left))) for taken in (1, 2) for left in range(row - taken + 1)
        ]


def test_a_subclass_needs_only_options():
    game = Take((1, 3, 4, 1))
    assert game.options(4) == ng.Game.from_options(take_1_3_4).options(4) == [3, 1, 0]
    assert game.table(range(8)).tolist() == [0, 1, 0, 1, 2, 3, 2, 0]
    assert OrHalve((3,)).options(8) == [5, 4]
    assert (
        OrHalve((3,)).grundy(20) == plain.Search(lambda n: [n - 3] * (n >= 3) + [n // 2] * (n > 0)).facts(20, False)[0]
    )


def test_a_game_with_no_rules_or_two_sets_is_refused():
    with pytest.raises(TypeError, match="from_options"):
        ng.Game().grundy(1)
    with pytest.raises(TypeError, match="functions"):
        ng.Game.from_options([1, 2])
    with pytest.raises(TypeError, match="subclass Game"):
        type("Mine", (ng.Nim,), {"options": take_1_3_4})


@pytest.mark.parametrize("misere", [False, True])
def test_splits_are_sums(misere):
    mine, known = Kayles(), ng.Kayles()
    for heaps in itertools.product(range(1, 7), repeat=2):
        position = ng.Split(heaps[0], ng.Split(heaps[1]))
        assert mine.remoteness(position, misere=misere) == known.remoteness(heaps, misere=misere)
        assert mine.table([position], misere=misere) == known.table([heaps], misere=misere)
        moves = mine.winning_moves(position, misere=misere)
        expected = {plain.bag(move.position) for move in known.winning_moves(heaps, misere=misere)}
        assert {plain.bag(move.position) for move in moves} == expected
    assert mine.options(ng.Split(1, 1)) == [ng.Split(1)]
    assert mine.winning_move(5).position == ng.Split(2, 2)


def test_a_chain_a_million_moves_deep():
    game = ng.Game.from_options(lambda n: [n - 1] * (n > 0))
    assert (game.grundy(1_000_001), game.outcome(300_001, misere=True)) == (1, "P")


def test_the_memo_persists_and_can_be_cleared():
    calls = []
    game = ng.Game.from_options(lambda n: calls.append(n) or take_1_3_4(n))
    game.grundy(20)
    move = game.winning_move(20)
    asked = len(calls)
    assert (game.grundy(15), len(calls), game.cache_info().positions) == (1, asked, 21)
    game.clear_cache()
    assert game.cache_info() == ng.CacheInfo(0, 0)
    assert (game.grundy(15), move.position, str(move)) == (1, 16, "move from 20 to 16")


def test_equal_hashes_are_not_equal_positions():
    assert ng.Game.from_options({-1: [], -2: [-1]}.__getitem__).table([-1, -2]).tolist() == [0, 1]


@pytest.mark.parametrize("query", ["grundy", "misere_grundy", "winning_moves"])
def test_the_users_exception_comes_back_unchanged(query):
    errors = [KeyError("mine")]

    def faulty(heap):
        if heap == 3 and errors:
            raise errors[0]
        return take_1_3_4(heap)

    game = ng.Game.from_options(faulty)
    with pytest.raises(KeyError) as raised:
        getattr(game, query)(20)
    assert raised.value is errors.pop()
    assert traceback.extract_tb(raised.tb)[-1].name == "faulty"
    assert getattr(game, query)(20) == getattr(ng.Game.from_options(take_1_3_4), query)(20)


@pytest.mark.parametrize("query", ["grundy", "misere_grundy", "remoteness"])
def test_a_cycle_is_shown(query):
    game = ng.Game.from_options({"a": ["b"], "b": ["c"], "c": ["b"]}.get)
    with pytest.raises(ng.CycleError, match="'b' -> 'c' -> 'b'"):
        getattr(game, query)("a")


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        (lambda n: [n + 1] * (n > 0), "positions"),
        (lambda n: itertools.repeat(2) if n == 1 else [0] * (n == 2), "options"),
        (lambda n: [n << 1000] * (n > 0), "memory"),
    ],
)
@pytest.mark.parametrize("misere", [False, True])
def test_endless_games_meet_a_limit_and_work_afterwards(options, limit, misere):
    game = ng.Game.from_options(options)
    game.limits = ng.Limits(positions=10_000, options=10_000, memory=10**7)
    with pytest.raises(ng.LimitError, match=f"{limit} limit"):
        game.outcome(1, misere=misere)
    assert game.grundy(0) == 0


@pytest.mark.parametrize(
    ("options", "position", "error", "words"),
    [
        (lambda p: [], {}, TypeError, "unhashable"),
        (lambda p: [[1]], 1, TypeError, "unhashable"),
        (lambda p: None, 1, TypeError, "iterable of positions"),
        (lambda p: ng.Split(), 1, TypeError, "iterable of positions"),
    ],
)
def test_slips_in_the_rules_are_named(options, position, error, words):
    with pytest.raises(error, match=words):
        ng.Game.from_options(options).grundy(position)


def test_asking_a_game_from_its_own_rules_is_an_error():
    game = ng.Game.from_options(lambda n: [game.grundy(0)])
    with pytest.raises(RuntimeError, match="own callback"):
        game.grundy(1)


def test_a_game_that_refers_to_itself_is_collected():
    game = Kayles()
    game.last = game.winning_move(9), ng.GameSum([game])
    gone = weakref.ref(game)
    del game
    gc.collect()
    assert gone() is None


def test_games_pickle_if_their_functions_do():
    for game in (ng.Game.from_options(take_1_3_4, canonical=abs), Take((1, 3, 4))):
        data = pickle.dumps(ng.GameSum([game]))
        assert b"nimgames._" not in data
        assert pickle.loads(data).grundy([12]) == 3
    game = Kayles()
    game.limits = ng.Limits(positions=3)
    with pytest.raises(ng.LimitError):
        pickle.loads(pickle.dumps(game)).grundy(9)
    assert ng.Game.from_options(take_1_3_4) != ng.Game.from_options(take_1_3_4)


def test_a_sum_keeps_its_own_positions():
    mine = ng.Game.from_options(take_1_3_4)
    game_sum = ng.GameSum([ng.GameSum([mine]), mine])
    assert game_sum.grundy([[12], 4]) == 1
    mine.clear_cache()
    mine.grundy(7)
    assert [move.position for move in game_sum.winning_moves([[12], 4])] == [((11,), 4)]


def test_threads_share_a_game():
    game = ng.Game.from_options(take_1_3_4)
    with ThreadPoolExecutor(4) as pool:
        heaps = range(60_000, 0, -4999)
        assert list(pool.map(game.grundy, heaps)) == [game.grundy(heap % 7) for heap in heaps]


def test_a_position_stays_text_in_html():
    explanation = ng.Game.from_options({"<b>": ["&"], "&": []}.get).explain("<b>")
    assert "'<b>'" in explanation
    assert "<b>" not in explanation.html


def test_positions_are_told_apart_exactly_as_python_does():
    numbers = [0, 1, -1, 15, 16, 2**30 - 1, 2**30, 2**60 - 1, 2**60, 2**64]
    positions = [*numbers, (), *[(a,) for a in numbers], *[(a, b) for a in numbers for b in numbers]]
    positions += [(0,) * length + (last,) for length in range(2, 18) for last in (0, 1, 16, 2**20)]
    met = []
    game = ng.Game.from_options(lambda position: met.append(position) or [])
    for position in [*positions, *positions, 1.0, True, (0.0, True)]:
        game.grundy(position)
    assert met == positions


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


@pytest.mark.parametrize("query", ["grundy", "misere_grundy", "outcome", "remoteness", "genus", "options"])
def test_a_failed_call_leaves_no_position_behind(query):
    game, fresh = ng.Game.from_options(range), ng.Game.from_options(range)
    with pytest.raises(TypeError):
        getattr(game, query)(3.0)
    assert getattr(game, query)(3) == getattr(fresh, query)(3)
    game_sum = ng.GameSum([game, ng.Nim()])
    with pytest.raises(TypeError):
        getattr(game_sum, query)([3.0, 1])
    assert game_sum.grundy([3, 1]) == 2


@pytest.mark.parametrize("ones", [1, 7])
def test_a_look_ahead_neither_fails_nor_lingers_where_the_search_never_comes(ones):
    position = ng.Split(2, *[1] * ones)
    assert ng.Game.from_options({0: [], 1: [0], 2: [0, 3]}.__getitem__).outcome(position, misere=True) == "N"
    wide = ng.Game.from_options(lambda n: [0, 10**9] if n == 2 else range(n))
    assert wide.outcome(position, misere=True) == "N"
    assert wide.cache_info().memory < 2**24


def test_a_look_ahead_lets_an_interrupt_through():
    def options(n):
        if n == 3:
            raise KeyboardInterrupt
        return [[], [0], [0, 3]][n]

    with pytest.raises(KeyboardInterrupt):
        ng.Game.from_options(options).outcome(ng.Split(2, 1), misere=True)
