"""The calls that show a position to a person, as a picture or in words."""

from typing import TYPE_CHECKING, Any

from nimgames._errors import LimitError
from nimgames._integers import flag
from nimgames._listing import ListingGame
from nimgames._move import Move
from nimgames._progress import Progress
from nimgames._results import Explanation, Outcome, Picture

if TYPE_CHECKING:
    from nimgames._display.pieces import Drawing

_MOVES_IN_A_PICTURE = 50
_WITH_NO_WINNING_MOVE = {
    Outcome.P: "P: the player to move loses.",
    Outcome.N: "N: the player to move has no move, and has won.",
    Outcome.D: "D: neither player can force a win.",
}


class ShowingGame(ListingGame):
    """A base of `Game`."""

    __slots__ = ()

    def show(self, position: Any, *, misere: bool = False, answer: bool = True, progress: Progress = None) -> Picture:
        """A picture of the position, as SVG, with the winning moves marked. With `answer=False` it is a question.

        >>> Nim().show([3, 4, 5])[:4]
        '<svg'
        """
        from nimgames._display.picture import draw, draw_question

        position = self._normal_position(position)
        if not flag(answer, "answer"):
            return Picture(draw_question(self._drawing(), position))
        verdict, moves = self._verdict(position, flag(misere, "misere"), progress)
        return Picture(draw(self._drawing(), position, misere, verdict, moves, _MOVES_IN_A_PICTURE))

    def _drawing(self) -> "Drawing":
        from nimgames._display.picture import drawing_of

        return drawing_of(self._position_shape, rule[1] if (rule := self._rule()) else ())

    def _verdict(self, position: Any, misere: bool, progress: Progress) -> tuple[str, list[Move]]:
        """A picture's caption, and the winning moves: one more than it marks, if there are that many."""
        try:
            first = self.winning_move(position, misere=misere, progress=progress)
        except LimitError as error:
            return f"Not solved: it passes the {error.limit} limit.", []
        if first is None:
            return _WITH_NO_WINNING_MOVE[self.outcome(position, misere=misere, progress=progress)], []
        try:
            moves = self._listed(self._winning_moves(position, _MOVES_IN_A_PICTURE + 1, misere, progress))
        except LimitError:
            return "N: the player to move wins. One way:", [first]
        count = f"more than {_MOVES_IN_A_PICTURE}" if len(moves) > _MOVES_IN_A_PICTURE else len(moves)
        return f"N: the player to move wins, in {count} {'way' if count == 1 else 'ways'}:", moves

    def explain(
        self, position: Any, *, misere: bool = False, steps: bool = False, progress: Progress = None
    ) -> Explanation:
        """Who wins and why, as text that a notebook shows as HTML. `steps` adds the options, their values and the mex.

        >>> print(Wythoff().explain([3, 5]).splitlines()[-1])
        So this is a P-position: the player to move loses.
        """
        return Explanation(*self._explain(position, misere, flag(steps, "steps"), progress))
