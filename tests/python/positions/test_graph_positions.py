"""Graphs as positions, from networkx, mappings and edges."""

import pickle
import types

import networkx as nx
import numpy as np
import pytest

import nimgames as ng


def test_a_graph_is_read_as_networkx_holds_it():
    graph = types.SimpleNamespace(adj={"a": {"b": {}}, "b": {"a": {}, "c": {"weight": 2}}, "c": {"b": {}, "c": {}}})
    assert ng.NodeKayles().options(graph) == [(("c", ()),), (), (("a", ()),)]


A, B, C = frozenset({1}), frozenset({2}), frozenset({3})


@pytest.mark.parametrize(
    "path",
    [
        [(1, (2, 3)), ((2, 3), "c")],
        [{(0, 0), (0, 1)}, {(0, 1), (0, 2)}],
        [(A, [B]), (B, [C])],
        [(0, iter([1])), (1, iter([2]))],
        ((A, (B,)), (B, (C,)), (C, ())),
        nx.Graph([(A, B), (B, C)]),
        nx.MultiGraph([(0, 1), (0, 1), (1, 2)]),
    ],
)
def test_a_path_of_any_vertices_is_read_as_one(path):
    assert ng.NodeKayles().grundy(path) == 2


@pytest.mark.parametrize(
    "pairs", [[(A, B), (B, C)], [(1, (1, 2)), (2, (1, 2))], [("a", (0, 1)), ("b", (0, 1))], [((), (0,)), ((), (1,))]]
)
def test_pairs_that_could_be_edges_or_neighbours_are_refused(pairs):
    with pytest.raises(ng.PositionError, match="could be an edge, or a vertex and its neighbours"):
        ng.NodeKayles().grundy(pairs)


@pytest.mark.parametrize("game", [ng.NodeKayles(), ng.Hackenbush()])
def test_what_networkx_would_lose_is_refused(game):
    for directed in (nx.DiGraph([(0, 1)]), nx.MultiDiGraph([(0, 1)]), nx.DiGraph([(0, 1)]).edges):
        with pytest.raises(ng.PositionError, match="directed"):
            game.grundy(directed)
    with pytest.raises(ng.PositionError, match="without its edges"):
        game.grundy(nx.grid_2d_graph(2, 3).nodes)


def test_hackenbush_takes_any_vertices_and_a_ground():
    grid, game = nx.grid_2d_graph(2, 3), ng.Hackenbush(ground=(0, 0))
    assert game.grundy(grid) == ng.Hackenbush().grundy(nx.convert_node_labels_to_integers(grid)) == 1
    with pytest.raises(ng.PositionError, match=r"does not reach the ground, which is vertex 0.*ground="):
        ng.Hackenbush().grundy(grid)
    assert ng.Hackenbush().grundy(nx.MultiGraph([(0, 1), (0, 1), (1, 1)])) == 1
    assert ng.Hackenbush(1).options([(0, 1), ("x", 0)]) == [(), ((0, 1),)]
    assert (repr(game), pickle.loads(pickle.dumps(game))) == ("Hackenbush(ground=(0, 0))", game)
    assert game != ng.Hackenbush() == ng.Hackenbush(ground=0)


@pytest.mark.parametrize(
    ("game", "position", "move", "option"),
    [
        (ng.NodeKayles(), nx.Graph([(3, 1), (1, 2), (2, 0), (0, 4)]), "remove vertex 2 and", "the graph on 3 and 4"),
        (ng.Hackenbush("g"), [("g", "a"), ("a", "b")], "the 1st edge, ('g', 'a')", "the graph of ('g', 'a')"),
        (ng.Babylon(), [("red", 1), ("blue", 1)], "put the 1st stack", "('blue', 2)"),
    ],
)
def test_explanations_use_the_callers_names(game, position, move, option):
    for whole, nested in [
        (game, position),
        (ng.GameSum([ng.Nim(), ng.GameSum([game])]), [[0], [position]]),
        (ng.SelectiveSum([ng.Nim(), game]), [[0], position]),
    ]:
        text = whole.explain(nested, steps=True)
        assert move in text
        assert str(whole.winning_move(nested)) in text
        assert option in text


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
