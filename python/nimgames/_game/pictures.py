"""Solves a position for its picture."""

from typing import TYPE_CHECKING, Any

from nimgames._game.moves import listed
from nimgames._positions.move import Move
from nimgames._run.errors import LimitError
from nimgames._run.integers import flag
from nimgames._run.progress import Progress
from nimgames._values.answers import Outcome, Picture

if TYPE_CHECKING:
    from nimgames._game.game import Game

_MOVES_IN_A_PICTURE = 50
_WITH_NO_WINNING_MOVE = {
    Outcome.P: "P: the player to move loses.",
    Outcome.N: "N: the player to move has no move, and has won.",
    Outcome.D: "D: neither player can force a win.",
}


def show(game: "Game", position: Any, misere: bool, answer: bool, progress: Progress) -> Picture:
    from nimgames._display.picture import draw, draw_question

    position = game._normal_position(position)
    if not flag(answer, "answer"):
        return Picture(draw_question(game._drawing(), position))
    verdict, moves = _verdict(game, position, flag(misere, "misere"), progress)
    return Picture(draw(game._drawing(), position, misere, verdict, moves, _MOVES_IN_A_PICTURE))


def _verdict(game: "Game", position: Any, misere: bool, progress: Progress) -> tuple[str, list[Move]]:
    """A picture's caption, and the winning moves: one more than it marks, if there are that many."""
    try:
        first = game.winning_move(position, misere=misere, progress=progress)
    except LimitError as error:
        return f"Not solved: it passes the {error.limit} limit.", []
    if first is None:
        return _WITH_NO_WINNING_MOVE[game.outcome(position, misere=misere, progress=progress)], []
    try:
        moves = listed(game, game._winning_moves(position, _MOVES_IN_A_PICTURE + 1, misere, progress))
    except LimitError:
        return "N: the player to move wins. One way:", [first]
    count = f"more than {_MOVES_IN_A_PICTURE}" if len(moves) > _MOVES_IN_A_PICTURE else len(moves)
    return f"N: the player to move wins, in {count} {'way' if count == 1 else 'ways'}:", moves
