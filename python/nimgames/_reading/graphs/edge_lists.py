"""Lists of edges: bare, with weights, under a header, or after a line of counts."""

import collections
import dataclasses
import itertools
import re

from nimgames._reading.cells import Row, find_delimiter, plain_name, split, whole_number
from nimgames._reading.graphs import doubts
from nimgames._reading.graphs.graph import Graph, GraphOptions, numbered, of_items
from nimgames._reading.graphs.rows import are_numbers, end_columns, read_rows, with_names
from nimgames._reading.source import Source
from nimgames._reading.table import Table

_WEIGHT = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_PASS_FORMAT = "put # before a title, or pass --format with matrix, adjlist, edges or the name of another format"
_IF_A_TITLE = "put # before it, or if it is a part of the graph, pass --format edges"


def read_edges(source: Source, options: GraphOptions, is_named_so: bool) -> Graph:
    """Each row is an edge or a lone vertex. Unless --format says so, rows that could be anything else are refused.

    `is_named_so` is whether the file's extension is that of a list of edges.
    """
    table, rows = read_rows(source)
    if table.header:
        items = _under_header(table, table.header, rows)
    else:
        if end_columns(rows[-1]):
            raise table.refusal(rows[-1], "there is no edge under this header")
        is_uv = [plain_name(cell) for cell in rows[0].cells[:2]] == ["u", "v"]
        rows = rows[1:] if is_uv and rows[1:] and all(are_numbers(row.cells[:2]) for row in rows[1:]) else rows
        rows = [_without_attributes(row) for row in rows]
        items = [_bare_item(table, row) for row in rows]
        if not options.format:
            _refuse_other_formats(table, rows, items, is_named_so)
    graph = of_items([item.cells for item in items])
    if not options.format:
        doubts.refuse_titles(table, items, options.ground, _IF_A_TITLE)
        doubts.refuse_lost_vertices(table, graph)
    # Gephi has a column that says so.
    is_directed = bool(table.header) and any(cell == "Directed" for row in rows for cell in row.cells[2:])
    return dataclasses.replace(graph, is_directed=is_directed)


def read_counted(source: Source) -> Graph:
    """The number of vertices and perhaps of edges, then the edges. The vertices run from 1, unless 0 is among them."""
    table, rows = read_rows(source)
    if table.header:
        items = _under_header(table, table.header, rows)
    else:
        after_titles = itertools.dropwhile(lambda row: not any(map(_WEIGHT.fullmatch, row.cells[:2])), rows)
        items = [_bare_item(table, _without_attributes(row)) for row in after_titles]
    remarks = [row._replace(cells=split(row.text, find_delimiter(row.text))) for row in table.remarks]
    counts = [row for row in remarks if row.cells and are_numbers(row.cells)]
    # A lone number in a comment could be anything, such as a year.
    lengths = (2,) if counts else (1, 2)
    if not counts and not table.header:
        # The two counts may have a line each.
        lines = 2 if [len(item.cells) for item in items[:2]] == [1, 1] else 1
        counts, items = items[:lines], items[lines:]
    numbers = [whole_number(cell) for row in counts for cell in row.cells]
    if len(numbers) not in lengths or None in numbers:
        raise table.refusal((counts or rows)[0], "the edges must come after `n m`, the numbers of vertices and edges")
    if numbers[1:] not in ([], [len(items)]):
        raise table.refusal(counts[-1], f"it counts {numbers[1]} edges, and {len(items)} follow")
    with source.at_line(counts[0].number):
        vertices = numbered(numbers[0] or 0, 0 if any("0" in item.cells for item in items) else 1)
    known = set(vertices)
    for item in items:
        if len(item.cells) != 2 or not known.issuperset(item.cells):
            raise table.refusal(item, f"{item.text[:40]!r} is not an edge on {len(vertices)} numbered vertices")
    return Graph(vertices, of_items([item.cells for item in items]).edges)


def _under_header(table: Table, header: Row, rows: list[Row]) -> list[Row]:
    if not (places := end_columns(header)):
        raise table.refusal(header, "the two ends of an edge must be called source and target")
    items, headings = [], {doubts.pattern(header.cells[place]) for place in places}
    for row in rows:
        table.check_width(row)
        items.append(with_names(table, row, [row.cell(place) for place in places]))
        if not headings.isdisjoint(map(doubts.pattern, items[-1].cells)):
            why = f"it could be a header or an edge, as line {row.number} has such a name too"
            raise table.refusal(header, f"{why}; give the file one header, such as from,to, that no vertex is like")
    return items


def _without_attributes(row: Row) -> Row:
    """networkx writes an edge's attributes after it, in braces."""
    if not row.text.endswith("}") or not (ends := row.text.partition("{")[0].rstrip(',; \t"')):
        return row
    return row._replace(cells=split(ends, find_delimiter(ends)))


def _bare_item(table: Table, row: Row) -> Row:
    if not all(map(_WEIGHT.fullmatch, row.cells[2:])):
        raise table.refusal(row, f"{row.text[:40]!r} is not the two ends of an edge and a weight; {_PASS_FORMAT}")
    return with_names(table, row, row.cells[0].split("-", 1) if len(row.cells) == 1 else row.cells[:2])


def _refuse_other_formats(table: Table, rows: list[Row], items: list[Row], is_named_so: bool) -> None:
    if all(len(item.cells) == 1 for item in items):
        advice = "pass --format with graph6, matrix or the name of another format, or with edges for lone vertices"
        raise table.refusal(rows[0], f"no line holds an edge; {advice}")
    doubts.refuse_counts(table, rows)
    widest = max(len(row.cells) for row in rows)
    times_named = collections.Counter(name for item in items for name in item.cells)
    for row, item in zip(rows, items, strict=True):
        if len(row.cells) > 3 or 1 < len(row.cells) < widest:
            raise table.refusal(row, f"these rows are not all two ends, or all two ends and a weight; {_PASS_FORMAT}")
        if len(item.cells) == 1 and times_named[item.cells[0]] > 1:
            raise table.refusal(row, f"the lone vertex {row.text[:40]!r} is named twice; {_PASS_FORMAT}")
    doubts.refuse_matrix(table, rows)
    if not is_named_so:
        doubts.refuse_neighbours(table, rows)
