"""Opens a file, packed or not, as lines of text or as the items of JSON or npy."""

import codecs
import contextlib
import gzip
import io
import json
import math
import re
import sys
import tokenize
import zlib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from nimgames._run.errors import LimitError
from nimgames._run.limits import Limits

MAX_LINE = 1 << 23

# What one byte of a file may come to take, once it is Python objects.
_GROWTH = 32
_GZIP, _NPY = b"\x1f\x8b", b"\x93NUMPY"
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[-0-9"\[\]{])')
_PIECE = 1 << 16


class Source:
    """A file, or standard input for `-`. Whatever must be held whole is bounded by the memory limit.

    A packed file is held whole too, unless it `is_streamed` to a reader that keeps none of its lines, and that
    judges each by itself.
    """

    def __init__(self, path: Path, memory: int = 0, *, is_streamed: bool = False) -> None:
        self.path, self._is_streamed = path, is_streamed
        # A low limit is meant for the game, and should not refuse a small file.
        self.memory = max(memory, Limits().memory)
        try:
            file = io.FileIO(sys.stdin.fileno(), closefd=False) if str(path) == "-" else io.FileIO(path)
        except OSError as error:
            raise ValueError(f"cannot read {path}: {error.strerror}") from None
        self._file = io.BufferedReader(file)
        self._stream: io.BufferedReader[Any] = self._file
        with self._unpacking():
            if self._file.peek().startswith(_GZIP):
                packed: Any = gzip.GzipFile(fileobj=self._file)
                self._stream = io.BufferedReader(packed if is_streamed else io.BytesIO(self._whole(packed)))
            self._start = self._stream.peek()
        is_utf16 = self._start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self._encoding = "utf-16" if is_utf16 else "utf-8-sig"

    def close(self) -> None:
        self._stream.close()
        self._file.close()

    @property
    def is_npy(self) -> bool:
        return self._start.startswith(_NPY)

    @property
    def is_json(self) -> bool:
        return bool(_JSON_START.match(self._start.decode(self._encoding, "replace")))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line, with its number."""
        # Another encoding does no harm in a remark, and anywhere else its cell is refused.
        with self._unpacking(), io.TextIOWrapper(self._stream, self._encoding, errors="replace") as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
                if "\0" in line and not self._is_streamed:
                    raise ValueError(f"{self.path}, line {number}: this is not text; save it as UTF-8 text or CSV")
                if len(line) >= MAX_LINE:
                    raise ValueError(f"{self.path}, line {number}: a line may have up to {MAX_LINE} characters")
                yield number, line

    @contextlib.contextmanager
    def at_line(self, number: int) -> Iterator[None]:
        """Adds the file and the line to a refusal."""
        try:
            yield
        except ValueError as error:
            raise ValueError(f"{self.path}, line {number}: {error}") from None

    def contents(self) -> bytes:
        return self._whole(self._stream)

    def text(self) -> str:
        return self.contents().decode(self._encoding, "replace")

    def json(self) -> Any:
        """The document. Its numbers stay text, so that none is rounded and 0.70 is still a code."""
        try:
            return json.loads(self.text(), parse_int=str, parse_float=str)
        except json.JSONDecodeError as error:
            raise ValueError(f"{self.path}, line {error.lineno}: this is not valid JSON: {error.msg}") from None
        except RecursionError:
            raise ValueError(f"{self.path} is JSON that nests too deep to be a table") from None

    def array_rows(self) -> Iterator[list[str]]:
        """The rows of an npy array, with each number written out exactly."""
        array = self._array()
        for start in range(0, len(array), _PIECE):
            for row in array[start : start + _PIECE].tolist():
                yield [str(Decimal(number)) for number in row]

    def _array(self) -> Any:
        import numpy as np
        from numpy.lib import format as npy

        try:
            # np.load would allocate whatever the header claims, before it finds that the file is short.
            is_first_version = npy.read_magic(self._stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, is_fortran, dtype = read_header(self._stream)
            if dtype.kind not in "iuf" or dtype.itemsize > 8 or len(shape) not in (1, 2) or min(shape) < 1:
                raise ValueError(f"it holds {dtype} in the shape {shape}")
            numbers = np.frombuffer(self.contents(), dtype)
            if len(numbers) != math.prod(shape):
                raise ValueError(f"it has {len(numbers)} numbers, and its header says {math.prod(shape)}")
        except (ValueError, TypeError, SyntaxError, tokenize.TokenError) as error:
            raise ValueError(f"{self.path} is not an npy file of a list or a table of numbers: {error}") from None
        return numbers.reshape((shape[0], -1), order="F" if is_fortran else "C")

    @contextlib.contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            self._file.close()
            raise ValueError(f"{self.path} is a damaged gzip file: {error}") from None
        except LimitError:
            self._file.close()
            raise

    def _whole(self, stream: io.BufferedIOBase) -> bytes:
        contents, most = io.BytesIO(), self.memory // _GROWTH
        while piece := stream.read(_PIECE):
            contents.write(piece)
            if contents.tell() > most:
                raise LimitError(f"{self.path} holds more than {most} bytes (memory limit: {self.memory})", "memory")
        return contents.getvalue()
