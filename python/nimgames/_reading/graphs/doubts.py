"""Refuses the rows that have a second reading. These checks never choose a reading, and never drop a row."""

import re

from nimgames._reading.cells import Row, whole_number
from nimgames._reading.graphs.graph import Graph
from nimgames._reading.graphs.rows import are_numbers
from nimgames._reading.table import Table

_COUNT = r"\b([0-9]{1,9})\b"
_ORDER_IN_WORDS = re.compile(rf"(?:vertices|nodes|\bn)\s*[:=]\s*{_COUNT}|{_COUNT}\s*(?:vertices|nodes)", re.IGNORECASE)
_HEADERS_OF_LETTERS = ("uv", "vw", "xy", "ij", "st", "nm")


def pattern(name: str) -> str:
    """What the names of one graph tend to share: v1 and v12 have one pattern, and so have a and b."""
    return "a" if len(name) == 1 and name.isalpha() else re.sub("[0-9]+", "0", name)


def refuse_titles(table: Table, rows: list[Row], ground: str | None, advice: str) -> None:
    """A title can pass for an edge. It shows as the only words among numbers, or as a first row apart from the rest."""
    worded = [row for row in rows if not are_numbers(row.cells)]
    if len(worded) == 1 < len(rows) and any(len(pattern(name)) > 1 and name != ground for name in worded[0].cells):
        raise table.refusal(worded[0], f"{worded[0].text[:40]!r} could be a title or a total; {advice}")
    first, others = rows[0], {name for row in rows[1:] for name in row.cells}
    is_apart = others.isdisjoint(first.cells) or all(row.delimiter != first.delimiter for row in rows[1:])
    if table.header is None and others and is_apart and ground not in first.cells:
        is_alike = set(map(pattern, first.cells)) <= set(map(pattern, others))
        if not is_alike or "".join(first.text.casefold().replace(",", " ").split()) in _HEADERS_OF_LETTERS:
            raise table.refusal(first, f"{first.text[:40]!r} could be a title or a header; {advice}")


def refuse_counts(table: Table, rows: list[Row]) -> None:
    """A first row could be the number of vertices, alone or with the right number of edges."""
    first, edges = rows[0], [row.cells[:2] for row in rows[1:] if len(row.cells) > 1]
    counts = [count for cell in first.cells if (count := whole_number(cell)) is not None]
    if not edges or len(counts) < len(first.cells):
        return
    sizes = len(edges), len(set(map(frozenset, edges)))
    fits_order = counts[0] >= len({name for edge in edges for name in edge})
    if len(counts) == 1 or (fits_order and counts[-1] in sizes and counts[1] in (counts[0], counts[-1])):
        advice = "pass --format counted if it does, and --format edges if it is a part of the graph"
        raise table.refusal(first, f"{first.text[:40]!r} could count the vertices and edges; {advice}")


def refuse_lost_vertices(table: Table, graph: Graph) -> None:
    """A remark above the edges, such as `# 5 3` or `# 5 vertices`, may be all that tells of a lone vertex."""
    order = len(graph.neighbours())
    for remark in table.remarks:
        found = re.fullmatch(rf"{_COUNT}(?:\W+{len(graph.edges)})?\W*", remark.text) or _ORDER_IN_WORDS.search(
            remark.text
        )
        if found and (counted := int(found[found.lastindex or 0])) > order:
            why = f"{remark.text[:40]!r} could count {counted} vertices, and only {order} are named"
            advice = "list each lone vertex, or pass --format counted for a line `n m`, or --format edges to ignore it"
            raise table.refusal(remark, f"{why}; {advice}")


def refuse_matrix(table: Table, rows: list[Row]) -> None:
    """A square of 0s and 1s could be a matrix, and so could one that is symmetric about a diagonal of 0s."""
    if all(len(row.cells) == len(rows) > 1 for row in rows):
        entries = [tuple(map(whole_number, row.cells)) for row in rows]
        is_simple = entries == list(zip(*entries, strict=True)) and all(row[at] == 0 for at, row in enumerate(entries))
        if is_simple or all(entry in (0, 1) for row in entries for entry in row):
            raise table.refusal(
                rows[0], "these rows could be a matrix or edges; pass --format matrix or --format edges"
            )


def refuse_neighbours(table: Table, rows: list[Row]) -> None:
    """Three columns could be vertices with two neighbours each, if they use all the numbers from 0 or 1 up."""
    if len({row.cells[0] for row in rows}) == len(rows) and all(len(set(row.cells)) == 3 for row in rows):
        numbers = {whole_number(cell) for row in rows for cell in row.cells}
        if any(numbers == set(range(first, first + len(numbers))) for first in (0, 1)):
            why = "the third column could be weights or neighbours; pass --format edges or --format adjlist"
            raise table.refusal(rows[0], why)
