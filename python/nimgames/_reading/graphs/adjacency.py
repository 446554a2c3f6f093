"""Adjacency matrices and adjacency lists."""

import re

from nimgames._reading.cells import Row, whole_number
from nimgames._reading.graphs import doubts
from nimgames._reading.graphs.graph import Edge, Graph, GraphOptions, check_size, numbered, of_items, paired
from nimgames._reading.graphs.rows import are_numbers, read_rows, vertex_name, with_names
from nimgames._reading.source import Source

_IF_A_TITLE = "put # before it, or if it is a part of the graph, move it to the end"


def read_matrix(source: Source) -> Graph:
    """An entry counts the edges between two vertices. Above the square there may be titles, its order, or names."""
    table, rows = read_rows(source)
    names, square = _labelled(rows) or _unlabelled(rows)
    above = rows[: -len(square)]
    for row in above[:-1] if names else above:
        if are_numbers(_entries(row)) and row.cells != [str(len(square))]:
            raise table.refusal(row, f"this is not a square matrix, as its last row has {len(square)} entries")
    vertices = names or numbered(len(square), 0)
    arcs: list[Edge] = []
    for vertex, row in zip(vertices, square, strict=True):
        if len(row.cells) != len(square):
            raise table.refusal(row, f"a matrix of {len(square)} rows needs as many entries in each")
        for other, cell in zip(vertices, row.cells, strict=True):
            if (count := whole_number(cell)) is None or count < 0:
                raise table.refusal(row, f"{cell[:40]!r} is not a number of edges")
            check_size(edges=(len(arcs) + count) // 2)
            arcs += [(vertex, other)] * count
    if sorted(arcs) != sorted((head, tail) for tail, head in arcs):
        return Graph(vertices, arcs, is_directed=True)
    return Graph(vertices, paired(arcs))


def _entries(row: Row) -> list[str]:
    """0s and 1s need nothing between them."""
    return list(row.cells[0]) if len(row.cells) == 1 and re.fullmatch("[01]+", row.cells[0]) else row.cells


def _labelled(rows: list[Row]) -> tuple[list[str], list[Row]] | None:
    """The names and the square, if the same names stand above it and to its left, with no number in the corner."""
    order = len(rows[-1].cells) - 1
    if not 0 < order < len(rows):
        return None
    header, square = rows[-order - 1].cells, rows[-order:]
    names, corner = [vertex_name(row.cells[0]) for row in square], header[:-order]
    if list(map(vertex_name, header[-order:])) != names or len(set(names)) < order or (corner and are_numbers(corner)):
        return None
    return names, [row._replace(cells=row.cells[1:]) for row in square]


def _unlabelled(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The names above the square, if there are any, and the square."""
    order = len(_entries(rows[-1]))
    names = list(map(vertex_name, rows[-order - 1].cells)) if len(rows) > order else []
    has_names = len(names) == len(set(names)) == order and (
        not are_numbers(names) or (order > 2 and names == numbered(order, 0))
    )
    return names if has_names else [], [row._replace(cells=_entries(row)) for row in rows[-order:]]


def read_adjlist(source: Source, options: GraphOptions) -> Graph:
    """Each row is a vertex and its neighbours, perhaps after a colon. An edge may be listed at one end or at both."""
    table, rows = read_rows(source)
    if table.header:
        raise table.refusal(table.header, "this is the header of a list of edges; pass --format edges")
    items = [with_names(table, row, _vertex_and_neighbours(row)) for row in rows]
    seen = set()
    for item in items:
        if item.cells[0] in seen:
            raise table.refusal(item, f"the vertex {item.cells[0][:40]!r} has a line already")
        seen.add(item.cells[0])
    doubts.refuse_titles(table, items, options.ground, _IF_A_TITLE)
    first, others = items[0], {name for item in items[1:] for name in item.cells}
    if first.cells[0] == str(len(others)) and first.cells[0] not in others and "1" in others and len(first.cells) < 3:
        raise table.refusal(first, f"{first.text[:40]!r} could count the vertices; {_IF_A_TITLE}")
    graph = of_items([item.cells for item in items])
    return Graph(graph.vertices, paired(graph.edges))


def _vertex_and_neighbours(row: Row) -> list[str]:
    vertex, colon, first = row.cells[0].partition(":")
    others = [cell for cell in [first.strip(), *row.cells[1:]] if cell.strip(":")]
    return [vertex if colon else row.cells[0], *others]
