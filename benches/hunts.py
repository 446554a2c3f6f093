"""Times a step of the `work` limit, over hunts that spend it in different ways, and the longest wait for Ctrl-C."""

import argparse
import itertools
import time

import nimgames as ng
import timing

WYTHOFF = "a, b -> a - k, b; a, b - k; a - k, b - k"


def greedy_nim(heaps: int) -> ng.Rule:
    names = "abcdefgh"[:heaps]
    options = (
        f"{', '.join(names).replace(name, f'{name} - k')} if {name} == max({', '.join(names)})" for name in names
    )
    return ng.Rule(f"{', '.join(names)} -> {'; '.join(options)}")


GAMES = {
    "Maharaja Nim": ng.Rule(f"{WYTHOFF}; a - 1, b - 2; a - 2, b - 1"),
    "Nim with a pass, 3 heaps": ng.Rule("a, b, c -> a - k, b, c; a, b - k, c; a, b, c - k").with_pass(),
    "Greedy Nim, 6 heaps": greedy_nim(6),
    "Fibonacci Nim": ng.FibonacciNim(),
    "Mark, in thirds": ng.Rule("n -> n - 1; n // 2; n // 3"),
    "Wythoff, with a bounded ratio": ng.Rule(
        "a, b -> a - k, b; a, b - k; a - i, b - j if i <= 2 * j + 7 and j <= i + 5"
    ),
    "Wythoff, with a nim-sum": ng.Rule(f"{WYTHOFF} if a ^ b != k"),
    "Wythoff, on a wedge": ng.Rule("a, b if a <= 3 * b + 5 and (a + b) % 7 != 3 " + WYTHOFF.removeprefix("a, b ")),
    "three rows of Chomp": ng.Rule(
        "a, b, c if a >= b >= c -> x, min(b, x), min(c, x) if 0 < x < a; a, y, min(c, y) if y < b; a, b, c - k"
    ),
    "a chocolate bar": ng.Rule(
        "x, y, z -> u, min(y, (u + z) // 4), z if u < x; x, y - k, z; x, min(y, (x + w) // 4), w if w < z"
    ),
    "Welter's game, 5 coins": ng.Rule(
        f"a, b, c, d, e if {' and '.join(map(' != '.join, itertools.combinations('abcde', 2)))} -> "
        + "; ".join("a, b, c, d, e".replace(name, f"{name} - k") for name in "abcde")
    ),
    "a long list of amounts": ng.Rule(f"a, b -> a - k, b if k in {tuple(k * k for k in range(1, 40))}; a - k, b - k"),
    "`SlowNim(6, 3)`": ng.SlowNim(6, 3),
    "`ExactNim(5, 3)`": ng.ExactNim(5, 3),
    "`CircularNim(7, 3)`": ng.CircularNim(7, 3),
    "`CircularNim(9, 4)`": ng.CircularNim(9, 4),
}


def hunt(game: ng.Game) -> tuple[bool, int, float, float]:
    """Whether it found a theorem, its steps, its seconds, and the most seconds between two reports."""
    reports = [(0, time.perf_counter())]
    theorem = game.theorem(progress=lambda steps, _: reports.append((steps, time.perf_counter())))
    reports.append((reports[-1][0], time.perf_counter()))
    longest_wait = max(later[1] - earlier[1] for earlier, later in itertools.pairwise(reports))
    return theorem is not None, reports[-1][0], reports[-1][1] - reports[0][1], longest_wait


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="the part of the default limit that each hunt gets")
    share = parser.parse_args().share
    timing.header("game", "found", "time", "steps", "a step", "longest wait")
    for name, game in GAMES.items():
        game.limits = ng.Limits(work=int(share * ng.Limits().work))
        is_found, steps, seconds, wait = hunt(game)
        # A hunt that ends before its first report has no count of steps.
        counted = (f"{steps:.2g}", timing.duration(seconds / steps)) if steps else ("", "")
        timing.row(name, "yes" if is_found else "no", timing.duration(seconds), *counted, timing.duration(wait))


if __name__ == "__main__":
    main()
