"""Octal games, against their definition."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nimgames as ng
import plain
from conformance import check_position

CODES = st.from_regex(r"[04]\.[0-7]{1,4}", fullmatch=True)


@given(CODES, st.lists(st.integers(0, 9), max_size=3).map(tuple))
def test_queries_follow_the_definition(code, heaps):
    check_position(ng.Octal(code), plain.octal(code), heaps, misere=False)


@given(st.text("0123478.,·  \nAx-\ud800") | st.text())
def test_any_text_is_a_game_or_a_rules_error(text):
    try:
        game = ng.Octal(text)
    except ng.RulesError:
        return
    assert ng.Octal(game.code) == game


@pytest.mark.parametrize(
    ("spelling", "code"),
    [(".07", "0.07"), ("·07", "0.07"), ("0,07", "0.07"), (" 0.070 ", "0.07"), ("4.", "4.0"), ("0.", "0.0")],
)
def test_spellings_of_one_code_are_one_game(spelling, code):
    assert ng.Octal(spelling).code == code
    assert {ng.Octal(spelling), ng.Octal(code)} == {ng.Octal(code)}


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("0.08", ng.RulesError, "character 4 is '8'.*TakeAndBreak"),
        ("77", ng.RulesError, "0.77"),
        ("", ng.RulesError, "no digits"),
        ("2.07", ng.RulesError, "0 or 4"),
        ("0.7.7", ng.RulesError, "second point"),
        ("0." + "7" * 10_001, ng.RulesError, "10000"),
        (0.137, TypeError, '"0.137"'),
        (b"0.77", TypeError, "bytes"),
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_bad_code_says_why(code, error, words):
    with pytest.raises(error, match=words):
        ng.Octal(code)


def test_heaps_of_any_size_come_from_the_period():
    kayles, heap = ng.Octal("0.77"), 10**5000
    assert kayles.grundy(heap) == kayles.grundy(120 + heap % 12)
    move = kayles.winning_move([heap, 5])
    assert kayles.outcome(move.position) == "P"
    assert heap + 5 - sum(move.position) in (1, 2)
    assert "0" * 5000 in repr(move)
    for listing in (kayles.options, kayles.winning_moves):
        with pytest.raises(ng.LimitError, match="winning_move"):
            listing(10**30)


@pytest.mark.parametrize(("text", "offers"), [("4", '"0.4" or "4.0"'), ("077", '"0.077" or "0.77"'), ("77", '"0.77"$')])
@pytest.mark.parametrize("kind", [ng.Octal, ng.TakeAndBreak])
def test_a_code_with_no_point_gets_every_reading(kind, text, offers):
    with pytest.raises(ng.RulesError, match=offers):
        kind(text)
