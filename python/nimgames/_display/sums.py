"""Draws a sum of games, one under the other."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from nimgames._display.pieces import Drawing, Picks
from nimgames._display.svg import Canvas

MOST_TERMS = 6
# Each move of a list has its ways, which multiply over the games.
_MOST_IMPLIED = 64


class Terms(Drawing):
    """A piece's name starts with the place of its game in the sum."""

    def __init__(self, terms: Sequence[tuple[str, Drawing]]) -> None:
        self._terms = terms

    def draw(self, canvas: Canvas, position: Any) -> None:
        for place, (title, drawing) in enumerate(self._terms):
            canvas.text(0, canvas.height + (18 if place else 8), title)
            if position[place] is None:
                canvas.text(12, canvas.height + 9, "gone")
                continue
            with canvas.below(f"{place}/") as part:
                drawing.draw(part, position[place])
        if len(position) > len(self._terms):
            canvas.text(0, canvas.height + 18, f"and {len(position) - len(self._terms)} more games")

    def taken(self, before: Any, after: Any) -> list[Picks]:
        return [
            _named(place, picks)
            for place, drawing in self._moved(before, after)
            for picks in drawing.taken(before[place], after[place])
        ]

    def implied(self, before: Any, after: Any) -> list[Picks]:
        return [
            _named(place, picks)
            for place, drawing in self._moved(before, after)
            for picks in drawing.implied(before[place], after[place])
        ]

    def _moved(self, before: Any, after: Any) -> list[tuple[int, Drawing]]:
        return [
            (place, drawing)
            for place, (_, drawing) in enumerate(self._terms)
            if after[place] is not None and before[place] != after[place]
        ]

    def refusal(self, name: str) -> str | None:
        number, _, piece = name.partition("/")
        return self._terms[int(number)][1].refusal(piece)

    def clicked(self, position: Any, name: str, chosen: Picks) -> Picks:
        number, _, piece = name.partition("/")
        place, prefix = int(number), f"{number}/"
        within = frozenset(each.removeprefix(prefix) for each in chosen if each.startswith(prefix))
        return _named(place, self._terms[place][1].clicked(position[place], piece, within))


class JointTerms(Terms):
    """For a move that is made in several games at once."""

    def taken(self, before: Any, after: Any) -> list[Picks]:
        """In a game where the move has no pieces, those of the others must do."""
        moved = self._moved(before, after)
        return _joined({place: drawing.taken(before[place], after[place]) for place, drawing in moved})

    def implied(self, before: Any, after: Any) -> list[Picks]:
        ways, has_more = {}, False
        for place, drawing in self._moved(before, after):
            direct = set(drawing.taken(before[place], after[place]))
            ways[place] = [*direct.union(drawing.implied(before[place], after[place]))]
            has_more |= len(ways[place]) > len(direct)
        return _joined(ways) if has_more and math.prod(len(own) or 1 for own in ways.values()) <= _MOST_IMPLIED else []

    def clicked(self, position: Any, name: str, chosen: Picks) -> Picks:
        prefix = name[: name.index("/") + 1]
        elsewhere = frozenset(each for each in chosen if not each.startswith(prefix))
        return elsewhere | super().clicked(position, name, chosen)


def _named(place: int, picks: Picks) -> Picks:
    return frozenset(f"{place}/{name}" for name in picks)


def _joined(ways: dict[int, list[Picks]]) -> list[Picks]:
    """Each choice of one way from every game that has any."""
    named = [[_named(place, picks) for picks in dict.fromkeys(own)] for place, own in ways.items() if own]
    return [frozenset().union(*picks) for picks in itertools.product(*named)] if named else []
