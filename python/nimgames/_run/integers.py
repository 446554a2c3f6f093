"""Checks arguments, and prints integers of any size."""

import operator
from typing import SupportsIndex

from nimgames._core import show as show

WORD_MAX = 2**64 - 1


def integer(value: SupportsIndex, name: str, least: int = 0, error: type[ValueError] = ValueError) -> int:
    """The value as a plain int, if it is an integer and at least `least`."""
    # By name, for NumPy's bool, which has `__index__` in its older versions.
    if type(value).__name__ in ("bool", "bool_") or not hasattr(type(value), "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    number = operator.index(value)
    if number < least:
        raise error(f"{name} is {show(number)}, but must be at least {least}")
    return number


def flag(value: bool, name: str) -> bool:
    """The value, if it is a bool."""
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return value


def thread_count(threads: SupportsIndex | None) -> int | None:
    return None if threads is None else min(integer(threads, "threads", least=1), 2**16)
