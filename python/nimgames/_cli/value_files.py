"""Reads the files of Grundy values that `verify` compares."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from nimgames._reading.cells import BLANKS, Row, plain_name, whole_number
from nimgames._reading.source import Source
from nimgames._reading.table import Table, places_named, read_table
from nimgames._run.errors import LimitError

_HEAP_NAMES = {"heap", "heaps", "heapsize", "n", "size", "pile", "pilesize"}
_VALUE_NAMES = {"value", "values", "g", "gn", "an", "sg", "sgn", "nimber", "nimvalue", "nimvalues", "sequence"}
_VALUE_NAMES |= {"grundy", "grundyvalue", "grundyvalues", "grundynumber", "spraguegrundy"}
# What pandas and spreadsheets call the numbers of the rows. They are the heaps only if no other column could be.
_INDEX_NAMES = {"", "index", "unnamed0"}
_MISSING = {"nan", "na", "inf", "infinity", "null", "none", "error", "missing", "true", "false"}

# The line of a b-file, whose two numbers may be apart by anything, whatever the other lines use.
_PAIR = re.compile(r"""[\s"']*+([+-]?[0-9]++)["']*+(?:\s*+[,;|]\s*+|\s++)["']*+([+-]?[0-9]++)["'\s,;]*+""")
_COUNT_TITLE = re.compile(r"[0-9]+ +(?:[a-z-]+ +)*(?:values|terms|heaps|rows|entries)\b", re.IGNORECASE)
_ENDS_IN_A_NUMBER = re.compile(r"(?<![\w.])[0-9]++\W*+$")
_GROUPED_DIGITS = re.compile(r"[1-9][0-9]{0,2}\.000")
_TERM_BYTES = 160


class Term(NamedTuple):
    line: int
    heap: int
    value: int


class Listing(NamedTuple):
    terms: list[Term]
    # Whether the file says which heap each value belongs to.
    is_numbered: bool
    # What a term's `line` counts.
    unit: str


@dataclasses.dataclass(frozen=True)
class Choices:
    """The flags that settle what a file leaves open."""

    column: str | None = None
    heap_column: str | None = None
    first: int | None = None
    offset: int = 0


def read_values(path: Path, choices: Choices, memory: int = 0) -> Listing:
    """The terms of a file, with increasing heaps."""
    with contextlib.closing(Source(path, memory)) as source:
        table = read_table(source, _Values(choices))
        first = next(table.rows, None)
        for row in table.unexplained:
            if not _is_title(row, first):
                advice = "" if row.text.startswith("#") else "; put # before a title"
                raise table.refusal(row, f"{row.text[:40]!r} is not a row of whole numbers{advice}")
        if first is None:
            raise ValueError(f"{path} has no terms: each line should be a value, or a heap and its value")
        rows = itertools.chain([first], table.rows)
        if table.header is None and len(_cells(first)) > 2 and not (choices.column or choices.heap_column):
            heap_place, terms = None, _data_line(table, rows)
        else:
            heap_place, value_place = _find_columns(table, first, choices)
            terms = _in_columns(table, first, rows, heap_place, value_place)
        is_numbered = heap_place is not None
        listed = _collect(table, terms, is_numbered, choices, source.memory)
    has_empty_column = table.header is None and len(_cells(first)) == 1 and first.text[-1] in ",;|\t"
    if has_empty_column and not choices.column and all(a.value < b.value for a, b in itertools.pairwise(listed)):
        raise table.refusal(first, "these could be heaps whose values are missing; if they are values, pass --column 1")
    return Listing(listed, is_numbered, table.unit)


@dataclasses.dataclass(frozen=True)
class _Values:
    """Tells the parts of a file of values apart."""

    choices: Choices

    def starts_data(self, row: Row, above: list[Row]) -> bool:
        are_numbers = [whole_number(cell) is not None for cell in _cells(row)[:100]]
        if not are_numbers or _is_pandas_header(row):
            return False
        if all(are_numbers[:2]) or (row.delimiter != BLANKS and sum(are_numbers) > 1):
            return True
        # The other cells may be remarks, or damaged.
        return any(are_numbers) and bool(above) and self.is_header(above[-1], row)

    def is_header(self, row: Row, first: Row) -> bool:
        """A title may hold a column's name too, so a header must also have the shape of the data."""
        names, width = [plain_name(cell) for cell in row.cells], len(_cells(first))
        flagged = [flag for flag in (self.choices.column, self.choices.heap_column) if flag and not flag.isdecimal()]
        has_flagged = any(places_named(flag, row.cells) for flag in flagged)
        has_heap, has_value = not _HEAP_NAMES.isdisjoint(names), not _VALUE_NAMES.isdisjoint(names)
        if row.text.startswith("#"):
            return len(names) == width and (has_flagged or (has_heap and has_value))
        if _is_pandas_header(row):
            return first.cell(0) == "0"
        if has_flagged or (has_heap and len(names) == width):
            return True
        if row.delimiter == first.delimiter != BLANKS:
            return has_heap or has_value
        if len(names) == width == 1:
            return has_value
        # Rows that have lost or gained a column must not pass for a list of values.
        return has_heap and width != 2 and set(names) <= _HEAP_NAMES | _VALUE_NAMES


def _is_pandas_header(row: Row) -> bool:
    """Whether this is an unnamed index, and then columns that are named 0, 1 and so on."""
    return len(row.cells) > 1 and row.cells == ["", *map(str, range(len(row.cells) - 1))]


def _is_title(row: Row, first: Row | None) -> bool:
    """A title begins with a word and does not end as a term would, or it counts the terms."""
    if _COUNT_TITLE.match(row.text.lstrip('"')):
        return True
    words = re.split(r"[\s,;|]+", row.text.strip("\t|,; "))
    if row.text.startswith("#") or _ENDS_IN_A_NUMBER.search(row.text):
        return False
    # A lone letter could be a mistyped digit, and to skip it would shift a list of values.
    is_slip = len(row.text) == 1 and first is not None and len(_cells(first)) == 1
    is_damaged = is_slip or all(plain_name(word) in _MISSING for word in words)
    return not is_damaged and any(map(str.isalpha, words[0]))


def _cells(row: Row) -> list[str]:
    pair = _PAIR.fullmatch(row.text) if row.delimiter else None
    return list(pair.groups()) if pair else row.cells


def _width(table: Table, first: Row) -> int:
    """The number of columns, without those at the end that have neither a name nor a first cell."""
    if table.header is None:
        return len(_cells(first))
    filled = len(_cells(first))
    return max((place + 1 for place, name in enumerate(table.header.cells) if name or place < filled), default=0)


def _find_columns(table: Table, first: Row, choices: Choices) -> tuple[int | None, int]:
    """The places of the heaps, if the file has them, and of the values: by a flag, by name, or as all that is left."""
    names = [plain_name(cell) for cell in table.header.cells] if table.header else []
    width, top = _width(table, first), table.header or first
    cells = _cells(first) if width == 2 else first.cells

    def place_of(wanted: str | None, flag: str, known: set[str]) -> int | None:
        if wanted:
            return table.column(wanted, flag, first)
        places = [place for place, name in enumerate(names) if name in known]
        if len(places) > 1:
            rivals = " and ".join(repr(top.cells[place]) for place in places[:2])
            raise table.refusal(top, f"the columns {rivals} could mean the same; choose one with {flag}")
        return places[0] if places else None

    value = place_of(choices.column, "--column", _VALUE_NAMES)
    heap = place_of(choices.heap_column, "--heap-column", _HEAP_NAMES)
    if heap is not None and heap == value:
        raise table.refusal(top, "the heaps and the values are one column; see --column and --heap-column")
    numeric = [place for place, cell in enumerate(cells) if whole_number(cell) is not None]
    indices = [place for place in numeric if place < len(names) and names[place] in _INDEX_NAMES]
    others = [place for place in numeric if place not in (heap, value, *indices)]
    if value is None:
        if heap is None and width in (1, 2):
            return (0, 1) if width == 2 and not (indices and choices.first is not None) else (None, width - 1)
        if len(others) != 1:
            raise table.refusal(top, "it is not clear which column holds the values; name it with --column")
        value = others.pop()
    if heap is not None or choices.first is not None:
        return heap, value
    # As in a b-file, the heaps come first.
    if (width == 2 or not names) and value > 0 and 0 in numeric:
        return 0, value
    if others or len(indices) > 1:
        advice = "name it with --heap-column, or give the first heap with --first"
        raise table.refusal(top, f"it is not clear which column holds the heaps; {advice}")
    return (indices[0] if indices else None), value


def _in_columns(
    table: Table, first: Row, rows: Iterable[Row], heap_place: int | None, value_place: int
) -> Iterator[Term]:
    width = _width(table, first)
    has_three_decimals = "0.000" in first.cells
    for count, row in enumerate(rows):
        if width == 2:
            row = Row(row.number, row.text, _cells(row), row.delimiter)
        table.check_width(row)
        if len(row.cells) > width or (table.header is None and len(row.cells) < width):
            why = f"{row.text[:40]!r} has {len(row.cells)} columns, and {table.unit} {first.number} has {width}"
            raise table.refusal(row, why)
        heap = count if heap_place is None else _number(table, row, row.cell(heap_place), has_three_decimals)
        yield Term(row.number, heap, _number(table, row, row.cell(value_place), has_three_decimals))


def _data_line(table: Table, rows: Iterable[Row]) -> Iterator[Term]:
    """Values side by side, as the OEIS lists them. If they are wrapped, each line but the last ends in a comma."""
    heaps = itertools.count()
    for count, (row, following) in enumerate(itertools.pairwise(itertools.chain(rows, [None]))):
        assert row is not None
        is_only_line = count == 0 and following is None
        if not is_only_line and row.text.endswith(",") == (following is None):
            why = f"there are {len(row.cells)} columns and no header"
            raise table.refusal(row, f"{why}; name the one with the values by its number, as --column 2")
        trails_off = following is None and row.cells[-1:] in (["..."], ["…"])
        for cell in row.cells[:-1] if trails_off else row.cells:
            yield Term(row.number, next(heaps), _number(table, row, cell, "0.000" in row.cells[:1]))


def _number(table: Table, row: Row, cell: str, has_three_decimals: bool) -> int:
    if not has_three_decimals and _GROUPED_DIGITS.fullmatch(cell):
        raise table.refusal(row, f"{cell} could be {cell[:-4]} or {cell.replace('.', '')}; save it as one of those")
    if (number := whole_number(cell)) is None:
        raise table.refusal(row, f"{cell[:40]!r} is not a whole number" if cell else "a heap or a value is missing")
    return number


def _collect(table: Table, terms: Iterable[Term], is_numbered: bool, choices: Choices, memory: int) -> list[Term]:
    """Shifts the terms to their heaps, and checks those."""
    shift = choices.offset + (0 if is_numbered else choices.first or 0)
    listed: list[Term] = []
    size = 0
    for line, index, value in terms:
        heap, why = index + shift, ""
        if listed and heap <= listed[-1].heap:
            why = f"the index {index} follows {listed[-1].heap - shift}, but the indices must increase"
            why += "; if the columns are not a heap and then its value, see --column"
        elif heap < 0:
            why = f"there is no heap {heap}; pass --offset to shift the indices"
        elif not listed and choices.first not in (None, heap):
            why = f"the file says that this is heap {heap}, and --first says {choices.first}; --offset shifts heaps"
        if why:
            raise table.refusal(Row(line, "", []), why)
        size += _TERM_BYTES + (heap.bit_length() + value.bit_length()) // 8
        if size > memory:
            raise LimitError(f"{table.path} has more than {len(listed)} terms (memory limit: {memory})", "memory")
        listed.append(Term(line, heap, value))
    return listed
