"""Draws positions that are made of counters, squares and stacks, and says which pieces a move takes."""

import itertools
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from nimgames._core import Split
from nimgames._display.svg import RED, Canvas, colors_of, shortened, text_width
from nimgames._run.integers import show

Picks = frozenset[str]

MOST_ROWS, MOST_IN_ROW = 24, 36
_STEP, _CELL = 22, 30
_MOST_COINS, _MOST_TILES, _LONGEST_NAME = 10, 16, 24


class Drawing:
    """For any position: its text."""

    # What a player must know to read the picture or the text.
    legend = ""

    def draw(self, canvas: Canvas, position: Any) -> None:
        canvas.text(0, 8, show(position))

    def text(self, position: Any) -> str:
        """For a terminal or a label."""
        return show(position)

    def taken(self, before: Any, after: Any) -> list[Picks]:
        """The pieces that a move is about, in each of the ways to point at it."""
        return []

    def implied(self, before: Any, after: Any) -> list[Picks]:
        """Further ways to point at a move, which count where no move is about just those pieces."""
        return []

    def refusal(self, name: str) -> str | None:
        """Why no move takes a piece, if the picture knows."""
        return None

    def clicked(self, position: Any, name: str, chosen: Picks) -> Picks:
        """What is chosen after a click on a piece."""
        return chosen ^ {name}


def _names(row: int, columns: range) -> Picks:
    return frozenset(f"{row}:{column}" for column in columns)


def _say_more(canvas: Canvas, count: int, what: str) -> None:
    if count > MOST_ROWS:
        canvas.text(0, canvas.height + 12, f"and {count - MOST_ROWS} more {what}")


class Heaps(Drawing):
    """If the game can split a heap, a click is about one counter. Else it takes those to its right too."""

    def __init__(self, can_split: Callable[[], bool] = lambda: False) -> None:
        self._can_split = can_split

    def draw(self, canvas: Canvas, position: Any) -> None:
        self._draw_rows(canvas, position, ())

    def _draw_rows(self, canvas: Canvas, position: Any, titles: Sequence[str]) -> None:
        left = max(map(text_width, titles), default=0)
        for row, heap in enumerate(position[:MOST_ROWS]):
            y = 10 + (_STEP + 4) * row
            if titles:
                canvas.text(left, y, titles[row], "end")
            if heap > MOST_IN_ROW:
                canvas.box(left + 29, y - 9, 320, 18, f"{row}:all")
                canvas.text(left + 37, y, show(heap), fill="#000", most=40)
                continue
            canvas.text(left + 20, y, heap, "end")
            for column in range(heap):
                canvas.disc(left + 38 + _STEP * column, y, 9, f"{row}:{column}")
        _say_more(canvas, len(position), "heaps")

    def taken(self, before: Any, after: Any) -> list[Picks]:
        changed = [row for row, (old, new) in enumerate(zip(before, after, strict=False)) if old != new]
        extra_parts = len(after) - len(before)
        if extra_parts:
            # The heaps after a split have only moved along.
            changed = changed[:1]
        bars = frozenset(f"{row}:all" for row in changed if before[row] > MOST_IN_ROW)
        changed = [row for row in changed if before[row] <= MOST_IN_ROW]
        if not (extra_parts and changed):
            from_right = (_names(row, range(after[row], before[row])) for row in changed)
            from_left = (_names(row, range(before[row] - after[row])) for row in changed)
            return [bars.union(*from_right), bars.union(*from_left)]
        row = changed[0]
        parts = after[row : row + 1 + extra_parts]
        count = before[row] - sum(parts)
        if not count:
            # A split that takes nothing is shown by its smallest part.
            return [_names(row, range(parts[0]))]
        return [_names(row, range(first, first + count)) for first in (parts[0], sum(parts[1:]))]

    def implied(self, before: Any, after: Any) -> list[Picks]:
        """The parts of a split may lie in any order. If it takes nothing, any of them stands for it."""
        if len(after) <= len(before):
            return []
        row = next(row for row, heap in enumerate(before) if heap != after[row])
        if before[row] > MOST_IN_ROW:
            return []
        parts = after[row : row + 1 + len(after) - len(before)]
        if not (count := before[row] - sum(parts)):
            return [_names(row, end) for part in parts for end in (range(part), range(before[row] - part, before[row]))]
        firsts = {0}
        for part in parts:
            firsts |= {first + part for first in firsts}
        return [_names(row, range(first, first + count)) for first in firsts - {0, sum(parts)}]

    def clicked(self, position: Any, name: str, chosen: Picks) -> Picks:
        row, _, column = name.partition(":")
        if not column.isdigit() or self._can_split():
            return chosen ^ {name}
        others = frozenset(pick for pick in chosen if not pick.startswith(f"{row}:"))
        rest = _names(int(row), range(int(column), position[int(row)]))
        return others if chosen - others == rest else others | rest


class Numbers(Heaps):
    """A rule's position, as heaps with names. It may be one bare number. A move is about the counters that go.

    So many of the first heaps are sorted. A sum has the rows of one part after another, and its moves have no pieces.
    """

    def __init__(self, names: Sequence[str], sorted_heaps: int) -> None:
        super().__init__()
        self._titles, self._sorted = [f"{shortened(name, _LONGEST_NAME)} =" for name in names[:MOST_ROWS]], sorted_heaps
        self.legend = f"A position is {', '.join(names)}." if len(names) > 1 else ""

    def draw(self, canvas: Canvas, position: Any) -> None:
        self._draw_rows(canvas, _as_heaps(position), self._titles * MOST_ROWS)

    def taken(self, before: Any, after: Any) -> list[Picks]:
        if isinstance(before, Split) or isinstance(after, Split):
            return []
        before, after = _as_heaps(before), _as_heaps(after)
        left = tuple(map(min, before, _in_place(before[: self._sorted], after[: self._sorted]) + after[self._sorted :]))
        return [] if left == before else super().taken(before, left)

    def implied(self, before: Any, after: Any) -> list[Picks]:
        """Some of the rows may settle the others, as the heap of Fibonacci Nim settles the most for the next move."""
        picks = next(iter(self.taken(before, after)), frozenset())
        rows: dict[int, Picks] = {}
        for name in picks:
            row = int(name.partition(":")[0])
            rows[row] = rows.get(row, frozenset()) | {name}
        each = [rows[row] for row in sorted(rows)]
        return [*each, *itertools.accumulate(each, operator.or_)] if len(each) > 1 else []

    def clicked(self, position: Any, name: str, chosen: Picks) -> Picks:
        return super().clicked(_as_heaps(position), name, chosen)


def _as_heaps(position: Any) -> Any:
    if isinstance(position, Split):
        return tuple(itertools.chain.from_iterable(map(_as_heaps, position)))
    return position if isinstance(position, tuple) else (position,)


def _in_place(before: tuple[int, ...], after: tuple[int, ...]) -> tuple[int, ...]:
    """Sorted heaps after a move, in such an order that as many as can be are where they were."""
    kept = Counter(before) & Counter(after)
    changed, heaps = iter(sorted((Counter(after) - kept).elements())), []
    for heap in before:
        heaps.append(heap if kept[heap] > 0 else next(changed))
        kept[heap] -= 1
    return tuple(heaps)


class Stairs(Heaps):
    def draw(self, canvas: Canvas, position: Any) -> None:
        steps = position[:MOST_ROWS]
        heights = [19 * min(coins, _MOST_COINS + 1) for coins in steps]
        floor = max((12 * (step + 1) + height for step, height in enumerate(heights)), default=0)
        for step, coins in enumerate(steps):
            x, top = 44 * step, floor - 12 * (step + 1)
            canvas.box(x, top, 43, floor - top, usual="currentColor", opacity=0.3)
            canvas.text(x + 22, floor + 12, show(coins), "middle", most=6)
            if coins > _MOST_COINS:
                canvas.box(x + 13, top - heights[step], 18, heights[step] - 1, f"{step}:all")
                continue
            for coin in range(coins):
                canvas.disc(x + 22, top - 10 - 19 * coin, 9, f"{step}:{coin}")
        _say_more(canvas, len(position), "steps")

    def taken(self, before: Any, after: Any) -> list[Picks]:
        step = next(step for step, coins in enumerate(before) if after[step] < coins)
        if before[step] > _MOST_COINS:
            return [frozenset({f"{step}:all"})]
        return [_names(step, range(after[step], before[step]))]


class Track(Drawing):
    """A total on its way to a target."""

    def __init__(self, target: int) -> None:
        self.target = target

    def draw(self, canvas: Canvas, position: Any) -> None:
        canvas.box(0, 0, 320, 18, usual="currentColor", opacity=0.12)
        canvas.box(0, 0, 320 * position // max(self.target, 1), 18)
        canvas.text(328, 9, f"{show(position)} of {show(self.target)}", most=60)


class Board(Drawing):
    def draw(self, canvas: Canvas, position: Any) -> None:
        for row, cells in enumerate(position):
            for column, cell in enumerate(cells):
                x, y = _CELL * column, _CELL * row
                if cell:
                    canvas.box(x, y, _CELL - 3, _CELL - 3, f"{row}:{column}")
                else:
                    canvas.box(x, y, _CELL - 3, _CELL - 3, usual="currentColor", opacity=0.12)
        # Moves overlap, so a line joins the cells of each.
        for move in filter(None, canvas.moves):
            places = sorted(tuple(map(int, name.split(":"))) for name in move)
            ends = [(_CELL * column + 13.5, _CELL * row + 13.5) for row, column in (places[0], places[-1])]
            canvas.curve(ends, "currentColor", 3)

    def text(self, position: Any) -> str:
        return "\n".join("".join("#" if cell else "." for cell in row) for row in position)

    def taken(self, before: Any, after: Any) -> list[Picks]:
        return [
            frozenset(f"{r}:{c}" for r, row in enumerate(before) for c, cell in enumerate(row) if cell != after[r][c])
        ]


class Chocolate(Drawing):
    """A square stands for its whole bite: all to its right and below."""

    def __init__(self, poisoned: bool) -> None:
        self.poisoned = poisoned
        self.legend = "The corner is poisoned, so it cannot be taken: play ends when only that is left." * poisoned

    def draw(self, canvas: Canvas, position: Any) -> None:
        for row, length in enumerate(position[:MOST_ROWS]):
            for column in range(min(length, MOST_IN_ROW)):
                fill = RED if self.poisoned and row == column == 0 else ""
                canvas.box(_CELL * column, _CELL * row, _CELL - 3, _CELL - 3, f"{row}:{column}", fill)
            if length > MOST_IN_ROW:
                canvas.text(_CELL * MOST_IN_ROW + 4, _CELL * row + 13, f"and {length - MOST_IN_ROW} more")
        if self.poisoned:
            canvas.text(13.5, 13.5, "✕", "middle", "#fff")
        _say_more(canvas, len(position), "rows")

    def taken(self, before: Any, after: Any) -> list[Picks]:
        row = next(row for row, length in enumerate(before) if row >= len(after) or after[row] != length)
        return [_bite(before, row, after[row] if row < len(after) else 0)]

    def refusal(self, name: str) -> str | None:
        return self.legend if self.poisoned and name == "0:0" else None

    def clicked(self, position: Any, name: str, chosen: Picks) -> Picks:
        bite = _bite(position, *map(int, name.split(":")))
        return frozenset() if bite == chosen else bite


def _bite(lengths: Sequence[int], top: int, left: int) -> Picks:
    """The squares of it that are drawn."""
    rows = range(top, min(len(lengths), MOST_ROWS))
    return frozenset().union(*(_names(row, range(left, min(lengths[row], MOST_IN_ROW))) for row in rows))


class Stacks(Drawing):
    def draw(self, canvas: Canvas, position: Any) -> None:
        colors = colors_of(color for color, _ in position[:MOST_ROWS])
        floor = 4 + 11 * max((min(height, _MOST_TILES) for _, height in position[:MOST_ROWS]), default=0)
        for index, (color, height) in enumerate(position[:MOST_ROWS]):
            x, fill = 4 + 58 * index, colors[color]
            top = min(height, _MOST_TILES)
            for tile in range(1, top):
                canvas.box(x, floor - 11 * tile, 44, 9, usual="currentColor", opacity=0.3)
            canvas.box(x, floor - 11 * top, 44, 9, usual=fill)
            canvas.text(x + 22, floor + 10, color, "middle", most=7)
            canvas.text(x + 22, floor + 26, height, "middle", most=7)
            # Clear, and there to be marked and clicked.
            canvas.box(x - 4, floor - 11 * top - 4, 52, 11 * top + 40, str(index), "currentColor", 0)
        _say_more(canvas, len(position), "stacks")

    def taken(self, before: Any, after: Any) -> list[Picks]:
        # Stacks that are alike give the same position in several ways.
        pairs = []
        for upper, (color, height) in enumerate(before):
            rest = [(index, stack) for index, stack in enumerate(before) if index != upper]
            changed = [(index, old, new) for (index, old), new in zip(rest, after, strict=True) if old != new]
            if len(changed) == 1:
                lower, (under, below), merged = changed[0]
                if merged == (color, height + below) and (color == under or height == below):
                    pairs.append(frozenset({str(upper), str(lower)}))
        return pairs
