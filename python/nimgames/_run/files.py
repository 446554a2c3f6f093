"""Writes files."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


@contextlib.contextmanager
def replacing(name: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Opens a file to write. One that exists is replaced only once the new one is whole."""
    path = Path(name)
    if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError(f"cannot write {path}: it is read-only")
    partial = target.with_name(f".nimgames-{secrets.token_hex(6)}.partial")
    try:
        stream = partial.open("xb")
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror}") from None
    try:
        with stream:
            yield stream
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
