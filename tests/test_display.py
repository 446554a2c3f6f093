"""Pictures, HTML, plots, and matches without a browser."""

import itertools
import math
import pickle
import random
import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

import nimgames as ng
from nimgames._cli.play import _read_step
from nimgames._display.svg import MARK, escape
from nimgames._play.impartial import Impartial
from nimgames._play.match import Match
from nimgames._play.table import rules_of
from test_conformance import ROWS

HOSTILE = '<script>"&\x00$\\frac$'


def marked(picture):
    return {
        element.get("data-pick")
        for element in ET.fromstring(picture).iter()
        if MARK in (element.get("fill"), element.get("stroke"))
    }


def test_the_winning_moves_are_marked():
    assert marked(ng.Nim().show([3, 4, 5])) == {"0:1", "0:2"}
    assert marked(ng.Nim().show([1, 2, 3])) == set()
    assert marked(ng.Nim().show([1, 1, 3], misere=True)) == {"2:1", "2:2"}
    assert marked(ng.Kayles().show(5)) == {"0:2"}
    assert marked(ng.Chomp().show([3, 3, 3])) == {"1:1", "1:2", "2:1", "2:2"}
    assert marked(ng.Cram().show([[1, 1, 1, 1]])) == {"0:1", "0:2"}
    assert marked(ng.Hackenbush().show([(1, 2), (0, 1), (0, 3)])) == {"0"}
    assert marked(ng.NodeKayles().show({"a": ["b"], "b": ["c"]})) == {"1"}
    assert marked(ng.GameSum([ng.Nim(), ng.Chomp()]).show([[3, 4], [3, 2]])) == {"0/1:3"}
    assert "remove vertex &#x27;b&#x27; and" in ng.NodeKayles().show({"a": ["b"], "b": ["c"]})


@pytest.mark.parametrize(("game", "rules", "positions"), ROWS, ids=[repr(row[0]) for row in ROWS])
def test_every_game_is_drawn_and_the_computer_wins_what_is_won(game, rules, positions):
    chance = random.Random(1)
    for position in positions[:: 1 + len(positions) // 12]:
        misere = chance.random() < 0.5
        ET.fromstring(game.show(position, misere=misere))
        match = Match(Impartial(game, misere), position, user_starts=rules.facts(position, misere)[0] == 0)
        while match.steps:
            match.hint()
            assert match.selected in list(match.steps)
            match.play(chance.choice(match.steps))
        assert match.news[-1].endswith("no move. The computer wins.")


def clicked(game, position, *names):
    match = Match(Impartial(game, False), position, True)
    for name in names:
        match.click(name)
    return match


def test_clicks_select_a_move_and_play_makes_it():
    match = clicked(ng.Nim(), (3, 4, 5), "0:1")
    assert (match.state, match.selected.after) == ((3, 4, 5), (1, 4, 5))
    match.play(match.selected)
    assert (sum(match.state) < 10, match.can_undo, match.selected) == (True, True, None)
    match.undo()
    assert (match.state, match.can_undo) == ((3, 4, 5), False)
    assert clicked(ng.Wythoff(), (3, 4), "0:1").selected.after == (1, 4)
    assert clicked(ng.Wythoff(), (3, 4), "0:1", "1:2").selected.after == (1, 2)
    assert clicked(ng.GameSum([ng.Nim(), ng.Cram()]), ((2,), ((1, 1),)), "1/0:0", "1/0:1").selected.after == (
        (2,),
        ((0, 0),),
    )
    assert clicked(ng.SelectiveSum([ng.Nim()] * 2), ((2,), (2,)), "0/0:1", "1/0:0").selected.after == ((1,), (0,))


@pytest.mark.parametrize(("game", "rules", "positions"), ROWS, ids=[repr(row[0]) for row in ROWS])
def test_no_clicks_lead_to_a_dead_end(game, rules, positions):
    chance, match = random.Random(2), clicked(game, positions[-1])
    names = re.findall(r'data-pick="([^"]+)"', game.show(positions[-1], answer=False))
    for name in chance.choices(names, k=12) if names and match.steps else ():
        match.click(name)
        assert match.offered()
        if step := match.selected:
            assert match.chosen in [*match.rules.picks(match.state, step), *match.rules.implied(match.state, step)]


def test_the_computer_thinks_for_a_bounded_time(monkeypatch):
    monkeypatch.setattr("nimgames._play.impartial._THINKING_SECONDS", 0)
    game = ng.Cram()
    game.limits = ng.Limits(positions=10**12)
    assert "guess" in Match(Impartial(game, False), game.start(9, 9), False).news[0]


@pytest.mark.parametrize(
    ("state", "move", "told"),
    [
        (ng.tabletop.Lobo77([[2, 3, 4, 5, 6]] * 3, [7, 8], total=9), 2, "You lose a chip, as the total is 11."),
        (ng.tabletop.Lobo77([[2, 3, 4, 5, 9]] * 2, [7, 8], total=70, chips=[0, 1]), 9, "You are out"),
        (
            ng.tabletop.Straw([[9, 2, 2, 3], [1, 2, 3, 4]], [1], total=45),
            9,
            "passes 50. Points won: you 0, the computer 10.",
        ),
        (ng.tabletop.Straw([["straw", 2, 2, 3], [1, 2, 3, 4]], [1], total=50), "straw", "is played on exactly 50"),
    ],
)
def test_a_table_game_says_what_a_move_brings_about(state, move, told):
    rules = rules_of(state)
    assert told in " ".join(rules.events(state, next(step for step in rules.steps(state) if step.move == move)))


def test_an_opponent_that_cannot_solve_says_so():
    game = ng.Cram()
    game.limits = ng.Limits(positions=100)
    assert "guess" in Match(Impartial(game, False), game.start(7, 7), False).news[0]
    assert "Not solved" in game.show(game.start(7, 7))
    state = ng.tabletop.Colors.deal(1)
    assert "estimate" in ng.play(state, computer_starts=True).html
    assert len(Match(rules_of(state), state, True).steps) == 413


def test_text_is_escaped_and_huge_input_stays_small():
    own = ng.Game.from_options(lambda text: [text[1:]] if text else [])
    pictures = [own.show(HOSTILE), ng.NodeKayles().show({HOSTILE: []}), ng.Babylon().show([(HOSTILE, 1)] * 2)]
    pictures += [ng.Nim().show([10**5000, *range(3000)]), ng.Staircase().show([10**30] * 99), ng.Kayles().show(10**30)]
    pictures += [ng.RaceTo(10**5000).show(10**4999), ng.GameSum([ng.Nim()] * 99).show([[5, 30, 10**9]] * 99)]
    pictures += [ng.Hackenbush().show([(n, n + 1) for n in range(5000)])]
    for picture in pictures:
        ET.fromstring(picture)
    results = [ng.sweep([HOSTILE] * 5000, max_heaps=1), ng.Nim().survey(10**5), ng.Octal("0.07").misere_quotient(30)]
    results += [ng.Octal("0.16").period(), ng.guess_period([1] * 9), ng.Nim().survey(0)]
    for text in [*pictures, *(result._repr_html_() for result in results), ng.play(own, HOSTILE).html]:
        assert ("<sc" in text, len(text) < 100_000) == (False, True)


def test_a_period_is_folded_with_its_exceptions_marked():
    found = ng.Kayles().period()
    assert found._repr_html_().count(MARK) == 14
    assert (pickle.loads(pickle.dumps(found)), list(vars(found))) == (
        found,
        ["preperiod", "period", "saltus", "proved"],
    )
    assert ng.TakeAndBreak("0.29").period()._repr_html_().count(MARK) == 1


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


def test_the_terminal_asks_again_after_a_bad_move():
    command = [sys.executable, "-m", "nimgames", "play", "nim", "1", "2"]
    done = subprocess.run(command, input="5 5\n#9\nhint\n1 1\n#1\n", capture_output=True, text=True, check=True)
    assert (done.stdout.count("not a legal move"), "Hint:" in done.stdout, done.stdout.endswith("You win.\n")) == (
        2,
        True,
        True,
    )


def test_a_typed_number_is_a_card_and_not_a_place_in_the_list():
    state = ng.tabletop.Straw([[2, 3, 7, "lamp"], [9, 9, 9, 9]], [1])
    match = Match(rules_of(state), state, True)
    typed = [_read_step(match, None, answer) for answer in ["2", "#2", "lamp 4", "1"]]
    assert [step and step.after.total for step in typed] == [2, 3, 4, None]


def test_a_click_selects_a_card_and_narrows_the_list_for_a_lamp():
    state = ng.tabletop.Straw([[2, 2, 7, "lamp"], [9, 9, 9, 9]], [1, 3, 3, 3])
    match = Match(rules_of(state), state, True)
    match.click("3")
    assert [match.steps[place].move for place in match.offered()] == [("lamp", weight) for weight in range(1, 11)]
    match.click("1")
    match.play(match.selected)
    assert match.state.hands[0] == (1, 2, 7, "lamp")


def test_every_move_of_a_large_heap_can_be_reached_in_the_widget():
    board = ng.play(ng.Nim(), [1200, 2])

    def send(**message):
        board._receive(board, message | {"turn": str(board._match.turn)}, [])
        return [int(place) for place in re.findall(r'<option value="(\d+)"', board.html)]

    assert sorted(place for _ in range(3) for place in send(action="more")) == list(range(1202))
    assert len(send(pick="0:all")) == 500
    send(action="hint")
    send(action="play")
    assert sum(board._match.state) in (2, 3)


def test_an_option_that_a_rule_gives_twice_is_listed_once():
    game = ng.Game.from_options(lambda n: [n - 1, n - 1, 0] if n else [])
    assert [step.after for step in Match(Impartial(game, False), 5, True).steps] == [4, 0]


def test_a_match_says_when_it_cannot_list_the_moves():
    with pytest.raises(ng.LimitError, match="a match lists every move"):
        ng.play(ng.Nim(), [10**9, 5])


def test_any_two_stacks_that_can_merge_are_a_move_to_click():
    start = ng.Babylon().start(2, 3)
    for first, second in itertools.combinations(range(6), 2):
        match = Match(Impartial(ng.Babylon(), False), start, True)
        match.click(str(first))
        match.click(str(second))
        assert match.selected or len(match.offered()) == 2


def test_a_vertex_with_no_repr_is_named_by_its_place():
    assert str(ng.NodeKayles().winning_move({10**5000: []})).startswith("remove vertex 1000")


def test_a_move_in_a_bar_and_a_heap_marks_both():
    assert {"0:29", "1:all"} <= marked(ng.Wythoff().show((30, 46)))


def test_every_bar_of_a_histogram_has_a_height():
    heights = re.findall(r'<rect [^>]*height="([^"]*)"', ng.Officers().survey(20_000)._repr_html_())
    assert len(heights) > 50
    assert all(0 <= float(height) <= 80 for height in heights)


def test_long_texts_keep_what_tells_them_apart():
    game = ng.Game.from_options(lambda row: [(*row[:at], 0, *row[at + 1 :]) for at in range(50, 54) if row[at]])
    words = [step.words for step in Match(Impartial(game, False), (1,) * 100, True).steps]
    assert len({escape(each) for each in words}) == 4
    row = ng.sweep(["n -> n - " + "1 + " * 60 + "nothing(" + " + 1" * 60], max_heaps=1)[0]
    assert escape(row.error, 10_000) in ng.sweep([row.code], max_heaps=1)._repr_html_()


def test_a_question_gives_nothing_away():
    game = ng.Cram()
    picture = game.show(game.start(9, 9), answer=False)
    assert (marked(picture), "player" in picture, game.cache_info().positions) == (set(), False, 0)


def test_an_explanation_shows_its_steps_and_has_latex():
    explanation = ng.Subtraction([1, 3, 4]).explain(5, steps=True)
    assert re.findall(r"^ +(\d) +(\d)$", explanation, re.M) == [("4", "2"), ("2", "0"), ("1", "1")]
    assert "least number that is missing, is 3" in explanation
    assert "{}4 & 2 \\\\\n" in explanation.latex
    assert "misère value" in ng.Kayles().explain([2, 3], misere=True, steps=True)
    assert "∞()" in ng.Game.from_options({0: [0]}.get, loopy=True).explain(0, steps=True)
    latex = ng.Game.from_options(lambda text: [""] if text else []).explain("_%\\{", steps=True).latex
    assert "\\_\\%\\textbackslash{}\\textbackslash{}\\{" in latex
    assert pickle.loads(pickle.dumps(explanation)).latex == explanation.latex
    assert ng.Explanation("50%", "<p>50%</p>").latex == "50\\%"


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
