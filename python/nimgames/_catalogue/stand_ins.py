"""The rules that are games of the catalogue on a fixed number of heaps. Tables, changes and proofs use them."""

from nimgames._catalogue.rule import Rule
from nimgames._game.game import Game


class _StandIn(Rule):
    def __init__(self, game: Game) -> None:
        self.limits = game.limits


def as_rule(game: Game, heaps: int) -> Game | None:
    rule = _StandIn(game)
    return rule if rule._set_stand_in(game, heaps) else Game._as_rule(game, heaps)
