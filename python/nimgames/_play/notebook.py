"""The way into the widget, which is imported only when it is used."""

from typing import Any

from nimgames._game.game import Game
from nimgames._run.extras import require
from nimgames._run.integers import flag

_MISSING: Any = object()


def play(game: Any, position: Any = _MISSING, *, misere: bool = False, computer_starts: bool = False) -> Any:
    """A board to click in a notebook, for a game and a position, or for the state of a table game.

    The computer plays perfectly wherever it can solve the position in a few seconds, and says so when it cannot.

    >>> "Your move" in play(Nim(), [3, 4, 5]).html
    True
    """
    require("anywidget", "notebook")
    from nimgames._play.impartial import Impartial
    from nimgames._play.match import Match
    from nimgames._play.table import rules_of
    from nimgames._play.widget import Board
    from nimgames.tabletop import State

    user_starts = not flag(computer_starts, "computer_starts")
    if isinstance(game, Game) and position is not _MISSING:
        return Board(Match(Impartial(game, flag(misere, "misere")), game._normal_position(position), user_starts))
    if isinstance(game, State) and position is _MISSING and not misere:
        return Board(Match(rules_of(game), game, user_starts))
    raise TypeError("play takes a game and a position, or the state of a table game alone")
