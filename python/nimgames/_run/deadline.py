"""Stops a search between two calls of a user's function.

The solver looks at the clock after so many steps of its own, and cannot know what such a call costs. So each function
that it is given looks too. A call that is under way is left to finish, as it may be changing data of the user's.
"""

import contextlib
import contextvars
import time
from collections.abc import Callable, Iterator
from typing import Any

_END = object()


class OutOfTime(BaseException):
    """Like an interrupt, it leaves the game with what it has found, so the next search goes on from there."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        # The user's function may ask another game, whose search is then a part of that call.
        self._is_in_call = False

    def check(self, *_progress: object) -> None:
        """It serves as the `progress` of a query."""
        if not self._is_in_call and time.monotonic() >= self._end:
            raise OutOfTime

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self.check()
        was_in_call, self._is_in_call = self._is_in_call, True
        try:
            return function(*arguments)
        finally:
            self._is_in_call = was_in_call

    def each(self, items: Iterator[Any]) -> Iterator[Any]:
        while (item := self.call(next, items, _END)) is not _END:
            yield item


_current: contextvars.ContextVar[Deadline | None] = contextvars.ContextVar("deadline", default=None)


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[Deadline]:
    """For this thread alone."""
    deadline = Deadline(seconds)
    token = _current.set(deadline)
    try:
        yield deadline
    finally:
        _current.reset(token)


def stoppable(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The same function, but past a time limit it raises OutOfTime, and so does an iterator that it has returned."""
    current = _current.get

    def call(position: Any) -> Any:
        if (deadline := current()) is None:
            return function(position)
        result = deadline.call(function, position)
        return deadline.each(result) if hasattr(result, "__next__") else result

    return call
