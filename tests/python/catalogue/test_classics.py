"""The classic games at sizes that search cannot reach, and their errors."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nimgames as ng
import plain

HUGE = st.integers(0, 10**60) | st.integers(0, 5)


@pytest.mark.parametrize(
    ("misere", "line", "sums"),
    [
        (False, "345 145 143 123 023 022 012 011 001", [2, 0, 6, 0, 1, 0, 3, 0, 1]),
        # The game in Last Year at Marienbad.
        (True, "1357 1356 1336 1331 1131 1101", [0, 1, 7, 0, 2, 1]),
    ],
)
def test_example_games_replay(misere, line, sums):
    nim, positions = ng.Nim(), [tuple(map(int, heaps)) for heaps in line.split()]
    assert [ng.nim_sum(heaps) for heaps in positions] == sums
    for before, after in itertools.pairwise(positions):
        assert after in nim.options(before)
        wins = after in [move.position for move in nim.winning_moves(before, misere=misere)]
        assert wins == (nim.outcome(after, misere=misere) == "P")
    assert nim.outcome(positions[-1], misere=misere) == ("P" if misere else "N")


def test_normal_play_would_have_ended_marienbad_otherwise():
    assert [move.position for move in ng.Nim().winning_moves([1, 1, 3, 1])] == [(1, 1, 1, 1)]


@pytest.mark.parametrize(
    "game",
    [ng.Nim(), ng.Lasker(), ng.Bachet(10**40, 10**20), ng.Moore(2), ng.Moore(5), ng.Staircase(), ng.Octal("0.3033")],
    ids=repr,
)
@given(heaps=st.lists(HUGE, min_size=1, max_size=9), misere=st.booleans())
def test_a_winning_move_from_huge_heaps_leads_to_a_loss(game, heaps, misere):
    move = game.winning_move(heaps, misere=misere)
    if move is None:
        assert game.outcome(heaps, misere=misere) == "P" or (misere and game.options(heaps) == [])
    else:
        assert (game.outcome(heaps, misere=misere), game.outcome(move.position, misere=misere)) == ("N", "P")


@given(st.lists(HUGE, min_size=1, max_size=12), st.integers(1, 6))
def test_moores_move_is_legal(heaps, m):
    if move := ng.Moore(m).winning_move(heaps):
        changes = [before - after for before, after in zip(heaps, move.position, strict=True) if before != after]
        assert 1 <= len(changes) <= m
        assert min(changes) > 0
        assert ng.moore_sum(move.position, m) == 0


@given(st.integers(2, 4), st.data())
def test_moores_move_to_any_lower_value_is_built(m, data):
    base = data.draw(HUGE)
    heaps = [base + data.draw(st.integers(0, 10**20) | st.integers(0, 9)) for _ in range(m + 1)]
    moore = ng.Moore(m)
    if value := moore.grundy(heaps):
        target = data.draw(st.integers(0, value - 1))
        after, _ = ng.GameSum([moore, ng.Nim()]).winning_move([heaps, target]).position
        assert moore.grundy(after) == target
        assert all(map(int.__le__, after, heaps))
        assert any(map(int.__eq__, after, heaps))


@pytest.mark.parametrize(
    ("game", "rules", "positions"),
    [
        (ng.Lasker(), plain.lasker(), [(heap,) for heap in range(90)]),
        (ng.Moore(2), plain.moore(2), list(itertools.product(range(9, 16), repeat=3))),
        (ng.Moore(3), plain.moore(3), list(itertools.product(range(5, 9), repeat=4))),
    ],
    ids=["lasker", "moore2", "moore3"],
)
def test_moves_to_each_value_are_all_the_options_of_that_value(game, rules, positions):
    beside_nim = ng.GameSum([game, ng.Nim()])
    for position in positions[:: 1 + len(positions) // 90]:
        values = {option: game.grundy(option) for option in rules.options(position)}
        assert game.grundy(position) == plain.mex(values.values())
        for value in range(sum(position) + 3):
            found = [move.position[0] for move in beside_nim.winning_moves([position, value])]
            assert sorted(set(found) - {position}) == sorted(option for option in values if values[option] == value)


def test_moores_table_satisfies_the_definition_past_one_word_of_values():
    moore = ng.Moore(2)
    for position in [(40, 3, 25, 31), (2, 2, 3, 150), (9, 8, 7, 6, 5)]:
        assert moore.grundy(position) == plain.mex(map(moore.grundy, moore.options(position)))


@given(HUGE, st.booleans())
def test_wythoff_pairs_are_exact_and_are_aimed_at(k, misere):
    a, b = ng.wythoff_pair(k)
    assert (a, b) == ((k + math.isqrt(5 * k * k)) // 2, a + k)
    wythoff = ng.Wythoff()
    for position in [(a + 7, b + 7), (b + 9, a), (b, a + 10**70)] if k > 1 else []:
        moves = wythoff.winning_moves(position, misere=misere)
        assert {(a, b), (b, a)} & {move.position for move in moves}
        assert all(wythoff.outcome(move.position, misere=misere) == "P" for move in moves)


@pytest.mark.parametrize("shape", [(300, 300), (4, 2000), (700, 90), (1, 256), (1, 1)])
@pytest.mark.parametrize("misere", [False, True])
def test_wythoffs_table_equals_a_mex_loop(shape, misere):
    expected = np.zeros(shape, int)
    for a, b in np.ndindex(shape):
        options = np.concatenate([expected[a, :b], expected[:a, b], expected[:a, :b].diagonal(b - a), [sum(shape) + 2]])
        expected[a, b] = np.bincount(options).argmin() if a or b else misere
    table = ng.Wythoff().table(*map(range, shape), misere=misere)
    assert table.dtype == np.int32
    assert np.array_equal(table, expected)
    rows, columns = [shape[0] - 1, 0, shape[0] // 2, 0], range(shape[1] - 1, -1, -7)
    assert np.array_equal(ng.Wythoff().table(rows, columns, misere=misere), expected[np.ix_(rows, columns)])
    value_of = ng.Wythoff().misere_grundy if misere else ng.Wythoff().grundy
    assert [value_of((a, b)) for a in rows for b in columns] == expected[np.ix_(rows, columns)].ravel().tolist()


@pytest.mark.parametrize(
    ("game", "shape"),
    [
        (ng.Nim(), (0, 1, 1)),
        (ng.Lasker(), (1, 4, 4)),
        (ng.Bachet(7, 3), (0, 10, 0)),
        (ng.Bachet(10**30), (0, 10**30 + 1, 0)),
    ],
    ids=["nim", "lasker", "bachet", "huge"],
)
def test_formula_games_have_sequences_and_periods(game, shape):
    assert game.period() == ng.Period(*shape, proved=True)
    assert game.sequence(5000).tolist() == [game.grundy(heap) for heap in range(5000)]


def test_the_same_rules_are_equal_however_they_were_made():
    alike = [
        [ng.Kayles(), ng.Octal(".77")],
        [ng.Nim(), ng.Moore(1)],
        [ng.Bachet(3, 2), ng.Octal("0.033")],
        [ng.GameSum([ng.Kayles()]), ng.GameSum(iter([ng.Octal("0.770")]))],
        [ng.Bachet(3)],
        [ng.RaceTo(), ng.RaceTo(100, max_add=10)],
    ]
    assert [len(set(games)) for games in alike] == [1] * len(alike)
    assert len({games[0] for games in alike}) == len(alike)


def test_moves_among_many_heaps_are_not_built_until_asked_for():
    heaps = [1] * 200_001
    moves = ng.Nim().winning_moves(heaps)
    assert len(moves) == len(heaps)
    assert moves[-1].position == (*heaps[:-1], 0)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: ng.Moore(0), ng.RulesError, "m is 0"),
        (lambda: ng.Moore(2.0), TypeError, "m must be an integer"),
        (lambda: ng.Bachet(2, min_take=3), ng.RulesError, "min_take <= max_take"),
        (lambda: ng.Bachet(-1), ng.RulesError, "max_take is -1"),
        (lambda: ng.RaceTo(max_add=0), ng.RulesError, "max_add"),
        (lambda: ng.GameSum([ng.Nim]), TypeError, "games"),
        (lambda: ng.RaceTo().grundy(101), ng.PositionError, "past the target"),
        (lambda: ng.RaceTo().options(101), ng.PositionError, "past the target"),
        (lambda: ng.RaceTo().grundy([1, 2]), ng.PositionError, "one integer"),
        (lambda: ng.Wythoff().outcome(3), ng.PositionError, "two heaps"),
        (lambda: ng.Wythoff().table([-1], [1]), ng.PositionError, "-1"),
        (lambda: ng.Staircase().outcome([1, -2]), ng.PositionError, "-2"),
        (lambda: ng.Moore(2).outcome([1.5]), TypeError, "float"),
        (lambda: ng.GameSum([ng.Nim()] * 2).grundy([[1]]), ng.PositionError, "2 in all"),
        (lambda: ng.GameSum([ng.Nim()] * 2).grundy(itertools.count()), ng.PositionError, "2 in all"),
        (lambda: ng.wythoff_pair(-1), ValueError, "negative"),
        (lambda: ng.Nim().outcome([1], misere="no"), TypeError, "bool"),
        (lambda: ng.Nim().table(5.0), TypeError, "range"),
        (lambda: ng.Nim().table(range(10**30)), ng.LimitError, "memory"),
        (lambda: ng.Nim().table(range(10**6), range(10**6)), ng.LimitError, "memory"),
        (lambda: ng.Nim().options([10**18]), ng.LimitError, "winning_move"),
        (lambda: ng.Nim().options([10**6] * 20), ng.LimitError, "at least.*winning_move"),
        (lambda: ng.Nim().options([1] * 10**6), ng.LimitError, "winning_move"),
        (lambda: ng.Bachet(10**30, 10**20).winning_moves(10**29), ng.LimitError, "at least.*winning_move"),
        (lambda: ng.Moore(4).winning_moves([2**99] * 4 + [2**90 - 1] * 3), ng.LimitError, "at least.*winning_move"),
        (lambda: ng.Moore(2).grundy([10**9] * 5 + [12345]), ng.LimitError, "positions"),
        (lambda: ng.Wythoff().grundy((10**6, 10**7)), ng.LimitError, "positions"),
        (
            lambda: ng.GameSum([ng.Kayles(), ng.Nim()]).outcome([10**30, 2], misere=True),
            ng.LimitError,
            "needs a search",
        ),
        (
            lambda: ng.GameSum([ng.Kayles(), ng.Nim()]).winning_move([10**30, 2], misere=True),
            ng.LimitError,
            "needs a search",
        ),
        (lambda: ng.Nim().table([0], misere="False"), TypeError, "misere"),
        (lambda: ng.Nim().sequence(300, dtype="uint8"), ValueError, "256, which does not fit uint8"),
        (lambda: ng.Nim().sequence(300, dtype="int8"), ValueError, "128, which does not fit int8"),
    ],
)
def test_bad_input_and_impossible_requests_say_why(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_search_over_sums_survives_a_limit():
    kayles = ng.Kayles()
    kayles.limits = ng.Limits(positions=50)
    with pytest.raises(ng.LimitError, match="positions"):
        kayles.misere_grundy(18)
    kayles.limits = ng.Limits(memory=20_000)
    with pytest.raises(ng.LimitError, match="memory"):
        kayles.misere_grundy(18)
    kayles.limits = ng.Limits()
    assert kayles.misere_grundy(18) == plain.octal("0.77").facts((18,), True)[0]


def test_an_explanation_shows_the_reasoning():
    assert "  nim-sum      2   0   1   0\n" in ng.Nim().explain([3, 4, 5])
    assert "<td>nim-sum</td><td>2</td>" in ng.Nim().explain([3, 4, 5])._repr_html_()
    assert "Pair 3, which is (4, 7)" in ng.Wythoff().explain((4, 28))
    assert "mod 3   1   1   1   1" in ng.Moore(2).explain([5, 8, 2])
    assert "exactly when the value is 1, and here it is 0" in ng.Nim().explain([1, 1], misere=True)
    assert "no heap has a value above 1" in ng.Bachet(3).explain([5, 5], misere=True)
    assert "mod" not in ng.Moore(10**30).explain([2, 1])
    assert "period 12 from heap 71" in ng.Kayles().explain(10**30)
    assert len(ng.Nim().explain(range(10**5)).splitlines()) < 50
