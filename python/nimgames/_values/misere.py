"""Misère canonical forms, and the genus."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Any, Literal, Self, SupportsIndex, final

from nimgames import _core
from nimgames._run.integers import WORD_MAX, integer, show
from nimgames._run.limits import Limits, distinct
from nimgames._values.answers import Outcome

MAX_EXPONENTS = 10_000_000


@final
class MisereForm:
    """The simplest game that is equal to a position in misère play, beside any other game.

    `game.misere_form(position)` gives one. `MisereForm(n)` is a Nim heap, and `MisereForm([...])` is the game with
    these options, which are forms or Nim heaps. `==` is misère equality and `+` is the sum, across games too.

    In print, a number is a Nim heap, forms side by side are the options of a game, and # makes a game of one option.

    >>> print(MisereForm(2) + MisereForm(2), MisereForm([[2], 0]), MisereForm([0, 1, 3]))
    *[32] *[2#0] *2
    """

    __slots__ = ("__weakref__", "_form")

    def __init__(self, options: "SupportsIndex | Iterable[Any]" = ()) -> None:
        if (
            isinstance(options, Iterable)
            and not isinstance(options, str | bytes)
            and getattr(options, "ndim", None) != 0
        ):
            forms = (option if isinstance(option, MisereForm) else MisereForm(option) for option in options)
            self._form: _core.Form = _core.Form([form._form for form in distinct(forms, Limits())])
        else:
            self._form = _core.Form.nim_heap(min(integer(options, "a Nim heap"), WORD_MAX))  # type: ignore[arg-type]

    @classmethod
    def _of(cls, form: _core.Form) -> Self:
        made = cls.__new__(cls)
        made._form = form
        return made

    @property
    def options(self) -> tuple["MisereForm", ...]:
        """Its options, the simplest first.

        >>> MisereForm(2).options
        (<MisereForm 0>, <MisereForm *>)
        """
        return tuple(map(self._of, self._form.options()))

    @property
    def birthday(self) -> int:
        """The most moves that it can last.

        >>> Nim().misere_form([2, 2]).birthday
        4
        """
        return self._form.birthday()

    @property
    def outcome(self) -> Outcome:
        """Who wins it in misère play.

        >>> MisereForm(1).outcome
        Outcome.P
        """
        return Outcome.P if self._form.is_p() else Outcome.N

    @property
    def mate(self) -> "MisereForm":
        """The form with 0 and * exchanged wherever they arise. The sum of a form and its mate is always P.

        >>> MisereForm(0).mate, MisereForm(2).mate
        (<MisereForm *>, <MisereForm *2>)
        """
        return self._of(self._form.mate())

    @property
    def parts(self) -> tuple["MisereForm", ...]:
        """Every form to which some other adds up to this one, the simplest first.

        >>> print(*(MisereForm(2) + MisereForm(2)).parts[:5])
        0 * *2 *3 *[32]
        """
        return tuple(map(self._of, self._form.parts()))

    @property
    def is_prime(self) -> bool:
        """Whether it is neither 0 nor `*`, and every way to write it as a sum of two has one of those as a term.

        >>> MisereForm(4).is_prime, MisereForm([2]).is_prime
        (True, False)
        """
        return self._form.is_prime()

    @property
    def is_tame(self) -> bool:
        """Whether it and all that can follow it have the genus of a position of Nim.

        >>> Kayles().misere_form(4).is_tame, Kayles().misere_form(5).is_tame
        (True, False)
        """
        return self._form.is_tame()

    @property
    def is_restive(self) -> bool:
        """Whether all its options are tame, it is not, and its value in normal play is 0 or 1.

        >>> MisereForm([[2], 0]).is_restive
        True
        """
        return self._form.is_restive()

    @property
    def is_restless(self) -> bool:
        """Whether all its options are tame, it is not, and its misère value is 0 or 1.

        >>> Kayles().misere_form(5).is_restless
        True
        """
        return self._form.is_restless()

    def __add__(self, other: "MisereForm") -> "MisereForm":
        return self._of(self._form.add(other._form)) if isinstance(other, MisereForm) else NotImplemented

    def __radd__(self, other: Literal[0]) -> "MisereForm":
        """So that `sum` works."""
        return self if type(other) is int and other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._form == other._form if isinstance(other, MisereForm) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._form)

    def __str__(self) -> str:
        return str(self._form)

    def __repr__(self) -> str:
        return f"<MisereForm {self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A flat list, as a form can be deeper than pickle's recursion. Each item has the places of its options.
        found, waiting = {self._form}, [self._form]
        while waiting:
            new = set(waiting.pop().options()) - found
            found |= new
            waiting += new
        places = {form: place for place, form in enumerate(sorted(found, key=_core.Form.birthday))}
        return MisereForm, (), [[places[option] for option in form.options()] for form in places]

    def __setstate__(self, state: list[list[int]]) -> None:
        forms: list[_core.Form] = []
        for places in state:
            forms.append(_core.Form([forms[place] for place in places]))
        self._form = forms[-1]


@dataclasses.dataclass(frozen=True)
class Genus:
    """A position's Grundy value, and its misère Grundy values beside no, one, two and more Nim heaps of 2.

    It prints as in Winning Ways, with the `leading` exponents, of which the last two take turns for ever. `kind` is
    "tame", "restive" or "wild".

    >>> genus = GrundysGame().genus(13)
    >>> str(genus), genus.exponents(6), genus.kind
    ('3^1431', (1, 4, 3, 1, 3, 1), 'wild')
    """

    grundy: int
    leading: tuple[int, ...]
    kind: Literal["tame", "restive", "wild"]

    def exponents(self, k: SupportsIndex) -> tuple[int, ...]:
        """The first k exponents. The very first is the misère Grundy value.

        >>> Kayles().genus(5).exponents(5)
        (1, 4, 6, 4, 6)
        """
        if (count := integer(k, "k")) > MAX_EXPONENTS:
            raise ValueError(f"k is {show(count)}, and the most is {MAX_EXPONENTS}; the last two of `leading` repeat")
        return tuple(itertools.islice(itertools.chain(self.leading, itertools.cycle(self.leading[-2:])), count))

    def __str__(self) -> str:
        return f"{show(self.grundy)}^" + "".join(str(each) if each < 10 else f"({show(each)})" for each in self.leading)

    def __repr__(self) -> str:
        return f"Genus({show(self.grundy)}, {show(self.leading)}, {self.kind!r})"
