"""Keeps the finished rows of a sweep in a file."""

import contextlib
import os
from collections.abc import Callable, Iterator
from types import NoneType
from typing import Any, TypeAlias

from nimgames import _core
from nimgames._errors import CheckpointError
from nimgames._sweep.rows import RuleRow, SweepRow

# A heap game's code and max_heaps, or a rule's normal spelling and its limits on work and memory.
Key: TypeAlias = tuple[str, int] | tuple[str, int, int]
_Stored: TypeAlias = dict[Key, SweepRow]

# It opens the row of a rule, and gives the version of that row's layout.
_RULE_TAG = "rule 1"
_HEAP_SHAPES = [[int, str, *[period] * 3, bool, int, most] for period in (int, NoneType) for most in (int, NoneType)]


@contextlib.contextmanager
def storing(path: str | os.PathLike[str] | None) -> Iterator[tuple[_Stored, Callable[[], None]]]:
    """Gives the finished rows, by their keys, and a function that saves if it is time. Saves at the end."""
    if path is None:
        yield {}, lambda: None
        return
    import json

    with contextlib.closing(_core.SweepFile(os.fspath(path))) as file:
        contents = file.read()
        stored = {} if contents is None else _decode(contents, path)
        saved = -1 if contents is None else len(stored)

        def save(only_if_due: bool = True) -> None:
            nonlocal saved
            if saved != len(stored) and (file.is_due() or not only_if_due):
                rows = [_encode(key, row) for key, row in stored.items()]
                file.write(json.dumps(rows, separators=(",", ":")).encode())
                saved = len(stored)

        # A path that cannot be written should fail now, and not after hours.
        save(only_if_due=False)
        try:
            yield stored, save
        finally:
            save(only_if_due=False)


def _encode(key: Key, row: SweepRow) -> list[object]:
    if isinstance(row, RuleRow):
        return [_RULE_TAG, *key, row.formula, row.states]
    return [key[1], *vars(row).values()][:-1]


def _decode_row(row: Any) -> tuple[Key, SweepRow]:
    match row:
        case [str(tag), str(text), int(work), int(memory), str() | None as formula, int() | None as states]:
            if tag == _RULE_TAG:
                return (text, work, memory), RuleRow(text, proved=states is not None, formula=formula, states=states)
        case list() if list(map(type, row)) in _HEAP_SHAPES:
            return (row[1], row[0]), SweepRow(*row[1:])
    raise ValueError


def _decode(contents: bytes, path: str | os.PathLike[str]) -> _Stored:
    import json

    with contextlib.suppress(ValueError, TypeError, RecursionError):
        rows = json.loads(contents)
        if isinstance(rows, list):
            return dict(map(_decode_row, rows))
    raise CheckpointError(f"the checkpoint {os.fspath(path)} is damaged: its fields do not agree")
