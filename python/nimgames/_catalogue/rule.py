"""Games that are written as formulas."""

import copy
import functools
import os
from typing import TYPE_CHECKING, Any, SupportsIndex

from nimgames._catalogue.base import CatalogueGame
from nimgames._catalogue.heap import HeapGame
from nimgames._game.changed import Change
from nimgames._game.game import Changed, Game
from nimgames._game.own import read_name
from nimgames._positions.shapes import Shape
from nimgames._run.errors import RulesError
from nimgames._run.integers import flag, integer, thread_count
from nimgames._run.progress import Progress
from nimgames._values.answers import Period
from nimgames._values.survey import Survey

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

    from nimgames._display.pieces import Drawing


class Rule(CatalogueGame, shape=Shape.NUMBERS):
    """A game that is written as a formula: the names of a position, ->, and what each kind of move leaves.

    Options are separated by ; or a new line. Any other name in an option is a natural number that the mover chooses,
    and `if` adds a condition. A result is an option if it has no negative entry, differs from the position, and meets
    the condition before the arrow, which is the domain. Expressions are Python's, but are never given to `eval`.

    Heaps that are written `a <= b` are sorted. `for k: ...` makes a family, whose parameters are the last numbers of a
    position. An option `Split(x, n - x)` is a sum.

    With one name a position is a bare int, and else a tuple. A Split of positions is their sum. `name` is for titles
    and messages. With `loopy=True`, play may return to a position, and endless play is a draw.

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

    @property
    def parameters(self) -> tuple[str, ...]:
        """The last of those names, which no move changes.

        >>> Rule("for k: n -> n - 1; n - k").parameters
        ('k',)
        """
        return self.names[len(self.names) - self._rule_form()[0] :]

    def at(self, /, **values: SupportsIndex) -> "Rule":
        """The member of a family, or the smaller family, that has these values for some parameters.

        >>> Rule("for k if k > 1: n -> n - 1; n - k").at(k=4)
        Rule('n -> n - 1; n - 4')
        """
        text, has_pass = self._member(list(values.items()))
        member = Rule(text, loopy=self._is_loopy())
        if "_limits" in vars(self):
            member.limits = self.limits
        return ChangedRule(member, None) if has_pass else member

    def sequence(
        self,
        n: SupportsIndex,
        *,
        dtype: "DTypeLike | None" = None,
        threads: SupportsIndex | None = None,
        progress: Progress = None,
    ) -> "NDArray[np.integer[Any]]":
        """For a rule on one number, the Grundy values of 0 to n - 1, with -1 outside the domain. See `HeapGame`.

        >>> Rule("n -> n - k * k").sequence(8)
        array([0, 1, 0, 1, 2, 0, 1, 0], dtype=int32)
        """
        import numpy as np

        heaps, kind = self._heap_game(), np.dtype(np.int32 if dtype is None else dtype)
        if heaps.has_engine and not self._is_outside_domain(0):
            return heaps.sequence(n, dtype=kind, threads=threads, progress=progress)
        thread_count(threads)
        if kind.kind not in "iu":
            raise TypeError(f"dtype must be a native integer type, not {kind}")
        values = self.table(integer(n, "n"), progress=progress)
        for extreme in int(values.min(initial=0)), int(values.max(initial=0)):
            if not np.iinfo(kind.str).min <= extreme <= np.iinfo(kind.str).max:
                raise ValueError(f"the value {extreme} does not fit the dtype {kind}")
        return values.astype(kind, copy=False)

    def period(
        self, max_heaps: SupportsIndex | None = None, *, threads: SupportsIndex | None = None, progress: Progress = None
    ) -> Period | None:
        """For a rule on one number, the period of the Grundy values if a theorem proves one. See `HeapGame`.

        >>> Rule("n -> n - 2; n - 4; n - 7").period()
        Period(preperiod=8, period=3, saltus=0, proved=True)
        """
        return self._heap_game().period(max_heaps, threads=threads, progress=progress)

    def outcome_period(
        self, max_heaps: SupportsIndex | None = None, *, threads: SupportsIndex | None = None, progress: Progress = None
    ) -> Period | None:
        """Like `period`, for whether each heap is a P-position in normal play.

        >>> Rule("n -> n - k if k in (4, 6, 11, 14)").outcome_period().period
        17
        """
        return self._heap_game().outcome_period(max_heaps, threads=threads, progress=progress)

    def survey(
        self,
        n: SupportsIndex,
        *,
        checkpoint: str | os.PathLike[str] | None = None,
        threads: SupportsIndex | None = None,
        progress: Progress = None,
    ) -> Survey:
        """For a rule on one number, the histogram, the records and the proved period of 0 to n - 1. See `HeapGame`.

        >>> Rule("n -> n - 1; n // 2").survey(1000).histogram
        array([334, 333, 333])
        """
        return self._heap_game().survey(n, checkpoint=checkpoint, threads=threads, progress=progress)

    def _heap_game(self) -> "_RuleHeaps":
        if self._is_loopy():
            raise RulesError("a heap game's play always ends, and this rule allows cycles")
        heaps: _RuleHeaps = vars(self).get("_as_heaps") or vars(self).setdefault("_as_heaps", _RuleHeaps(self))
        heaps.limits = self.limits
        return heaps

    def _cache_info(self) -> tuple[int, int]:
        positions, memory = heaps._cache_info() if (heaps := vars(self).get("_as_heaps")) else (0, 0)
        own_positions, own_memory = super()._cache_info()
        return own_positions + positions, own_memory + memory

    def _clear_cache(self) -> None:
        vars(self).pop("_as_heaps", None)
        super()._clear_cache()

    def _drawing(self) -> "Drawing":
        from nimgames._display.pieces import Numbers

        parameters, is_sorted, _ = self._rule_form()
        return Numbers(self.names, (len(self.names) - parameters) * is_sorted)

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
        # A pass acts on a whole sum, so a rule that splits cannot hold it.
        is_searched = callable(change) or (change is None and self._rule_form()[2])
        return super()._with_change(change) if is_searched else ChangedRule(self, change)


class _RuleHeaps(HeapGame):
    """A rule on one number as a heap game. It has a copy of the rule, which keeps no values alive."""

    def __init__(self, rule: Rule) -> None:
        self._source = copy.copy(rule)
        self.has_engine = self._set_heap_game(rule)

    def __repr__(self) -> str:
        return repr(self._source)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled_as(_RuleHeaps, self._source)


class ChangedRule(Changed, Rule):
    """A rule with a pass or with a formula for an ending, which is a rule again."""

    _change: str | None

    def _start_afresh(self) -> None:
        self._set_changed_rule(self._base, self._change)
