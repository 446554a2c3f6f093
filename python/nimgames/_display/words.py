"""Shortens text without losing what tells it from its neighbours."""

from typing import Any

from nimgames._run.integers import show

_MOST, _CONTEXT = 100, 12


def _common_length(one: str, other: str) -> int:
    return next(
        (place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]),
        min(len(one), len(other)),
    )


def brief_move(words: str, before: Any, after: Any) -> str:
    """A move that only names two long positions becomes the stretch of the second in which they differ."""
    if len(words) <= _MOST or "move from " not in words:
        return words
    old, new = show(before), show(after)
    same_start = _common_length(old, new)
    same_end = _common_length(old[same_start:][::-1], new[same_start:][::-1])
    start, end = max(0, same_start - _CONTEXT), min(len(new), len(new) - same_end + _CONTEXT)
    place = f", from character {start + 1}" if start else ""
    return f"move to {'…' * (start > 0)}{new[start:end]}{'…' * (end < len(new))}{place}"
