"""The rows of a graph that is saved as a table, and the names in them."""

import itertools
import re
import unicodedata
from typing import Literal

from nimgames._reading.cells import Row, plain_name, whole_number
from nimgames._reading.graphs.graph import MAX_EDGES
from nimgames._reading.source import Source
from nimgames._reading.table import Table, read_table

# The name of a vertex, where nothing else tells it from prose or from punctuation.
PLAIN_NAME = re.compile(r"\w+(?:\.[0-9]+)*'*")

_MAX_CELLS = 2 * MAX_EDGES
_ENDS = [("source", "target"), ("from", "to"), ("src", "dst"), ("node1", "node2"), ("vertex1", "vertex2")]
_MISSING = {"", "-", "nan", "NaN", "NA", "N/A", "n/a", "NULL", "null", "None"}


class _Edges:
    """Any word can name a vertex, so only a row of numbers, or one under a header, is surely data."""

    def starts_data(self, row: Row, above: list[Row]) -> bool:
        # Beyond a few lines, no header is still to come.
        return len(above) >= 10 or any(map(end_columns, above)) or are_numbers(row.cells[:2])

    def is_header(self, row: Row, first: Row) -> bool:
        # Over two columns, a header in a comment has nothing to add.
        return bool(end_columns(row)) and (not row.text.startswith("#") or len(row.cells) == len(first.cells) > 2)


def read_rows(source: Source) -> tuple[Table, list[Row]]:
    """The table, and all of its rows but a header that names the ends of an edge, and the titles above that."""
    table, rows, cells = read_table(source, _Edges()), [], 0
    for row in itertools.chain(table.unexplained, table.rows):
        rows.append(row)
        if (cells := cells + len(row.cells)) > _MAX_CELLS:
            raise table.refusal(row, f"a graph's table may have up to {_MAX_CELLS} cells")
        if not row.cells:
            raise table.refusal(row, "it names no vertex")
    if not rows:
        raise ValueError(f"{source.path} holds no graph")
    return table, rows


def end_columns(row: Row) -> list[int]:
    """Where a header has the two ends of an edge, if it is one."""
    names = [plain_name(cell) for cell in row.cells]
    return next(([names.index(end) for end in ends] for ends in _ENDS if set(ends) <= set(names)), [])


def are_numbers(cells: list[str]) -> bool:
    return all(whole_number(cell) is not None for cell in cells)


def with_names(table: Table, row: Row, cells: list[str]) -> Row:
    """The row with just these cells, as the names of vertices. Only under a header may a name be any text."""
    if re.match(r"#|\s+#\d", row.comment) and row.cells[-1] == cells[-1] and not are_numbers(cells[-1:]):
        why = "its # could be a part of a name; quote the name, or put a space on each side of a comment's #"
        raise table.refusal(row, why)
    names = [vertex_name(cell) for cell in cells]
    for name in names:
        if name in _MISSING or name.startswith("#"):
            raise table.refusal(row, f"a vertex is missing, where it has {name[:40]!r}")
        if "\N{REPLACEMENT CHARACTER}" in name:
            raise table.refusal(row, "a name is not in UTF-8; save the file in that encoding")
        if table.header is None and not PLAIN_NAME.fullmatch(name):
            advice = "put # before a title, a header source,target above such names, or pass --format"
            raise table.refusal(row, f"{name[:40]!r} is not a vertex of letters and digits; {advice}")
    return row._replace(cells=names)


def vertex_name(cell: str) -> str:
    """1, 1.0 and 1.000e+00 are one vertex, and so are names that look the same."""
    number = whole_number(cell) if "." in cell or "+" in cell else None
    form: Literal["NFC", "NFKC"] = "NFKC" if cell.isdecimal() else "NFC"
    return unicodedata.normalize(form, " ".join(cell.split())) if number is None else str(number)
