"""An automaton as a table and as a diagram. A transition is a state, a column of digits and the next state."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from nimgames._display.html import Marked, table
from nimgames._display.svg import GREY, MARK, Canvas

Transitions: TypeAlias = Sequence[tuple[int, bytes, int]]
_Point: TypeAlias = complex

_RADIUS, _ACROSS, _DOWN = 14, 130, 96
# With more arrows, a diagram says less than its table.
_MOST_ARROWS = 60
_COLUMNS_IN_A_LABEL = 4


def _arrows(transitions: Transitions) -> dict[tuple[int, int], list[str]]:
    """The columns that lead from one state to another."""
    arrows: dict[tuple[int, int], list[str]] = {}
    for state, digits, following in transitions:
        arrows.setdefault((state, following), []).append("".join(f"{digit:x}" for digit in digits))
    return arrows


def html(accepts: Sequence[bool], transitions: Transitions) -> str:
    arrows = _arrows(transitions)
    rows = (
        (state, Marked("yes") if accepts[state] else "no", " ".join(columns), following)
        for (state, following), columns in arrows.items()
    )
    ends = sorted({state for state, accepted in enumerate(accepts) if accepted} - {state for state, _ in arrows})
    listed = [*rows, *((state, Marked("yes"), None, None) for state in ends)]
    picture = diagram(accepts, transitions) if len(arrows) <= _MOST_ARROWS else ""
    return picture + table(("state", "accepts", "on the columns", "goes to"), listed, most=10_000)


def _places(arrows: Sequence[tuple[int, int]]) -> dict[int, _Point]:
    """Each state stands as far right as it is from the start. Columns are staggered, so that few arrows overlap."""
    depths, waiting = {0: 0}, [0]
    for state in waiting:
        for following in (end for start, end in arrows if start == state and end not in depths):
            depths[following] = depths[state] + 1
            waiting.append(following)
    sizes, placed = Counter(depths.values()), Counter[int]()
    places = {}
    for state, depth in depths.items():
        row = placed[depth] + (max(sizes.values()) - sizes[depth]) / 2 + 0.3 * (depth % 2)
        places[state] = complex(50 + _ACROSS * depth, 90 + _DOWN * row)
        placed[depth] += 1
    return places


def _unit(vector: _Point) -> _Point:
    return vector / abs(vector)


def _arrow(canvas: Canvas, points: Sequence[_Point]) -> None:
    canvas.curve([(point.real, point.imag) for point in points], GREY, 1.3)
    tip, back = points[-1], 8 * _unit(points[-2] - points[-1])
    for barb in (tip + back * complex(0.9, 0.4), tip + back * complex(0.9, -0.4)):
        canvas.curve([(tip.real, tip.imag), (barb.real, barb.imag)], GREY, 1.3)


def _route(start: _Point, end: _Point) -> tuple[list[_Point], _Point]:
    """The points of an arrow's curve, and the place of its label. It bends to its left, clear of the way back."""
    if start == end:
        left, right = _unit(-0.5 - 1j), _unit(0.5 - 1j)
        return [start + _RADIUS * left, start + 52 * left, end + 52 * right, end + _RADIUS * right], start - 47j
    side = -1j * _unit(end - start)
    bend = (start + end) / 2 + side * 2.2 * math.sqrt(abs(end - start))
    first, last = start + _RADIUS * _unit(bend - start), end + _RADIUS * _unit(bend - end)
    # Before the middle, where arrows that cross would have their labels in one place.
    return [first, bend, last], 0.36 * first + 0.48 * bend + 0.16 * last + 9 * side


def diagram(accepts: Sequence[bool], transitions: Transitions) -> str:
    """A state that accepts has a second ring. The one that accepts nothing more is left out."""
    arrows, canvas = _arrows(transitions), Canvas()
    places = _places(list(arrows))
    _arrow(canvas, [places[0] - 44, places[0] - _RADIUS])
    for (state, following), columns in arrows.items():
        points, place = _route(places[state], places[following])
        _arrow(canvas, points)
        label = " ".join(columns[:_COLUMNS_IN_A_LABEL]) + " …" * (len(columns) > _COLUMNS_IN_A_LABEL)
        canvas.text(place.real, place.imag, label, "middle")
    for state, place in places.items():
        x, y, stroke = place.real, place.imag, MARK if accepts[state] else "currentColor"
        for radius in (_RADIUS, _RADIUS - 3)[: 1 + accepts[state]]:
            canvas.add("circle", x + radius, y + radius, cx=x, cy=y, r=radius, fill="none", stroke=stroke)
        canvas.text(x, y, state, "middle")
    return canvas.svg(f"an automaton of {len(accepts)} states")
