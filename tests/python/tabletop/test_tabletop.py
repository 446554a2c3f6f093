"""The table games: their rules, their invariants, and exact search against plain minimax."""

import collections
import dataclasses
import functools
import hashlib
import pickle
import random

import pytest

import nimgames as ng
from nimgames.tabletop import Apples, Colors, Lobo77, Straw

DEALS = [Apples.deal, functools.partial(Apples.deal, stuck="wins"), Colors.deal]
DEALS += [functools.partial(Lobo77.deal, players=count, reverse_replays=count == 3) for count in (2, 3, 8)]
DEALS += [functools.partial(Straw.deal, players=count, negative_loads=count == 3) for count in (2, 3, 6)]


def contents(state):
    if isinstance(state, Apples):
        on_grid = [
            sum(int(cell[1]) for row in state.grid for cell in row if cell and cell[0] == color) for color in "rg"
        ]
        return [left + first + second for left, first, second in zip(on_grid, *state.held, strict=True)]
    rows = (*state.grid, *state.held) if isinstance(state, Colors) else (*state.hands, state.pile, state.played)
    return collections.Counter(item for row in rows for item in row if item is not None)


def random_game(state, seed):
    chance = random.Random(seed)
    yield state
    while not state.is_over:
        state = state.play(chance.choice(state.legal_moves()))
        yield state


@pytest.mark.parametrize("deal", DEALS)
def test_whole_games_end_and_lose_nothing(deal):
    for seed in range(8):
        states = list(random_game(deal(seed), seed))
        assert all(contents(state) == contents(states[0]) for state in states)
        last, middle = states[-1], states[len(states) // 2]
        assert (last.legal_moves(), last.best_move()) == ([], None)
        assert {pickle.loads(pickle.dumps(middle)), eval(repr(middle), vars(ng.tabletop))} == {middle}
        expected = {
            Apples: sorted(last.scores) == [0, 1],
            Colors: sum(last.scores) == 7,
            Straw: max(last.scores) >= 100,
        }
        assert expected.get(type(last), sum(chips >= 0 for chips in last.scores) == 1)
        with pytest.raises(ng.PositionError, match=r"over|no chip"):
            last.play(states[0].legal_moves()[0])


def test_deals_and_shuffles_never_change():
    cards = [Lobo77.deal(7, players=8), Straw.deal(7, players=3)]
    for _ in range(60):
        cards = [state.play(min(state.legal_moves(), key=repr)) for state in cards]
    dealt = Apples.deal(7).grid, Colors.deal(2**70).grid, [(state.hands, state.pile) for state in cards]
    assert hashlib.sha256(repr(dealt).encode()).hexdigest()[:16] == "bd54a73c81f4fc9e"


@functools.cache
def minimax(state, depth=0):
    """Player 0's lead at the end of the game or of the round, whose last state has an empty table."""
    if state.is_over or (depth and getattr(state, "played", None) == ()):
        return state.scores[0] - state.scores[1]
    return (min if state.player else max)(minimax(state.play(move), 1) for move in state.legal_moves())


def endgames(seed):
    yield list(random_game(Colors.deal(seed), seed))[-4]
    yield Colors(
        [random.Random(seed + row).choices("abc", k=3) for row in range(2)], max_take=2 + seed % 2, held=[["a"], ["d"]]
    )
    apples = list(random_game(Apples.deal(seed, stuck=["loses", "wins"][seed % 2]), seed))[4]
    yield dataclasses.replace(
        apples,
        held=[[min(11, count + 6) for count in (0, seed % 4)]] * 2,
        grid=[
            [cell if cell in ("P", "r2", "r3", "g2", "g3", "r1", "g1") else None for cell in row] for row in apples.grid
        ],
    )
    yield dataclasses.replace(Lobo77.deal(seed), total=74, chips=(seed % 2, 1))
    yield dataclasses.replace(Straw.deal(seed), total=47)


@pytest.mark.parametrize("seed", [0, 1, 2, 5, 6, 7, 8, 9, 10])
def test_exact_search_agrees_with_plain_minimax(seed):
    for state in endgames(seed):
        found = state.solve()
        assert (found.margin, found.winner) == (minimax(state), None if found.margin == 0 else int(found.margin < 0))
        assert state.is_over or minimax(state.play(found.move), 1) == found.margin
        if isinstance(state, Apples | Colors) and not state.is_over:
            assert minimax(state.play(state.best_move(nodes=10**6))) == found.margin


def test_what_cannot_be_solved_is_an_error():
    with pytest.raises(ng.LimitError, match="pass limits="):
        Colors.deal(1).solve(limits=ng.Limits(positions=10**4))
    with pytest.raises(ng.RulesError, match="two"):
        Straw.deal(1, players=3).solve()


@pytest.mark.parametrize("kind", [Lobo77, Straw])
def test_the_player_sees_no_hidden_card_and_beats_chance(kind):
    wins = 0
    for seed in range(20):
        state, chance = kind.deal(seed), random.Random(seed)
        while not state.is_over:
            if state.player:
                state = state.play(chance.choice(state.legal_moves()))
                continue
            hidden = chance.sample(state.hands[1] + state.pile, len(state.hands[1] + state.pile))
            size, move = len(state.hands[1]), state.best_move(nodes=2000, seed=seed)
            other = dataclasses.replace(state, hands=(state.hands[0], hidden[:size]), pile=hidden[size:], seed=99)
            assert other.best_move(nodes=2000, seed=seed) == move
            state = state.play(move)
        wins += state.scores[0] > state.scores[1]
    assert wins >= 16


def lobo(total, **options):
    return Lobo77([[0, 2, "x2", "reverse", -10], [3, 4, "x2", 76, 10]], [5, 6, 7], total=total, **options)


def test_lobos_rules():
    assert [lobo(20).play(2).chips, lobo(22).play(0).chips, lobo(22, repeat_costs=False).play(0).chips] == [
        (2, 3),
        (2, 3),
        (3, 3),
    ]
    assert [lobo(-1).play(-10).chips, lobo(-1, negative_costs=True).play(-10).chips] == [(3, 3), (2, 3)]
    assert [lobo(1).play("reverse").player, lobo(1, reverse_replays=True).play("reverse").player] == [1, 0]
    doubled = lobo(1).play("x2")
    assert (doubled.legal_moves(), doubled.play(3).player, doubled.play(3).play("x2").owed) == ([3, 4, 10, 76], 1, 2)
    assert doubled.play(3).play(4).hands[1] == (6, 7, 10, 76, "x2")
    assert (lobo(75).play(2).total, lobo(75).play(2).chips, lobo(75, chips=(0, 0)).play(2).scores) == (
        0,
        (2, 3),
        (-1, 0),
    )


def straw(total, **options):
    return Straw([[7, -5, "lamp", "straw"], [9, 2, -1, "copy"]], [1, 1], total=total, **options)


def test_straws_rules():
    assert [straw(44).play(7).scores, straw(43).play(7).scores, straw(50).play("straw").scores] == [
        (0, 11),
        (0, 0),
        (7, 0),
    ]
    assert [straw(2).play(-5).total, straw(2, negative_loads=True).play(-5).total] == [0, -3]
    assert [straw(2).play("straw").total, straw(2, straw_weight=0).play("straw").total] == [3, 2]
    assert straw(2).play(("lamp", 6)).play("copy").total == 14
    assert [straw(44, points=(99, points)).play(7).is_over for points in (88, 89)] == [False, True]
    assert [straw(0, points=(100, 100), ties_end=ends).is_over for ends in (False, True)] == [False, True]


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (lambda: Apples([["P"] * 5] * 5), "25 pickers"),
        (lambda: Apples([["P", "r4", None, None, None]] + [[None] * 5] * 4), "red 4"),
        (lambda: Apples([["P"]]), "5 items"),
        (lambda: Apples.deal(1).play((9, 0)), "off the grid"),
        (lambda: Apples.deal(1, stuck="draws"), "loses"),
        (lambda: Colors([[1, 2], [1]]), "ragged"),
        (lambda: Colors([[1]], held=[{1: -1}, {}]), "at least 0"),
        (lambda: Colors([[1] * 65]), "most is 64"),
        (lambda: Colors([[1, None, 1]]).play([(0, 0), (0, 2)]), "unbroken"),
        (lambda: Colors([[1] * 5]).play([(0, n) for n in range(5)]), "1 to 4"),
        (lambda: lobo(1).play(9), "does not hold"),
        (lambda: lobo(1).play("x2").play("x2"), "first of the two"),
        (lambda: lobo(1).play("joker"), "no card joker"),
        (lambda: Lobo77([[76] * 5, [2] * 5], []), "1 of the card 76"),
        (lambda: Lobo77.deal(1, players=9), "2 to 8"),
        (lambda: straw(1).play("lamp"), "weight"),
        (lambda: Straw.deal(1, deck=[1] * 64), "0 Straws"),
    ],
)
def test_bad_input_is_refused_by_name(bad, words):
    with pytest.raises((ng.PositionError, ng.RulesError), match=words):
        bad()
