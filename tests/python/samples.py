"""Stored files and games that tests of several subjects use."""

import itertools
import random
from pathlib import Path

import nimgames as ng

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"


def triangular():
    return itertools.accumulate(itertools.count(1))


def random_bush(seed):
    """Few vertices for the edges, so that there are many loops and repeats."""
    chance = random.Random(seed)
    size = chance.randint(1, 12)
    edges = [(chance.randrange(vertex), vertex) for vertex in range(1, size)]
    edges += [(chance.randrange(size), chance.randrange(size)) for _ in range(chance.randint(1, 16))]
    return tuple(chance.sample(edges, len(edges)))


BUSHES = [
    ((0, 1), (0, 1), (0, 2)),
    ((0, 1), (1, 2), (1, 3), (2, 1), (3, 1)),
    ((0, 1), *[(1, 1)] * 4),
    ((0, 0),) * 5,
    ((0, 1), *[(1, 2)] * 30),
    tuple(itertools.combinations(range(7), 2)),
    tuple(itertools.pairwise(range(120))),
    *map(random_bush, range(30)),
]


def limited(game, **limits):
    game.limits = ng.Limits(**limits)
    return game


WYTHOFF = "a, b -> a - k, b; a, b - k; a - k, b - k"


MARK = "n -> n - 1; n // 2"
SQUARES = "n -> n - k * k"
