"""Pictures and HTML."""

import pickle
import re
import xml.etree.ElementTree as ET

import nimgames as ng
from clicks import marked
from nimgames._display.svg import MARK, escape
from nimgames._play.impartial import Impartial
from nimgames._play.match import Match

HOSTILE = '<script>"&\x00$\\frac$'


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


def test_a_vertex_with_no_repr_is_named_by_its_place():
    assert str(ng.NodeKayles().winning_move({10**5000: []})).startswith("remove vertex 1000")


def test_a_move_in_a_bar_and_a_heap_marks_both():
    assert {"0:29", "1:all"} <= marked(ng.Wythoff().show((30, 46)))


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
