"""The rules that are games of the catalogue on a fixed number of heaps. Tables, changes and proofs use them."""

import contextlib
from typing import Any

from nimgames._catalogue.base import CatalogueGame
from nimgames._catalogue.rule import Rule
from nimgames._game.game import Game
from nimgames._run.errors import RulesError
from nimgames._run.integers import show


def _stand_in(native_rules: tuple[Any, ...], heaps: int) -> tuple[Any, ...] | None:
    """The crate's name and parameters for a rule that is this game on so many heaps."""
    match native_rules:
        case ("nim",):
            return "moore-on", heaps, 1
        case ("moore", m):
            return "moore-on", heaps, m
        case ("bachet", most, least):
            return "taking-on", heaps, f"{show(least)} <= take <= {show(most)}"
        case ("subtraction", tuple(amounts)):
            return "taking-on", heaps, f"take in {amounts}"
        case ("wythoff",) if heaps == 2:
            return "fraenkel", 1
    return None


class _StandIn(Rule):
    def __init__(self, game: Game, native_rules: tuple[Any, ...]) -> None:
        self.limits = game.limits
        self._play_by(*native_rules)


def as_rule(game: CatalogueGame, heaps: int) -> Game | None:
    # It may be too long a rule.
    with contextlib.suppress(RulesError):
        if native_rules := _stand_in(game._native_rules, heaps):
            return _StandIn(game, native_rules)
    return Game._as_rule(game, heaps)
