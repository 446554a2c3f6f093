"""Splits a line into cells, and reads the numbers and names in them."""

import csv
import itertools
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

BLANKS = " "
# Any language's #REF!, #DIV/0! or #NAME?, and the few that end in no mark. A word after it makes it a comment again.
_ERROR_VALUE = r"#(?:¡?[A-ZÀ-ÞЀ-Я][A-ZÀ-ÞЀ-Я/0_.]*+[!?]|¿\w++\?|N/[A-Z]|NV|GETTING_DATA)(?!\w| +[^\W\d])"
_BEFORE_COMMENT = re.compile(rf'(?:[^"#]++|"[^"]*+"?|{_ERROR_VALUE}|#{{2,}}+(?=[\t,;|]))*+')
_NUMBER = re.compile(r"[+-]?[0-9]++(?:\.[0-9]*+)?(?:[eE][+-]?0*[0-9]{1,3})?")
_MAX_DIGITS = 200_000


class Row(NamedTuple):
    number: int
    text: str
    cells: list[str]
    # Empty for an item of JSON or npy.
    delimiter: str = ""
    # What its line has after the text, if that is a comment.
    comment: str = ""

    def cell(self, place: int) -> str:
        """A row may leave out its last cells, if they are empty."""
        return self.cells[place] if place < len(self.cells) else ""


def without_comment(line: str) -> str:
    """The line up to a # that is neither quoted nor a spreadsheet's error value."""
    before = _BEFORE_COMMENT.match(line) if "#" in line else None
    return (before[0] if before else line).strip("\ufeff\x1a\r\n ")


def find_delimiter(text: str) -> str:
    """The separator that the line has most of. Those in quotes say nothing, and those at its end the least."""
    bare = re.sub(r'"[^"]*"', "_", text) if '"' in text else text
    inner = bare.rstrip(",; \t")
    if any(delimiter in inner for delimiter in " \t|;,"):
        bare = inner
    delimiter = max("\t|;,", key=bare.count)
    return delimiter if delimiter in bare else BLANKS


def split(text: str, delimiter: str, more_lines: Iterable[str] | None = None) -> list[str]:
    """The cells, without the empty ones at the end. A quoted cell that is left open goes on in `more_lines`."""
    if delimiter == BLANKS:
        return [cell.strip('"`') for cell in text.rstrip(",; \t").split()]
    if delimiter == "|":
        text = text.strip().removeprefix("|")
    # Across lines it is strict, or one stray quote could swallow rows. That forbids a space after a closing quote.
    lines = itertools.chain([re.sub(r'" ++(?=[\t|;,])', '"', text) + "\n"], more_lines or ())
    cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=more_lines is not None))
    cells = [cell.strip().strip("`") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def whole_number(cell: str) -> int | None:
    """The exact value of 12, 12.0 or 1.2e+01, and None for a fraction or any other text."""
    if len(cell) > _MAX_DIGITS or not _NUMBER.fullmatch(cell):
        return None
    exact = Decimal(cell)
    return int(exact) if exact == exact.to_integral_value() else None


def plain_name(cell: str) -> str:
    """A column's name without its case, spaces or punctuation."""
    return "".join(filter(str.isalnum, cell.casefold()))
