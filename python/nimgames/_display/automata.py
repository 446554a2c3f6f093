"""An automaton as a table and as a diagram. A transition is a state, a column of digits and the next state."""

import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from nimgames._display.html import Marked, table
from nimgames._display.routes import Curve, Edge, Extent, Vertex, clearances, lay_out
from nimgames._display.svg import GREY, MARK, Canvas, as_html, text_width

Transitions: TypeAlias = Sequence[tuple[int, bytes, int]]

_RADIUS, _ACROSS, _DOWN, _LINE = 16, 120, 96, 14
_GAP, _HEAD = 9, 8
# With more arrows, a diagram says less than its table.
_MOST_ARROWS = 60


def _arrows(transitions: Transitions) -> dict[tuple[int, int], list[str]]:
    """The columns that lead from one state to another."""
    arrows: dict[tuple[int, int], list[str]] = {}
    for state, digits, following in transitions:
        arrows.setdefault((state, following), []).append("".join(f"{digit:x}" for digit in digits))
    return arrows


def _dead_state(accepts: Sequence[bool], transitions: Transitions) -> int | None:
    """The state that accepts nothing more, if there is one. The transitions leave out those that lead to it."""
    with_moves = {state for state, _, _ in transitions}
    return next((state for state, accepted in enumerate(accepts) if not accepted and state not in with_moves), None)


def html(accepts: Sequence[bool], transitions: Transitions) -> str:
    arrows, dead = _arrows(transitions), _dead_state(accepts, transitions)
    listed = [(state, " ".join(columns), following) for (state, following), columns in arrows.items()]
    if dead is not None:
        listed += [(state, "all", dead) for state in set(range(len(accepts))) - {state for state, _ in arrows}]
    rows = (
        (state, Marked("yes") if accepts[state] else "no", columns, following)
        for state, columns, following in sorted(listed, key=lambda row: row[0])
    )
    picture = as_html(diagram(accepts, transitions)) if len(arrows) <= _MOST_ARROWS else ""
    return picture + table(("state", "accepts", "on the columns", "goes to"), rows, most=10_000)


def _places(arrows: Sequence[tuple[int, int]]) -> dict[int, complex]:
    """Each state stands as far right as it is from the start. Columns are staggered, so that few arrows must bend."""
    depths, waiting = {0: 0}, [0]
    for state in waiting:
        for following in (end for start, end in arrows if start == state and end not in depths):
            depths[following] = depths[state] + 1
            waiting.append(following)
    sizes, placed = Counter(depths.values()), Counter[int]()
    places = {}
    for state, depth in depths.items():
        row = placed[depth] - sizes[depth] / 2 + 0.3 * (depth % 2)
        places[state] = complex(max(_ACROSS, _DOWN * max(sizes.values()) / 4) * depth, _DOWN * row)
        placed[depth] += 1
    return places


def _label(columns: Sequence[str]) -> tuple[list[str], Extent]:
    """All the columns, in a block that is not much wider than it is high."""
    text = ", ".join(columns)
    lines = textwrap.wrap(text, max(11, len(columns[0]) + 1, 2 * math.isqrt(len(text))))
    return lines, Extent(11, max(0, max(map(text_width, lines)) / 2 - 6), _LINE * (len(lines) - 1) / 2)


def _stroke(canvas: Canvas, points: Sequence[complex]) -> None:
    canvas.curve([(point.real, point.imag) for point in points], GREY, 1.3)


def _draw_head(canvas: Canvas, curve: Curve, time: float) -> None:
    tip, way = curve.at(time), curve.at(time - 0.01) - curve.at(time)
    for turn in (0.9 + 0.4j, 0.9 - 0.4j):
        _stroke(canvas, [tip, tip + _HEAD * turn * way / abs(way)])


def _head_time(curve: Curve, others: Any, pauses: float, resumes: float) -> float:
    """The end of an arrow. Where others crowd that, the head moves back, but not into the gap for the label."""
    times = np.append(np.linspace(1, resumes, 30, endpoint=False), np.linspace(pauses, 0, 30, endpoint=False))
    return float(times[clearances(curve.at(times), others, 0.75 * _HEAD).argmax()])


def diagram(accepts: Sequence[bool], transitions: Transitions) -> str:
    """A state that accepts has a second ring. A label stands in a gap of its arrow."""
    arrows, canvas = _arrows(transitions), Canvas()
    labels = [_label(columns) for columns in arrows.values()]
    states = {state: Vertex(place, Extent(_RADIUS)) for state, place in _places(list(arrows)).items()}
    # The arrow that shows the start comes from a point.
    entry = {None: Vertex(states[0].place - 48, Extent(1))}
    edges = [Edge(*ends, extent) for ends, (_, extent) in zip(arrows, labels, strict=True)]
    vertices, routes = lay_out(states | entry, [*edges, Edge(None, 0)], _GAP)
    outlines = np.array([route.curve.outline() for route in routes])
    with canvas.below("") as part:
        _stroke(part, routes[-1].curve)
        _draw_head(part, routes[-1].curve, 1)
        for index, ((lines, extent), (curve, spot)) in enumerate(zip(labels, routes, strict=False)):
            pauses, resumes, centre = curve.leaves(extent, spot, 0), curve.leaves(extent, spot, 1), curve.at(spot)
            _stroke(part, curve.between(0, pauses))
            _stroke(part, curve.between(resumes, 1))
            _draw_head(part, curve, _head_time(curve, np.delete(outlines, index, axis=0), pauses, resumes))
            for number, line in enumerate(lines):
                part.text(centre.real, centre.imag - extent.down + _LINE * number, line, "middle")
        for state in states:
            x, y = vertices[state].place.real, vertices[state].place.imag
            for radius in (_RADIUS, _RADIUS - 3)[: 1 + accepts[state]]:
                part.ring(x, y, radius, MARK if accepts[state] else "currentColor")
            part.text(x, y, state, "middle")
    if (dead := _dead_state(accepts, transitions)) is not None:
        canvas.text(0, canvas.height + 16, f"Any other column leads to state {dead}, which accepts nothing more.")
    return canvas.svg(f"an automaton of {len(accepts)} state{'s' * (len(accepts) != 1)}")
