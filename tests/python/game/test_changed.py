"""Games with a pass or an ending, and the tables of those and of their bases."""

import functools
import itertools

import pytest

import nimgames as ng


def hypergraph(edges):
    def options(heaps):
        for edge in edges:
            for after in itertools.product(*(range(n + 1) if i in edge else [n] for i, n in enumerate(heaps))):
                yield from [after] * (after != heaps)

    return options


def exactly(k, left):
    def options(heaps):
        for moved in itertools.combinations(range(len(heaps)), k):
            yield from itertools.product(*(left(n) if i in moved else [n] for i, n in enumerate(heaps)))

    return options


def fraenkel(a):
    def options(pair):
        for x, y in itertools.product(range(pair[0] + 1), range(pair[1] + 1)):
            yield from [(pair[0] - x, pair[1] - y)] * (x + y > 0 and (x * y == 0 or abs(x - y) < a))

    return options


def taking(amounts):
    return lambda p: [(*p[:i], n - k, *p[i + 1 :]) for i, n in enumerate(p) for k in amounts if k <= n]


def euclid(pair):
    a, b = pair
    return [(x, b) for x in range(a - b, -1, -b)] + [(a, y) for y in range(b - a, -1, -a)] if a * b else []


GAMES = [
    (ng.Wythoff(), fraenkel(1), (9, 12)),
    (ng.Wythoff(3), fraenkel(3), (9, 12)),
    (ng.Nim(), hypergraph([[0], [1], [2]]), (4, 5, 3)),
    (ng.Moore(2), hypergraph([[0, 1], [1, 2], [0, 2]]), (4, 3, 4)),
    (ng.Bachet(3, 2), taking([2, 3]), (8, 9)),
    (ng.Subtraction([1, 4]), taking([1, 4]), (8, 9)),
    (ng.Subtraction("squares"), taking([1, 4]), (8, 9)),
    (ng.CircularNim(4, 2), hypergraph([[0, 1], [1, 2], [2, 3], [3, 0]]), (3, 3, 3, 3)),
    (ng.HypergraphNim([{0, 2}, [2, 3]]), hypergraph([[0, 2], [2, 3]]), (3, 2, 3, 3)),
    (ng.ExactNim(3, 2), exactly(2, range), (4, 4, 4)),
    (ng.SlowNim(4, 3), exactly(3, lambda n: [n - 1] * (n > 0)), (4, 4, 4, 4)),
    (ng.VectorSubtraction([(2, -1)]), lambda p: [(p[0] - 2, p[1] + 1)] * (p[0] > 1), (9, 4)),
    (ng.FibonacciNim(), lambda p: [(p[0] - k, 2 * k) for k in range(1, min(p) + 1)], (14, 5)),
    (ng.Euclid(), euclid, (12, 12)),
]
CHANGES = {
    "unchanged": (lambda game: game, False, False),
    "pass": (lambda game: game.with_pass(), True, False),
    "formula": (lambda game: game.ending_at("{} + {} == 3".format(*getattr(game, "names", "ab"))), False, True),
    "function and pass": (lambda game: game.ending_at(lambda p: p[0] + p[1] == 3).with_pass(), True, True),
    "pass and formula": (
        lambda game: game.with_pass().ending_at("{} + {} == 3".format(*getattr(game, "names", "ab"))),
        True,
        True,
    ),
}


@pytest.mark.parametrize(("change", "has_pass", "ends"), CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize(("base", "moves", "sides"), GAMES, ids=[repr(row[0]) for row in GAMES])
def test_tables_follow_the_definitions(base, moves, sides, change, has_pass, ends):
    @functools.cache
    def options(state):
        heaps, may_pass = state
        listed = set() if ends and heaps[0] + heaps[1] == 3 else {(after, may_pass) for after in moves(heaps)}
        return listed | {(heaps, False)} if listed and may_pass else listed

    @functools.cache
    def is_p(state, blocked):
        return sum(is_p(option, blocked) for option in options(state)) <= blocked

    game, plain = change(base), ng.Game.from_options(options)
    states = [(heaps, has_pass) for heaps in itertools.product(*map(range, sides))]
    for misere in (False, True):
        values = plain.table(states, misere=misere)
        assert game.table(*sides, misere=misere).ravel().tolist() == values.tolist()
        assert game.p_table(*sides, misere=misere).ravel().tolist() == (values == 0).tolist()
        lengths = [plain.remoteness(state, misere=misere) for state in states]
        assert game.remoteness_table(*sides, misere=misere).ravel().tolist() == lengths
    assert game.p_table(*sides, block=2).ravel().tolist() == [is_p(state, 2) for state in states]
    after = {
        (o.position, False) if isinstance(o, ng.Passed) else (o, has_pass) for o in game.options(list(states[-1][0]))
    }
    assert after == options(states[-1])
    assert game.grundy(states[-1][0]) == plain.grundy(states[-1])


def test_a_pass_acts_on_a_whole_sum():
    expected = [2, 1, 0, 2, 1, 0, 3, 4, 0, 3, 4, 5]
    own = ng.Game.from_options(lambda n: [ng.Split(a, n - t - a) for t in (1, 2) for a in range(n - t + 1)])
    assert [ng.Kayles().with_pass().grundy(n) for n in range(1, 13)] == expected
    assert [own.with_pass().grundy(n) for n in range(1, 8)] == expected[:7]
    assert ng.GameSum([ng.Nim(), ng.Nim()]).with_pass().grundy([2, [3]]) == ng.Nim().with_pass().grundy([2, 3])
    assert ng.GameSum([ng.Kayles().with_pass(), ng.Euclid().with_pass()]).grundy([[8], ng.Passed((1, 1))]) == 4 ^ 1
    assert ng.Cram().with_pass().grundy([[1, 1]]) == 2


def test_changed_games_keep_the_fast_tables():
    game = ng.Wythoff().ending_at("a + b <= 2").with_pass()
    game.limits = ng.Limits(positions=10**5)
    table = game.p_table(1500, 1500)
    assert table[game.winning_move((1400, 1499)).position]
    assert ng.Nim().with_pass().p_table(40, 40, 40).sum() == 1434
