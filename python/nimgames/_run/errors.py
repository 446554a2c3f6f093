"""The exceptions."""

from typing import Any


class RulesError(ValueError):
    """A bad code or parameter.

    >>> Bachet(0)
    Traceback (most recent call last):
    nimgames.RulesError: max_take is 0, ...
    """


class PositionError(ValueError):
    """A position that the game does not have, or an illegal move.

    >>> Nim().grundy(-1)
    Traceback (most recent call last):
    nimgames.PositionError: a heap is -1, ...
    """


class CycleError(ValueError):
    """Play can return to a position, so it has no Grundy value.

    >>> Game.from_options(lambda n: [1 - n]).grundy(0)
    Traceback (most recent call last):
    nimgames.CycleError: play can return to a position: 0 -> 1 -> 0
    """


class CheckpointError(ValueError):
    """A checkpoint is damaged, newer, in use, or belongs to another game. It is left as it was.

    >>> Kayles().survey(10, checkpoint=".")
    Traceback (most recent call last):
    nimgames.CheckpointError: the checkpoint . is not a regular file
    """


class LimitError(RuntimeError):
    """The work or the memory passes one of `game.limits`. `limit` is its name.

    From `misere_quotient`, `partial` is the last quotient that was found.

    >>> Nim().options(10**30)
    Traceback (most recent call last):
    nimgames.LimitError: there are at least ...
    """

    partial: Any = None

    def __init__(self, reason: str, limit: str) -> None:
        super().__init__(reason, limit)
        self.reason = reason
        self.limit = limit
        self.advice = f"set game.limits = nimgames.Limits({limit}=...)"

    def __str__(self) -> str:
        return f"{self.reason}. To raise the limit, {self.advice}"
