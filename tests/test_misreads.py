"""Input that could be taken for something else gives the right answer, a warning or an error."""

import collections
import itertools
import types
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nimgames as ng

Point = collections.namedtuple("Point", "a b")


def shrink(n):
    return [n // 2, n * 3 // 4] if n else []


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


@pytest.mark.parametrize(
    ("wrap", "unwrap"),
    [
        (lambda n: n, lambda n: n),
        (lambda n: (n, "a"), lambda p: p[0]),
        (lambda n: ((0, (n,)),), lambda p: p[0][1][0]),
        (lambda n: Point(n, 0), lambda p: p.a),
        (lambda n: frozenset({n}), min),
    ],
)
def test_numpy_integers_do_not_wrap_in_a_rule(wrap, unwrap):
    game = ng.Game.from_options(lambda p: [wrap(np.uint8(n)) for n in shrink(unwrap(p))])
    assert game.grundy(wrap(np.uint8(86))) == game.grundy(wrap(86)) == 0
    assert [type(unwrap(option)) for option in game.options(wrap(np.uint8(86)))] == [int, int]


def test_a_subclass_gets_plain_integers_too():
    game = type("Shrink", (ng.Game,), {"options": staticmethod(shrink)})()
    assert game.options(np.uint8(86)) == [43, 64]


def test_no_positions_is_a_warning():
    positions = iter([(1, 1)])
    assert ng.Nim().counterexample(lambda p: True, positions) is None
    with pytest.warns(RuntimeWarning, match="no positions") as caught:
        ng.Nim().counterexample(lambda p: False, positions)
    assert caught[0].filename == __file__
    with pytest.warns(RuntimeWarning, match="no positions"):
        ng.Nim().p_positions(positions)
    assert ng.Nim().p_positions([]) == []


@pytest.mark.parametrize("kind", [int, np.int64, ng.Nimber])
def test_a_formula_for_values_is_not_read_as_a_truth_value(kind):
    pairs = list(itertools.product(range(9), repeat=2))
    assert ng.Nim().counterexample(lambda p: kind(p[0] ^ p[1]), pairs, of="grundy") is None
    assert ng.Nim().counterexample(lambda p: kind(p[0] ^ p[1]), pairs, of="grundy", misere=True) == (0, 0)
    assert ng.Nim().counterexample(lambda p: kind(p[0] + p[1]), pairs, of="grundy") == (1, 1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ng.Nim().counterexample(lambda p: kind(2), [(1, 1), (2, 2)])
    assert ['of="grundy"' in str(warning.message) for warning in caught] == [True]


def test_a_claim_about_values_is_checked():
    with pytest.raises(TypeError, match="integer"):
        ng.Nim().counterexample(lambda n: n / 1, [2**53 + 1], of="grundy")
    with pytest.raises(ValueError, match='"outcome" or "grundy"'):
        ng.Nim().counterexample(abs, [1], of="value")


@pytest.mark.parametrize(
    "heaps",
    [collections.UserDict({3: 2}), types.MappingProxyType({3: 2}), collections.Counter([3, 3]), pd.DataFrame([[3, 4]])],
)
def test_a_mapping_is_not_its_keys(heaps):
    calls = [
        ng.Nim().grundy,
        ng.Moore(2).grundy,
        ng.Staircase().grundy,
        ng.nim_sum,
        ng.Nim().misere_quotient(3).element,
    ]
    for call in [*calls, lambda heaps: ng.moore_sum(heaps, 2)]:
        with pytest.raises(TypeError, match="sequence"):
            call(heaps)


@pytest.mark.parametrize(
    ("call", "position"),
    [
        (ng.Staircase().grundy, {30, 4}),
        (ng.Chomp().grundy, frozenset({3, 1})),
        (ng.Cram().grundy, {(1, 1), (0, 1)}),
        (ng.Cram().grundy, [{0, 1}]),
        (ng.Babylon().grundy, [{1, 2}]),
        (ng.GameSum([ng.Nim(), ng.Kayles()]).grundy, {4, 5}),
        (ng.Nim().table, {30, 4}),
        (ng.tabletop.Colors, [{1, 2}]),
        (ng.tabletop.Colors([[1, 1]]).play, [{0, 1}]),
    ],
)
def test_a_set_is_refused_where_order_matters(call, position):
    with pytest.raises(TypeError, match="set"):
        call(position)


def test_a_set_serves_where_order_does_not_matter():
    assert ng.Nim().grundy({30, 4}) == ng.Nim().grundy(pd.Series([30, 4])) == 26
    assert ng.Hackenbush().grundy({frozenset({0, 1}), frozenset({1, 2})}) == 2
    assert ng.Staircase().grundy({30: "a", 4: "b"}.keys()) == 30


@pytest.mark.parametrize(
    "path", [[(0, 1), (1, 2)], [("a", "bc"), ("bc", "d")], np.array([[0, 1], [1, 2]]), nx.grid_2d_graph(1, 3).edges]
)
def test_node_kayles_takes_edges(path):
    assert ng.NodeKayles().grundy(path) == 2


def test_edges_between_tuples_are_refused_with_both_readings():
    game = ng.NodeKayles()
    with pytest.raises(
        ng.PositionError, match=r"could be an edge, or a vertex and its neighbours.*\{\(0, 0\): \[\(0, 1\)\]"
    ):
        game.grundy([((0, 0), (0, 1)), ((0, 1), (0, 2))])
    with pytest.raises(ng.PositionError, match="lists edges"):
        game.grundy([(0, 1), (1, [2])])
    grid = nx.grid_2d_graph(2, 3)
    returned = [after for option in game.options(grid) for after in (option, *game.options(option))]
    assert {game.grundy(position) for position in returned} == {0, 1, 2}


@pytest.mark.parametrize("game", [ng.Cram(), ng.TacTix()])
def test_a_board_fits_either_way_round(game):
    tall = [[int(row in (0, 1, 2, 98, 99))] for row in range(100)]
    wide = [[cell for (cell,) in tall]]
    assert sorted(tuple(zip(*option, strict=True)) for option in game.options(tall)) == sorted(game.options(wide))
    assert game.grundy(tall) == game.grundy(wide)
    assert any("row 100 column 1" in str(move) for move in game.winning_moves([*tall[3:4] * 3, *tall[3:]]))
    assert ng.Cram().grundy(game.start(100, 1)) == ng.DawsonsKayles().grundy(100)


@pytest.mark.parametrize(("text", "offers"), [("4", '"0.4" or "4.0"'), ("077", '"0.077" or "0.77"'), ("77", '"0.77"$')])
@pytest.mark.parametrize("kind", [ng.Octal, ng.TakeAndBreak])
def test_a_code_with_no_point_gets_every_reading(kind, text, offers):
    with pytest.raises(ng.RulesError, match=offers):
        kind(text)
