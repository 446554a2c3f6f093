"""Finds positions that can be read only once."""

import collections
from collections.abc import Iterator, Mapping
from typing import Any

_PLAIN = frozenset({int, str})


def has_iterator(position: Any) -> bool:
    """Whether it is an iterator, or has one in its lists, tuples, deques and mappings."""
    if type(position) is int or (type(position) in (tuple, list) and _PLAIN.issuperset(map(type, position))):
        return False
    waiting, seen = [position], set()
    while waiting:
        item = waiting.pop()
        if isinstance(item, Iterator):
            return True
        if isinstance(item, list | tuple | collections.deque | Mapping) and id(item) not in seen:
            seen.add(id(item))
            parts = item.values() if isinstance(item, Mapping) else item
            waiting += (part for part in parts if type(part) not in _PLAIN)
    return False
