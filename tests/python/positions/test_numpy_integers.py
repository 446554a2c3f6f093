"""NumPy's integers reach a user's function as Python's."""

import collections

import numpy as np
import pytest

import nimgames as ng

Point = collections.namedtuple("Point", "a b")


def shrink(n):
    return [n // 2, n * 3 // 4] if n else []


@pytest.mark.parametrize(
    ("wrap", "unwrap"),
    [
        (lambda n: n, lambda n: n),
        (lambda n: (n, "a"), lambda p: p[0]),
        (lambda n: ((0, (n,)),), lambda p: p[0][1][0]),
        (lambda n: Point(n, 0), lambda p: p.a),
        (lambda n: frozenset({n}), min),
    ],
)
def test_numpy_integers_do_not_wrap_in_a_rule(wrap, unwrap):
    game = ng.Game.from_options(lambda p: [wrap(np.uint8(n)) for n in shrink(unwrap(p))])
    assert game.grundy(wrap(np.uint8(86))) == game.grundy(wrap(86)) == 0
    assert [type(unwrap(option)) for option in game.options(wrap(np.uint8(86)))] == [int, int]


def test_a_subclass_gets_plain_integers_too():
    game = type("Shrink", (ng.Game,), {"options": staticmethod(shrink)})()
    assert game.options(np.uint8(86)) == [43, 64]
