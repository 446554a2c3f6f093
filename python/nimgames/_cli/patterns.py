"""Patterns that stand for many codes."""

import itertools
import re

import nimgames as ng
from nimgames._spelling.codes import is_code
from nimgames._spelling.games import is_rule, parse_game, parse_heap_game

MAX_WILDCARDS = 7


def expand(pattern: str) -> list[str]:
    """The games that a pattern stands for, where x is any octal digit. Each is checked."""
    if is_rule(pattern):
        parse_game(pattern)
        return [pattern]
    if not is_code(pattern) or "x" not in pattern.lower():
        parse_heap_game(pattern)
        return [pattern]
    if (count := pattern.lower().count("x")) > MAX_WILDCARDS:
        raise ng.RulesError(f"{pattern[:40]!r} stands for 8^{count} games, and the most is 8^{MAX_WILDCARDS}")
    before = re.split("[.·,]", pattern)[0].lower().count("x")
    pieces = re.split("[xX]", pattern)
    # Before the point, the other digits would add counters or leave a heap as it is.
    choices = ["04"] * before + ["01234567"] * (count - before)
    codes = ["".join(map("".join, zip(pieces, (*digits, ""), strict=True))) for digits in itertools.product(*choices)]
    parse_heap_game(codes[-1])
    return codes
