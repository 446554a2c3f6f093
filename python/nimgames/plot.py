"""Plots on matplotlib, which the `notebook` extra installs. Each takes `ax=` and returns the axes."""

import collections
import graphlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np

from nimgames import _core
from nimgames._catalogue.codes import TakeAndBreak
from nimgames._catalogue.coins import CoinTurning
from nimgames._catalogue.heap import HeapGame
from nimgames._display.svg import MARK, PIECE
from nimgames._game.game import Game
from nimgames._positions.shapes import Shape
from nimgames._run.errors import CycleError, PositionError
from nimgames._run.extras import require
from nimgames._run.integers import integer, show
from nimgames._values.answers import Outcome

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["graph", "histogram", "p_positions", "sequence", "table"]
__dir__ = __all__.copy

_MOST_DOTS, _COLUMNS, _ROWS = 20_000, 800, 400
_MOST_POSITIONS = 150
_MOST_BARS = 10**7
_MOST_STRETCH, _MOST_SHARP_CELLS, _MOST_COPIED_CELLS = 3, 300, 2 * 10**6
_MOST_NUMBERED, _MOST_DOTS_IN_LINE, _MOST_SQUARES_IN_LINE = 20, 70, 200
_FILLS = {Outcome.P: "#f7c27f", Outcome.N: "#cfe0f5", Outcome.D: "#d0d0d0"}


def _axes(ax: "Axes | None", **labels: str) -> "Axes":
    axes: Axes = ax or require("matplotlib.pyplot", "notebook").subplots(layout="constrained")[1]
    axes.set(**{name: _text(label, 60) for name, label in labels.items()})
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(_whole_ticks())
    return axes


def _whole_ticks() -> Any:
    return require("matplotlib.ticker", "notebook").MaxNLocator(
        "auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1
    )


def _blues(lightest: str = "#b9d3f2") -> Any:
    return require("matplotlib.colors", "notebook").LinearSegmentedColormap.from_list("", [lightest, "#08306b"])


def _text(text: str, most: int) -> str:
    """Between dollar signs, matplotlib would read a formula."""
    return (text if len(text) <= most else f"{text[: most - 1]}…").replace("$", r"\$")


def _refuse_cycles(game: Game) -> None:
    if game._is_loopy():
        raise ValueError("where play can loop, values need not be numbers; draw p_positions or the graph")


def _values(game: Game, n: SupportsIndex) -> Any:
    """A number outside a rule's domain has the value -1."""
    if isinstance(game, HeapGame | CoinTurning):
        values = game.sequence(n)
        if values.dtype == object:
            raise ValueError("values from 2^63 on are too large to draw")
        return values
    if not isinstance(game, Game) or (
        game._is_from_catalogue and game._position_shape not in (Shape.TOTAL, Shape.NUMBERS)
    ):
        raise TypeError(f"this plot needs a game whose position can be one number, not {type(game).__name__}")
    _refuse_cycles(game)
    return game.table(range(integer(n, "n")))


def _unit(game: Game) -> str:
    return "coin" if isinstance(game, CoinTurning) else "heap"


def _title(game: Game, misere: bool) -> str:
    return f"Misère {game._title()}" if misere else game._title()


def sequence(game: Game, n: SupportsIndex, *, ax: "Axes | None" = None) -> "Axes":
    """The values of heaps 0 to n - 1: dots, or a density if they are many. Rare heaps and a proved period are marked.

    >>> ng.plot.sequence(ng.Kayles(), 200).get_xlabel()
    'heap'
    """
    values = _values(game, n)
    axes, count = _axes(ax, title=game._title(), xlabel=_unit(game), ylabel="Grundy value"), len(values)
    if count <= _MOST_DOTS:
        axes.plot(np.ma.masked_less(values, 0), ".", color=PIECE, markersize=6 if count < 500 else 2)
    else:
        _draw_density(axes, values, _unit(game))
    most_rare = min(count // 10, _MOST_DOTS)
    if isinstance(game, TakeAndBreak) and (rare := _core.rare_heaps(game.code, values.view(np.uint32), most_rare)):
        axes.plot(rare, values[rare], "x", color=MARK, markersize=5, clip_on=False, zorder=3, label="rare heaps")
    found = game.period(count, progress=False) if isinstance(game, HeapGame) else None
    if found and found.preperiod < count:
        axes.axvspan(
            found.preperiod,
            min(found.preperiod + found.period, count),
            color="grey",
            alpha=0.3,
            label=found._in_words(),
        )
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2, frameon=False)
    return axes


def _draw_density(axes: "Axes", values: Any, unit: str) -> None:
    top = int(values.max(initial=0)) + 1
    values_in_row = -(-top // _ROWS)
    rows = -(-top // values_in_row)
    columns = np.array_split(values, _COLUMNS)
    density = [np.bincount(column[column >= 0] // values_in_row, minlength=rows) for column in columns]
    image = axes.imshow(
        np.ma.masked_equal(density, 0).T,
        origin="lower",
        aspect="auto",
        extent=(0, len(values), -0.5, rows * values_in_row - 0.5),
        norm="log",
        cmap=_blues(),
        interpolation="nearest",
    )
    axes.figure.colorbar(image, ax=axes, label=f"{unit}s")


def _count_values(values: Any) -> Any:
    if values.max(initial=0) >= _MOST_BARS:
        raise ValueError(f"a histogram has a bar for each value, and takes none from {_MOST_BARS} on")
    return np.bincount(values[values >= 0])


def histogram(game: Game, n: SupportsIndex, *, ax: "Axes | None" = None) -> "Axes":
    """How many of heaps 0 to n - 1 have each value, on a logarithmic scale that shows the rare ones.

    >>> ng.plot.histogram(ng.Officers(), 5000).get_yscale()
    'log'
    """
    counts = game.survey(n).histogram if isinstance(game, HeapGame) else _count_values(_values(game, n))
    axes = _axes(ax, title=game._title(), xlabel="Grundy value", ylabel=f"{_unit(game)}s")
    axes.stairs(counts, np.arange(len(counts) + 1) - 0.5, fill=True, color=PIECE)
    axes.set_ylim(0.5, 2 * counts.max(initial=1))
    axes.set_yscale("log")
    return axes


def _grid(
    game: Game, rows: Any, cols: Any, rest: Iterable[SupportsIndex], misere: bool, ax: "Axes | None"
) -> tuple["Axes", range, range, list[list[int]]]:
    """The axes, the sizes of the first two heaps, and an axis of one size for each further heap."""
    down, across = (size if isinstance(size, range) else range(integer(size, "a size", 1)) for size in (rows, cols))
    if not down or not across:
        raise ValueError("there must be at least one row and one column")
    fixed = [integer(heap, "a heap in rest") for heap in rest]
    unnamed = ["row", "column"] if game._position_shape is Shape.COIN_BOARD else ["first heap", "second heap"]
    names = rule[1] if (rule := game._rule()) and len(rule[1]) > 1 else unnamed
    others = f", beside {', '.join(map(show, fixed))}" if fixed else ""
    axes = _axes(ax, title=_title(game, misere), xlabel=f"{names[1]}{others}", ylabel=names[0])
    return axes, down, across, [[heap] for heap in fixed]


def _edges(line: range) -> tuple[float, float]:
    return line[0] - line.step / 2, line[-1] + line.step / 2


def _aspect(down: range, across: range) -> Literal["equal", "auto"]:
    """One scale on both axes keeps slopes true, but would make a strip of a long table."""
    shorter, longer = sorted(len(line) * abs(line.step) for line in (down, across))
    return "equal" if longer <= _MOST_STRETCH * shorter else "auto"


def _draw_cells(axes: "Axes", cells: Any, aspect: Literal["equal", "auto"], **style: Any) -> Any:
    """Where several cells share a pixel, their colours are mixed, and not their values."""
    if aspect == "auto":
        # Mixing works in both directions, and would blur the few rows of a long table into each other.
        if max(cells.shape) <= _MOST_SHARP_CELLS:
            style["interpolation"] = "nearest"
        else:
            copies = min(_MOST_SHARP_CELLS // min(cells.shape), _MOST_COPIED_CELLS // cells.size)
            cells = cells.repeat(max(copies, 1), axis=np.argmin(cells.shape))
    return axes.imshow(cells, aspect=aspect, origin="lower", interpolation_stage="rgba", **style)


def table(
    game: Game,
    rows: SupportsIndex | range,
    cols: SupportsIndex | range,
    *,
    rest: Iterable[SupportsIndex] = (),
    misere: bool = False,
    ax: "Axes | None" = None,
) -> "Axes":
    """The values of two heaps, as colours, with 0 in orange. A small table has its numbers too.

    Each size is a count from 0, or a range. `rest` is the further heaps, which are the same in every cell.

    >>> len(ng.plot.table(ng.Wythoff(), 30, 40).images), len(ng.plot.table(ng.Nim(), 4, 4, rest=[3]).texts)
    (1, 16)
    """
    _refuse_cycles(game)
    axes, down, across, others = _grid(game, rows, cols, rest, misere, ax)
    values = game.table(down, across, *others, misere=misere).reshape(len(down), len(across))
    colors, top = _blues().with_extremes(under=MARK), max(int(values.max()), 1) + 0.5
    shown = np.ma.masked_less(values.astype(float), 0)
    extent = (*_edges(across), *_edges(down))
    image = _draw_cells(axes, shown, _aspect(down, across), cmap=colors, vmin=0.5, vmax=top, extent=extent)
    label = f"{'misère ' * misere}Grundy value (0 is orange)"
    axes.figure.colorbar(image, ax=axes, label=label, extend="min", ticks=_whole_ticks())
    if max(values.shape) <= _MOST_NUMBERED and top < 1000:
        for (row, col), value in np.ndenumerate(values):
            if value >= 0:
                ink, size = "white" if value > 0.55 * top else "black", min(11, 120 / max(values.shape))
                axes.text(across[col], down[row], str(value), color=ink, size=size, ha="center", va="center")
    return axes


def p_positions(
    game: Game,
    rows: SupportsIndex | range,
    cols: SupportsIndex | range,
    *,
    rest: Iterable[SupportsIndex] = (),
    misere: bool = False,
    ax: "Axes | None" = None,
) -> "Axes":
    """The pairs of heaps that are P-positions: dots, or where those would overlap, their share of each small block.

    The sizes and `rest` are as in `table`.

    >>> ng.plot.p_positions(ng.Wythoff(), 3, 3).lines[0].get_xydata().tolist()
    [[0.0, 0.0], [2.0, 1.0], [1.0, 2.0]]
    """
    axes, down, across, others = _grid(game, rows, cols, rest, misere, ax)
    is_p = game.p_table(down, across, *others, misere=misere).reshape(len(down), len(across))
    if max(is_p.shape) > _MOST_DOTS_IN_LINE:
        _draw_shares(axes, is_p, down, across)
        return axes
    first, second = np.nonzero(is_p)
    size = min(6, 220 / max(is_p.shape))
    axes.plot(np.take(across, second), np.take(down, first), "o", color=PIECE, markersize=size, markeredgewidth=0)
    axes.set(xlim=(min(across) - 1, max(across) + 1), ylim=(min(down) - 1, max(down) + 1), aspect=_aspect(down, across))
    return axes


def _draw_shares(axes: "Axes", is_p: Any, down: range, across: range) -> None:
    """Counts in blocks of one size, as sampling would draw stripes that are not there. A long table keeps its rows."""
    aspect, sides = _aspect(down, across), [-(-length // _MOST_SQUARES_IN_LINE) for length in is_p.shape]
    if aspect == "equal":
        sides = [max(sides)] * 2
    starts = [np.arange(0, length, side) for length, side in zip(is_p.shape, sides, strict=True)]
    counts = np.array([np.add.reduceat(is_p[row : row + sides[0]].sum(axis=0), starts[1]) for row in starts[0]])
    areas = np.outer(*(np.diff(start, append=length) for start, length in zip(starts, is_p.shape, strict=True)))
    # The last blocks may be cut short, so they reach past the edge, and are cut off there.
    padded = [
        range(line.start, line.start + len(start) * side * line.step, line.step)
        for line, start, side in zip((down, across), starts, sides, strict=True)
    ]
    shares, extent = np.ma.masked_equal(counts / areas, 0), (*_edges(padded[1]), *_edges(padded[0]))
    image = _draw_cells(axes, shares, aspect, cmap=_blues("#86b1e8"), vmin=0, vmax=1, extent=extent)
    axes.set(xlim=_edges(across), ylim=_edges(down))
    if max(sides) > 1:
        axes.figure.colorbar(image, ax=axes, label=f"share of P-positions in a block of {sides[0]} by {sides[1]}")


def graph(game: Game, position: Any, *, misere: bool = False, ax: "Axes | None" = None) -> "Axes":
    """Every position that play can reach, up to 150, with the P-positions and the moves to them marked.

    >>> len(ng.plot.graph(ng.Nim(), [1, 2]).lines)
    7
    """
    options = _reachable(game, position)
    outcomes = {each: game.outcome(each, misere=misere) for each in options}
    places = _layers(_without_cycles(options) if game._is_loopy() else options)
    axes = _axes(ax, title=_title(game, misere))
    legend = f"P-positions are orange{', and draws are grey' * (Outcome.D in outcomes.values())}."
    axes.text(0.5, -0.5, legend, ha="center")
    drawing = game._drawing()
    for each, (x, y) in places.items():
        for option in options[each]:
            _draw_move(axes, (x, y), places[option], outcomes[option] is Outcome.P)
        box = {"boxstyle": "round", "facecolor": _FILLS[outcomes[each]], "edgecolor": "none"}
        label = drawing.text(each)
        font, most = ({"family": "monospace", "size": 7}, 60) if "\n" in label else ({"size": 9}, 24)
        axes.text(x, y, _text(label, most), font, ha="center", va="center", color="black", bbox=box)
    axes.set(xlim=(0, 1), ylim=(-0.5, max(y for _, y in places.values()) + 0.5))
    axes.set_axis_off()
    return axes


def _draw_move(axes: "Axes", start: tuple[float, int], end: tuple[float, int], is_to_p: bool) -> None:
    """A move goes down the page, bent round the layers that it skips. One that closes a cycle is an arrow instead."""
    color, width = (MARK, 1.5) if is_to_p else ("grey", 0.5)
    if end == start:
        axes.annotate("↻", start, (12, 4), textcoords="offset points", color=color, size=14)
    elif end[1] >= start[1]:
        style = {"arrowstyle": "->", "connectionstyle": "arc3,rad=-0.3", "shrinkA": 12, "shrinkB": 12}
        axes.annotate("", end, start, arrowprops=style | {"color": color})
    else:
        bend = np.sin(np.linspace(0, np.pi, 20)) * 0.04 * (start[1] - end[1] - 1)
        xs, ys = np.linspace(start, end, 20).T
        axes.plot(xs + bend, ys, color=color, linewidth=width)


def _reachable(game: Game, start: Any) -> dict[Any, list[Any]]:
    """The options of every position that play can reach."""
    waiting = [game._unordered(game._normal_position(start))]
    options: dict[Any, list[Any]] = {}
    while waiting:
        if (position := waiting.pop()) not in options:
            options[position] = list(dict.fromkeys(map(game._unordered, game.options(position))))
            waiting += options[position]
        if len(options) > _MOST_POSITIONS:
            raise PositionError(f"play can reach more than {_MOST_POSITIONS} positions, which are too many to draw")
    return options


def _without_cycles(options: dict[Any, list[Any]]) -> dict[Any, list[Any]]:
    """Leaves out the moves that close a cycle in a depth-first walk."""
    kept: dict[Any, list[Any]] = {}

    def visit(position: Any, path: set[Any]) -> None:
        kept[position] = [option for option in options[position] if option not in path]
        for option in kept[position]:
            if option not in kept:
                visit(option, path | {option})

    start = next(iter(options))
    visit(start, {start})
    return kept


def _layers(options: dict[Any, list[Any]]) -> dict[Any, tuple[float, int]]:
    """A position stands as high as the longest play from it."""
    heights: dict[Any, int] = {}
    layers = collections.defaultdict(list)
    try:
        order: Iterable[Any] = list(graphlib.TopologicalSorter(options).static_order())
    except graphlib.CycleError as error:
        raise CycleError(f"play can return to a position: {' -> '.join(map(show, error.args[1][::-1]))}") from None
    for each in order:
        heights[each] = max((heights[option] + 1 for option in options[each]), default=0)
        layers[heights[each]].append(each)
    return {
        each: ((i + 1) / (len(layer) + 1), height) for height, layer in layers.items() for i, each in enumerate(layer)
    }
