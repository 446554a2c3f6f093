"""Bends the edges of a graph so that each can be told from the others.

The edges are laid one at a time, the shortest first, each on the straightest curve that

- passes no vertex but its own two,
- runs beside no earlier edge for long, and
- has a *spot* that is clear of all else. Later edges keep off it, so there the edge can be seen, clicked and labelled.

If an edge has no such curve, the vertices move apart and all starts again. That ends, since the room grows and the
obstacles do not. A point is a complex number, and every obstacle is a set of discs.
"""

import cmath
import collections
import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

_SEGMENTS = 24
_TIMES = np.linspace(0, 1, _SEGMENTS + 1)
# The corners of a curve's outline that may be its spot, the middle first.
_PROBES = sorted(range(2, _SEGMENTS - 1), key=lambda corner: abs(corner - _SEGMENTS / 2))
_MARGIN, _GROWTH, _MOST_BENDS = 6, 1.25, 24
# Upwards first, in eighths of a turn.
_LOOP_DIRECTIONS = [-1j * cmath.rect(1, math.tau * eighths / 8) for eighths in (0, 2, -2, 1, -1, 4, 3, -3)]


class Extent(NamedTuple):
    """A box with round corners: all within `radius` of a rectangle, whose half width and half height are given."""

    radius: float
    across: float = 0
    down: float = 0

    def holds(self, offset: complex) -> bool:
        return math.hypot(max(abs(offset.real) - self.across, 0), max(abs(offset.imag) - self.down, 0)) < self.radius

    def centres(self) -> Any:
        """Those of the discs that fill it."""
        xs, ys = (np.linspace(-half, half, 1 + math.ceil(2 * half / self.radius)) for half in (self.across, self.down))
        return np.add.outer(xs, 1j * ys).ravel()


class Curve(NamedTuple):
    """A cubic Bézier curve, on which a time runs from 0 to 1."""

    start: complex
    first: complex
    second: complex
    end: complex

    def _blossom(self, r: Any, s: Any, t: Any) -> Any:
        a, b, c, d = self
        a, b, c = a + (b - a) * r, b + (c - b) * r, c + (d - c) * r
        a, b = a + (b - a) * s, b + (c - b) * s
        return a + (b - a) * t

    def at(self, time: Any) -> Any:
        return self._blossom(time, time, time)

    def between(self, start: float, end: float) -> Self:
        return type(self)(*(self._blossom(*[start] * (3 - ends), *[end] * ends) for ends in range(4)))

    def outline(self) -> Any:
        return self.at(_TIMES)

    def leaves(self, extent: Extent, inside: float, outside: float) -> float:
        """Where it crosses the border of an extent around its point at the time `inside`."""
        centre = self.at(inside)
        for _ in range(14):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if extent.holds(self.at(middle) - centre) else (inside, middle)
        return outside


class Vertex(NamedTuple):
    place: complex
    extent: Extent


class Edge(NamedTuple):
    """`label` is the room that it needs at its spot, if that is more than a line needs."""

    start: Hashable
    end: Hashable
    label: Extent | None = None


class Route(NamedTuple):
    """A curve from the border of one vertex to that of the other, and the time of its spot."""

    curve: Curve
    spot: float


def _distances(points: Any, outlines: Any, enough: float) -> Any:
    """A row for each point, with its distance from each outline, or `enough` if it is further."""
    found = np.full((len(points), len(outlines)), float(enough))
    # Only the pairs in which the point is near the outline's bounding box are measured.
    is_near = np.ones(found.shape, bool)
    for own, other in ((points.real[:, None], outlines.real), (points.imag[:, None], outlines.imag)):
        is_near &= (other.min(axis=1) - enough < own) & (own < other.max(axis=1) + enough)
    rows, columns = np.nonzero(is_near)
    offsets, steps = points[rows, None] - outlines[columns, :-1], np.diff(outlines[columns])
    along = np.clip((offsets * steps.conj()).real / np.maximum(abs(steps) ** 2, 1e-9), 0, 1)
    found[rows, columns] = abs(offsets - along * steps).min(axis=1, initial=enough)
    return found


def clearances(points: Any, outlines: Any, enough: float) -> Any:
    """How far each point is from the nearest outline, or `enough` if it is further."""
    return _distances(points, outlines, enough).min(axis=1, initial=enough)


def lay_out(
    vertices: Mapping[Any, Vertex], edges: Sequence[Edge], gap: float, floor: float = math.inf
) -> tuple[dict[Any, Vertex], list[Route]]:
    """The vertices, which must not overlap, moved away from 0 as far as it takes, and a route for each edge.

    Lines that are `gap` apart are told apart. Only a curve that ends on the `floor`, at 0 or nowhere, comes near it.
    """
    scale = 1.0
    while True:
        spread = {name: Vertex(scale * place, extent) for name, (place, extent) in vertices.items()}
        routes = _Sheet(spread, gap, floor, scale).route(edges)
        if len(routes) == len(edges):
            return spread, [routes[index] for index in range(len(edges))]
        # An attempt with many edges left is far from fitting, and dear to repeat.
        scale *= _GROWTH + min(0.75, (len(edges) - len(routes)) / 100)


class _Sheet:
    """One attempt, with the vertices fixed."""

    def __init__(self, vertices: dict[Any, Vertex], gap: float, floor: float, scale: float) -> None:
        self._vertices, self._gap, self._floor, self._scale = vertices, gap, floor, scale
        self._numbers = {name: number for number, name in enumerate(vertices)}
        self._outlines = np.empty((0, _SEGMENTS + 1), complex)
        # The discs that curves keep off, each with the number of its vertex, or -1 in a spot.
        self._centres, self._radii, self._owners = np.empty(0, complex), np.empty(0), np.empty(0, int)
        for number, (place, extent) in enumerate(vertices.values()):
            self._reserve(place + extent.centres(), extent.radius + _MARGIN, number)

    def _reserve(self, centres: Any, radius: float, owner: int) -> None:
        self._centres = np.append(self._centres, centres)
        self._radii = np.append(self._radii, [radius] * len(centres))
        self._owners = np.append(self._owners, [owner] * len(centres))

    def route(self, edges: Sequence[Edge]) -> dict[int, Route]:
        """By the index of the edge, up to the first that does not fit."""
        bundles: dict[frozenset[Hashable], list[int]] = collections.defaultdict(list)
        for index, edge in enumerate(edges):
            bundles[frozenset((edge.start, edge.end))].append(index)
        routes: dict[int, Route] = {}
        for bundle in sorted(bundles.values(), key=lambda bundle: self._length(edges[bundle[0]])):
            first = edges[bundle[0]]
            # The edges between two vertices go through one list of curves, as a curve that fails never fits later.
            curves = self._loops(first) if first.start == first.end else self._arcs(first, len(bundle))
            for index in bundle:
                if (route := next(filter(None, (self._lay(edges[index], curve) for curve in curves)), None)) is None:
                    return routes
                is_reversed = edges[index].start != first.start
                routes[index] = Route(Curve(*route.curve[::-1]), 1 - route.spot) if is_reversed else route
        return routes

    def _length(self, edge: Edge) -> float:
        """A loop counts as long, since it can turn to whichever side is left."""
        return abs(self._vertices[edge.start].place - self._vertices[edge.end].place) or math.inf

    def _trimmed(self, curve: Curve, edge: Edge) -> Curve:
        start, end = self._vertices[edge.start].extent, self._vertices[edge.end].extent
        return curve.between(curve.leaves(start, 0, 0.5), curve.leaves(end, 1, 0.5))

    def _arcs(self, edge: Edge, count: int) -> Iterator[Curve]:
        """Ever more bent, to either side in turn. An even count of edges has no straight one, so as to be symmetric."""
        start, end = self._vertices[edge.start].place, self._vertices[edge.end].place
        length, third = abs(end - start), (end - start) / 3
        bend = 0.0 if count % 2 else self._gap
        while bend <= 0.7 * length:
            for side in (-1j, 1j) if bend else (0,):
                aside = side * third * 4 * bend / length
                yield self._trimmed(Curve(start, start + third + aside, end - third + aside, end), edge)
            bend += max(2 * self._gap, bend / (count + _MOST_BENDS) * 4)

    def _loops(self, edge: Edge) -> Iterator[Curve]:
        """Ever larger, and first to the sides that have most room."""
        place, extent = self._vertices[edge.start]
        least, spread = 30 + 2 * sum(edge.label or ()), cmath.rect(1.6, 0.55)
        room = clearances(place + (extent.radius + 20) * np.array(_LOOP_DIRECTIONS), self._outlines, 20)
        for size in np.arange(least, 2 * least * self._scale, 2 * self._gap).tolist():
            for direction in (_LOOP_DIRECTIONS[side] for side in np.argsort(-room, kind="stable")):
                reach = size + extent.radius + extent.across * abs(direction.real)
                first, second = (place + reach * direction * turn for turn in (spread.conjugate(), spread))
                yield self._trimmed(Curve(place, first, second, place), edge)

    def _lay(self, edge: Edge, curve: Curve) -> Route | None:
        """Adds the curve to the sheet, if it fits."""
        outline = curve.outline()
        stands = any(self._vertices[end].place.imag == self._floor for end in (edge.start, edge.end))
        if (
            outline.imag.max() > self._floor - (0 if stands else self._gap)
            or abs(np.diff(outline)).sum() < 2 * self._gap
        ):
            return None
        is_own = (self._owners == self._numbers[edge.start]) | (self._owners == self._numbers[edge.end])
        if (~is_own & (clearances(self._centres, outline[None], self._radii.max()) < self._radii)).any():
            return None
        is_beside = _distances(outline[_PROBES], self._outlines, self._gap) < self._gap
        if (3 * is_beside.sum(axis=0) > len(_PROBES)).any():
            return None
        extent = edge.label or Extent(self._gap)
        offsets = extent.centres()
        for corner in itertools.compress(_PROBES, ~is_beside.any(axis=1)):
            if self._is_free(centres := outline[corner] + offsets, extent.radius, edge.label is not None):
                self._reserve(centres, extent.radius, -1)
                self._outlines = np.vstack([self._outlines, outline])
                return Route(curve, corner / _SEGMENTS)
        return None

    def _is_free(self, centres: Any, radius: float, is_label: bool) -> bool:
        """Whether a probe that no line is beside can be a spot. A label needs room on all sides."""
        if (abs(centres[:, None] - self._centres) < self._radii + radius * is_label).any():
            return False
        return bool((clearances(centres, self._outlines, radius) >= radius).all())
