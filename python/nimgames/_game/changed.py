"""What the crate needs to search a game with a pass or an ending, and the rules that can stand in for it."""

import contextlib
import functools
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeAlias

from nimgames import _core
from nimgames._game.own import Rules
from nimgames._positions.passed import Passed
from nimgames._positions.shapes import Shape
from nimgames._run.errors import PositionError, RulesError
from nimgames._run.integers import show

if TYPE_CHECKING:
    from nimgames._game.game import ChangedGame, Game

# The condition of an ending, or None for the pass.
Change: TypeAlias = str | Callable[[Any], object] | None

_SHAPES_OF_NUMBERS = (None, Shape.HEAPS, Shape.TWO_HEAPS, Shape.NUMBERS, Shape.TOTAL, Shape.STEPS, Shape.ROWS)


def by_rule_if_any(query: Callable[..., Any]) -> Callable[..., Any]:
    """Where a rule can stand in for the game on as many heaps as a position has, that rule answers."""

    @functools.wraps(query)
    def ask(game: "ChangedGame", position: Any, *arguments: Any, **keywords: Any) -> Any:
        position = game._moves.whole(position)
        heaps = position.position if isinstance(position, Passed) else position
        rule = game._as_rule(len(heaps)) if isinstance(heaps, tuple) else None
        return query(rule or game, position, *arguments, **keywords)

    return ask


class ChangedMoves:
    """The moves of `base` after one change. `origin` is the game beneath all such changes, which names the numbers."""

    def __init__(self, base: "Game", change: Change, origin: "Game") -> None:
        self._base, self._change, self._origin = base, change, origin
        self.rules_by_heaps: dict[int, Game | None] = {}
        if isinstance(change, str):
            if base._position_shape not in _SHAPES_OF_NUMBERS:
                raise TypeError(f"the positions of {base} are not numbers, so its ending must be a function")
            _formula(change, self._names(2 if base._position_shape is Shape.TWO_HEAPS else 26))

    def as_rule(self, heaps: int) -> "Game | None":
        if heaps not in self.rules_by_heaps:
            base, rule = None if callable(self._change) else self._base._as_rule(heaps), None
            # A formula may name more heaps than these. If a position really has so few, the search says so.
            with contextlib.suppress(RulesError):
                rule = base and base._with_change(self._change)
            self.rules_by_heaps[heaps] = rule if rule and rule._rule() else None
        return self.rules_by_heaps[heaps]

    def native_rules(self) -> tuple[str, Rules]:
        """The crate makes the change, to the options that the base game lists."""
        base = self._base
        if self._change is None:
            return "with-pass", Rules(base.options, base._unordered, base._normal_position, base._least_sums)
        has_ended = self._change if callable(self._change) else functools.partial(self._holds, self._change)
        return "with-ending", Rules(base.options, None, base._normal_position, has_ended=has_ended)

    def whole(self, position: Any) -> Hashable:
        if self._change is None and isinstance(position, Passed):
            return Passed(self._base._normal_position(position.position))
        normal: Hashable = self._base._normal_position(position)
        return normal

    def unordered(self, position: Any) -> Any:
        if self._change is not None:
            return position
        unordered = self._base._unordered
        return Passed(unordered(position.position)) if isinstance(position, Passed) else unordered(position)

    def _holds(self, condition: str, position: Any) -> bool:
        position = position.position if isinstance(position, Passed) else position
        numbers = position if isinstance(position, tuple) else (position,)
        if not all(isinstance(number, int) for number in numbers):
            raise PositionError(f"a formula reads numbers, and {show(position)[:60]} is not made of them")
        return bool(numbers) and _formula(condition, self._names(len(numbers))).holds(numbers)

    def _names(self, count: int) -> tuple[str, ...]:
        return tuple(rule[1] if (rule := self._origin._rule()) else _core.heap_names(count))


_formula = functools.lru_cache(64)(_core.Formula)
