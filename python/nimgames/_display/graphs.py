"""Draws positions that are graphs."""

import cmath
import collections
import functools
import itertools
import math
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from nimgames._display.pieces import Drawing, Picks
from nimgames._display.routes import Edge, Extent, Route, Vertex, lay_out
from nimgames._display.svg import GREEN, PALE, Canvas, shortened, text_width
from nimgames._run.integers import show

MOST_EDGES = 200
_SHORT_NAME, _LONG_NAME = 24, 100
_BETWEEN_VERTICES, _BETWEEN_FEET = 40, 30

_Layout = tuple[dict[Any, Vertex], list[Route]]


def _names(vertices: Iterable[Hashable]) -> dict[Hashable, str]:
    """The user's names, in the briefest way that keeps them apart."""
    quoted = {vertex: show(vertex) for vertex in vertices}
    plain = {vertex: vertex if isinstance(vertex, str) and vertex.strip() else name for vertex, name in quoted.items()}
    for most, names in itertools.product((_SHORT_NAME, _LONG_NAME), (plain, quoted)):
        cut = {vertex: shortened(name, most) for vertex, name in names.items()}
        if len(set(cut.values())) == len(cut):
            break
    return cut


def _around(name: str, radius: float) -> Extent:
    return Extent(radius, max(0, text_width(name) / 2 + 5 - radius))


def _draw_vertex(canvas: Canvas, vertex: Vertex, label: str, name: str = "", usual: str = "") -> None:
    (x, y), (radius, across, _) = (vertex.place.real, vertex.place.imag), vertex.extent
    if across:
        canvas.box(x - across - radius, y - radius, 2 * (across + radius), 2 * radius, name, usual, corner=radius)
    else:
        canvas.disc(x, y, radius, name, usual)
    canvas.text(x, y, label, "middle", "#000")


class _Foot(NamedTuple):
    """Where an edge stands on the ground."""

    edge: int


class Bush(Drawing):
    """The ground is a line, and each vertex stands as high as it is far from that. A piece is an edge, by its index."""

    def __init__(self, ground: Hashable = 0) -> None:
        self._ground = ground

    def draw(self, canvas: Canvas, position: Any) -> None:
        if len(position) > MOST_EDGES:
            canvas.text(0, 8, f"{len(position)} edges, which are too many to draw")
            return
        # Numbers stand for the vertices, so that none of the user's can be taken for a foot. The ground is 0.
        names = _names([self._ground, *itertools.chain(*position)])
        numbers, labels = {vertex: number for number, vertex in enumerate(names)}, tuple(names.values())
        vertices, routes = _lay_out_bush(tuple((numbers[u], numbers[v]) for u, v in position), labels)
        with canvas.below("") as part:
            for index, route in enumerate(routes):
                part.curve([(point.real, point.imag) for point in route.curve], GREEN, 4, str(index))
            for number, vertex in vertices.items():
                if not isinstance(number, _Foot):
                    _draw_vertex(part, vertex, labels[number], usual=PALE)
            left, right = part.left - 12, max(part.width, 40) + 12
            part.curve([(left, 2), (right, 2)], "currentColor", 3)
            part.text(left, 16, labels[0])

    def taken(self, before: Any, after: Any) -> list[Picks]:
        gone = collections.Counter(before) - collections.Counter(after)
        standing = {self._ground}.union(*after)
        could_stand = [(index, edge) for index, edge in enumerate(before) if standing.issuperset(edge)]
        # Whatever fell hung from the cut edge alone, so that touches what stands. Of equal edges, the order tells.
        return [
            frozenset({str(cut)})
            for cut, edge in enumerate(before)
            if edge in gone
            and standing.intersection(edge)
            and after == tuple(other for index, other in could_stand if index != cut)
        ]


# A board is drawn again after every click.
@functools.lru_cache(8)
def _lay_out_bush(ends: tuple[tuple[int, int], ...], labels: tuple[str, ...]) -> _Layout:
    """Each branch of a breadth-first tree has a strip of its own, so the edges of that tree never cross."""
    edges = [Edge(u or _Foot(index), v or _Foot(index)) for index, (u, v) in enumerate(ends)]
    levels, children = {0: 0}, collections.defaultdict(list)
    feet = collections.defaultdict(list)
    for parent in (order := [0]):
        for index, (u, v) in enumerate(ends):
            if parent in (u, v):
                if (other := u + v - parent) not in levels:
                    levels[other] = levels[parent] + 1
                    children[parent].append(other)
                    order.append(other)
                if not parent:
                    feet[other].append(_Foot(index))
    extents, widths = {vertex: _around(labels[vertex], 10) for vertex in order}, dict[int, float]()
    for vertex in reversed(order):
        own = 2 * (extents[vertex].across + extents[vertex].radius) + _BETWEEN_VERTICES
        widths[vertex] = max(own, _BETWEEN_FEET * len(feet[vertex]), sum(map(widths.__getitem__, children[vertex])))
    xs: dict[Hashable, float] = {0: 0}
    for vertex in order:
        left = xs[vertex] - sum(map(widths.__getitem__, children[vertex])) / 2
        for child in children[vertex]:
            xs[child], left = left + widths[child] / 2, left + widths[child]
            for place, foot in enumerate(feet[child]):
                xs[foot] = xs[child] + _BETWEEN_FEET * (place - (len(feet[child]) - 1) / 2)
    for place, foot in enumerate(feet[0]):
        xs[foot] = widths[0] / 2 * (len(order) > 1) + 2 * _BETWEEN_FEET * (place + 0.5)
    # A level is high enough for no edge into it to lie flat.
    rises = [0.0] + [60.0 if len(levels) < 12 else 48.0] * max(levels.values())
    for (u, v), edge in zip(ends, edges, strict=True):
        if levels[u] != levels[v]:
            upper = max(levels[u], levels[v])
            rises[upper] = max(rises[upper], abs(xs[edge.start] - xs[edge.end]) / 2)
    heights = list(itertools.accumulate(rises))
    vertices: dict[Hashable, Vertex] = {
        vertex: Vertex(complex(xs[vertex], -heights[levels[vertex]]), extents[vertex]) for vertex in order[1:]
    }
    vertices |= {foot: Vertex(complex(xs[foot]), Extent(1)) for foot in itertools.chain(*feet.values())}
    return lay_out(vertices, edges, gap=10, floor=0)


class Ring(Drawing):
    """The vertices stand in a circle. A piece is a vertex, by its index."""

    def draw(self, canvas: Canvas, position: Any) -> None:
        names = _names(vertex for vertex, _ in position)
        numbers, labels = {vertex: number for number, vertex in enumerate(names)}, tuple(names.values())
        pairs = ((numbers[vertex], numbers[other]) for vertex, others in position for other in others)
        ends = sorted({(min(pair), max(pair)) for pair in pairs})
        vertices, routes = _lay_out_ring(tuple(ends[:MOST_EDGES]), labels)
        with canvas.below("") as part:
            for route in routes:
                part.curve([(point.real, point.imag) for point in route.curve], "currentColor", 1)
            for number, vertex in vertices.items():
                _draw_vertex(part, vertex, labels[number], str(number))
        if len(ends) > MOST_EDGES:
            canvas.text(0, canvas.height + 12, f"and {len(ends) - MOST_EDGES} more edges, which are not drawn")

    def taken(self, before: Any, after: Any) -> list[Picks]:
        gone = {vertex for vertex, _ in before} - {vertex for vertex, _ in after}
        return [
            frozenset({str(index)})
            for index, (vertex, others) in enumerate(before)
            if vertex in gone and {vertex, *others} == gone
        ]


@functools.lru_cache(8)
def _lay_out_ring(ends: tuple[tuple[int, int], ...], labels: tuple[str, ...]) -> _Layout:
    extents = [_around(label, 15) for label in labels]
    directions = [-1j * cmath.rect(1, math.tau * number / len(labels)) for number in range(len(labels))]
    radius = 50.0
    # Any two need room for an edge between them. Long names can meet from opposite sides.
    for one, other in itertools.combinations(range(len(labels)), 2):
        too_near = Extent(48, extents[one].across + extents[other].across)
        while too_near.holds(radius * (directions[one] - directions[other])):
            radius *= 1.05
    vertices = {number: Vertex(radius * directions[number], extent) for number, extent in enumerate(extents)}
    return lay_out(vertices, [Edge(u, v) for u, v in ends], gap=6)
