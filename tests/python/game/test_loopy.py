"""Games with cycles. The analysis itself is held to plain play in the crate's tests."""

import copy
import itertools
import json
import pickle

import pytest
from click.testing import CliRunner

import nimgames as ng
from nimgames._cli import cli

# 2 and 3 are drawn. From 5, the move to 6 wins nothing, as 6 can only come back.
MOVES = {0: [], 1: [0], 2: [1, 3], 3: [2], 4: [0, 3], 5: [6, 0], 6: [5]}
RULE = "n if n < 4 -> n - 1 if n != 2; n + 1 if n > 0"


def options(position):
    return MOVES[position]


class Subclass(ng.Game, loopy=True):
    def options(self, position):
        return MOVES[position]


def fair_shares(heaps):
    """Split a heap into equal ones, or join two that differ."""
    for index, heap in enumerate(heaps):
        rest = heaps[:index] + heaps[index + 1 :]
        yield from (tuple(sorted(rest + (size,) * (heap // size))) for size in range(1, heap) if heap % size == 0)
        for place, other in enumerate(rest):
            if other < heap:
                yield tuple(sorted((*rest[:place], *rest[place + 1 :], heap + other)))


@pytest.fixture(params=["function", "subclass", "pickled"])
def game(request):
    made = Subclass() if request.param == "subclass" else ng.Game.from_options(options, loopy=True)
    return pickle.loads(pickle.dumps(made)) if request.param == "pickled" else made


def after(moves):
    return [move.position for move in moves]


def test_every_query_knows_a_draw(game):
    assert "".join(map(game.outcome, MOVES)) == "PNDDNNP"
    assert [game.remoteness(position) for position in MOVES] == [0, 1, None, None, 1, 1, 2]
    assert [game.grundy(position) for position in MOVES] == [0, 1, ng.Loopy([1]), ng.Loopy([]), ng.Loopy([0]), 1, 0]
    assert (after(game.winning_moves(5)), game.winning_move(2), after(game.drawing_moves(2))) == ([0], None, [3])
    assert game.drawing_moves(4) == []
    assert "D-position" in game.explain(2)
    assert "D: neither" in game.show(2)
    assert "".join(game.outcome(position, misere=True) for position in MOVES) == "NPNPNDD"


def test_a_draw_is_never_taken_for_p_or_for_n(game):
    assert game.p_positions(MOVES) == [0, 6]
    assert game.p_table(7).tolist() == [position in (0, 6) for position in MOVES]
    assert game.remoteness_table(3).tolist() == [0, 1, None]
    assert game.table(3).tolist() == [0, 1, ng.Loopy([1])]
    assert game.counterexample(lambda position: position in (0, 6), MOVES) is None
    assert game.counterexample(lambda position: position in (0, 2, 6), MOVES) == 2
    assert game.counterexample(lambda position: "P" if position in (0, 6) else ng.Outcome.N, MOVES) == 2
    assert game.counterexample(game.outcome, MOVES) is game.counterexample(game.grundy, MOVES, of="grundy") is None
    with pytest.raises(ValueError, match="without cycles"):
        game.p_table(7, block=1)
    assert "draws are grey" in ng.plot.graph(game, 4).texts[0].get_text()


def test_sums_follow_from_the_values(game):
    beside_nim = ng.GameSum([game, ng.Nim()])
    for one, other in itertools.product(MOVES, repeat=2):
        assert game.grundy(ng.Split(one, other)) == game.grundy(one) ^ game.grundy(other)
        assert beside_nim.grundy((one, other)) == game.grundy(one) ^ other
    assert after(game.winning_moves(ng.Split(2, 1))) == [ng.Split(1, 1)]
    assert game.remoteness(ng.Split(2, 1)) == 3


def test_games_that_are_made_of_it_allow_cycles_too(game):
    assert game.with_pass().outcome(ng.Passed(3)) == "D"
    assert game.ending_at(lambda position: position == 1).outcome(3) == "P"
    assert ng.SelectiveSum([game, ng.Nim()]).outcome((3, 0)) == "D"
    assert ng.ConjunctiveSum([game, ng.Nim()]).outcome((3, 1)) == "N"


def test_fair_shares_and_varied_pairs():
    """Winning Ways, chapter 12: ten almonds have no draw, and eleven do."""
    game = ng.Game.from_options(fair_shares, loopy=True)
    assert (game.remoteness((2, 8)), game.outcome((1,) * 11)) == (14, "P")
    for almonds in (10, 11):
        shares = itertools.combinations_with_replacement(range(almonds + 1), almonds)
        outcomes = {game.outcome(tuple(filter(None, heaps))) for heaps in shares if sum(heaps) == almonds}
        assert ("D" in outcomes) == (almonds == 11)
    with pytest.raises(ng.CycleError):
        ng.Game.from_options(fair_shares).grundy((2, 8))


def test_a_split_on_a_cycle_and_an_endless_game_are_refused():
    with pytest.raises(ng.RulesError, match="a move from 1 splits"):
        ng.Game.from_options({0: [], 1: [ng.Split(1, 0)]}.get, loopy=True).outcome(1)
    endless = ng.Game.from_options(lambda n: [n + 1] if n > 0 else [], loopy=True)
    endless.limits = ng.Limits(positions=1000)
    with pytest.raises(ng.LimitError, match="every position"):
        endless.outcome(1)
    assert (endless.outcome(0), endless.cache_info().positions) == ("P", 1)


def test_a_failed_call_leaves_no_wrong_answer():
    game = ng.Game.from_options(options, loopy=True)
    assert game.outcome(1) == "N"
    with pytest.raises(KeyError):
        game.outcome(ng.Split(6, 9))
    assert "".join(map(game.outcome, MOVES)) == "PNDDNNP"


def test_a_loopy_rule_is_another_game_than_the_plain_one():
    rule = ng.Rule(RULE, loopy=True)
    assert rule != ng.Rule(RULE)
    for twin in (pickle.loads(pickle.dumps(rule)), copy.copy(rule), eval(repr(rule), vars(ng).copy())):
        assert (twin, "".join(map(twin.outcome, range(4)))) == (rule, "PNDD")
    assert rule.p_table(5).tolist() == [True, False, False, False, False]
    assert (rule.with_pass().outcome(2), rule.ending_at("n == 3").outcome(2)) == ("D", "N")
    with pytest.raises(ng.RulesError, match="allows cycles"):
        rule.theorem()
    with pytest.raises(ng.CycleError):
        ng.Rule(RULE).outcome(2)
    with pytest.raises(TypeError, match="loopy"):
        ng.Rule(RULE, loopy="no")


def test_the_command_line_takes_loopy():
    def run(*words, **arguments):
        return CliRunner().invoke(cli, [*words, "--loopy"], **arguments)

    found = json.loads(run("solve", RULE, "2", "--json").output)
    assert (found["outcome"], found["grundy"], found["drawing_moves"][0]["position"]) == ("D", {"exits": []}, 3)
    misere = run("solve", RULE, "2", "--misere")
    assert (misere.exit_code, "Drawing moves: 1" in misere.output) == (0, True)
    assert run("table", RULE, "4", "--outcomes").output.split() == ["P", "N", "D", "D"]
    assert "pass --outcomes" in run("table", RULE, "4").output
    assert "this is a draw" in run("play", RULE, "2", input="3\nquit\n").output
    assert "is for a rule" in run("solve", "nim", "3").output


def test_other_games_have_no_drawing_moves():
    assert ng.Nim().drawing_moves([1, 2]) == []
    with pytest.raises(ng.PositionError):
        ng.Nim().drawing_moves([-1])
