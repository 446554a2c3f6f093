"""A small SVG canvas. Lines and text take the colour of the page, and the fills suit light and dark ones."""

import base64
import contextlib
import html
import itertools
import math
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any

PIECE, MARK = "#4c8bd9", "#e8860c"
RED, GREEN, GREY, PALE = "#d9534f", "#3fa66b", "#8a8f98", "#c4c8cf"
PALETTE = (PIECE, GREEN, "#b07cd8", RED, "#c9c227", "#2aa7b0", "#d873a8", GREY)
_NAMES = ("blue", "green", "purple", "red", "yellow", "cyan", "pink", "grey")
_CHARACTER_WIDTH, _WIDE_CHARACTER_WIDTH = 7.4, 13
# A picture shrinks to fit the page. A very wide one scrolls instead, before its pieces get too small to click.
_WIDE_PICTURE, _LEAST_SCALE = 1200, 0.75


def colors_of(labels: Iterable[Hashable]) -> dict[Hashable, str]:
    """A fill for each label, which is the one that it names if it does."""
    distinct = list(dict.fromkeys(labels))
    named: dict[Hashable, str] = {label: PALETTE[_NAMES.index(label)] for label in distinct if label in _NAMES}
    spare = itertools.cycle([color for color in PALETTE if color not in named.values()] or PALETTE)
    return {label: named.get(label) or next(spare) for label in distinct}


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most // 2 - 1) :]}"


def text_width(text: str) -> float:
    """An estimate, as the font is the page's."""
    wide = sum(letter in "MWmw@%&<>…" or unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return _WIDE_CHARACTER_WIDTH * wide + _CHARACTER_WIDTH * (len(text) - wide)


def escape(text: object, most: int = 100) -> str:
    """Text for HTML or SVG, cut short, and without what XML forbids."""
    plain = re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(text))
    return html.escape(shortened(plain, most))


def as_image(svg: str) -> str:
    """An image cannot take the colour of the page, so it gets one that suits both themes."""
    return svg.replace("<svg ", '<svg color="#808080" ', 1)


def as_html(svg: str) -> str:
    """The picture itself, or an image of it in a notebook that is not trusted.

    Such a notebook drops SVG but keeps its text. It drops the style sheet too, which leaves that text hidden.
    """
    source = base64.b64encode(as_image(svg).encode()).decode()
    return (
        "<style>style+.nimgames-picture{display:inline!important}style+.nimgames-picture+img{display:none}</style>"
        f'<span class="nimgames-picture" style="display:none">{svg}</span>'
        f'<img alt="a picture" src="data:image/svg+xml;base64,{source}">'
    )


class Canvas:
    """Grows to hold what is drawn. A piece has a name, by which it is marked and clicked.

    `moves` are the pieces of each move to mark. Those of the first are filled, and the others are outlined.
    """

    def __init__(self, moves: Sequence[frozenset[str]] = (), prefix: str = "") -> None:
        self.moves, self._prefix = moves, prefix
        self.filled, self.marked = frozenset().union(*moves[:1]), frozenset().union(*moves)
        self.width = self.height = 0.0
        # How far it reaches before 0, which only a part may.
        self.left = self.top = 0.0
        # The names of all that can be clicked.
        self.pieces: set[str] = set()
        self._elements: list[str] = []

    @contextlib.contextmanager
    def below(self, prefix: str) -> Iterator["Canvas"]:
        """A canvas under what is drawn so far, for the pieces whose names have this prefix. It is moved to fit."""
        moves = [frozenset(name[len(prefix) :] for name in move if name.startswith(prefix)) for move in self.moves]
        part, top = Canvas(moves, self._prefix + prefix), round(self.height) + 6
        yield part
        x, y = -round(part.left), top - round(part.top)
        self.add("g", x + part.width, y + part.height, "".join(part._elements), transform=f"translate({x} {y})")
        self.pieces |= part.pieces

    def _reach(self, left: float, top: float) -> None:
        self.left, self.top = min(self.left, left), min(self.top, top)

    def add(self, tag: str, right: float, bottom: float, text: str = "", **attributes: object) -> None:
        self.width, self.height = max(self.width, right), max(self.height, bottom)
        if name := attributes.get("data_pick"):
            self.pieces.add(str(name))
        shown = {name: round(value, 1) if isinstance(value, float) else value for name, value in attributes.items()}
        listed = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in shown.items() if value != "")
        self._elements.append(f"<{tag}{listed}>{text}</{tag}>")

    def _piece(self, name: str, usual: str) -> dict[str, Any]:
        """The attributes of a piece. A ring tells a marked one apart without colour."""
        look: dict[str, Any] = {"fill": usual or PIECE, "data_pick": name and self._prefix + name}
        # A piece whose own colour matters keeps it.
        if name in self.filled and not usual:
            return look | {"fill": MARK, "stroke": "currentColor"}
        if name in self.marked:
            return look | {"stroke": MARK, "stroke_width": 4 if name in self.filled else 2.5}
        return look

    def text(
        self, x: float, y: float, text: object, anchor: str = "start", fill: str = "currentColor", most: int = 100
    ) -> None:
        width = text_width(shortened(str(text), most))
        right = x + width * {"start": 1, "middle": 0.5, "end": 0}[anchor]
        self._reach(right - width, y - 8)
        self.add(
            "text",
            right,
            y + 9,
            escape(text, most),
            x=x,
            y=y + 4.5,
            text_anchor=anchor,
            fill=fill,
            pointer_events="none",
        )

    def disc(self, x: float, y: float, radius: float, name: str = "", usual: str = "") -> None:
        self._reach(x - radius, y - radius)
        self.add("circle", x + radius, y + radius, cx=x, cy=y, r=radius, **self._piece(name, usual))

    def ring(self, x: float, y: float, radius: float, stroke: str) -> None:
        self._reach(x - radius, y - radius)
        self.add("circle", x + radius, y + radius, cx=x, cy=y, r=radius, fill="none", stroke=stroke)

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        name: str = "",
        usual: str = "",
        opacity: float = 1,
        corner: float = 3,
    ) -> None:
        self._reach(x, y)
        look = self._piece(name, usual) | {"rx": corner, "fill_opacity": opacity}
        self.add("rect", x + width, y + height, "", x=x, y=y, width=width, height=height, **look)

    def curve(self, points: Collection[tuple[float, float]], stroke: str, width: float, name: str = "") -> None:
        """A line through two points, or a Bézier curve by three or four."""
        start, *rest = (f"{x:.1f},{y:.1f}" for x, y in points)
        xs, ys = (_along(coordinates) for coordinates in zip(*points, strict=True))
        right, bottom = max(xs), max(ys)
        self._reach(min(xs), min(ys))
        if name in self.marked:
            stroke, width = MARK, width + 3 * (name in self.filled)
        look = {"fill": "none", "stroke": stroke, "stroke_width": width, "stroke_linecap": "round"}
        look |= {"data_pick": self._prefix + name} if name else {"pointer_events": "none"}
        self.add("path", right, bottom, "", d=f"M{start}{'LQC'[len(rest) - 1]}{' '.join(rest)}", **look)

    def svg(self, label: str) -> str:
        width, height = round(self.width) + 12, round(self.height) + 12
        least = f"min-width:{round(_LEAST_SCALE * width)}px;" if width > _WIDE_PICTURE else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="-6 -6 {width} {height}" '
            f'role="img" aria-label="{escape(label)}" font-family="sans-serif" font-size="13" '
            f'style="{least}max-width:100%;height:auto">{"".join(self._elements)}</svg>'
        )


def _along(controls: Sequence[float]) -> list[float]:
    """One coordinate of some points on a Bézier curve, which may stay far from its control points."""
    degree = len(controls) - 1
    return [
        sum(math.comb(degree, i) * time**i * (1 - time) ** (degree - i) * each for i, each in enumerate(controls))
        for time in (step / 32 for step in range(33))
    ]
