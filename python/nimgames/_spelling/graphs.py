"""Graphs as they are typed, and the positions that they are in the games on graphs."""

import ast
import collections
import itertools
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from nimgames._positions.shapes import Shape
from nimgames._reading.graphs.files import read_graphs
from nimgames._reading.graphs.graph import Graph, GraphOptions, of_items
from nimgames._reading.graphs.nauty import parse_line
from nimgames._reading.graphs.rows import PLAIN_NAME
from nimgames._run.errors import PositionError
from nimgames._spelling.counts import parse_count
from nimgames._spelling.positions import bracketed_pairs, size

GRAPH_SHAPES = Shape.GRAPH, Shape.EDGES

# Only so that a slip is refused before it is built. The game has a limit of its own.
_MAX_SQUARES = 10_000
_FORMS = "write a graph as a-b b-c d, (0,1),(1,2), 3x5, queens:8, graph6:Bg or the name of a file"
_SIZE = re.compile(r"[0-9]+(?:[xX][0-9]+)+")


def as_position(graph: Graph, shape: Shape | None) -> Any:
    """Node Kayles takes every vertex with its neighbours, and Hackenbush the edges."""
    if shape is Shape.GRAPH:
        return graph.neighbours()
    return tuple((name_or_number(u), name_or_number(v)) for u, v in graph.edges)


def name_or_number(name: str) -> str | int:
    """A vertex of Hackenbush, whose ground is by default the number 0. As names, 01 and 1 differ."""
    return int(name) if re.fullmatch("0|[1-9][0-9]{0,99}", name) else name


def graph_file(words: Sequence[str]) -> Path | None:
    """The file that these words name, if they do."""
    text = " ".join(words).strip()
    # Unlike Path.exists, this takes a text that is too long for a file's name.
    if text != "-" and (size(words) or not os.path.exists(text) or os.path.isdir(text)):  # noqa: PTH110, PTH112
        return None
    if re.fullmatch(r"\w+-\w+", text):
        raise PositionError(f"{text} is both an edge and a file; write ./{text} for the file, or {text}, for the edge")
    return Path(text)


def graph(words: Sequence[str], options: GraphOptions) -> Graph:
    """One graph, typed or in a file."""
    if (path := graph_file(words)) is None:
        return _typed(words, options.format)
    first, *others = itertools.islice(read_graphs(path, options), 2)
    if others:
        raise PositionError(f"{path} holds several graphs, which only `solve` takes, and not in a sum")
    return first.read()


def _typed(words: Sequence[str], form: str | None) -> Graph:
    text = " ".join(words).strip()
    family, _, parameter = text.partition(":")
    if family.casefold() in ("graph6", "sparse6") and parameter:
        is_bare = family.casefold() == "sparse6" and not parameter.strip().startswith((":", ">>"))
        return parse_line(":" * is_bare + parameter.strip())
    if form in ("graph6", "sparse6") and not re.search("[./]", text):
        return parse_line(text)
    if form not in (None, "edges"):
        raise PositionError(f"there is no file {text[:200]!r}")
    if rectangle := size(words):
        return _joined(*rectangle, [(0, 1), (1, 0)])
    if family.casefold() == "queens" and parameter:
        return _queens(*(size([parameter]) or (parse_count(parameter.strip()),) * 2))
    if (pairs := bracketed_pairs(words)) is not None:
        return _from_items([[_unquoted(end) for end in pair] for pair in pairs])
    if text.startswith(("((", "[[", "[(")):
        return _as_printed(text)
    typed = _from_items([word.split("-") for word in text.replace(",", " ").split()])
    if typed.vertices and not typed.edges and form is None:
        advice = "for lone vertices pass --format edges, and for graph6 pass --format graph6"
        raise PositionError(f"{text[:40]!r} holds no edge, and is no file; {_FORMS}; {advice}")
    return typed


def _unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] in "'\"" else name


def _from_items(items: list[list[str]]) -> Graph:
    """Each item is the two ends of an edge, or a lone vertex. Anything that may mean something else is refused."""
    times_named = collections.Counter(itertools.chain.from_iterable(items))
    for item in items:
        shown = repr("-".join(item)[:40])
        if re.search(r"\.[A-Za-z]\w*$|/", item[-1]):
            raise PositionError(f"{shown} looks like a file's name, but there is no such file, or it is not alone")
        if len(item) > 2 or not all(map(PLAIN_NAME.fullmatch, item)) or _SIZE.fullmatch("-".join(item)):
            raise PositionError(f"{shown} is neither an edge nor a vertex; {_FORMS}")
        if len(item) == 1 and times_named[item[0]] > 1:
            raise PositionError(f"the lone vertex {shown} is named twice; an edge is written a-b")
    return of_items(items)


def _as_printed(text: str) -> Graph:
    """The pairs (vertex, neighbours) that `solve` prints."""
    try:
        pairs = [(vertex, others) for vertex, others in ast.literal_eval(text)]
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise PositionError(_FORMS) from None
    for vertex, others in pairs:
        if not isinstance(others, tuple | list) or not all(type(name) in (str, int) for name in (vertex, *others)):
            raise PositionError(_FORMS)
    return of_items([[str(name) for name in (vertex, *others)] for vertex, others in pairs])


def _squares(rows: int, cols: int) -> dict[tuple[int, int], str]:
    """The name of each square, which can be typed as a vertex."""
    if not 1 <= rows * cols <= _MAX_SQUARES:
        raise PositionError(f"a board must have from 1 to {_MAX_SQUARES} squares")
    return {(row, col): f"r{row + 1}c{col + 1}" for row in range(rows) for col in range(cols)}


def _joined(rows: int, cols: int, steps: Iterable[tuple[int, int]]) -> Graph:
    """The board on which each square is joined to those that one of the steps leads to."""
    names, moves = _squares(rows, cols), list(steps)
    return of_items(
        [
            [name, *(names[to] for down, right in moves if (to := (row + down, col + right)) in names)]
            for (row, col), name in names.items()
        ]
    )


def _queens(rows: int, cols: int) -> Graph:
    if max(rows, cols) ** 2 > _MAX_SQUARES:
        raise PositionError(f"a side of the queens' board may be at most {int(_MAX_SQUARES**0.5)}")
    directions = [(0, 1), (1, -1), (1, 0), (1, 1)]
    steps = ((down * far, right * far) for down, right in directions for far in range(1, max(rows, cols)))
    return _joined(rows, cols, steps)
