"""Turns the crate's lists of moves into Python's."""

import functools
import gc
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from nimgames import _core
from nimgames._positions.move import Move
from nimgames._run.limits import distinct

if TYPE_CHECKING:
    from nimgames._game.game import Game

_Item = TypeVar("_Item")

_MANY_MOVES = 10_000


def listed(game: "Game", moves: _core.MoveList) -> list[Move]:
    if game._runs_python:
        # Built at once, so that a move does not keep all of the game's positions alive.
        before, count = moves.before(), len(moves)
        return distinct((Move(before, moves.after(i), moves.describe(i)) for i in range(count)), game.limits)
    return built(functools.partial(Move._lazy, moves), len(moves))


def built(make: Callable[[int], _Item], count: int) -> list[_Item]:
    """A list of what `make` gives for each index, which may be millions."""
    # The collector would go through these again and again, with no look for Ctrl-C.
    pauses = count > _MANY_MOVES and gc.isenabled()
    # In a variable, so that Ctrl-C arrives before the items are freed, and not after.
    items: list[_Item] = []
    try:
        if pauses:
            gc.disable()
        for start in range(0, count, _MANY_MOVES):
            items += map(make, range(start, min(count, start + _MANY_MOVES)))
    finally:
        if pauses:
            gc.enable()
    return items
