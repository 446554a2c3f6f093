"""The values of positions in games with cycles."""

import dataclasses
from collections.abc import Iterable
from typing import SupportsIndex, final

from nimgames._run.integers import integer, show


@final
@dataclasses.dataclass(frozen=True, init=False, repr=False)
class Loopy:
    """The value of a position that acts as no Nim heap. Its `exits` are the finite values that it can move to.

    It is an N-position if 0 is among them, and else a draw. `^` gives the value of a sum, as it does for numbers.

    >>> Loopy([1, 2]) ^ 2, Loopy([1, 2]) ^ Loopy([0])
    (Loopy([0, 3]), Loopy([]))
    """

    exits: frozenset[int]

    def __init__(self, exits: Iterable[SupportsIndex] = ()) -> None:
        object.__setattr__(self, "exits", frozenset(integer(value, "an exit") for value in exits))

    def __xor__(self, other: "int | Loopy") -> "Loopy":
        if isinstance(other, Loopy):
            return Loopy()
        return Loopy(value ^ integer(other, "a value") for value in self.exits)

    __rxor__ = __xor__

    def _listed(self) -> str:
        return ", ".join(map(show, sorted(self.exits)))

    def __str__(self) -> str:
        return f"∞({self._listed()})"

    def __repr__(self) -> str:
        return f"Loopy([{self._listed()}])"
