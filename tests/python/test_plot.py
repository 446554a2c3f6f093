"""Plots."""

import itertools
import math
import re
import xml.etree.ElementTree as ET

import pytest

import nimgames as ng


def test_plots_draw_on_the_axes_given(nimgames, tmp_path):
    from matplotlib.figure import Figure

    own = ng.Game.from_options(lambda text: [text[1:]] if text else [])
    plots = [
        (ng.plot.sequence, ng.Octal("0.16"), 600_000),
        (ng.plot.sequence, ng.Nim(), 0),
        (ng.plot.histogram, ng.Nim(), 9),
        (ng.plot.histogram, ng.Nim(), 0),
        (ng.plot.sequence, ng.Game.from_options(range), 9),
        (ng.plot.histogram, ng.RaceTo(), 9),
    ]
    plots += [
        (ng.plot.table, ng.Nim(), 8, range(3, 9)),
        (ng.plot.p_positions, ng.Wythoff(), 9, 9),
        (ng.plot.graph, own, "$\\frac$"),
    ]
    for plot, *arguments in plots:
        axes = Figure().subplots()
        assert plot(*arguments, ax=axes) is axes
        axes.figure.savefig(tmp_path / "plot.png")
    axes = ng.plot.sequence(ng.Officers(), 100_000, ax=Figure().subplots())
    assert (axes.images[0].get_array().sum(), len(axes.lines[0].get_xdata())) == (100_000, 1583)
    assert nimgames("sequence", "0.77", "-n", 99, "--plot", "kayles.svg").returncode == 0
    ET.parse(tmp_path / "kayles.svg")


def test_every_sequence_of_numbers_can_be_plotted(nimgames, tmp_path):
    from matplotlib.figure import Figure

    def drawn(plot, *arguments):
        return plot(*arguments, ax=Figure().subplots())

    axes = drawn(ng.plot.sequence, ng.CoinTurning([1, 2, 3]), 4)
    assert (axes.get_xlabel(), axes.lines[0].get_ydata().tolist()) == ("coin", [1, 2, 4, 7])
    evens = ng.Rule("n if n % 2 == 0 -> n - 2")
    assert drawn(ng.plot.sequence, evens, 4).lines[0].get_ydata().tolist() == [0, None, 1, None]
    assert drawn(ng.plot.sequence, evens, 30_000).images[0].get_array().sum() == 15_000
    assert drawn(ng.plot.histogram, evens, 10).patches[0].get_data().values.tolist() == [3, 2]
    for plot, game, n, cause in [
        (ng.plot.sequence, ng.Rule("n -> n - 1; n + 1 if n < 5", loopy=True), 8, "can loop"),
        (ng.plot.sequence, ng.CoinTurning(None), 2000, "too large to draw"),
        (ng.plot.histogram, ng.CoinTurning(None), 60, "a bar for each value"),
    ]:
        with pytest.raises(ValueError, match=cause):
            drawn(plot, game, n)
    assert nimgames("sequence", "CoinTurning(range(1, 4))", "-n", 4, "--plot", "coins.svg").stdout == "1\n2\n4\n7\n"
    assert nimgames("table", "n -> n - k * k", 4, "--plot", "rule.svg").stdout == "0\n1\n0\n1\n"
    assert [ET.parse(path).getroot().tag[-3:] for path in tmp_path.glob("*.svg")] == ["svg", "svg"]


def test_the_graph_of_a_game_with_cycles_draws_each_move_once():
    from matplotlib.figure import Figure
    from matplotlib.text import Annotation

    game = ng.Game.from_options({0: [], 1: [0], 2: [1, 3], 3: [2, 3]}.get, loopy=True)
    axes = ng.plot.graph(game, 2, ax=Figure().subplots())
    assert (len(axes.lines), sum(isinstance(text, Annotation) for text in axes.texts)) == (3, 2)


def test_every_bar_of_a_histogram_has_a_height():
    heights = re.findall(r'<rect [^>]*height="([^"]*)"', ng.Officers().survey(20_000)._repr_html_())
    assert len(heights) > 50
    assert all(0 <= float(height) <= 80 for height in heights)


def test_a_large_plot_keeps_the_share_of_p_positions():
    from matplotlib.figure import Figure

    game = ng.VectorSubtraction([(1, 0), (0, 2), (3, 1)])
    shares = ng.plot.p_positions(game, 1000, 1000, ax=Figure().subplots()).images[0].get_array()
    assert shares.filled(0).mean() == pytest.approx(game.p_table(1000, 1000).mean())
    dots = ng.plot.p_positions(ng.Nim(), 4, 4, rest=[3], ax=Figure().subplots()).lines[0].get_xydata()
    assert dots.tolist() == [[3, 0], [2, 1], [1, 2], [0, 3]]
    numbers = [text.get_text() for text in ng.plot.table(ng.Nim(), 2, 2, rest=[4], ax=Figure().subplots()).texts]
    assert numbers == ["4", "5", "5", "4"]


@pytest.mark.parametrize("plot", [ng.plot.table, ng.plot.p_positions])
@pytest.mark.parametrize("sizes", [(3, 200), (200, 3), (3, 60), (2, 1000), (range(0, 500, 50), 10)])
def test_a_long_table_fills_its_axes(plot, sizes):
    from matplotlib.figure import Figure

    axes = plot(ng.Nim(), *sizes, ax=Figure().subplots())
    axes.figure.draw_without_rendering()
    assert min(axes.get_window_extent().size) > 300
    assert plot(ng.Nim(), 30, 40, ax=Figure().subplots()).get_aspect() == 1


@pytest.mark.parametrize("plot", [ng.plot.table, ng.plot.p_positions])
@pytest.mark.parametrize("columns", [200, 2000])
def test_the_rows_of_a_long_table_do_not_blur(plot, columns):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasAgg(Figure())
    axes = plot(ng.Rule("a, b -> a - 1, b"), 3, columns, ax=canvas.figure.subplots())
    canvas.draw()
    places = axes.transData.transform([(columns / 2, row) for row in (0, 0.45, 0.55, 1)]).astype(int)
    colors = [tuple(canvas.buffer_rgba()[-y, x, part] for part in range(3)) for x, y in places.tolist()]
    assert [math.dist(*pair) < 3 for pair in itertools.pairwise(colors)] == [True, False, True]
