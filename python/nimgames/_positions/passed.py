"""Positions after a pass."""

import dataclasses
from typing import Any

from nimgames._run.integers import show


@dataclasses.dataclass(frozen=True)
class Passed:
    """A position of a game `with_pass`, once the pass is spent.

    >>> Nim().with_pass().options(1)
    [(0,), Passed((1,))]
    """

    position: Any

    def __repr__(self) -> str:
        return f"Passed({show(self.position)})"
