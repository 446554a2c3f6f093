"""Games and positions as they are typed."""

import itertools

import networkx as nx
import pytest

import nimgames as ng
from nimgames._catalogue.base import CATALOGUE
from nimgames._reading.graphs.graph import GraphOptions
from nimgames._spelling.games import name_of, parse_game, parse_position
from nimgames._spelling.parameters import usage


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("subtraction:{1, 3,4}", ng.Subtraction([1, 3, 4])),
        ("subtraction:1-3,7", ng.Subtraction([1, 2, 3, 7])),
        ("all-but:{2 - 4}", ng.AllBut([2, 3, 4])),
        ("subtraction:Squares", ng.Subtraction("squares")),
        ("0.61111...", ng.TakeAndBreak("0.6[1]")),
        ("4.333…", ng.Lasker()),
        ("0.31212...", ng.TakeAndBreak("0.3[12]")),
        ("0.77000...", ng.Kayles()),
        ("0·07", ng.DawsonsKayles()),
        ("ng.Bachet(max_take=3,\xa0min_take=1)", ng.Bachet(3)),
        ("Kayles() + wythoff", ng.GameSum([ng.Kayles(), ng.Wythoff()])),
    ],
)
def test_a_game_has_many_spellings(text, game):
    assert parse_game(text) == game


def test_every_game_is_read_as_it_prints():
    games = [make() for make in CATALOGUE.values() if not usage(make).startswith(":")]
    games += [ng.Bachet(3), ng.Moore(2), ng.Chomp(False), ng.TacTix(False), ng.AllBut([2]), ng.Subtraction([])]
    games += [ng.Subtraction([1, 3, 4]), ng.Subtraction("primes"), ng.Octal("0.77"), ng.TakeAndBreak("0.{0,3+}")]
    for game in [*games, ng.GameSum([*games, ng.GameSum(games[:2])])]:
        assert parse_game(repr(game)) == parse_game(name_of(game)) == game


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0.77...", "0.[7]"),
        ("0.137...", "brackets"),
        ("0.011011...", "0.0110[1] or 0.[011]"),
        ("subtraction:3-1", "backwards"),
        ("subtraction:1-1e30", "more than"),
        ("subtraction:1,3,...", "trail off"),
        ("subtraction:-1", "range"),
        ("subtraction:{1,3", "not a count"),
        ("subtraction", "write this game as"),
        ("Octal(0.77)", "string"),
        ("Bachet(3", "not a game"),
        ("Bachet(2**99)", "not a count"),
        ("Bachet(max_take=2, max_take=3)", "twice"),
        ("Nim().grundy(3)", "no game"),
        ("Nim(print('run'))", "no game 'print'"),
        pytest.param("Nim(" + "-" * 100_000 + "1)", "too deep", id="deep"),
    ],
)
def test_an_unclear_game_is_refused(text, words):
    with pytest.raises(ng.RulesError) as refusal:
        parse_game(text)
    assert words in str(refusal.value)


def edges_of(text):
    return {frozenset((vertex, other)) for vertex, others in typed(text) for other in others}


def typed(text):
    return parse_position(ng.NodeKayles(), text.split())


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(0,1),(1,2)", 2),
        ("[(0, 1), (1, 2)]", 2),
        ("[['a', 'b'], ['b', 'c']]", 2),
        ("(('a', ('b',)), ('b', ('c',)), ('d', ()))", 3),
        ("a-b b-c d", 3),
        ("sparse6::DaYn", 3),
        ("sparse6:DaYn", 3),
        ("()", 0),
        ("3x5", 3),
        ("graph6:Bg", 2),
        ("queens:5", 3),
    ],
)
def test_a_typed_graph_has_its_value(text, value):
    assert ng.NodeKayles().grundy(typed(text)) == value


@pytest.mark.parametrize("order", [1, 2, 7, 62, 63, 70])
def test_graph6_is_what_networkx_writes(order):
    graph = nx.gnp_random_graph(order, 0.4, seed=order)
    text = "graph6:" + nx.to_graph6_bytes(graph).decode()
    assert (len(typed(text)), edges_of(text)) == (order, {frozenset(map(str, edge)) for edge in graph.edges})


def test_queens_attack_along_lines():
    pairs = itertools.combinations(itertools.product(range(1, 9), repeat=2), 2)
    attacks = [(a, b, c, d) for (a, b), (c, d) in pairs if a == c or b == d or abs(a - c) == abs(b - d)]
    assert edges_of("queens:8") == {frozenset((f"r{a}c{b}", f"r{c}c{d}")) for a, b, c, d in attacks}


@pytest.mark.parametrize(
    ("game", "text"),
    [
        *(("node-kayles", text) for text in ["0 1 1 2", "a-b a", "missing.edges", "my-graph.txt", "a->b", "a-b;c"]),
        *(("node-kayles", text) for text in ["(0,1),(1,2", "(0,1) 2", "0,1 2,3", "3x5 a", "2x2x2", "K5", "queens 8"]),
        *(("node-kayles", text) for text in ["graph6:B", "graph6:Bgg", "graph6:Bh", "queens:1e9", "9999x9999", "0x3"]),
        *(("node-kayles", text) for text in ["Dhc", "a b c", "01 10", "sparse6:~~~~~~~~", "graph6:&Bg", "graph6:~"]),
        *(("hackenbush", text) for text in ["0 1", "0-1-2", "0->1", "missing.edges"]),
        *(("cram", text) for text in ["1 2x3", "2x3 4", "##//##"]),
        ("chomp", "3x4 5"),
        ("babylon", "2*red:1 red:2"),
        ("babylon", "2x2 1"),
        ("nim", "1 000"),
        ("staircase", "1,,2"),
    ],
)
def test_a_position_that_could_be_misread_is_refused(game, text):
    with pytest.raises(ValueError, match=r"\w"):
        parse_position(parse_game(game), text.split())


def test_lone_vertices_alone_need_their_format():
    with pytest.raises(ng.PositionError, match=r"--format edges.*--format graph6"):
        typed("Dhc")
    assert parse_position(ng.NodeKayles(), ["a", "b"], GraphOptions("edges")) == (("a", ()), ("b", ()))
    assert ng.NodeKayles().grundy(parse_position(ng.NodeKayles(), ["Dhc"], GraphOptions("graph6"))) == 0


def test_the_vertices_keep_the_order_that_a_checkpoint_was_saved_with():
    assert [vertex for vertex, _ in typed("c-a d b-c c-e")] == ["c", "d", "b", "a", "e"]


def test_hackenbush_keeps_parallel_edges_loops_and_names():
    edges = parse_position(ng.Hackenbush(), ["0-a", "a-0", "a-a", "01-1"])
    assert edges == ((0, "a"), ("a", 0), ("a", "a"), ("01", 1))


def test_a_sum_takes_one_position_for_each_game_however_it_nests():
    game = parse_game("GameSum([Nim(), Hackenbush()]) + node-kayles + nim")
    position = parse_position(game, ["1e+2", "+", "(0,1),(1,2)", "+", "d-e+3"])
    assert position == (((100,), ((0, 1), (1, 2))), (("d", ("e",)), ("e", ())), (3,))
