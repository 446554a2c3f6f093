"""Misère quotients, against plain search and the literature."""

import itertools
import pickle
import random
import re

import numpy as np
import pytest

import nimgames as ng
import plain
from plain import notakto


# Plambeck and Siegel, Misère quotients for impartial games.
@pytest.mark.parametrize(
    ("code", "order", "losing"),
    [
        ("0.75", 8, 2),
        ("0.123", 20, 5),
        ("0.77", 40, 9),
        ("0.15", 42, 12),
        ("0.71", 36, 9),
        ("0.34", 12, 3),
        ("0.333", 6, 2),
    ],
)
def test_known_quotients_are_complete(code, order, losing):
    found = ng.Octal(code).misere_quotient()
    assert (found.order, len(found.p_portion), found.complete) == (order, losing, True)
    assert found == ng.Octal(code).misere_quotient(10**30) == pickle.loads(pickle.dumps(found))


def test_dawsons_kayles_through_heap_33():
    game = ng.DawsonsKayles()
    found = [game.misere_quotient(heap) for heap in (33, 24, 29)]
    assert [(each.order, len(each.p_portion), each.complete) for each in found] == [
        (638, 109, False),
        (24, 5, False),
        (176, 28, False),
    ]
    assert game.outcome([33, 31, 30] * 50, misere=True) == found[0].outcome([33, 31, 30] * 50)
    with pytest.raises(ng.PositionError, match="through 33"):
        found[0].element([1, 34])


def test_a_quotient_that_only_the_second_attempt_finds():
    game = ng.Octal("0.164")
    game.limits = ng.Limits(positions=10**6)
    assert game.misere_quotient(33).through_heap == 33


def limited(game):
    """The last quotient that a short hunt finds."""
    game.limits = ng.Limits(work=2 * 10**7)
    try:
        return game.misere_quotient()
    except ng.LimitError as error:
        return error.partial


CODES = [f"0.{digits:02o}" for digits in range(64)] + [
    f"{first}.{digits:03o}" for first in "04" for digits in random.Random(first).sample(range(512), 20)
]
OTHERS = [
    (ng.Nim(), plain.nim()),
    (ng.Lasker(), plain.lasker()),
    (ng.Bachet(5, 2), plain.bachet(5, 2)),
    (ng.GrundysGame(), plain.take_and_break([[(2, False, "!")]])[0]),
    (ng.TakeAndBreak("0.A"), plain.take_and_break([[], [(1, False, ""), (3, False, "")]])[0]),
]


@pytest.mark.parametrize(
    ("game", "rules"),
    [*((ng.Octal(code), plain.octal(code)) for code in CODES), *OTHERS],
    ids=lambda each: repr(each)[:16],
)
def test_a_quotient_is_the_reduced_monoid_that_plain_search_gives(game, rules):
    found = limited(game)
    covered = 20 if found.complete else found.through_heap
    sums = [heaps for total in range(21) for heaps in plain.partitions(total) if max(heaps, default=0) <= covered]
    assert [found.outcome(heaps) == "P" for heaps in sums] == [rules.facts(heaps, True)[0] == 0 for heaps in sums]
    table, losing = found.multiplication, np.isin(np.arange(found.order), found.p_portion)
    assert np.array_equal(table, table.T)
    assert all(np.array_equal(table[table[element]], table[element][table]) for element in found.heap_elements)
    assert len({row.tobytes() for row in losing[table]}) == found.order
    letters = dict(zip(re.findall(r"\w+", found.presentation.split("|")[0]), found.generators, strict=True))

    def element(word):
        return found.element(
            [letters[name] for name, power in re.findall(r"([a-z]\d*)\^?(\d*)", word) for _ in range(int(power or 1))]
        )

    assert list(map(element, found.names)) == list(range(found.order))
    relations = [relation.split(" = ") for relation in found.presentation[:-1].split("| ")[1].split(", ") if relation]
    assert all(element(left) == element(right) and left not in found.names for left, right in relations)


@pytest.mark.parametrize("code", ["0.77", "0.15", "0.123", "0.34", "4.56", "0.152"])
def test_a_complete_quotient_gives_the_moves_from_heaps_of_any_size(code):
    game, found = ng.Octal(code), ng.Octal(code).misere_quotient()
    for heaps in [(400, 5), (399, 4, 1), (5, 5, 401, 9)]:
        winning = [option for option in game.options(heaps) if found.outcome(option) == "P"]
        assert sorted(move.position for move in game.winning_moves(heaps, misere=True)) == sorted(winning)
        assert bool(winning) == (found.outcome(heaps) == "N")
    for heaps in [(10**30 + extra, 10**30, 5) for extra in range(12)]:
        move = ng.Octal(code).winning_move(heaps, misere=True)
        assert found.outcome(move.position if move else heaps) == "P"
    assert "misère quotient of all heaps" in game.explain([10**30], misere=True)


def test_an_infinite_quotient_ends_in_a_limit_and_leaves_the_last_finite_one():
    game = ng.Octal("0.31011")
    game.limits = ng.Limits(positions=10**5)
    for through in [None, 9]:
        with pytest.raises(ng.LimitError, match="through heap 4") as raised:
            game.misere_quotient(through)
        assert pickle.loads(pickle.dumps(raised.value)).partial == game.misere_quotient(4)
    assert (game.outcome([5, 5, 7], misere=True) == "P") == (plain.octal("0.31011").facts((5, 5, 7), True)[0] == 0)


def test_the_quotient_of_notakto():
    """Plambeck and Whitehead, The secrets of Notakto."""
    game, chance = ng.Game.from_options(notakto), random.Random(0)
    quotient = game.misere_quotient(positions=[0])
    assert (quotient.order, len(quotient.p_portion), quotient.complete) == (18, 4, False)
    search = ng.Game.from_options(notakto)
    for boards in (
        [1 << chance.randrange(9) | 1 << chance.randrange(9) for _ in range(count)] for count in [1, 2, 3, 4] * 10
    ):
        assert (
            quotient.outcome(boards)
            == quotient.outcome(ng.Split(*boards))
            == search.outcome(ng.Split(*boards), misere=True)
        )
    # Another solver has met the positions in another order.
    assert search.misere_quotient(positions=[0]) == quotient
    copied = pickle.loads(pickle.dumps(quotient))
    assert [copied.element(1 << cell) for cell in range(9)] == [quotient.element(1 << cell) for cell in range(9)]
    assert "stands for" in quotient._repr_html_()


def test_a_large_sum_gets_a_quotient_unasked():
    game = ng.Game.from_options(notakto)
    game.limits = ng.Limits(positions=5000)
    assert [game.outcome(ng.Split(*[0] * count), misere=True) for count in (10_000, 10_001)] == ["P", "N"]
    move = game.winning_move(ng.Split(*[0] * 999), misere=True)
    assert game.outcome(move.position, misere=True) == "P"


@pytest.mark.parametrize("code", ["0.77", "0.07", "0.123"])
def test_the_quotient_of_some_heaps_is_that_of_the_heap_game(code):
    by_heaps, by_positions = ng.Octal(code).misere_quotient(12), ng.Octal(code).misere_quotient(positions=range(13))
    assert (by_positions.order, len(by_positions.p_portion)) == (by_heaps.order, len(by_heaps.p_portion))
    for heaps in itertools.combinations_with_replacement(range(13), 3):
        assert by_positions.outcome(heaps) == by_heaps.outcome(heaps)
