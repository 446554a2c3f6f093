"""Reads the lists of games that `sweep --from` takes."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import click

from nimgames._cli.patterns import expand
from nimgames._reading.cells import BLANKS, Row, plain_name
from nimgames._reading.source import Source
from nimgames._reading.table import Table, places_named, read_table
from nimgames._spelling.codes import is_code
from nimgames._spelling.games import closest_name, parse_game
from nimgames._sweep.rows import FIELDS

_GAME_COLUMN = re.compile(r"(?:octal)?(?:codes?|games?|patterns?|rules?)|octal")
_OTHER_COLUMNS = {plain_name(name) for name in (*FIELDS[1:], "prefix")}

# Where a remark begins. A comma before a digit may be a code's point, or part of a name's parameters.
_REMARK = re.compile(
    r"""
      \s*\|\s* | \t+
    | (?<![,:])\ +
    | (?<![0-9]); | ;(?=\s*\D)
    | ,(?=\s*[^\s0-9]) | (?<=[")]),
    """,
    re.VERBOSE,
)
_RULE_START = re.compile(
    r"""
    ["'`]?
    (?: for\s [^:]*+ : \s* )?
    [^\W\d]\w* (?: \s* (?: , | <=? | \N{LESS-THAN OR EQUAL TO} ) \s* [^\W\d]\w* )*
    \s* (?: if\b.* )? (?: -> | \N{RIGHTWARDS ARROW} )
    """,
    re.VERBOSE,
)
_MAX_LINE = 200_000
# How many are checked for a second game.
_MAX_REMARKS = 100


def read_games(path: Path, column: str | None = None, memory: int = 0) -> Iterator[str]:
    """The games of a list: one on each line, perhaps with remarks after it, or a column of a table."""
    with contextlib.closing(Source(path, memory)) as source:
        table = read_table(source, _Games(column))
        for row in table.unexplained:
            _skip_title(table, row)
        if (first := next(table.rows, None)) is None:
            raise ValueError(f"{path} lists no games")
        place = _find_column(table, first, column)
        for row in itertools.chain([first], table.rows):
            is_plain_line = place is None or (place == 0 and _is_ragged(table, row))
            if not is_plain_line:
                table.check_width(row)
            try:
                yield from _games(_first_game(row.text) if is_plain_line else _cell(table, row, place or 0))
            except ValueError as error:
                raise table.refusal(row, str(error)) from None


@dataclasses.dataclass(frozen=True)
class _Games:
    """Tells the parts of a list of games apart."""

    column: str | None

    def starts_data(self, row: Row, above: list[Row]) -> bool:
        if self.is_header(row, row):
            return False
        if any(self.is_header(earlier, row) for earlier in above[-1:]):
            return True
        if self.column and self.column.isdecimal():
            return _is_game(row.cell(max(int(self.column) - 1, 0)))
        with contextlib.suppress(ValueError):
            return _is_game(_first_game(row.text))
        return False

    def is_header(self, row: Row, first: Row) -> bool:
        if row.text.startswith("#"):
            return False
        if self.column and not self.column.isdecimal() and places_named(self.column, row.cells):
            return True
        places = _game_columns(row)
        if _has_columns(row):
            return bool(places)
        # "Games to try" heads a plain list.
        return 0 in places and not any(map(str.isdigit, row.text))


def _game_columns(header: Row) -> list[int]:
    places = [place for place, name in enumerate(header.cells) if _GAME_COLUMN.fullmatch(plain_name(name))]
    # Beside a column of codes, one called "game" has their names.
    return [place for place in places if "code" in header.cells[place].casefold()] or places


def _has_columns(header: Row) -> bool:
    """Words with blanks between them are a title, unless one names another column of a sweep."""
    return header.delimiter != BLANKS or not _OTHER_COLUMNS.isdisjoint(map(plain_name, header.cells))


def _find_column(table: Table, first: Row, column: str | None) -> int | None:
    """The place of the games, or None for a plain list."""
    header = table.header
    if column:
        place = table.column(column, "--column", first)
        return None if header and header.delimiter and len(header.cells) == 1 else place
    if header is None or not _has_columns(header):
        return None
    places = _game_columns(header)
    filled = [place for place in places if _is_game(first.cell(place))]
    if not places or len({parse_game(_games(first.cell(place))[0]) for place in filled}) > 1:
        raise table.refusal(header, "it is not clear which column holds the games; name it with --column")
    return (filled or places)[0]


def _is_ragged(table: Table, row: Row) -> bool:
    """Whether blanks have split a remark or the first cell, so that the cells are not the header's columns."""
    if table.header is None or row.delimiter != BLANKS:
        return False
    first = row.cell(0)
    is_cut = first.endswith((",", ":")) or _masked(first + "?").endswith("_")
    return is_cut or len(row.cells) != len(table.header.cells)


def _cell(table: Table, row: Row, place: int) -> str:
    cell = row.cell(place)
    if not cell:
        raise ValueError(f"column {place + 1} has no game")
    # Only a full row under a header shows that the number after subtraction:1 is a cell of its own.
    may_go_on = row.delimiter in (",", BLANKS) and ":" in cell and row.cell(place + 1)[:1].isdigit()
    names = table.header.cells if table.header else []
    is_full = any(names[place + 1 : place + 2]) and row.text.count(row.delimiter) >= len(names) - 1
    if may_go_on and (cell.endswith(",") or not is_full) and f'"{cell}"' not in row.text:
        raise ValueError(f"it is not clear where the game in {row.text[:40]!r} ends; put it in quotes")
    return cell


def _games(text: str) -> list[str]:
    return expand(text.strip().strip("\"'`"))


def _is_game(text: str) -> bool:
    try:
        # One digit stands for all, as a pattern may be millions of games.
        return bool(_games(re.sub("[xX]", "0", text) if is_code(text.strip("\"'` ")) else text))
    except ValueError:
        return False


def _skip_title(table: Table, row: Row) -> None:
    """With no header after it, a line is a title only if it is prose with nothing like a game in it."""
    words = re.findall(r"[^\s,;|\"]+", row.text[:1000])
    names = [*words, *map(" ".join, itertools.pairwise(words))]
    is_prose = len(words) > 1 and words[0][0].isalpha() and not re.search(r"[.·:(][0-9xX(]", row.text)
    if is_prose and not any(map(closest_name, names)):
        click.echo(f"nimgames: {table.path}, line {row.number}: skipped {row.text[:40]!r} as a title", err=True)
        return
    try:
        _games(_first_game(row.text))
    except ValueError as error:
        advice = "; put # before a title, or choose a column with --column" if len(words) > 1 else ""
        raise table.refusal(row, f"{error}{advice}") from None
    raise table.refusal(row, "this has no game in the column that --column names")


def _first_game(line: str) -> str:
    """The game that a line begins with, if what follows is surely a remark."""
    if len(line) > _MAX_LINE:
        raise ValueError(f"a game may have up to {_MAX_LINE} characters")
    line = line.strip().strip("|").strip()
    # A rule has blanks, commas and semicolons of its own, so only # begins a remark after it.
    if _RULE_START.match(line):
        return line
    if "&" not in line:
        line = line.rstrip(",; \t")
    cuts = [0, *(end for gap in _REMARK.finditer(_masked(line)) for end in gap.span()), len(line)]
    first, *remarks = (line[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    after = line[len(first) :]
    is_named = first[:1].isalpha() and not is_code(first)
    # After a code, a name is its name.
    suspects = [remark for remark in remarks[:_MAX_REMARKS] if is_named or not remark[:1].isalpha()]
    if any(_is_game(remark.rstrip(",")) for remark in suspects):
        raise ValueError(f"{line[:40]!r} has more than one game; put each on its own line, or name their column code")
    if remarks and _may_go_on(first, after, is_named):
        raise ValueError(f"it is not clear where the game in {line[:40]!r} ends; put # before a remark")
    # The semicolon of a digit such as &33; looks like a separator.
    return first + ";" if first.rfind("&") > first.rfind(";") else first.rstrip(",")


def _may_go_on(game: str, after: str, is_named: bool) -> bool:
    """Whether what follows could be more of the game: a word of its name, a parameter, a digit or an ellipsis."""
    rest, is_spaced = after.lstrip(" \t,;"), after.startswith(" ")
    if rest.startswith(("...", "…")):
        return True
    if rest.startswith("|") or game.endswith(")"):
        return False
    if is_named and ":" not in game:
        return is_spaced
    return (is_spaced or is_named) and bool(re.match(r"(?:-\s*)?\d" if is_named else r"[\d\[{&]", rest))


def _masked(line: str) -> str:
    """The line with the insides of brackets, and of a quoted first cell, blanked out, as no remark begins there."""
    quoted = line.find('"', 1) if line.startswith('"') else 0
    depth, characters = 0, []
    for place, character in enumerate(line):
        depth -= depth > 0 and character in ")]}"
        characters.append("_" if depth or 0 < place < quoted else character)
        depth += character in "([{"
    return "".join(characters)
