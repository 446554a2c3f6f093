"""No edge, arrow or label of a picture hides another. The tests measure the SVG itself."""

import base64
import itertools
import random
import re
import xml.etree.ElementTree as ET

import networkx as nx
import numpy as np
import pytest

import nimgames as ng
from clicks import clicked
from nimgames._display.automata import diagram
from samples import BUSHES


def points_of(path):
    """About one for each pixel of its length."""
    controls = [complex(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d"))]
    times = np.linspace(0, 1, 2 + int(abs(np.diff(controls)).sum()))
    while len(controls) > 1:
        controls = [one + (other - one) * times for one, other in itertools.pairwise(controls)]
    return controls[0]


def drawn(picture, tag):
    return ET.fromstring(picture).findall(f"{{*}}g/{{*}}{tag}")


def place_of(text):
    return complex(float(text.get("x")), float(text.get("y")) - 4.5)


def vertices_of(picture):
    """For each name, how far points are from the shape that it is written in."""
    group, found = ET.fromstring(picture).find("{*}g"), {}
    for shape, text in itertools.pairwise(group):
        if text.tag.endswith("text") and shape.tag.endswith(("circle", "rect")):
            radius = float(shape.get("r") or shape.get("rx"))
            half = float(shape.get("width", 2 * radius)) / 2 - radius

            def away(points, centre=place_of(text), half=half, radius=radius):  # noqa: B008
                offsets = points - centre
                return np.hypot(np.maximum(abs(offsets.real) - half, 0), offsets.imag) - radius

            found[text.text] = away
    return found


def check_edges(picture, paths, ends, apart):
    """Each edge joins its own vertices, passes under no other, and is `apart` from all other edges for 10 pixels."""
    vertices, curves = vertices_of(picture), list(map(points_of, paths))
    assert len(curves) == len(ends)
    cells = [{(round(point.real), round(point.imag)) for point in curve.tolist()} for curve in curves]
    disc = [(x, y) for x in range(-apart, apart + 1) for y in range(-apart, apart + 1) if x * x + y * y < apart**2]
    for index, (curve, names) in enumerate(zip(curves, ends, strict=True)):
        for name, away in vertices.items():
            assert abs(away(curve[[0, -1]])).min() < 1 if name in names else away(curve).min() > 3, (names, name)
        others = set().union(*cells[:index], *cells[index + 1 :])
        clear = (cell for cell in cells[index] if others.isdisjoint((cell[0] + x, cell[1] + y) for x, y in disc))
        assert len(list(itertools.islice(clear, 10))) == 10, names


@pytest.mark.parametrize("edges", BUSHES, ids=range(len(BUSHES)))
def test_every_edge_of_a_bush_can_be_seen_and_cut(edges):
    game = ng.Hackenbush()
    picture = game.show(edges, answer=False)
    paths = [path for path in drawn(picture, "path") if path.get("data-pick")]
    check_edges(picture, paths, [set(map(str, edge)) for edge in edges], apart=6)
    assert set(vertices_of(picture)) == {str(vertex) for edge in edges for vertex in edge if vertex}
    for index, path in enumerate(paths[:40]):
        heights = points_of(path).imag
        assert (heights.max() < 1, heights.max() > -2) == (True, 0 in edges[index])
        rest = edges[:index] + edges[index + 1 :]
        standing = nx.node_connected_component(nx.MultiGraph([(0, 0), *rest]), 0)
        match = clicked(game, edges, path.get("data-pick"))
        assert match.selected.after == tuple(edge for edge in rest if edge[0] in standing)


def test_a_bush_has_any_ground_and_the_users_names():
    game = ng.Hackenbush(ground="soil")
    edges = (("soil", 0), (0, (1, 2)), ((1, 2), "<b>&"), (None, "soil"), ("soil", "soil"), (0, frozenset()))
    picture = game.show(edges, answer=False)
    assert {text.text for text in drawn(picture, "text")} == {"soil", "0", "(1, 2)", "<b>&", "None", "frozenset()"}
    assert clicked(game, edges, "0").selected.after == edges[3:5]
    assert clicked(game, edges[:3], "0").selected.after == ()
    assert "&lt;b&gt;&amp;" in ng.play(game, edges).html


GRAPHS = [nx.complete_graph(9), nx.circulant_graph(20, [1, 2, 3]), nx.grid_2d_graph(3, 4), nx.petersen_graph()]
GRAPHS += [nx.florentine_families_graph(), nx.complete_graph(["a", "w" * 24, "b", "m" * 24])]
GRAPHS += [nx.gnm_random_graph(4 + 3 * seed, 5 + 5 * seed, seed) for seed in range(8)]


@pytest.mark.parametrize("graph", GRAPHS, ids=range(len(GRAPHS)))
def test_every_edge_of_node_kayles_can_be_seen(graph):
    picture, order = ng.NodeKayles().show(graph, answer=False), list(graph)
    edges = sorted(sorted(map(order.index, edge)) for edge in graph.edges)
    check_edges(picture, drawn(picture, "path"), [{str(order[end]) for end in edge} for edge in edges], apart=3)
    assert list(vertices_of(picture)) == list(map(str, graph))


@pytest.mark.parametrize(
    ("vertices", "names"),
    [
        ([3, 1, "Alexandra", "Alexandria"], ["3", "1", "Alexandra", "Alexandria"]),
        ([1, "1"], ["1", "'1'"]),
        ([f"{'x' * 20}{n}{'x' * 20}" for n in range(2)], [f"{'x' * 20}{n}{'x' * 20}" for n in range(2)]),
        (["", 10**5000], ["''", "100000000000…00000000000"]),
    ],
    ids=["whole", "quoted", "long", "odd"],
)
def test_the_names_of_vertices_are_told_apart(vertices, names):
    assert list(vertices_of(ng.NodeKayles().show({vertex: [] for vertex in vertices}, answer=False))) == names


def random_automaton(seed):
    chance = random.Random(seed)
    size, base = chance.randint(1, 9), chance.randint(2, 4)
    columns = list(map(bytes, itertools.product(range(base), repeat=2)))
    transitions = [(state, columns[0], (state + 1) % size) for state in range(size)]
    transitions += [
        (state, column, chance.randrange(size))
        for state in range(size)
        for column in columns[1:]
        if chance.random() < 0.4
    ]
    return [state % 3 == 0 for state in range(size)], transitions


@pytest.mark.parametrize("seed", range(18))
def test_no_arrows_or_labels_of_a_diagram_merge(seed):
    accepts, transitions = random_automaton(seed)
    picture = diagram(accepts, transitions)
    states, texts = vertices_of(picture), drawn(picture, "text")
    # After the arrow to the start, each has a stroke up to its label, one from there on, and two for its head.
    strokes = list(map(points_of, drawn(picture, "path")))[3:]
    arrows, labels = [strokes[at : at + 4] for at in range(0, len(strokes), 4)], texts[: -len(accepts)]
    read = set()
    for arrow in arrows:
        start, end = (min(states, key=lambda name: states[name](point)) for point in (arrow[0][0], arrow[1][-1]))
        others = np.concatenate([[1e9], *(part for other in arrows if other is not arrow for part in other[:2])])
        assert abs(others - arrow[2][0]).min() > 4
        assert all(away(np.concatenate(arrow[:2])).min() > -1 for away in states.values())
        lines = [labels.pop(0)]
        while lines[-1].text.endswith(","):
            lines.append(labels.pop(0))
        for line in lines:
            offsets, half = others - place_of(line), 3.7 * len(line.text)
            assert not ((abs(offsets.real) < half) & (abs(offsets.imag) < 7)).any()
            for other in texts:
                offset = place_of(other) - place_of(line)
                assert other is line or abs(offset.imag) > 13 or abs(offset.real) > half + 3.7 * len(other.text)
        for column in re.findall(r"\d+", " ".join(line.text for line in lines)):
            read.add((int(start), bytes(map(int, column)), int(end)))
    assert read == set(transitions)


def test_a_theorem_shows_every_state_that_it_counts():
    theorem = ng.FibonacciNim().theorem()
    rows = re.findall(r"<tr><th>(\d+)</th>", theorem._repr_html_())
    assert sorted(set(map(int, rows))) == list(range(theorem.states))
    assert [*vertices_of(theorem.diagram()), *re.findall(r"leads to state (\d+)", theorem.diagram())] == list("01243")


def test_the_text_of_a_theorem_lists_every_state_that_it_counts():
    theorem = ng.FibonacciNim().theorem()
    assert re.findall(r"^  state (\d+)", str(theorem), re.M) == list(map(str, range(theorem.states)))


@pytest.mark.parametrize(
    "make",
    [lambda: ng.FibonacciNim().theorem(), lambda: ng.Wythoff().theorem().diagram(), lambda: ng.Kayles().survey(99)],
)
def test_every_picture_in_html_is_an_image_too_for_a_notebook_that_is_not_trusted(make):
    html = make()._repr_html_()
    hidden = re.findall(r'style="display:none"><svg .*?</svg></span><img [^>]*base64,([^"]+)"', html)
    assert len(hidden) == html.count("<svg") == 1
    assert ET.fromstring(base64.b64decode(hidden[0])).tag.endswith("svg")
