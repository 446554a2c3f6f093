"""The picture of a position."""

import functools
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from nimgames._display.coins import Coins
from nimgames._display.graphs import Bush, Ring
from nimgames._display.pieces import Board, Chocolate, Drawing, Heaps, Stacks, Stairs
from nimgames._display.svg import Canvas
from nimgames._display.words import brief_move
from nimgames._positions.move import Move
from nimgames._positions.shapes import Shape

_LISTED, _LINE, _MOST_LINES = 4, 100, 5
_DRAWINGS: dict[Shape | None, Callable[[], Drawing]] = {
    Shape.HEAPS: Heaps,
    Shape.TWO_HEAPS: Heaps,
    Shape.STEPS: Stairs,
    Shape.ROWS: functools.partial(Chocolate, False),
    Shape.BOARD: Board,
    Shape.GRAPH: Ring,
    Shape.COINS: Coins,
    Shape.COIN_BOARD: Coins,
    Shape.EDGES: Bush,
    Shape.STACKS: Stacks,
}


def drawing_of(shape: Shape | None) -> Drawing:
    """A position of any other shape is shown as text."""
    return _DRAWINGS.get(shape, Drawing)()


def draw(drawing: Drawing, position: Any, misere: bool, verdict: str, moves: Sequence[Move], most: int) -> str:
    """Marks the first `most` of the winning moves, and lists a few."""
    canvas = Canvas([next(iter(drawing.taken(position, move.position)), frozenset()) for move in moves[:most]])
    drawing.draw(canvas, position)
    canvas.text(0, canvas.height + 18, f"{'Misère play. ' if misere else ''}{verdict}")
    for move in moves[:_LISTED]:
        words = brief_move(str(move), position, move.position)
        for line, text in enumerate(textwrap.wrap(words, _LINE, max_lines=_MOST_LINES, placeholder="…")):
            canvas.text(24 if line else 12, canvas.height + 9, text)
    if len(moves) > _LISTED:
        canvas.text(12, canvas.height + 9, "and more" if len(moves) > most else f"and {len(moves) - _LISTED} more")
    return canvas.svg(verdict)


def draw_question(drawing: Drawing, position: Any) -> str:
    canvas = Canvas()
    drawing.draw(canvas, position)
    return canvas.svg("the position")
