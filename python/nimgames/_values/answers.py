"""Small values that queries return."""

import dataclasses
import enum
from typing import Any, Self

from nimgames import _core

# Past these, a period is shown in words alone.
_WIDEST_PERIOD, _LONGEST_PREPERIOD = 60, 1200


class Outcome(enum.StrEnum):
    """Who wins with best play: the Previous player, or the Next one to move. With cycles it may be a Draw.

    >>> Nim().outcome([2, 2]) == "P"
    True
    """

    P = "P"
    N = "N"
    D = "D"

    def __repr__(self) -> str:
        return f"Outcome.{self.name}"


class _OfGame:
    """Holds a game for display, outside the fields and outside a pickle."""

    __slots__ = ("_game",)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)


@dataclasses.dataclass(frozen=True)
class Period(_OfGame):
    """G(n + period) = G(n) + saltus for all n >= preperiod, with both the least possible.

    >>> Kayles().period()
    Period(preperiod=71, period=12, saltus=0, proved=True)
    """

    preperiod: int
    period: int
    saltus: int
    proved: bool

    def _in_words(self) -> str:
        saltus = f", saltus {self.saltus}" if self.saltus else ""
        status = "proved" if self.proved else "observed, not proved"
        return f"period {self.period}, preperiod {self.preperiod}{saltus}, {status}"

    def _repr_html_(self) -> str:
        from nimgames._display import html

        text, game = f"{self._in_words().capitalize()}.", getattr(self, "_game", None)
        if game is None or self.period > _WIDEST_PERIOD or self.preperiod > _LONGEST_PREPERIOD:
            return html.say(text)
        # A short period is folded several times to a row.
        turns = max(1, 10 // self.period)
        width = turns * self.period
        last = -(-self.preperiod // width) * width
        values = game.sequence(last + width, progress=False).tolist()

        def shown(heap: int) -> object:
            expected = values[last + heap % width] - (last // width - heap // width) * turns * self.saltus
            return values[heap] if values[heap] == expected else html.Marked(values[heap])

        rows = [[start, *map(shown, range(start, start + width))] for start in range(0, last + 1, width)]
        head = ["heap", *(f"+{n}" for n in range(width))]
        return html.say(text + " The exceptions are boxed." * bool(self.preperiod)) + html.table(head, rows)


@dataclasses.dataclass(frozen=True)
class CacheInfo:
    """How many positions or heaps a game has stored, and the bytes that they take.

    >>> Nim().cache_info()
    CacheInfo(positions=0, memory=0)
    """

    positions: int
    memory: int


class Explanation(str):
    """The reasoning for a position. It is the text itself, and `html` and `latex` are the same as fragments.

    >>> Nim().explain([2, 2]).splitlines()[-1]
    'So this is a P-position: the player to move loses.'
    """

    html: str
    latex: str

    def __new__(cls, text: str, html: str, latex: str | None = None) -> Self:
        explanation = super().__new__(cls, text)
        # A pickle of an earlier release has no LaTeX.
        explanation.html, explanation.latex = html, _core.latex_of_text(text) if latex is None else latex
        return explanation

    @property
    def text(self) -> str:
        """The text, as a plain string.

        >>> Nim().explain([2, 2]).text.splitlines()[0]
        'Normal play: the last player to move wins.'
        """
        return str(self)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, str]]:
        return type(self), (self.text, self.html, self.latex)


class Picture(str):
    """A picture. It is the SVG itself, which a notebook draws.

    >>> Nim().show([1, 2]).startswith("<svg")
    True
    """

    def _repr_html_(self) -> str:
        from nimgames._display.svg import as_html

        return as_html(self)

    def _repr_svg_(self) -> str:
        from nimgames._display.svg import as_image

        return as_image(self)
