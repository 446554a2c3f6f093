"""Draws coins in a row or on a board."""

from typing import Any

from nimgames._display.pieces import MOST_IN_ROW, MOST_ROWS, Drawing, Picks
from nimgames._display.svg import PALE, Canvas

_STEP = 30


def _place(coin: Any) -> tuple[int, int]:
    return coin if isinstance(coin, tuple) else (0, coin)


def _name(coin: Any) -> str:
    return "{}:{}".format(*_place(coin))


class Coins(Drawing):
    """Every coin up to the last head, as no later one can be turned."""

    def draw(self, canvas: Canvas, position: Any) -> None:
        heads = set(map(_place, position))
        rows, columns = (1 + max((coin[axis] for coin in heads), default=0) for axis in (0, 1))
        is_board = any(isinstance(coin, tuple) for coin in position)
        left = 16 + _STEP * is_board
        for column in range(min(columns, MOST_IN_ROW)):
            canvas.text(left + _STEP * column, 6, column, "middle")
        for row in range(min(rows, MOST_ROWS)):
            y = _STEP * (row + 1)
            if is_board:
                canvas.text(20, y, row, "end")
            for column in range(min(columns, MOST_IN_ROW)):
                x, is_head = left + _STEP * column, (row, column) in heads
                canvas.disc(x, y, 12, _name((row, column)), "" if is_head else PALE)
                canvas.text(x, y, "H" if is_head else "T", "middle", "#000")
        if hidden := sum(row >= MOST_ROWS or column >= MOST_IN_ROW for row, column in heads):
            canvas.text(0, canvas.height + 12, f"and {hidden} more head{'s' * (hidden > 1)} beyond these coins")

    def taken(self, before: Any, after: Any) -> list[Picks]:
        return [frozenset(map(_name, set(before) ^ set(after)))]
