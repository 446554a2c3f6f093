"""Times hunts for theorems, each from the rule's text, and says what each one found."""

import time

import nimgames as ng
import timing

WYTHOFF = "a, b -> a - k, b; a, b - k"
NIM = "a, b, c -> a - k, b, c; a, b - k, c; a, b, c - k"
GAMES = [
    ("Nim, 3 heaps", ng.Rule(NIM), False),
    ("the same, misère", ng.Rule(NIM), True),
    ("`Wythoff()`", ng.Wythoff(), False),
    ("the same, misère", ng.Wythoff(), True),
    *((f"`Wythoff({k})`", ng.Wythoff(k), False) for k in (2, 3, 4)),
    ("`SlowNim(4, 2)`", ng.SlowNim(4, 2), False),
    *((f"`CircularNim{sizes}`", ng.CircularNim(*sizes), False) for sizes in [(5, 2), (5, 3), (6, 3), (6, 4)]),
    ("Wythoff with only even diagonal moves", ng.Rule(f"{WYTHOFF}; a - 2 * k, b - 2 * k"), False),
    ("Maharaja Nim", ng.Rule(f"{WYTHOFF}; a - k, b - k; a - 1, b - 2; a - 2, b - 1"), False),
]


def main() -> None:
    timing.header("game", "numeration", "states", "formula", "time")
    for name, game, misere in GAMES:
        times: list[float] = []
        while len(times) < 5 and sum(times) < 2:
            game.clear_cache()
            started = time.perf_counter()
            theorem = game.theorem(misere=misere)
            times.append(time.perf_counter() - started)
        found = (
            (theorem.numeration, theorem.states, "yes" if theorem.formula else "no")
            if theorem
            else ("none found", "", "")
        )
        timing.row(name, *found, timing.duration(min(times)))


if __name__ == "__main__":
    main()
