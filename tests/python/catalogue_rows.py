"""Every game of the catalogue, with its rules written a second time and some positions."""

import itertools
import random

import nimgames as ng
import plain
from nimgames._catalogue.base import CATALOGUE
from nimgames._spelling.games import parse_game, starting_position
from nimgames._spelling.parameters import usage


def tuples(*sizes):
    """For each (length, most), every tuple of that length with numbers up to that."""
    return [heaps for length, most in sizes for heaps in itertools.product(range(most + 1), repeat=length)]


HEAPS = tuples((0, 0), (1, 18), (2, 7), (3, 3), (5, 1))
SHAPES = sorted({plain.bag(rows)[::-1] for rows in tuples((4, 4))} - {()})
GRAPH = ((0, 1), (2, 1), (0, 0), (2, 0), (2, 7), (7, 7), (1, 2), (0, 3))
PAIRS = list(itertools.product(tuples((1, 5), (2, 2)), tuples((2, 3))))


def grids(rows, columns):
    """Boards with holes, and then the whole one."""
    has = random.Random(rows).random
    return [
        tuple(tuple(int(has() < share) for _ in range(columns)) for _ in range(rows)) for share in [0.75] * 25 + [1]
    ]


def graph(size, seed):
    chance = random.Random(seed).random
    edges = {frozenset(pair) for pair in itertools.combinations(range(size), 2) if chance() < 0.3}
    return tuple((f"v{u}", tuple(f"v{v}" for v in range(size) if {u, v} in edges)) for u in range(size))


def euclid(pair):
    a, b = pair
    return [(a - k * b, b) for k in range(1, a // (b or a + 1) + 1)] + [
        (a, b - k * a) for k in range(1, b // (a or b + 1) + 1)
    ]


def kayles(n):
    return [(left, n - taken - left) for taken in (1, 2) for left in range(n - taken + 1) if 2 * left <= n - taken]


def take_squares(n):
    return (n - k * k for k in range(1, n + 1) if k * k <= n)


def in_order(pair):
    return min(pair), max(pair)


ROWS = [
    (ng.Nim(), plain.nim(), HEAPS),
    (ng.Bachet(3), plain.bachet(3, 1), HEAPS),
    (ng.Bachet(2, min_take=2), plain.bachet(2, 2), HEAPS),
    (ng.Bachet(7, min_take=3), plain.bachet(7, 3), HEAPS),
    (ng.Lasker(), plain.lasker(), HEAPS),
    (ng.Kayles(), plain.octal("0.77"), HEAPS),
    (ng.DawsonsKayles(), plain.octal("0.07"), HEAPS),
    (ng.DawsonsChess(), plain.octal("0.137"), HEAPS),
    (ng.Officers(), plain.octal("0.6"), HEAPS),
    (ng.Octal("0.03033"), plain.octal("0.03033"), HEAPS),
    (ng.Octal("4.123"), plain.octal("4.123"), HEAPS),
    (ng.GrundysGame(), plain.take_and_break([[(2, False, "!")]])[0], HEAPS),
    (
        ng.TakeAndBreak("0.2{0,3}"),
        plain.take_and_break([[], [(1, False, "")], [(0, False, ""), (3, False, "")]])[0],
        HEAPS,
    ),
    (ng.TakeAndBreak("0.[0{1+}!]"), plain.take_and_break([[]], [[], [(1, True, "!")]])[0], HEAPS),
    (ng.Subtraction([2, 4, 7]), plain.subtraction({2, 4, 7}.__contains__), HEAPS),
    (ng.Subtraction("squares"), plain.subtraction({1, 4, 9, 16}.__contains__), HEAPS),
    (ng.AllBut([2, 3, 7]), plain.subtraction(lambda taken: taken not in {2, 3, 7}), HEAPS),
    (ng.RaceTo(23, 4), plain.race(23, 4), list(range(24))),
    (ng.Moore(1), plain.moore(1), tuples((0, 0), (3, 4))),
    (ng.Moore(2), plain.moore(2), [*tuples((0, 0), (2, 3), (3, 6), (4, 3), (7, 1)), (2, 1, 2, 1, 2, 2, 3)]),
    (ng.Moore(3), plain.moore(3), [*tuples((4, 3), (5, 2)), (4, 5, 4, 4), (3, 2, 3, 2, 2, 3)]),
    (ng.Wythoff(), plain.wythoff(), tuples((2, 14))),
    (ng.Staircase(), plain.staircase(), tuples((0, 0), (1, 3), (3, 3), (4, 2), (5, 1))),
    (ng.Game.from_options(euclid, canonical=in_order), plain.Search(euclid), tuples((2, 12))),
    (ng.Chomp(), plain.chomp(True), SHAPES),
    (ng.Chomp(poisoned=False), plain.chomp(False), [(), *SHAPES]),
    (ng.Hackenbush(), plain.hackenbush(), [GRAPH[:count] for count in range(len(GRAPH) + 1)]),
    (ng.Babylon(), plain.babylon(), list(itertools.combinations_with_replacement([(0, 1), (1, 1), (0, 2), (2, 3)], 5))),
    (ng.Cram(), plain.cram(), [(), *grids(1, 7), *grids(5, 2), *grids(4, 4)[:8], *grids(3, 4)]),
    (ng.TacTix(), plain.tactix(True), [*grids(4, 1), *grids(2, 4), *grids(3, 3)]),
    (ng.TacTix(contiguous=False), plain.tactix(False), [*grids(4, 1), *grids(2, 4), *grids(3, 3)]),
    (ng.NodeKayles(), plain.node_kayles(), [graph(size, seed) for size in range(10) for seed in range(6)]),
    (ng.GameSum([]), plain.game_sum(), [()]),
    (ng.GameSum([ng.Kayles(), ng.Wythoff()]), plain.game_sum(plain.octal("0.77"), plain.wythoff()), PAIRS),
    (ng.GameSum([ng.Lasker(), ng.Moore(2)]), plain.game_sum(plain.lasker(), plain.moore(2)), PAIRS),
]

ROWS += [
    (ng.HeapGame.from_moves(kayles), plain.octal("0.77"), HEAPS),
    (ng.HeapGame.from_moves(take_squares, name="squares"), plain.subtraction({1, 4, 9, 16}.__contains__), HEAPS),
]
COINS = [heads for count in range(4) for heads in itertools.combinations(range(6), count)]
CORNERS = [heads for count in range(3) for heads in itertools.combinations(tuples((2, 2)), count)]
TERMS = list(itertools.product(tuples((1, 5), (2, 1)), tuples((2, 2))))
ROWS += [
    (ng.CoinTurning([1, 2, 3]), plain.coins({1, 2, 3}, False), COINS),
    (ng.CoinTurning([2, 4], consecutive=True), plain.coins({2, 4}, True), COINS),
    (ng.CoinTurning(None), plain.coins(range(9), False), COINS),
    (ng.CoinTurning(None, consecutive=True), plain.coins(range(9), True), COINS),
    (ng.CoinTurning([2]) * ng.CoinTurning([1, 2], consecutive=True), plain.coin_product({2}, {1, 2}), CORNERS),
    (ng.SelectiveSum([ng.Kayles(), ng.Wythoff()]), plain.selective(plain.octal("0.77"), plain.wythoff()), TERMS),
    (ng.ConjunctiveSum([ng.Kayles(), ng.Wythoff()]), plain.conjunctive(plain.octal("0.77"), plain.wythoff()), TERMS),
    (
        ng.OrdinalSum([ng.Kayles(), ng.Wythoff()]),
        plain.ordinal(plain.octal("0.77"), plain.wythoff()),
        [((3,), None), *TERMS],
    ),
]
EXAMPLES = {":N,K": ":3,2", ":N,.../N,...": ":0,1/1,2"}
ROWS += [
    (game, plain.Search(game.options), positions)
    for game, positions in [
        (ng.Kayles().with_pass(), [(3,), (2, 1), ng.Passed((4,)), (5,)]),
        (ng.Nim().ending_at("a + b < 2").with_pass(), [*tuples((2, 3)), ng.Passed((2, 3))]),
        (ng.Euclid().with_pass(), [ng.Passed((5, 3)), *tuples((2, 5))]),
    ]
]
SPELLINGS = [name + EXAMPLES.get(usage(make), ":2" * usage(make).startswith(":")) for name, make in CATALOGUE.items()]
SPELLINGS += ["wythoff:2", "n -> n - 1; n // 2", "a, b if a != b -> a - k, b + 1 if k > 1; a, b - k"]
COMPOUNDS = [f"{kind}Sum([Kayles(), Wythoff()])" for kind in ("Selective", "Conjunctive", "Ordinal")]


def row_from_the_registry(spelling):
    """The ends of some random games from the starting position."""
    game, chance = parse_game(spelling), random.Random(spelling)
    positions = []
    for _ in range(3):
        line = [game._normal_position(starting_position(game))]
        while options := game.options(line[-1]):
            line.append(chance.choice(options))
        positions += line[:-4:-1]
    return game, plain.Search(game.options), positions


ROWS += map(row_from_the_registry, SPELLINGS)
