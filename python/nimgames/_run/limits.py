"""Bounds on what a game may use."""

import dataclasses
from collections.abc import Hashable, Iterable
from typing import TypeVar

from nimgames import _core
from nimgames._run.errors import LimitError
from nimgames._run.integers import WORD_MAX, integer

_Item = TypeVar("_Item", bound=Hashable)

_MEMORY, _POSITIONS, _OPTIONS, _WORK = _core.default_limits()


@dataclasses.dataclass(frozen=True, kw_only=True)
class Limits:
    """What one game may use. Passing a limit is a LimitError.

    memory: bytes of all that the game stores, and of one result. The default is half of what the process may use.
    positions: new positions that one call may search.
    options: options or moves listed for one position.
    work: steps of an open-ended hunt, such as for a period. The default takes about ten seconds.

    >>> Limits(positions=10**6).positions
    1000000
    """

    memory: int = _MEMORY
    positions: int = _POSITIONS
    options: int = _OPTIONS
    work: int = _WORK

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            object.__setattr__(self, field.name, integer(getattr(self, field.name), f"the {field.name} limit"))


def as_words(limits: Limits) -> tuple[int, ...]:
    """As the crate takes them."""
    if not isinstance(limits, Limits):
        raise TypeError(f"limits must be a nimgames.Limits, not {type(limits).__name__}")
    return tuple(min(limit, WORD_MAX) for limit in (limits.memory, limits.positions, limits.options, limits.work))


def distinct(options: Iterable[_Item], limits: Limits) -> list[_Item]:
    """The first of each, in order, from an iterable that may be endless."""
    found: dict[_Item, None] = {}
    for count, option in enumerate(options):
        if count >= limits.options:
            raise LimitError(f"there are more than {count} options (options limit: {count})", "options")
        found[option] = None
    return list(found)
