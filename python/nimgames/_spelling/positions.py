"""Heaps, boards, coins and stacks as they are typed. Each reader takes the words of one position."""

import re
from collections.abc import Sequence
from typing import Any

from nimgames._catalogue.boards import Babylon, Chomp, Cram
from nimgames._run.errors import PositionError
from nimgames._spelling.counts import parse_count, parse_counts

_BRACKETED_PAIR = re.compile(r"[(\[{]\s*+([^\s,()\[\]{}]++)\s*+,\s*+([^\s,()\[\]{}]++)\s*+[)\]}]")


def heaps(words: Sequence[str]) -> tuple[int, ...]:
    return parse_counts(" ".join(words))


def one_number(words: Sequence[str]) -> int:
    numbers = heaps(words)
    if len(numbers) != 1:
        raise PositionError(f"a position of this game is one number, not {len(numbers)}")
    return numbers[0]


def size(words: Sequence[str]) -> tuple[int, int] | None:
    """The two numbers of 5x8, if that is all that was typed."""
    found = re.fullmatch(r"\s*([0-9]+)\s*[xX\N{MULTIPLICATION SIGN}]\s*([0-9]+)\s*", " ".join(words))
    return (parse_count(found[1]), parse_count(found[2])) if found else None


def chomp_rows(words: Sequence[str]) -> tuple[int, ...]:
    if rectangle := size(words):
        return Chomp().start(*rectangle)
    if not re.fullmatch(r"[.#/\s]+", " ".join(words)):
        return heaps(words)
    rows = _drawn_rows(words)
    if any(".#" in row for row in rows):
        raise PositionError("a row of Chomp is its squares, as #, and then what is eaten, as .")
    return tuple(row.count("#") for row in rows)


def board(words: Sequence[str]) -> tuple[tuple[int, ...], ...]:
    if rectangle := size(words):
        return Cram().start(*rectangle)
    rows = _drawn_rows(words)
    if set("".join(rows)) - set(".#"):
        raise PositionError("write a board as 5x8, or as rows with # for a cell that is in play and . for any other")
    return tuple(tuple(int(cell == "#") for cell in row) for row in rows)


def _drawn_rows(words: Sequence[str]) -> list[str]:
    text = " ".join(words)
    # To drop an empty row would join the rows on its two sides.
    if re.search(r"/\s*/", text):
        raise PositionError("a row between two / is missing; write an empty row as dots")
    return text.replace("/", " ").split()


def bracketed_pairs(words: Sequence[str]) -> list[tuple[str, str]] | None:
    """The pairs of (0,1),(1,2) or [[0, 1], [1, 2]], if that is all that was typed."""
    text = " ".join(words)
    between = "".join(_BRACKETED_PAIR.sub(",", text).split())
    if between[:1] + between[-1:] in ("()", "[]", "{}"):
        between = between[1:-1]
    return None if between.strip(",") or not text.strip(", ") else _BRACKETED_PAIR.findall(text)


def _joined_pairs(words: Sequence[str], separator: str, example: str) -> list[tuple[str, str]]:
    pairs = [word.split(separator) for word in " ".join(words).replace(",", " ").split()]
    if any(len(pair) != 2 or not all(pair) for pair in pairs):
        raise PositionError(f"write this position as in: {example}")
    return [(left, right) for left, right in pairs]


def coins(words: Sequence[str]) -> tuple[int, ...]:
    row = "".join("".join(words).upper().split())
    if not re.fullmatch("[HT]+", row):
        return heaps(words)
    return tuple(coin for coin, side in enumerate(row) if side == "H")


def coin_board(words: Sequence[str]) -> tuple[tuple[int, int], ...]:
    if (pairs := bracketed_pairs(words)) is not None:
        return tuple((parse_count(row), parse_count(column)) for row, column in pairs)
    rows = [row.upper() for row in _drawn_rows(words)]
    if rows != ["()"] and set("".join(rows)) - set("HT"):
        raise PositionError("write the heads as in (1,2),(3,3), or write rows of H and T")
    return tuple((row, column) for row, sides in enumerate(rows) for column, side in enumerate(sides) if side == "H")


def stacks(words: Sequence[str]) -> tuple[tuple[Any, int], ...]:
    if start := size(words):
        return Babylon().start(*start)
    pairs = _joined_pairs(words, ":", "red:2 blue:1")
    for color, _ in pairs:
        # Read as a name, 2*red or ;red would be a colour of its own, and not red.
        if re.search(r"""[*;/+=()\[\]{}"']|^[0-9]+[x\N{MULTIPLICATION SIGN}]""", color):
            raise PositionError(f"{color[:40]!r} is not the name of a colour; write each stack, as in: red:2 red:2")
    return tuple((color, parse_count(height)) for color, height in pairs)
