"""Rules as formulas: the language and its errors."""

import pickle
import random

import pytest

import nimgames as ng
from samples import WYTHOFF


def random_expression(chance, depth):
    if not depth:
        return chance.choice(["a", "b", "1", "2", "7", str(10**20)])
    x, y = (random_expression(chance, chance.randrange(depth)) for _ in range(2))
    operator = chance.choice(["+", "-", "*", "//", "%", "&", "|", "^", "<", "=="])
    forms = [f"{x} {operator} {y}"] * 6 + [f"({x})", f"-{x}", f"{x} ** 2", f"abs({x})", f"min({x}, {y}, 5)"]
    return chance.choice([*forms, f"({x} in (1, 2))", f"(not {x} <= {y} or 1 < b < 5 and a != 3)"])


def test_expressions_are_pythons():
    chance, compared = random.Random(0), 0
    for _ in range(1500):
        text, a, b = random_expression(chance, 5), chance.randrange(9), chance.randrange(9)
        try:
            expected = abs(eval(text))
        except ZeroDivisionError:
            continue
        if len(str(expected)) < 400 and "** 2 ** 2 ** 2" not in text:
            try:
                rule = ng.Rule(f"a, b -> abs({text}), b + 1")
            except ng.RulesError as error:
                # A constant is worked out even where Python would not reach it, and a list ends a chain.
                assert "division by zero" in str(error) or "after a list" in str(error), text  # noqa: PT017
                continue
            assert rule.options((a, b)) == [(expected, b + 1)], text
            compared += 1
    assert compared > 1000


@pytest.mark.parametrize(
    "text",
    [
        "a,b->a-k,b;a,b-k;a-k,b-k",
        "\ufeff# Wythoff\r\n\r\na, b ->\r\n\ta - k, b  # one heap\r\n\r\n\ta, b - k;\r\n\ta - k, b - k;\r\n",
        "a,\N{NO-BREAK SPACE}b\n-> a - k, b\ra, b - k\ra - k, b - k",
    ],
)
def test_spacing_and_comments_mean_nothing(text):
    rule = ng.Rule(text, name="mine")
    assert (str(rule), rule, hash(rule)) == (WYTHOFF, ng.Rule(WYTHOFF), hash(ng.Rule(WYTHOFF)))
    assert repr(pickle.loads(pickle.dumps(rule))) == f"Rule({WYTHOFF!r}, name='mine')"


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("n -> n / 2", "write //", "/"),
        ("n -> n - k if k = 2", "write ==", "="),
        ("n -> n - k if k", "must be a comparison", "k"),
        ("n -> n - k if k > 1 and n % 2", "must be a comparison", "n % 2"),
        ("n -> n - 2k", "2 \\* k", "2k"),
        ("n -> n - 1.5", "integers", "."),
        ("n -> n - True", "only integers", "True"),
        ("n -> n - k if k in range(3)", "1 <= k <= 9", "range"),
        ("n -> sqrt(n)", "only inside floor", "sqrt"),
        ("n \N{RIGHTWARDS ARROW} n - 1", "write ->", "\N{RIGHTWARDS ARROW}"),
        ("a, b -> (a - k, b)", "no brackets", ", b)"),
        ("a, b ->\n a, b - 1\n a - k", "line 3: .* 2 in all", "a - k"),
        ("n -> n - 1, n - 2", "separated by ;", "n - 1"),
        ("a, a -> a, a", "twice", "a -> "),
        ("n if k > 0 -> n - 1", "not a name of the position", "k > 0"),
        ("n -> n - 9**9**9**9", "bits", "**9**9"),
        ("n -> n - 2**-1", "natural number", "**"),
        ("n -> n - 1 // 0", "division by zero", "//"),
        ("n -> " + "(" * 10_000, "at most 200 deep", "((("),
        ("n -> n" + " - 1" * 1000, "at most 200 deep", "n - 1"),
        ("n -> " + "min(" + ", ".join(f"k{i}" for i in range(1000)), "at most 64 choices", "k64"),
        ("n -> n - 1 if " + "1 < (" * 40 + "n" + ") < 2" * 40, "too large", ""),
        ("", "a name for each", ""),
    ],
    ids=lambda value: value[:30],
)
def test_bad_text_is_marked(text, words, marked):
    with pytest.raises(ng.RulesError, match=words) as raised:
        ng.Rule(text)
    *_, line, mark = str(raised.value).split("\n")
    assert line[mark.index("^") :].startswith(marked)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("n -> n + k", ng.RulesError, "nothing bounds the choice k"),
        ("n -> n - k^2", ng.RulesError, "meant as a power"),
        ("n -> n - 1; n // more if more > 1", ng.RulesError, "choice more in the 2nd option"),
        ("n -> n - k if n % k == 0", ng.RulesError, "division by zero"),
        ("n if 6 // n > 0 -> n - 1", ng.RulesError, "division by zero"),
        ("n -> 2 ** (n - 9) % 3", ng.RulesError, "exponent"),
        ("n -> n * n + 2", ng.RulesError, "bits"),
        ("n -> (n + 1) % 4", ng.CycleError, "0 -> 1|3 -> 0"),
        ("n -> n + 1", ng.LimitError, "positions"),
        ("n -> 0 if " + " + ".join(f"k{i}" for i in range(60)) + " < 30 + n and n > 0", ng.LimitError, "options"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_in_play_is_named_by_every_query(text, error, words):
    rule = ng.Rule(text)
    rule.limits = ng.Limits(positions=10_000, options=10_000)
    for query in (rule.grundy, rule.misere_grundy, rule.remoteness, rule.table):
        with pytest.raises(error, match=words):
            query(3)


@pytest.mark.parametrize(
    ("text", "position", "options"),
    [
        ("n -> n - k if k in (1, 10**30)", 10**31, [10**31 - 1, 9 * 10**30]),
        ("n -> n - 2**k", 2**70, [2**70 - 2**k for k in range(71)]),
        ("n -> k if k * k == n", 10**40, [10**20]),
        ("n -> n * 2**62", 4, [2**64]),
        ("n -> n - k + l if 2 * l <= k", 2, [0, 1]),
        ("n -> n ^ k if n ^ k < n", 3, [0, 1, 2]),
        ("n if n <= 5 -> n + k", 3, [4, 5]),
        ("n -> n - k if k > 0 and n % k == 0", 6, [0, 3, 4, 5]),
        ("n -> y if y <= x and x * x <= n", 10, [0, 1, 2, 3]),
        ("n -> n - k if 6 * k + 10 * l == 15 * m + 1 and l + m < 3", 9, [8]),
    ],
)
def test_choices_get_their_ranges(text, position, options):
    assert sorted(ng.Rule(text).options(position)) == sorted(options)


@pytest.mark.parametrize("query", ["grundy", "misere_grundy", "remoteness"])
def test_a_cycle_is_shown_once_round(query):
    with pytest.raises(ng.CycleError, match=r"position: 0 -> 1 -> 0$"):
        getattr(ng.Rule("n -> 1 - n"), query)(0)


def test_the_domain():
    welter = ng.Rule("a, b if a != b -> a - k, b; a, b - k")
    expected = [[(a ^ b) - 1 for b in range(70)] for a in range(70)]
    assert welter.table(70, 70).tolist() == expected
    assert welter.table([(2, 2), (1, 2)]).tolist() == [-1, 2]
    assert welter.table([9000], [9000]).tolist() == welter.remoteness_table([9000], [9000]).tolist() == [[-1]]
    assert not welter.p_table(5, 5, misere=True).diagonal().any()
    for query in (welter.grundy, welter.options, welter.outcome, welter.show):
        with pytest.raises(ng.PositionError, match="outside the domain"):
            query((2, 2))
    with pytest.raises(ng.PositionError, match="a, b"):
        welter.table(3, 3, 3)


def test_entries_that_grow_past_any_array_are_searched():
    rule = ng.Rule("a, b -> a - 1, 1000 * b + k if k < 2 and b % 3 != 2")
    plain = ng.Game.from_options(lambda p: [(p[0] - 1, 1000 * p[1] + k) for k in range(2) if p[0] and p[1] % 3 != 2])
    for table in ("table", "p_table", "remoteness_table"):
        assert getattr(rule, table)(9, 3).tolist() == getattr(plain, table)(9, 3).tolist()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: ng.Nim().with_pass().ending_at("a < 1").with_pass(), ng.RulesError, "already"),
        (lambda: ng.Wythoff().ending_at("c > 1"), ng.RulesError, "not a name"),
        (lambda: ng.Kayles().ending_at("a > 1) or (a < 0"), ng.RulesError, "end of the condition"),
        (lambda: ng.Nim().ending_at("b > 1").grundy(3), ng.RulesError, "not a name"),
        (lambda: ng.Cram().ending_at("a > 1"), TypeError, "function"),
        (lambda: ng.Nim().ending_at(None), TypeError, "formula or a function"),
        (lambda: ng.Nim().p_table(3, misere=True, block=1), ValueError, "normal play"),
        (lambda: ng.Game.from_options(lambda n: [1 - n]).p_table(1, block=1), ng.CycleError, "0 -> 1 -> 0"),
        (lambda: ng.Rule(range), TypeError, "from_options"),
        (lambda: ng.Rule(WYTHOFF).grundy({1, 2}), TypeError, "order"),
        (lambda: ng.CircularNim(3, 4), ng.RulesError, "from 1 to n"),
        (lambda: ng.ExactNim(60, 30), ng.RulesError, "at most 200000 bytes"),
        (lambda: ng.SlowNim(10**9, 1), ng.RulesError, "1 to 64 heaps"),
        (lambda: ng.VectorSubtraction([(1, 2), (1,)]), ng.RulesError, "one length"),
        (lambda: ng.HypergraphNim([]), ng.RulesError, "heaps"),
        (lambda: ng.Wythoff(0), ng.RulesError, "at least 1"),
    ],
)
def test_bad_requests_say_why(call, error, words):
    with pytest.raises(error, match=words):
        call()
