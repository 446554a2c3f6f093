"""Games with a pass, or with an ending. A rule stays a rule, and any other game is searched through its options."""

import contextlib
import functools
import operator
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeAlias

from nimgames import _core
from nimgames._catalogue import MadeByCall
from nimgames._errors import PositionError, RulesError
from nimgames._game import Game
from nimgames._integers import show
from nimgames._own import OWN_LIMITS, Passed, Rules, call_text
from nimgames._rule import Rule
from nimgames._shapes import Shape

if TYPE_CHECKING:
    from nimgames._display.pieces import Drawing

# The condition of an ending, or None for the pass.
Change: TypeAlias = str | Callable[[Any], object] | None

_SHAPES_OF_NUMBERS = (None, Shape.HEAPS, Shape.TWO_HEAPS, Shape.NUMBERS, Shape.TOTAL, Shape.STEPS, Shape.ROWS)


def changed(base: Game, change: Change) -> Game:
    if change is None and _has_pass(base):
        raise RulesError("this game has a pass already")
    game = _ChangedRule(base, change) if base._rule() and not callable(change) else _SearchedGame(base, change)
    if "_limits" in vars(base):
        game.limits = base.limits
    return game


def _has_pass(game: Game) -> bool:
    return isinstance(game, _Changed) and (game._change is None or _has_pass(game._base))


class _Changed(MadeByCall):
    """It prints and pickles as the call that made it."""

    _base: Game
    _change: Change

    def _call_after(self, base: str) -> str:
        return f"{base}.with_pass()" if self._change is None else call_text(f"{base}.ending_at", self._change)

    def __repr__(self) -> str:
        return self._call_after(repr(self._base))

    def _title(self) -> str:
        return self._call_after(self._base._given_name or repr(self._base))

    def _recipe(self) -> tuple[Any, tuple[Any, ...]]:
        call = ("with_pass",) if self._change is None else ("ending_at", self._change)
        return operator.methodcaller(*call), (self._base,)

    def _drawing(self) -> "Drawing":
        from nimgames._display.pieces import Drawing

        return Drawing() if _has_pass(self) else self._base._drawing()


class _ChangedRule(_Changed, Rule):
    _change: str | None

    def __init__(self, base: Game, change: str | None) -> None:
        self._base, self._change = base, change
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._set_changed_rule(self._base, self._change)


def _by_rule_if_any(query: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(query)
    def ask(self: "_SearchedGame", position: Any, *arguments: Any, **keywords: Any) -> Any:
        position = self._whole(position)
        return query(self._answering(position), position, *arguments, **keywords)

    return ask


class _SearchedGame(_Changed):
    """Where a rule can stand in for it on as many heaps as a position has, that rule answers."""

    _limits = OWN_LIMITS
    _runs_python = True

    def __init__(self, base: Game, change: Change) -> None:
        self._base, self._change, self._position_shape = base, change, base._position_shape
        self._rules_by_heaps: dict[int, Game | None] = {}
        if isinstance(change, str):
            if self._position_shape not in _SHAPES_OF_NUMBERS:
                raise TypeError(f"the positions of {base} are not numbers, so its ending must be a function")
            _where(change, self._names(2 if self._position_shape is Shape.TWO_HEAPS else 26))
        self._apply(self._limits)
        self._start_afresh()

    grundy = _by_rule_if_any(Game.grundy)
    misere_grundy = _by_rule_if_any(Game.misere_grundy)
    outcome = _by_rule_if_any(Game.outcome)
    remoteness = _by_rule_if_any(Game.remoteness)
    _explain = _by_rule_if_any(Game._explain)
    _winning_moves = _by_rule_if_any(Game._winning_moves)

    def _answering(self, position: Any) -> Game:
        heaps = position.position if isinstance(position, Passed) else position
        return (self._as_rule(len(heaps)) if isinstance(heaps, tuple) else None) or self

    def _as_rule(self, heaps: int) -> Game | None:
        # Another thread may clear the cache, which puts a new dictionary in the place of this one.
        known = self._rules_by_heaps
        if heaps not in known:
            base, rule = None if callable(self._change) else self._base._as_rule(heaps), None
            # A formula may name more heaps than these. If a position really has so few, the search says so.
            with contextlib.suppress(RulesError):
                rule = base and changed(base, self._change)
            known[heaps] = rule
        if (rule := known[heaps]) and "_limits" in vars(self) and rule.limits is not self.limits:
            rule.limits = self.limits
        return rule

    def _start_afresh(self) -> None:
        self._rules_by_heaps = {}
        rules = Rules(self._moves, self._unordered if self._change is None else None, self._whole, self._least_sums)
        self._set_rules("from-options", rules, self._base._is_loopy())

    def _cache_info(self) -> tuple[int, int]:
        stand_ins = filter(None, list(self._rules_by_heaps.values()))
        stores = [super()._cache_info(), *(rule._cache_info() for rule in stand_ins)]
        return sum(positions for positions, _ in stores), sum(memory for _, memory in stores)

    def _least_sums(self, position: Any) -> int:
        if self._change is not None:
            return 0
        return self._base._least_sums(position.position if isinstance(position, Passed) else position)

    def _for_sum(self) -> Game:
        return _SearchedGame(self._base, self._change)

    def _whole(self, position: Any) -> Hashable:
        if self._change is None and isinstance(position, Passed):
            return Passed(self._base._normal_position(position.position))
        normal: Hashable = self._base._normal_position(position)
        return normal

    def _unordered(self, position: Any) -> Any:
        if self._change is not None:
            return position
        unordered = self._base._unordered
        return Passed(unordered(position.position)) if isinstance(position, Passed) else unordered(position)

    def _is_outside_domain(self, position: Any) -> bool:
        return self._base._is_outside_domain(position)

    def _moves(self, position: Any) -> list[Any]:
        if self._change is not None:
            return [] if self._has_ended(self._change, position) else self._base.options(position)
        if isinstance(position, Passed):
            return [Passed(option) for option in self._base.options(position.position)]
        options = self._base.options(position)
        return options and [*options, Passed(position)]

    def _has_ended(self, condition: str | Callable[[Any], object], position: Any) -> object:
        if callable(condition):
            return condition(position)
        position = position.position if isinstance(position, Passed) else position
        numbers = position if isinstance(position, tuple) else (position,)
        if not all(isinstance(number, int) for number in numbers):
            raise PositionError(f"a formula reads numbers, and {show(position)[:60]} is not made of them")
        return bool(numbers) and _where(condition, self._names(len(numbers)))._is_in_domain(numbers)

    def _names(self, count: int) -> tuple[str, ...]:
        base = self._base
        while isinstance(base, _SearchedGame):
            base = base._base
        return tuple(rule[1] if (rule := base._rule()) else _core.heap_names(count))

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, _SearchedGame) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> Hashable:
        return self._base, id(self._change) if callable(self._change) else self._change


@functools.lru_cache(64)
def _where(formula: str, names: tuple[str, ...]) -> Rule:
    """A rule whose domain is where the formula holds."""
    listed = ", ".join(names)
    # This reads the formula on its own, so that nothing in it can close the bracket.
    _ChangedRule(Rule(f"{listed} -> {listed}"), formula)
    return Rule(f"{listed} if ({formula}\n) -> {listed}")


Game._changed = changed
