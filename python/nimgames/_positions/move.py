"""A move."""

from typing import Any, NamedTuple, Protocol, Self

from nimgames._run.integers import show


class _Source(Protocol):
    def before(self) -> Any: ...
    def after(self, index: int) -> Any: ...
    def describe(self, index: int) -> str: ...


class _Stored(NamedTuple):
    start: Any
    end: Any
    description: str

    def before(self) -> Any:
        return self.start

    def after(self, index: int) -> Any:
        return self.end

    def describe(self, index: int) -> str:
        return self.description


class Move:
    """A move from `before` to `position`, which are built on access. `str(move)` says it in words.

    >>> str(Nim().winning_move([1, 3]))
    '2nd heap: take 2 from 3, leaving 1'
    """

    __slots__ = ("_index", "_source")

    def __init__(self, before: Any, position: Any, description: str) -> None:
        self._source: _Source = _Stored(before, position, description)
        self._index = 0

    @classmethod
    def _lazy(cls, source: _Source, index: int) -> Self:
        move = cls.__new__(cls)
        move._source = source
        move._index = index
        return move

    @property
    def before(self) -> Any:
        """The position that the move is made in.

        >>> Nim().winning_move([3, 1]).before
        (3, 1)
        """
        return self._source.before()

    @property
    def position(self) -> Any:
        """The position after the move, in the caller's own order.

        >>> Nim().winning_move([3, 1]).position
        (1, 1)
        """
        return self._source.after(self._index)

    def __str__(self) -> str:
        return self._source.describe(self._index)

    def __repr__(self) -> str:
        return f"Move({show(self.before)}, {show(self.position)}, {str(self)!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return NotImplemented
        return (self.position, self.before) == (other.position, other.before)

    def __hash__(self) -> int:
        return hash((self.position, self.before))

    def __reduce__(self) -> tuple[type[Self], tuple[Any, Any, str]]:
        return type(self), (self.before, self.position, str(self))
