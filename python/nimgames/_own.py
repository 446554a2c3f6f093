"""What games written in Python are made of."""

import dataclasses
import sys
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from nimgames._deadline import stoppable
from nimgames._errors import LimitError
from nimgames._integers import show
from nimgames._limits import Limits

_Item = TypeVar("_Item", bound=Hashable)

# A rule with a slip in it often never ends. That should be an error soon, and not after half of the machine's memory.
OWN_LIMITS = Limits(memory=min(Limits().memory, 3 * 2**30))


@dataclasses.dataclass(frozen=True)
class Passed:
    """A position of a game `with_pass`, once the pass is spent.

    >>> Nim().with_pass().options(1)
    [(0,), Passed((1,))]
    """

    position: Any

    def __repr__(self) -> str:
        return f"Passed({show(self.position)})"


class Rules:
    """A user's functions, and the positions that one solver has met. The solver reads these attributes by name.

    If there is a function `as_whole`, each position from a caller goes through it, and a Split is not taken apart.
    `least_reach` is a lower bound on the positions that can follow one.
    """

    size_of = staticmethod(sys.getsizeof)

    def __init__(
        self,
        options: Callable[[Any], Iterable[Any]],
        canonical: Callable[[Any], Hashable] | None,
        as_whole: Callable[[Any], Hashable] | None = None,
        least_reach: Callable[[Any], int] = lambda position: 0,
    ) -> None:
        self.options = stoppable(options)
        self.canonical = None if canonical is None else stoppable(canonical)
        self.as_whole = as_whole
        self.least_reach = least_reach
        self.numbers: dict[Hashable, int] = {}
        self.positions: list[Hashable] = []


def distinct(options: Iterable[_Item], limits: Limits) -> list[_Item]:
    """The first of each, in order, from an iterable that may be endless."""
    found: dict[_Item, None] = {}
    for count, option in enumerate(options):
        if count >= limits.options:
            raise LimitError(f"there are more than {count} options (options limit: {count})", "options")
        found[option] = None
    return list(found)


def read_name(name: str | None) -> str | None:
    if not (name is None or isinstance(name, str)):
        raise TypeError(f"name must be a string, not {type(name).__name__}")
    return name


def call_text(maker: str, function: object, **keywords: object) -> str:
    """The call that made a game of a function, without the keywords that were left out."""

    def text(value: object) -> str:
        return str(getattr(value, "__qualname__", None) or repr(value))

    given = [f"{keyword}={text(value)}" for keyword, value in keywords.items() if value is not None]
    return f"{maker}({', '.join([text(function), *given])})"
