"""The table reader: finds the header and the rows of a file, whatever they are about."""

import csv
import dataclasses
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from nimgames._reading.cells import BLANKS, Row, find_delimiter, plain_name, split, whole_number, without_comment
from nimgames._reading.source import Source

_MAX_TITLES = 1000
_MAX_HEADER = 1000
# Twice the empty rows that a spreadsheet can save.
_MAX_SKIPPED = 1 << 21
_WIDE_GAP = re.compile(r"\s{2,}")
_SAYS_SOMETHING = re.compile(r'[^\s,;"|`]')
_DELIMITER_LINE = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*', re.IGNORECASE)
# Markdown's line under a header, or a row of dashes where the units would be.
_RULE = re.compile(r"(?=.*[-=])[-=:+|,;\s]{2,}+")
# Numbers with a # stuck to them, or a #word with nothing but numbers in the cells after it.
_HIDDEN_NUMBERS = re.compile(r"#(?:[0-9]++\s[0-9\s]++|[^\s,;|:]*+[\t,;|]++[0-9][-+.eE0-9\s,;|]*+)")


class Subject(Protocol):
    """What a table is about, which is all that tells its header and its rows from a title."""

    def starts_data(self, row: Row, above: list[Row]) -> bool: ...

    def is_header(self, row: Row, first: Row) -> bool:
        """Whether this row, which may be a comment, names the columns of the first row of data."""


@dataclasses.dataclass
class Table:
    path: Path
    header: Row | None = None
    # The lines before the data that no header comes after. Each could be a title, or a damaged row.
    unexplained: list[Row] = dataclasses.field(default_factory=list)
    rows: Iterator[Row] = dataclasses.field(default_factory=lambda: iter(()))
    # What the number of a row counts.
    unit: str = "line"
    # The comments, without their #, and the titles that were skipped on the way to the data.
    remarks: list[Row] = dataclasses.field(default_factory=list)

    def refusal(self, row: Row, why: str) -> ValueError:
        advice = "; if this is a comment, put a space after the #" if row.text.startswith("#") else ""
        return ValueError(f"{self.path}, {self.unit} {row.number}: {why}{advice}")

    def column(self, wanted: str, flag: str, first: Row) -> int:
        """The place of the column with this name, or else with this number, counted from 1."""
        names = self.header.cells if self.header else []
        places = places_named(wanted, names)
        if len(places) == 1:
            return places[0]
        width = max(len(names), len(first.cells))
        if not places and wanted.isdecimal() and 1 <= int(wanted) <= width:
            return int(wanted) - 1
        known = f"one of {', '.join(names)[:200]}, or " if names else ""
        problem = f"{flag} {wanted} names {len(places) or 'no'} columns"
        raise self.refusal(self.header or first, f"{problem}; pass {known}a number from 1 to {width}")

    def check_width(self, row: Row) -> None:
        """Refuses a row whose cells may not be under their names. Between blanks, an empty cell leaves no trace."""
        width = len(self.header.cells) if self.header else len(row.cells)
        if len(row.cells) > width or (len(row.cells) < width and row.delimiter == BLANKS):
            raise self.refusal(row, f"it has {len(row.cells)} columns, and the header has {width}")


def places_named(wanted: str | None, names: list[str]) -> list[int]:
    """Where the header has this name: as it is typed, or else in any case and punctuation."""
    if not wanted:
        return []
    exact = [place for place, name in enumerate(names) if name == wanted]
    return exact or [place for place, name in enumerate(names) if plain_name(name) == plain_name(wanted) != ""]


def read_table(source: Source, subject: Subject) -> Table:
    """Reads as far as the first row of data. The rest is read as `rows` is."""
    if source.is_npy:
        return Table(source.path, rows=_items(source.array_rows()), unit="item")
    if source.is_json:
        return _json_table(source.path, source.json())
    return _TextReader(source).table(subject)


class _TextReader:
    """Titles and the header are split each by its own separator, and the rows under a header by the header's."""

    def __init__(self, source: Source) -> None:
        self._path, self._lines = source.path, source.lines()
        self._declared = ""
        self._header: Row | None = None
        self._last_comment = (0, "")
        self._remarks: list[Row] = []
        self._comment_after = ""
        self._is_one_column = False

    def table(self, subject: Subject) -> Table:
        above: list[Row] = []
        while (line := self._next_line()) and len(above) < _MAX_TITLES:
            if declaration := _DELIMITER_LINE.fullmatch(line[1]):
                self._declared = declaration[1]
            elif not _RULE.fullmatch(line[1][:_MAX_HEADER]):
                row = self._row_by_itself(*line)
                if subject.starts_data(row, above):
                    return self._table_from(row, above, subject)
                above.append(row)
        return Table(self._path, unexplained=above, remarks=self._remarks)

    def _table_from(self, first: Row, above: list[Row], subject: Subject) -> Table:
        # NumPy writes a header as a comment.
        comment = self._row_by_itself(*self._last_comment)
        candidates = [*reversed(above), comment._replace(text=f"#{comment.text}")]
        remarks = self._remarks.copy()
        if header := next((row for row in candidates if subject.is_header(row, first)), None):
            if not header.text.startswith("#"):
                remarks += [row for row in above if row.number < header.number]
                above = [row for row in above if row.number > header.number]
            self._header = header._replace(cells=_column_names(header, first))
        self._is_one_column = len(first.cells) == 1
        lines = itertools.chain([(first.number, first.text)], iter(self._next_line, None))
        return Table(self._path, self._header, above, itertools.starmap(self._row, lines), remarks=remarks)

    def _next_line(self) -> tuple[int, str] | None:
        """The next line that says something, without its comment."""
        for skipped, (number, line) in enumerate(self._lines):
            text, whole = without_comment(line), line.strip()
            if _SAYS_SOMETHING.search(text) and not text.startswith("```"):
                self._comment_after = line.partition(text)[2][:_MAX_HEADER] if "#" in line else ""
                return number, text
            if whole.startswith("#"):
                if self._is_hidden_row(whole):
                    return number, whole
                self._last_comment = number, whole.lstrip("# ")[:_MAX_HEADER]
                if len(self._remarks) < _MAX_TITLES:
                    self._remarks.append(Row(*self._last_comment, []))
            if skipped > _MAX_SKIPPED:
                raise ValueError(f"{self._path}, line {number}: the last {_MAX_SKIPPED} lines hold no data")
        return None

    def _is_hidden_row(self, line: str) -> bool:
        """Whether a line that begins with # looks like data. With a space after the #, it is always a comment."""
        if _HIDDEN_NUMBERS.fullmatch(line) or (self._is_one_column and line[1:].isdigit()):
            return True
        if self._header is None or self._header.delimiter == BLANKS or line.lstrip("#").startswith(" "):
            return False
        cells = line.split(self._header.delimiter)
        return len(cells) == len(self._header.cells) and any(cell[:1].isdigit() for cell in cells[1:])

    def _row_by_itself(self, number: int, text: str, delimiter: str = "") -> Row:
        delimiter = delimiter or self._declared or find_delimiter(text)
        try:
            return Row(number, text, split(text, delimiter), delimiter, self._comment_after)
        except csv.Error as error:
            raise ValueError(f"{self._path}, line {number}: {error}") from None

    def _row(self, number: int, text: str) -> Row:
        if self._header is None or self._header.text.startswith("#"):
            return self._row_by_itself(number, text)
        delimiter = self._header.delimiter
        # Where columns are lined up, a cell may hold single spaces.
        if delimiter == BLANKS and len(aligned := _WIDE_GAP.split(text)) == len(self._header.cells) > 1:
            return Row(number, text, aligned, delimiter, self._comment_after)
        if text.count('"') % 2 == 0:
            return self._row_by_itself(number, text, delimiter)
        try:
            return Row(number, text, split(text, delimiter, (line for _, line in self._lines)), delimiter)
        except csv.Error as error:
            why = f"a quoted cell does not end where it should ({error})"
            raise ValueError(f"{self._path}, line {number}: {why}") from None


def _column_names(header: Row, first: Row) -> list[str]:
    """The header's cells, with an empty name for each column at its end that has none."""
    if header.delimiter == BLANKS:
        aligned = _WIDE_GAP.split(header.text)
        return aligned if len(aligned) == len(_WIDE_GAP.split(first.text)) > 1 else header.cells
    unnamed = 0 if header.delimiter == "|" else len(header.text) - len(header.text.rstrip(header.delimiter))
    return header.cells + [""] * unnamed


def _json_table(path: Path, document: Any) -> Table:
    """A list of values, of lists or of records, or what `sequence --json` prints."""
    names = None
    if isinstance(document, dict) and isinstance(document.get("sequence"), list):
        if "first_heap" not in document:
            names, document = ["value"], document["sequence"]
        elif (first := whole_number(str(document["first_heap"]))) is None:
            raise ValueError(f"{path}: first_heap is not a whole number")
        else:
            numbered = enumerate(document["sequence"], first)
            names, document = ["heap", "value"], ([str(heap), value] for heap, value in numbered)
    elif not isinstance(document, list):
        raise ValueError(f'{path} is JSON, but is not a list and has no list called "sequence"')
    elif document and all(isinstance(item, dict) for item in document):
        keys = names = list(document[0])
        document = ([item.get(key, "") for key in keys] for item in document)
    header = None if names is None else Row(1, "", names)
    return Table(path, header, rows=_items(document), unit="item")


def _items(items: Iterable[Any]) -> Iterator[Row]:
    for number, item in enumerate(items, 1):
        values = item if isinstance(item, list) else [item]
        cells = [value if isinstance(value, str) else json.dumps(value) for value in values]
        yield Row(number, ", ".join(cells), cells)
