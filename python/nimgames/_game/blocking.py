"""Outcomes with blocking, for any game, by a plain search."""

from collections.abc import Callable, Hashable
from typing import Any

from nimgames._run.errors import CycleError, LimitError
from nimgames._run.integers import show
from nimgames._run.limits import Limits

# About what Python takes for a small position and its entry in a dictionary.
_POSITION_BYTES = 250


def solver(options: Callable[[Any], list[Any]], blocked: int, limits: Limits) -> Callable[[Hashable], bool]:
    """A function that says whether at most `blocked` of a position's distinct options are P, and remembers."""
    is_p: dict[Hashable, bool] = {}

    def solve(root: Hashable) -> bool:
        # For each open position, in the order of play: the options that are left, and how many of the others were P.
        path: dict[Hashable, tuple[list[Any], int]] = {} if root in is_p else {root: (options(root)[::-1], 0)}
        most = len(is_p) + limits.positions
        while path:
            position, (left, count) = path.popitem()
            while left and count <= blocked and left[-1] in is_p:
                count += is_p[left.pop()]
            if not left or count > blocked:
                is_p[position] = count <= blocked
                continue
            path[position], option = (left, count), left[-1]
            if option in path:
                way = list(path)[list(path).index(option) :]
                raise CycleError(f"play can return to a position: {' -> '.join(map(show, [*way[:20], option]))}")
            if len(is_p) + len(path) > most:
                raise LimitError(f"the search needs more than {limits.positions} positions", "positions")
            if (len(is_p) + len(path) * len(left)) * _POSITION_BYTES > limits.memory:
                raise LimitError(f"the search would take more than {limits.memory} bytes", "memory")
            path[option] = options(option)[::-1], 0
        return is_p[root]

    return solve
