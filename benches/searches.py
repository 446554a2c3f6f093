"""Times the searches of boards and graphs, and two threads beside one."""

import sys

import timing

SETUP = """
import itertools, time
import nimgames as ng

def board(rows, cols, is_edge):
    squares = list(itertools.product(range(rows), range(cols)))
    return {p: [q for q in squares if p != q and is_edge(abs(p[0] - q[0]), abs(p[1] - q[1]))] for p in squares}

def queens(side):
    return board(side, side, lambda down, across: 0 in (down, across, down - across))

def grid(rows, cols):
    return board(rows, cols, lambda down, across: down + across == 1)

def petersen(n):
    return {i: [(i + 1) % n, n + i] for i in range(n)} | {n + i: [n + (i + 2) % n] for i in range(n)}

def within(rows, cols):
    return [tuple(filter(None, p[::-1])) for p in itertools.combinations_with_replacement(range(cols + 1), rows)][1:]
"""

# The name, the game, the query and the position.
SEARCHES = [
    ("queens 10 x 10", "NodeKayles", "grundy", "queens(10)"),
    ("queens 13 x 13", "NodeKayles", "grundy", "queens(13)"),
    ("queens 14 x 14", "NodeKayles", "grundy", "queens(14)"),
    ("grid 7 x 8", "NodeKayles", "grundy", "grid(7, 8)"),
    ("GP(26, 2)", "NodeKayles", "grundy", "petersen(26)"),
    ("GP(25, 2), which has no mirror", "NodeKayles", "grundy", "petersen(25)"),
    ("Chomp 3 x 300, winning moves", "Chomp", "winning_moves", "(300,) * 3"),
    ("Chomp 3 x 3000, winning moves", "Chomp", "winning_moves", "(3000,) * 3"),
    ("Chomp 4 x 300, winning moves", "Chomp", "winning_moves", "(300,) * 4"),
    ("misère Cram 5 x 6", "Cram", "misere_grundy", "game.start(5, 6)"),
    ("misère Cram 5 x 8", "Cram", "misere_grundy", "game.start(5, 8)"),
]
LONG = [("misère Cram 5 x 9", "Cram", "misere_grundy", "game.start(5, 9)")]


def ask(game: str, query: str, position: str, options: str = "") -> timing.Run:
    """Times the query alone, in a new interpreter."""
    source = f"""{SETUP}
game = ng.{game}()
game.limits = ng.Limits(positions=10**12)
position, started = {position}, time.perf_counter()
answer = game.{query}(position, {options})
print(time.perf_counter() - started, answer)
"""
    done = timing.run([sys.executable, "-c", source])
    assert done is not None
    seconds, answer = done.output.split(maxsplit=1)
    return timing.Run(float(seconds), done.peak_bytes, answer)


def compare(name: str, slow: timing.Run, fast: timing.Run) -> None:
    if slow.output != fast.output:
        sys.exit(f"the answers for {name} differ")
    timing.row(name, timing.cost(slow), timing.cost(fast), f"{slow.seconds / fast.seconds:,.1f}x")


if __name__ == "__main__":
    timing.header("work", "time and memory")
    for name, game, query, position in SEARCHES:
        timing.row(name, timing.cost(ask(game, query, position, "threads=1")))
    timing.header("Chomp", "the table of values", "p_positions of every board within it", "ratio")
    for rows, cols in [(3, 100), (6, 20), (10, 10)]:
        table, listed = (
            ask("Chomp", "grundy", f"({cols},) * {rows}"),
            ask("Chomp", "p_positions", f"within({rows}, {cols})"),
        )
        times = [timing.duration(run.seconds) for run in (table, listed)]
        timing.row(f"{rows} x {cols}", *times, f"{listed.seconds / table.seconds:.2f}")
    timing.header("work", "one thread", "two threads", "ratio")
    for name, game, query, position in LONG:
        compare(name, ask(game, query, position, "threads=1"), ask(game, query, position, "threads=2"))
