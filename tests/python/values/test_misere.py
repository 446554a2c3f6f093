"""Misère forms, their structure and the genus, against plain search."""

import copy
import functools
import gc
import itertools
import operator
import pickle
import random

import pytest

import nimgames as ng
import plain
from nimgames import _core

KNOWN = {}


def game_of(options):
    """A plain game is the frozenset of its options. Equal ones are one object, or comparing them would take ages."""
    game = frozenset(options)
    return KNOWN.setdefault(game, game)


@functools.cache
def nim(size):
    return game_of(map(nim, range(size)))


@functools.cache
def add(g, h):
    return game_of([*(add(option, h) for option in g), *(add(g, option) for option in h)])


@functools.cache
def value(g, misere):
    return plain.mex(value(option, misere) for option in g) if g else int(misere)


def is_p(*games):
    return value(functools.reduce(add, games), True) == 0


@functools.cache
def mate(g):
    """Conway: a game beside its mate is P."""
    return game_of(map(mate, g)) if g else nim(1)


def tree(form):
    return game_of(map(tree, form.options))


def random_games(count, seed, depth=5):
    chance, games = random.Random(seed), {nim(size): size for size in range(4)}
    while len(games) < count:
        options = chance.sample([game for game, born in games.items() if born < depth], chance.randint(1, 4))
        games.setdefault(game_of(options), 1 + max(games[option] for option in options))
    return list(games)


TREES = ng.Game.from_options(iter)


@functools.cache
def born_by(day):
    earlier = born_by(day - 1) if day else []
    subsets = itertools.chain.from_iterable(itertools.combinations(earlier, size) for size in range(len(earlier) + 1))
    return list(dict.fromkeys(map(ng.MisereForm, subsets)))


def test_the_forms_born_by_each_day_are_as_many_as_conway_counts():
    assert [len(born_by(day)) for day in range(5)] == [1, 2, 3, 5, 22]
    assert sorted(map(str, born_by(3))) == ["*", "*2", "*3", "*[2#]", "0"]
    assert str(ng.MisereForm([[[2], 0], 11, [[2]]])) in {"*[{11}(2#0)2##]", "*[{11}2##(2#0)]"}


def test_equal_forms_have_equal_outcomes_beside_any_game():
    games, others = random_games(400, 1), random_games(40, 2, depth=4)
    forms = [TREES.misere_form(game) for game in games]
    assert 100 < len(set(forms)) < 390
    for game, form in zip(games, forms, strict=True):
        assert (form.outcome == "P") == is_p(game)
        assert all(is_p(game, other) == is_p(tree(form), other) for other in others)


def test_forms_that_differ_are_told_apart_by_some_game():
    trees = list(map(tree, born_by(4)))
    tests = [*trees, *map(mate, trees), *random_games(300, 3)]
    chance = random.Random(3)
    for _ in range(3):
        tests += [game_of(chance.sample(tests, 1) + chance.sample(tests[:44], chance.randrange(4))) for _ in range(400)]
    assert len({tuple(is_p(game, test) for test in tests) for game in trees}) == len(trees)


def test_forms_add_and_compare_across_games():
    for g, h in itertools.pairwise(random_games(60, 4, depth=4)):
        total = TREES.misere_form(add(g, h))
        assert TREES.misere_form(g) + TREES.misere_form(h) == total == TREES.misere_form(ng.Split(g, h))
    assert ng.Kayles().misere_form(3) == ng.Nim().misere_form([2, 1]) == ng.MisereForm(3)
    assert ng.Cram().misere_form([[1] * 11]) == ng.DawsonsKayles().misere_form(11)
    assert sum(map(ng.Kayles().misere_form, [4, 5, 6])) == ng.Kayles().misere_form([6, 5, 4])
    assert ng.GameSum([ng.Kayles(), ng.Nim()]).misere_form((5, 2)).birthday == ng.Kayles().misere_form([5, 2]).birthday


def deep(birthday):
    return ng.Game.from_options(lambda n: [n - 1] if n > 2 else range(n)).misere_form(birthday)


def test_a_deep_form_prints_adds_pickles_and_is_freed():
    gc.collect()
    before, form = _core.Form.alive(), deep(100_000)
    assert (form.birthday, (form + ng.MisereForm(1)).birthday, len(str(form)) < 11_000) == (100_000, 100_001, True)
    assert pickle.loads(pickle.dumps(form)) == copy.copy(form) == form
    assert _core.Form.alive() > 99_000
    del form
    gc.collect()
    assert _core.Form.alive() <= before


def test_forms_meet_cycles_and_limits_with_an_error():
    with pytest.raises(ng.CycleError, match="1 -> 2 -> 1"):
        ng.Game.from_options(lambda n: [0, 3 - n] if n else []).genus(1)
    game = ng.Kayles()
    game.limits = ng.Limits(positions=1000)
    for refused in [lambda: game.misere_form(60), lambda: game.genus(10**30), lambda: ng.MisereForm(10**30)]:
        with pytest.raises(ng.LimitError):
            refused()
    assert str(game.genus(5)) == "4^146"


def test_the_genus_is_the_values_beside_heaps_of_two():
    for game in random_games(300, 5):
        genus, sums = TREES.genus(game), itertools.accumulate([game, *[nim(2)] * 7], add)
        assert (genus.grundy, genus.exponents(8)) == (value(game, False), tuple(value(each, True) for each in sums))
        assert len(genus.leading) == 2 or genus.leading[-3] != genus.leading[-1]


def test_each_kind_keeps_its_promise():
    games, seen = random_games(700, 6), set()
    kinds = {kind: [game for game in games if TREES.genus(game).kind == kind] for kind in ["tame", "restive", "wild"]}
    for g, h in itertools.pairwise(kinds["tame"][:300]):
        is_fickle = all(value(game, True) != value(game, False) for game in (g, h))
        assert value(add(g, h), True) == value(g, False) ^ value(h, False) ^ is_fickle
    for game in kinds["restive"]:
        normal, misere = value(game, False), value(game, True)
        for heaps in itertools.combinations_with_replacement(range(7), 2):
            # The intermediate value theorem of Winning Ways.
            own = misere if all(heap < 2 or heap | 1 == misere | 1 for heap in heaps) else normal
            assert is_p(game, *map(nim, heaps)) == (functools.reduce(operator.xor, heaps, own) == 0)
        seen.add((normal, misere))
    assert min(map(len, kinds.values())) > 10
    assert len(seen) > 2


def test_adding_a_heap_of_one_keeps_the_kind():
    for game in random_games(700, 6):
        assert TREES.genus(add(game, nim(1))).kind == TREES.genus(game).kind


def test_a_game_is_tame_or_restive_though_its_options_do_not_show_it():
    # As CGSuite has them. Heap 11 has no tame option.
    assert [ng.Octal("0.123").genus(heap).kind for heap in (11, 14)] == ["tame", "restive"]
    restive = game_of([game_of([nim(2)]), nim(0)])
    assert [TREES.genus(game).kind for game in (restive, add(restive, nim(1)), add(restive, restive))] == [
        "restive",
        "restive",
        "tame",
    ]


def test_genera_print_as_in_winning_ways():
    printed = "0^120 1^031 2^20 3^31 1^031 4^146 3^31 2^20 1^13 4^046 2^20 6^46 4^046"
    assert [str(ng.Kayles().genus(heap)) for heap in range(13)] == printed.split()
    assert [ng.Kayles().genus(heap).kind for heap in (4, 5, 8)] == ["tame", "wild", "tame"]
    assert (
        str(TREES.genus(game_of([nim(0), add(nim(2), nim(2)), nim(1)]))),
        TREES.genus(game_of([nim(1), add(nim(2), nim(3))])).kind,
    ) == ("2^20", "restive")
    assert str(ng.Nim().genus([10**30, 1])) == f"{10**30 + 1}^({10**30 + 1})({10**30 + 3})"


def test_a_form_that_cannot_fit_is_refused_before_the_search():
    nim = ng.Nim()
    nim.limits = ng.Limits(memory=2**32)
    with pytest.raises(ng.LimitError, match=r"so large a Nim heap|would list more than"):
        nim.misere_form(10**5)


Form = ng.MisereForm


def test_the_facts_on_parts_in_on_numbers_and_games():
    two, four = Form(2), Form(4)
    assert len(born_by(4)) == 22
    assert set(Form(0).parts) == set(Form(1).parts) == {Form(0), Form(1)}
    assert not Form(0).is_prime
    assert {
        form for form in born_by(4)[2:] if not form.is_prime and all(option.is_prime for option in form.options)
    } == {
        Form([2]),
        Form([3]),
        Form([3, 2]),
    }
    assert all(form.is_prime for form in born_by(4)[2:] if {Form(0), Form(1)} & set(form.options))
    # It has two different partitions into primes.
    assert {two, four} <= set(Form([four + two]).parts)


def test_parts_are_exactly_the_terms_of_sums():
    for one, other in itertools.combinations_with_replacement(born_by(4), 2):
        parts = (one + other).parts
        assert {one, other} <= set(parts)
    for whole in born_by(4):
        assert all(any(part + rest == whole for rest in whole.parts) for part in whole.parts)


def test_the_mate_and_the_tempers_follow_their_definitions():
    trees, chance = ng.Game.from_options(lambda form: form.options), random.Random(0)

    def is_tame(form):
        genus = trees.genus(form)
        of_nim = [(0, (1, 2, 0)), (1, (0, 3, 1)), (genus.grundy, (genus.grundy, genus.grundy ^ 2))]
        return (genus.grundy, genus.leading) in of_nim and all(map(is_tame, form.options))

    kinds = set()
    for form in born_by(4) + [Form(chance.sample(born_by(4), chance.randint(1, 4))) for _ in range(200)]:
        assert (form + form.mate).outcome == "P"
        is_first_wild = all(map(is_tame, form.options)) and not is_tame(form)
        expected = (
            is_tame(form),
            is_first_wild and trees.grundy(form) < 2,
            is_first_wild and trees.misere_grundy(form) < 2,
        )
        assert (form.is_tame, form.is_restive, form.is_restless) == expected
        kinds.add(expected)
    assert len(kinds) == 4
    assert all(Form(options).is_restless for options in ([[2], 1], [[2], 3, 1]))
