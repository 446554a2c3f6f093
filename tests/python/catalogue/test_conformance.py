"""One suite for the whole catalogue.

Every game of the registry is held to a plain search over its own options. A row in catalogue_rows.py also holds those
options to rules that are written a second time.
"""

import copy
import pickle

import pytest
from click.testing import CliRunner

import nimgames as ng
import plain
from catalogue_rows import COMPOUNDS, ROWS, SPELLINGS
from conformance import check_position
from nimgames._catalogue.base import CATALOGUE
from nimgames._cli import cli
from nimgames._play.rules import LOST, WON
from nimgames._spelling.games import parse_game, starting_position

every_game = pytest.mark.parametrize(("game", "rules", "positions"), ROWS, ids=[repr(row[0]) for row in ROWS])
both_ways = pytest.mark.parametrize("misere", [False, True], ids=["normal", "misere"])


def test_the_registry_has_every_game_that_can_have_a_name():
    exported = {kind for kind in vars(ng).values() if isinstance(kind, type) and issubclass(kind, ng.Game)}
    sums = {ng.GameSum, ng.SelectiveSum, ng.ConjunctiveSum, ng.OrdinalSum}
    assert set(CATALOGUE.values()) == exported - sums - {ng.Game, ng.HeapGame, ng.TakeAndBreak, ng.Octal, ng.Rule}


@pytest.mark.parametrize(
    "spelling", [*SPELLINGS, "kayles+wythoff", "cram+race-to+0.07", "coin-turning:2*coin-turning:1,2", *COMPOUNDS]
)
def test_a_registered_game_can_be_drawn_and_played(spelling):
    game = parse_game(spelling)
    assert any(f"<{element}" in game.show(starting_position(game)) for element in ("circle", "rect", "line"))
    played = CliRunner().invoke(cli, ["play", spelling], input="#1\n" * 200)
    assert played.exit_code == 0, played.output
    assert "not a legal move" not in played.output
    assert played.output.rstrip().endswith((WON, LOST))


@every_game
@both_ways
def test_every_query_equals_plain_search(game, rules, positions, misere):
    for position in positions:
        check_position(game, rules, position, misere)


@every_game
@both_ways
def test_beside_a_nim_heap_every_value_can_be_aimed_at(game, rules, positions, misere):
    game_sum, sum_rules = ng.GameSum([game, ng.Nim()]), plain.game_sum(rules, plain.nim())
    for index, position in enumerate(positions[:: 1 + len(positions) // 60]):
        for heap in {0, 1, 2, index % 9}:
            check_position(game_sum, sum_rules, (position, (heap,)), misere)


@every_game
@both_ways
def test_queries_over_many_positions(game, rules, positions, misere):
    values = [rules.facts(position, misere)[0] for position in positions]
    losing = [position for position, value in zip(positions, values, strict=True) if value == 0]
    assert game.table(positions, misere=misere).tolist() == values
    assert game.p_positions(iter(positions), misere=misere) == losing
    assert game.counterexample(losing.__contains__, positions, misere=misere) is None
    last = positions[-1]
    assert game.counterexample(lambda p: (p in losing) != (p is last), positions, misere=misere) is last


@every_game
def test_a_form_is_that_of_its_options_and_has_their_genus(game, rules, positions):
    trees = ng.Game.from_options(lambda form: form.options)
    for position in positions[:: 1 + len(positions) // 30]:
        form = game.misere_form(position)
        assert form == ng.MisereForm(map(game.misere_form, rules.options(position)))
        assert (form.outcome, trees.genus(form)) == (game.outcome(position, misere=True), game.genus(position))


@every_game
def test_everything_pickles_and_has_a_repr_that_rebuilds_it(game, rules, positions):
    position = positions[-1]
    moves = game.winning_moves(position) + game.winning_moves(position, misere=True)
    # A game that is built from a function is equal only to itself.
    for value in [
        *[game] * (type(game).__name__ in ng.__all__),
        game.outcome(position),
        game.cache_info(),
        game.limits,
        game.genus(position),
        *moves,
    ]:
        for twin in (pickle.loads(pickle.dumps(value)), copy.deepcopy(value), eval(repr(value), dict(vars(ng)))):
            assert (twin, hash(twin), str(twin), type(twin)) == (value, hash(value), str(value), type(value))
    explanation = game.explain(position)
    assert pickle.loads(pickle.dumps(explanation)).html == explanation.html
    assert pickle.loads(pickle.dumps(game)).grundy(position) == rules.facts(position, False)[0]


@every_game
def test_the_cache_can_be_cleared(game, rules, positions):
    remoteness = game.remoteness(positions[-1], misere=True)
    assert game.cache_info().positions > 0
    game.clear_cache()
    assert game.cache_info().positions == 0
    assert game.remoteness(positions[-1], misere=True) == remoteness
