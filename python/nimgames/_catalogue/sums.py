"""Sums of different games."""

import functools
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from nimgames._catalogue.base import CatalogueGame
from nimgames._game.game import Game
from nimgames._game.own import OWN_LIMITS
from nimgames._run.errors import RulesError

if TYPE_CHECKING:
    from nimgames._display.pieces import Drawing

_MAX_GAMES = 1_000_000
# Each level takes some of the native stack.
_MAX_DEPTH = 100


class Combined(CatalogueGame):
    """Several games side by side. A position is one position for each."""

    _kind: ClassVar[str]
    _depth: int
    # With those of the sums within it.
    _game_count: int

    def __init__(self, games: Iterable[Game]) -> None:
        listed, self._game_count = [], 0
        for game in games:
            if not isinstance(game, Game):
                raise TypeError(f"a sum is made of games, such as Nim(), not {type(game).__name__}")
            listed.append(game)
            self._game_count += max(1, game._game_count) if isinstance(game, Combined) else 1
            if self._game_count > _MAX_GAMES:
                raise RulesError(f"a sum has at most {_MAX_GAMES} games, with those of the sums within it")
        self._games = tuple(listed)
        self._depth = 1 + max((game._depth for game in listed if isinstance(game, Combined)), default=0)
        if self._depth > _MAX_DEPTH:
            raise RulesError(f"sums nest at most {_MAX_DEPTH} deep; put the games in one list")
        self._runs_python = any(game._runs_python for game in listed)
        if self._runs_python:
            self.limits = OWN_LIMITS
        self._start_afresh()

    def _start_afresh(self) -> None:
        # A game that stands in the sum many times is one term to the solver.
        terms = {key: game._for_sum() for key, game in {id(game): game for game in self._games}.items()}
        self._set_sum([terms[id(game)] for game in self._games], self._kind)

    def _for_sum(self) -> Game:
        return _KINDS[self._kind](self._games) if self._runs_python else self

    @property
    def games(self) -> tuple[Game, ...]:
        """The games, in order.

        >>> GameSum([Nim(), Wythoff()]).games
        (Nim(), Wythoff())
        """
        return self._games

    def _arguments(self) -> tuple[Any, ...]:
        return (list(self._games),)

    @functools.cached_property
    def _rules(self) -> Hashable:
        return self._kind, self._games

    def _drawing(self) -> "Drawing":
        from nimgames._display.pieces import Drawing
        from nimgames._display.sums import MOST_TERMS, JointTerms, Terms

        # A sum within a sum stays text, which bounds the size of the picture.
        shown = self._games[:MOST_TERMS]
        terms = [(game._title(), Drawing() if isinstance(game, Combined) else game._drawing()) for game in shown]
        return JointTerms(terms) if self._kind in ("selective", "conjunctive") else Terms(terms)


class GameSum(Combined):
    """Several games side by side: a move is made in exactly one of them.

    A position is one position for each game. The sum has its own limits and its own memo, which equal games share.

    >>> GameSum([Kayles(), Wythoff()]).grundy([[5], (3, 4)])
    6
    """

    _kind = "sum"


class SelectiveSum(Combined):
    """Several games side by side: a move is made in any of them, at least one.

    A position is one position for each game. In normal play it is P when all of those are.

    >>> SelectiveSum([Nim(), Wythoff()]).winning_move([(3, 5), (1, 4)]).position
    ((3, 3), (1, 2))
    """

    _kind = "selective"


class ConjunctiveSum(Combined):
    """Several games side by side: a move is made in all of them, so play ends when one has no move.

    A position is one position for each game. Its remoteness is the least of theirs.

    >>> ConjunctiveSum([Bachet(3), Bachet(2)]).remoteness([40, 7])
    5
    """

    _kind = "conjunctive"


class OrdinalSum(Combined):
    """A base and a top: a move is made in either, and a move in the base removes the top.

    A position is one position for each, with None for a top that is gone. Further games stand on the top in turn.

    >>> OrdinalSum([Nim(), Nim()]).options([1, 1])
    [((0,), None), ((1,), (0,))]
    """

    _kind = "ordinal"


_KINDS = {kind._kind: kind for kind in (GameSum, SelectiveSum, ConjunctiveSum, OrdinalSum)}
