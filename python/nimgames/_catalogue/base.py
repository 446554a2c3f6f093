"""What the games of the catalogue have in common, and the registry of those with a name."""

import functools
from collections.abc import Hashable
from typing import Any

from nimgames._game.game import Game
from nimgames._positions.shapes import Parameters, Shape
from nimgames._run.integers import show

# By the name on the command line.
CATALOGUE: dict[str, type["CatalogueGame"]] = {}


class CatalogueGame(Game):
    """A game that its constructor's arguments define.

    The class keyword `name` enters a subclass in the catalogue. From its `shape` and `parameters` it gets the command
    line, a picture and the conformance suite. `start` replaces the shape's starting position, as it is typed.
    """

    _is_from_catalogue = True
    _parameters = Parameters.COUNTS
    _start: str | None = None

    def __init_subclass__(
        cls,
        *,
        name: str | None = None,
        shape: Shape | None = None,
        parameters: Parameters | None = None,
        start: str | None = None,
        **arguments: Any,
    ) -> None:
        super().__init_subclass__(**arguments)
        cls._position_shape = shape or cls._position_shape
        cls._parameters = parameters or cls._parameters
        cls._start = start or cls._start
        if name is not None:
            CATALOGUE[name] = cls

    def _play_by(self, name: str, *parameters: Any) -> None:
        """Takes the rules that the crate has under this name."""
        self._native_rules = name, *parameters
        self._set_rules(name, *parameters)

    def _start_afresh(self) -> None:
        self._set_rules(*self._native_rules)

    def _arguments(self) -> tuple[Any, ...]:
        """The constructor's positional arguments. Pickles hold them."""
        return self._native_rules[1:]

    @functools.cached_property
    def _rules(self) -> Hashable:
        """Equal for equal rules, however they were made. The crate knows which heap games are one."""
        if self._is_heap_game():
            return self._heap_rules() or id(self)
        return (rule[0], self._is_loopy()) if (rule := self._rule()) else self._native_rules

    def __eq__(self, other: object) -> bool:
        return self._rules == other._rules if isinstance(other, CatalogueGame) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rules)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(show, self._arguments()))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled_as(type(self), *self._arguments())
