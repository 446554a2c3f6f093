"""Matches without a browser: what a click means, how long the computer thinks, and how a table game ends."""

import collections
import dataclasses
import itertools
import random
import re
import types
import xml.etree.ElementTree as ET

import pytest
from click.testing import CliRunner

import nimgames as ng
from catalogue_rows import COMPOUNDS, ROWS, SPELLINGS
from clicks import clicked, marked
from nimgames._cli import cli
from nimgames._display.svg import Canvas
from nimgames._play.impartial import Impartial
from nimgames._play.match import Match
from nimgames._play.table import rules_of
from nimgames._spelling.games import parse_game, starting_position
from nimgames.tabletop import Apples, Colors, Lobo77, Straw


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


def pieces_of(match):
    canvas = Canvas()
    match.rules.drawing.draw(canvas, match.state)
    return canvas.pieces


def check_clicks(match, step, picks):
    """Clicks the pieces from the top left, unless an earlier click has chosen them."""
    match.select(None)
    for name in sorted(picks, key=lambda name: [int(number) for number in re.findall(r"\d+", name)]):
        if name not in match.chosen:
            match.click(name)
            assert "No move" not in match.news[0]
    assert match.chosen == picks
    assert match.selected == step or ("list" in match.news[0] and step in [match.steps[at] for at in match.offered()])


def starts():
    for game, _, positions in ROWS:
        yield game, positions[-1]
    for game in map(parse_game, [*SPELLINGS, *COMPOUNDS]):
        yield game, game._normal_position(starting_position(game))


STARTS = list(starts())


@pytest.mark.parametrize(("game", "position"), STARTS, ids=[repr(game) for game, _ in STARTS])
def test_every_move_can_be_clicked_or_the_board_points_to_the_list(game, position):
    chance = random.Random(3)
    for _ in range(3):
        board = ng.play(game, position)
        match = board._match
        if not (steps := list(match.steps)):
            break
        drawn, ways = pieces_of(match), {step: match.rules.picks(position, step) for step in steps}
        assert ("no pieces to click" in board.html) == (not all(ways.values()))
        # Only a race, a pass and a user's own kind of position have no pieces.
        assert all(ways.values()) or re.search(r"RaceTo|with_pass|from_options", repr(game))
        for step in chance.sample(steps, min(len(steps), 25)):
            for picks in ways[step][:1]:
                assert picks <= drawn
                check_clicks(match, step, picks)
        position = chance.choice(steps).after


@pytest.mark.parametrize("deal", [Apples.deal, Colors.deal, Lobo77.deal, Straw.deal])
def test_every_move_of_a_table_game_can_be_clicked(deal):
    chance, state = random.Random(4), deal(4)
    for _ in range(6):
        match = Match(rules_of(state), state, True)
        for step in chance.sample(match.steps, min(len(match.steps), 20)):
            ways = match.rules.picks(state, step)
            assert ways
            for picks in ways:
                check_clicks(match, step, picks)
        if (state := chance.choice(match.steps).after).is_over:
            break


def test_a_click_on_the_heap_of_fibonacci_nim_is_the_whole_move():
    for heap, most in itertools.product(range(1, 10), repeat=2):
        for count in range(1, heap + 1):
            match = clicked(ng.FibonacciNim(), (heap, most), f"0:{heap - count}")
            assert (match.selected and match.selected.after) == ((heap - count, 2 * count) if count <= most else None)
            assert ("No move takes that" in match.news[0]) == (count > most)
    both = ng.GameSum([ng.Nim(), ng.FibonacciNim()])
    assert clicked(both, ((1,), (9, 8)), "1/0:8").selected.after == ((1,), (8, 2))


def test_a_move_that_passes_counters_on_is_clicked_where_they_leave():
    assert clicked(ng.Rule("a, b -> a - k, b + k"), (5, 1), "0:3").selected.after == (3, 3)
    match = clicked(ng.Rule("a, b -> a - 1, b; a - 1, b + 1"), (5, 1), "0:4")
    assert (match.selected, len(match.offered()), "list" in match.news[0]) == (None, 2, True)


def test_a_split_can_be_clicked_from_either_end():
    for columns in [(0, 1), (5, 6), (2, 3, 4, 5, 6)]:
        match = clicked(ng.GrundysGame(), (7,), *(f"0:{column}" for column in columns))
        assert sorted(match.selected.after) == [2, 5]
    assert clicked(ng.Lasker(), (7,), "0:5", "0:6").selected.after == (5,)
    for column in range(1, 7):
        match = clicked(ng.TakeAndBreak("0.{3}"), (8,), f"0:{column}")
        offered = [match.steps[at].after for at in match.offered()]
        assert offered
        assert all(column in parts or 7 - column in parts for parts in offered)


def test_a_joint_move_is_clicked_in_the_games_that_have_pieces():
    both = ng.ConjunctiveSum([ng.Nim(), ng.FibonacciNim()])
    assert clicked(both, ((1,), (9, 8)), "0/0:0", "1/0:8").selected.after == ((0,), (8, 2))
    match = clicked(ng.ConjunctiveSum([ng.Nim(), ng.RaceTo(9, 2)]), ((3,), 0), "0/0:2")
    assert [match.steps[at].after for at in match.offered()[:2]] in ([((2,), 1), ((2,), 2)], [((2,), 2), ((2,), 1)])
    assert "list" in match.news[0]


@pytest.mark.parametrize(
    ("game", "position", "words"),
    [
        (ng.RaceTo(), 0, "The moves have no pieces"),
        (ng.Nim().with_pass(), [2, 3], "The moves have no pieces"),
        (ng.Rule("n -> n - 1; n + 1 if n < 5", loopy=True), 3, "Some moves have no pieces"),
        (ng.GameSum([ng.Nim(), ng.RaceTo()]), [[3], 0], "Some moves have no pieces"),
        (ng.Nim(), [1] * 30, "Some moves have no pieces"),
        (ng.Chomp(), [40], "Some moves have no pieces"),
    ],
)
def test_the_board_points_to_the_list(game, position, words):
    assert f"{words} to click: choose from the list." in ng.play(game, position).html


def test_the_rows_of_a_rule_have_their_names():
    game = ng.Rule("stones, limit -> stones - k, limit if k <= limit")
    for each in (game, game.ending_at("stones < 2"), game.ending_at(lambda position: False)):
        assert re.findall(r">(\w+) =<", each.show((5, 99), answer=False)) == ["stones", "limit"]
    assert re.findall(r">(\w+) =<", ng.play(ng.FibonacciNim(), (5, 4)).html) == ["n", "m"]
    assert "A position is n, m." in CliRunner().invoke(cli, ["play", "fibonacci-nim"]).output


def test_chomp_marks_the_whole_bite_and_explains_the_poison():
    match = clicked(ng.Chomp(), (4, 3, 1), "0:2")
    assert (match.chosen, match.selected.after) == ({"0:2", "0:3", "1:2"}, (2, 2, 1))
    assert clicked(ng.Chomp(), (4, 3, 1), "0:2", "1:1").selected.after == (4, 1, 1)
    assert clicked(ng.Chomp(), (4, 3, 1), "0:2", "0:2").chosen == set()
    assert marked(ng.Chomp().show((4, 4, 4))) == {"1:2", "1:3", "2:2", "2:3"}
    assert "0:0" in pieces_of(match)
    assert "poisoned" in clicked(ng.Chomp(), (4, 3, 1), "0:0").news[0]
    assert "poisoned" in clicked(ng.GameSum([ng.Chomp()]), ((2,),), "0/0:0").news[0]
    assert clicked(ng.Chomp(poisoned=False), (2, 1), "0:0").selected.after == ()


@pytest.fixture
def clock(monkeypatch):
    """It moves only when a test moves it."""
    clock = types.SimpleNamespace(now=0.0)
    monkeypatch.setattr("nimgames._run.deadline.time", types.SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def slow_games(wait):
    def options(n):
        return wait(range(max(n - 3, 0), n))

    class Slow(ng.Game):
        def options(self, n):
            return options(n)

    return {
        "function": (ng.Game.from_options(options), 201),
        "subclass": (Slow(), 201),
        "cycles": (ng.Game.from_options(options, loopy=True), 201),
        "generator": (ng.Game.from_options(lambda n: map(wait, range(n))), 201),
        "canonical": (ng.Game.from_options(lambda n: range(max(n - 3, 0), n), canonical=wait), 201),
        "heaps": (ng.HeapGame.from_moves(options), (201,)),
        "ending": (ng.Bachet(3).ending_at(lambda heaps: wait(False)), (201,)),
        "pass": (ng.Game.from_options(options).with_pass(), 201),
        "sum": (ng.GameSum([ng.Game.from_options(options), ng.Nim()]), (201, (1,))),
    }


@pytest.mark.parametrize("kind", slow_games(None))
def test_a_slow_function_does_not_stretch_the_thinking(clock, kind):
    def wait(result):
        clock.now += 0.25
        return result

    game, position = slow_games(wait)[kind]
    match = Match(Impartial(game, False), position, True)
    start = clock.now
    match.hint()
    assert "guess" in match.news[0]
    assert 3 <= clock.now - start <= 3.25
    # The search was left in good order, and no limit stays behind.
    assert game.outcome(position) == slow_games(lambda result: result)[kind][0].outcome(position)


def test_a_call_that_is_under_way_is_never_broken_off(clock):
    inner, calls = ng.Game.from_options(range), collections.Counter()

    def options(n):
        calls["begun"] += 1
        clock.now += 2
        inner.grundy(n)
        calls["ended"] += 1
        return range(max(n - 3, 0), n)

    Match(Impartial(ng.Game.from_options(options), False), 50, True).hint()
    assert calls["begun"] == calls["ended"] == 3


def test_a_slow_function_does_not_hold_up_a_click(clock):
    def moves(n):
        clock.now += 0.25
        return range(n)

    assert clicked(ng.HeapGame.from_moves(moves), (5,), "0:4").selected.after == (4,)
    assert clock.now < 2


def finished(state, move):
    board = ng.play(state)
    match = board._match
    match.select(next(step for step in match.steps if step.move == move))
    board._receive(board, {"action": "play", "turn": str(match.turn)}, [])
    assert not match.steps
    return board


def test_lobo_ends_for_a_user_who_is_out():
    board = finished(Lobo77([[2, 3, 4, 5, 6]] * 3, [7, 8], total=9, chips=[0, 2, 3]), 2)
    assert "Chips: you out, computer 1 2, computer 2 3." in board.html
    assert (board._match.news[-1], "Computer 1: play" in board.html) == ("You are out, and so you lose.", False)
    board._match.undo()
    assert board._match.is_users_turn


LAST_APPLE = Apples([["P", "r1", None, None, None]] + [[None] * 5] * 4, held=[(10, 11), (4, 7)])


@pytest.mark.parametrize(
    ("state", "move", "score"),
    [
        (Lobo77([[2, 3, 4, 5, 6]] * 2, [7, 8], total=9, chips=[0, 2]), 2, "Chips: you out, the computer 2."),
        (LAST_APPLE, (0, 1), "The computer holds 4 red and 7 green."),
        (Colors([["red"]], held=[["red"], ["blue"]]), ((0, 0),), "You hold 2 of colour red."),
        (Straw([[9, 2, 2, 3], [1, 2, 3, 4]], [1], total=45, points=[7, 95]), 9, "Points: you 7, the computer 105."),
    ],
)
def test_the_score_stays_at_the_end(state, move, score):
    assert finished(state, move).html.count(score) == 1


def test_the_terminal_gives_the_score_at_the_end(monkeypatch):
    monkeypatch.setattr(Apples, "deal", lambda seed: LAST_APPLE)
    lines = CliRunner().invoke(cli, ["play", "apples"], input="#1\n").output.splitlines()
    assert (lines[-2], lines[-1].endswith("You win.")) == ("The computer holds 4 red and 7 green.", True)


@pytest.mark.parametrize(
    ("start", "option"),
    [
        (Lobo77.deal(1, players=3, negative_costs=True), "negative_costs"),
        (dataclasses.replace(Straw.deal(1, players=4, straw_weight=3), player=2, total=40), "straw_weight"),
    ],
)
def test_a_new_game_has_new_cards_and_the_same_rules(start, option):
    match = Match(rules_of(start), start, True)
    states = [match.state]
    for _ in range(3):
        match.restart(True)
        states.append(match.state)
        assert (match.is_users_turn, match.can_undo, match.state.total) == (True, False, 0)
    assert len({state.hands for state in states}) == 4
    assert {(len(state.hands), getattr(state, option)) for state in states} == {
        (len(start.hands), getattr(start, option))
    }


def test_coins_are_typed_and_clicked():
    def solve(*words):
        return CliRunner().invoke(cli, ["solve", *words, "--json"]).output

    assert solve("coin-turning:1-3", "TTHth") == solve("CoinTurning([1, 2, 3])", "2", "4")
    assert solve("coin-turning:2*coin-turning:2", "TT", "TH") == solve("coin-turning:2 * coin-turning:2", "(1,1)")
    assert CliRunner().invoke(cli, ["sequence", "coin-turning:1-3", "-n", "4"]).output.split() == ["1", "2", "4", "7"]
    match = Match(Impartial(ng.CoinTurning([2]), False), (1, 4), True)
    for coin in ("0:4", "0:1"):
        assert f'data-pick="{coin}"' in ng.CoinTurning([2]).show((1, 4))
        match.click(coin)
    assert match.selected.after == ()
