"""The class of every game, with its rules, limits and cache. Its bases hold most of the queries."""

import functools
import inspect
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any, ClassVar

from nimgames import _core
from nimgames._errors import LimitError
from nimgames._integers import flag
from nimgames._iterators import has_iterator
from nimgames._limits import Limits, as_words
from nimgames._listing import ListingGame
from nimgames._misere import Genus, MisereForm
from nimgames._own import OWN_LIMITS, Rules, call_text, distinct, read_name
from nimgames._progress import Progress
from nimgames._quotient import PositionQuotient, Quotient
from nimgames._results import CacheInfo
from nimgames._sifting import SiftingGame


class Game(SiftingGame):
    """An impartial game. It remembers what it computes, and threads may share it.

    To write your own, use `Game.from_options`, or subclass this with an `options` method and, if you like, a
    `canonical` one. The class keyword `loopy=True` allows cycles.

    Long calls release the interpreter and stop on Ctrl-C. Their `progress` is None for a bar after one second in a
    terminal or a notebook, True for that bar anywhere, False for none, or a function of (done, total or None).

    >>> class TakeHalf(Game):
    ...     def options(self, n):
    ...         return range((n + 1) // 2, n)
    >>> TakeHalf().p_positions(range(1, 20))
    [1, 3, 7, 15]
    """

    __slots__ = ("__dict__", "__weakref__")

    # From `_changed`, whose classes are built on this one.
    _changed: ClassVar[Callable[["Game", Any], "Game"]]
    _allows_cycles = False
    _given_name: str | None = None

    def __init_subclass__(cls, *, loopy: bool | None = None, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        if loopy is not None:
            cls._allows_cycles = flag(loopy, "loopy")
        if cls.options is not Game.options:
            if cls._is_from_catalogue:
                raise TypeError("the rules of a game from the catalogue cannot be overridden; subclass Game itself")
            _adopt_options(cls)

    @staticmethod
    def from_options(
        f: Callable[[Any], Iterable[Any]],
        *,
        canonical: Callable[[Any], Hashable] | None = None,
        name: str | None = None,
        loopy: bool = False,
    ) -> "Game":
        """The game in which `f(position)` gives the options of any hashable position. An option may be a Split.

        `canonical(position)` is the form under which a position is remembered, and must have the same game tree.
        `name` is for titles and messages. With `loopy=True`, play may return to a position, and endless play is a draw.

        >>> Game.from_options(lambda n: [n - k for k in (1, 3, 4) if k <= n]).p_positions(range(17))
        [0, 2, 7, 9, 14, 16]
        """
        return FunctionGame(f, canonical, name, flag(loopy, "loopy"))

    def __str__(self) -> str:
        return self._title()

    def _title(self) -> str:
        return self._given_name or repr(self)

    def with_pass(self) -> "Game":
        """The same game with one pass, which either player may use, but not where there is no move.

        It acts on the whole position, sums included. Once it is spent, a position p is `Passed(p)`.

        >>> Nim().with_pass().p_positions([(1, 1), (1, 2), Passed((1, 1))])
        [(1, 2), Passed((1, 1))]
        """
        return Game._changed(self, None)

    def ending_at(self, condition: str | Callable[[Any], object]) -> "Game":
        """The same game with no move where a condition holds.

        That is a function of a position, or a formula: in a Rule's names, or else in a, b, c, ... for the heaps.

        >>> Wythoff().ending_at("a + b <= 2").p_table(1, 5)
        array([[ True,  True,  True, False, False]])
        """
        if not (isinstance(condition, str) or callable(condition)):
            raise TypeError(f"the condition must be a formula or a function, not {type(condition).__name__}")
        return Game._changed(self, condition)

    def _functions(self) -> tuple[Callable[[Any], Iterable[Any]], Callable[[Any], Hashable] | None]:
        """The options and the canonical form of a game that is written in Python."""
        unwrapped = type(self).options._as_written  # type: ignore[attr-defined]
        return unwrapped.__get__(self, type(self)), getattr(self, "canonical", None)

    def _start_afresh(self) -> None:
        """Gives the game a new solver. Calls that are under way keep the old one."""
        self._set_rules("from-options", Rules(*self._functions()), self._allows_cycles)

    def _frees_memory_for(self, position: Any, error: BaseException) -> bool:
        """Empties the cache if the error is for lack of memory, and says whether the call can be made again."""
        if not (isinstance(error, LimitError) and error.limit == "memory"):
            return False
        self._start_afresh()
        return not has_iterator(position)

    def _for_sum(self) -> "Game":
        """The same rules, with no table of positions that this game would share."""
        return FunctionGame(*self._functions(), None, self._allows_cycles) if self._runs_python else self

    def _unordered(self, position: Any) -> Any:
        """A normal position without what makes no difference to a player, such as the order of its heaps."""
        return position

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._apply(self._limits)

    @property
    def limits(self) -> Limits:
        """What this game may use. Assign a new Limits to change it.

        >>> game = Cram()
        >>> game.limits = Limits(positions=10**8)
        >>> game.limits.positions
        100000000
        """
        return self._limits

    @limits.setter
    def limits(self, limits: Limits) -> None:
        self._apply(limits)
        vars(self)["_limits"] = limits

    def _apply(self, limits: Limits) -> None:
        self._set_limits(*as_words(limits))

    def clear_cache(self) -> None:
        """Forgets every stored value, and frees the memory.

        >>> game = Kayles()
        >>> game.grundy(20)
        1
        >>> game.clear_cache()
        >>> game.cache_info().positions
        0
        """
        if self._runs_python:
            self._start_afresh()
        else:
            self._clear_cache()

    def cache_info(self) -> CacheInfo:
        """The size of what this game has stored.

        >>> game = Game.from_options(range)
        >>> game.grundy(9), game.cache_info().positions
        (9, 10)
        """
        return CacheInfo(*self._cache_info())

    def genus(self, position: Any, *, progress: Progress = None) -> Genus:
        """The genus, with its kind: tame, restive or wild.

        >>> print(Kayles().genus(5))
        4^146
        """
        return Genus(*self._genus(position, progress))

    def misere_form(self, position: Any, *, progress: Progress = None) -> MisereForm:
        """The misère canonical form. The game keeps the forms that it meets until its cache is cleared.

        >>> Nim().misere_form([2, 2])
        <MisereForm *[32]>
        """
        return MisereForm._of(self._misere_form(position, progress))

    def misere_quotient(self, *, positions: Iterable[Any], progress: Progress = None) -> Quotient:
        """The misère quotient of all sums of these positions and of what can follow them.

        One that is infinite or too large ends in a LimitError.

        >>> Cram().misere_quotient(positions=[Cram().start(2, 5)])
        <Quotient of order 6, with 2 in its P-portion, of 1 position>
        """
        if not isinstance(positions, Iterable):
            raise TypeError(f"positions must be a list of positions, such as [5], not {type(positions).__name__}")
        listed = tuple(distinct(map(self._normal_position, positions), self.limits))
        return PositionQuotient._of(self, listed, *self._quotient_of(listed, progress))


def _adopt_options(cls: type[Game]) -> None:
    """Makes a subclass a game whose rules are its own `options`, which then lists distinct options like any other."""
    written = inspect.getattr_static(cls, "options")
    if not hasattr(written, "_as_written"):

        @functools.wraps(cls.options)
        def options(self: ListingGame, position: Any) -> list[Any]:
            if isinstance(position, _core.Split):
                return Game.options(self, position)
            listed = written.__get__(self, type(self))(_core.with_plain_integers(position))
            return distinct(listed, self.limits)

        options._as_written = written  # type: ignore[attr-defined]
        cls.options = options  # type: ignore[method-assign]
    if not cls._runs_python:
        cls._runs_python, cls._limits = True, OWN_LIMITS
        make = cls.__new__

        # Here and not in __init__, which a subclass need not call.
        def new(kind: type[Game], *arguments: Any, **keywords: Any) -> Game:
            game = make(kind, *arguments, **keywords)
            game._apply(game._limits)
            game._start_afresh()
            return game

        cls.__new__ = staticmethod(new)  # type: ignore[method-assign, assignment]


class FunctionGame(Game):
    """What `Game.from_options` makes."""

    _limits = OWN_LIMITS
    _runs_python = True

    def __init__(
        self,
        f: Callable[[Any], Iterable[Any]],
        canonical: Callable[[Any], Hashable] | None,
        name: str | None,
        loopy: bool,
    ) -> None:
        if not callable(f) or not (canonical is None or callable(canonical)):
            raise TypeError("the options, and the canonical form if there is one, must be functions of a position")
        self._given, self._given_name, self._allows_cycles = (f, canonical), read_name(name), loopy
        self._apply(self._limits)
        self._start_afresh()

    def _functions(self) -> tuple[Callable[[Any], Iterable[Any]], Callable[[Any], Hashable] | None]:
        return self._given

    def _keywords(self) -> dict[str, Any]:
        return {"canonical": self._given[1], "name": self._given_name} | (
            {"loopy": True} if self._allows_cycles else {}
        )

    def __repr__(self) -> str:
        return call_text("Game.from_options", self._given[0], **self._keywords())

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the public class, so that the pickle names nothing private.
        return (
            operator.methodcaller("from_options", self._given[0], **self._keywords()),
            (Game,),
            {"_limits": self._limits} if "_limits" in vars(self) else None,
        )
