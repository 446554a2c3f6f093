"""Games that are written as formulas."""

import functools
from typing import Any

from nimgames._catalogue.base import CatalogueGame
from nimgames._game.changed import Change
from nimgames._game.game import Changed, Game
from nimgames._game.own import read_name
from nimgames._positions.shapes import Shape
from nimgames._run.integers import flag


class Rule(CatalogueGame, shape=Shape.NUMBERS):
    """A game that is written as a formula: the names of a position, ->, and what each kind of move leaves.

    Options are separated by ; or a new line. Any other name in an option is a natural number that the mover chooses,
    and `if` adds a condition. A result is an option if it has no negative entry, differs from the position, and meets
    the condition before the arrow, which is the domain. Expressions are Python's, but are never given to `eval`.

    With one name a position is a bare int, and else a tuple. `name` is for titles and messages. With `loopy=True`,
    play may return to a position, and endless play is a draw.

    >>> wythoff = Rule("a, b -> a - k, b; a, b - k; a - k, b - k")
    >>> wythoff.winning_move((9, 14)).position
    (8, 13)
    """

    def __init__(self, text: str, *, name: str | None = None, loopy: bool = False) -> None:
        if not isinstance(text, str):
            raise TypeError(
                f"a rule must be a string, not {type(text).__name__}; for a function, use Game.from_options"
            )
        self._given_name = read_name(name)
        self._play_by("rule", text, flag(loopy, "loopy"))

    def _arguments(self) -> tuple[Any, ...]:
        return self._spelling()[:1] if self._native_rules[0] == "rule" else super()._arguments()

    def _keywords(self) -> dict[str, Any]:
        named = {} if self._given_name is None else {"name": self._given_name}
        return named | ({"loopy": True} if self._is_loopy() else {})

    @property
    def names(self) -> tuple[str, ...]:
        """The names of a position's numbers.

        >>> FibonacciNim().names
        ('n', 'm')
        """
        return tuple(self._spelling()[1])

    def _spelling(self) -> tuple[str, list[str]]:
        return self._rule() or ("", [])

    def __str__(self) -> str:
        """The normal spelling."""
        return self._spelling()[0]

    def _title(self) -> str:
        return self._given_name or (str(self) if type(self) is Rule and not self._is_loopy() else repr(self))

    def __repr__(self) -> str:
        keywords = "".join(f", {keyword}={value!r}" for keyword, value in self._keywords().items())
        return f"{super().__repr__()[:-1]}{keywords})"

    def __reduce__(self) -> tuple[Any, ...]:
        maker = functools.partial(type(self), **keywords) if (keywords := self._keywords()) else type(self)
        return self._pickled_as(maker, *self._arguments())

    def _with_change(self, change: Change) -> Game:
        return super()._with_change(change) if callable(change) else ChangedRule(self, change)


class ChangedRule(Changed, Rule):
    """A rule with a pass or with a formula for an ending, which is a rule again."""

    _change: str | None

    def _start_afresh(self) -> None:
        self._set_changed_rule(self._base, self._change)
