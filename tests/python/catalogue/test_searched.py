"""Long searches: threads, checkpoints and misère sums."""

import functools
import itertools
import random
import shutil
import signal
import subprocess
import sys
import time
import zlib

import networkx as nx
import pytest

import nimgames as ng
from plain import notakto
from samples import DATA, limited

CHECKPOINTS = DATA / "checkpoints"


def queens(side):
    squares = list(itertools.product(range(side), repeat=2))
    return {(a, b): [(c, d) for c, d in squares if a == c or b == d or abs(a - c) == abs(b - d)] for a, b in squares}


# The game, the position, the query and its answer.
SEARCHES = {
    "cram": (ng.Cram, ng.Cram().start(4, 5), "grundy", 2),
    "cram-misere": (ng.Cram, ng.Cram().start(5, 5), "misere_grundy", 2),
    "grid": (ng.NodeKayles, nx.grid_2d_graph(3, 16), "grundy", 3),
    "queens": (ng.NodeKayles, queens(10), "grundy", 0),
    "tactix": (ng.TacTix, ng.TacTix().start(3, 5), "misere_grundy", 4),
}


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_threads_change_no_answer(threads):
    board = ng.Cram().start(5, 7)
    assert ng.Cram().grundy(board, threads=threads) == ng.Cram().misere_grundy(board, threads=threads) == 1
    assert ng.NodeKayles().outcome(queens(12), threads=threads) == "P"
    assert ng.NodeKayles().grundy(nx.grid_2d_graph(5, 9), threads=threads) == 4
    moves = ng.Cram().winning_moves(ng.Cram().start(5, 6), misere=True, threads=threads)
    assert moves == ng.Cram().winning_moves(ng.Cram().start(5, 6), misere=True, threads=1) != []


@pytest.mark.parametrize(("threads", "error"), [(0, ValueError), (1.5, TypeError), ("2", TypeError)])
def test_a_bad_count_of_threads_is_named(threads, error):
    with pytest.raises(error, match="threads"):
        ng.Cram().grundy([[1, 1]], threads=threads)


def test_an_entry_takes_about_32_bytes():
    for game, position in [(ng.Cram(), ng.Cram().start(5, 7)), (ng.NodeKayles(), queens(12))]:
        game.grundy(position, threads=1)
        assert game.cache_info().memory < 56 * game.cache_info().positions


@pytest.mark.parametrize("name", SEARCHES)
def test_the_checkpoints_of_format_1_open_whole(name, tmp_path):
    """Each holds a finished search, so the answer takes no new position."""
    kind, position, query, expected = SEARCHES[name]
    path = shutil.copy(CHECKPOINTS / f"1-search-{name}.ckpt", tmp_path)
    with pytest.raises(ng.LimitError):
        getattr(limited(kind(), positions=100), query)(position)
    game = limited(kind(), positions=100)
    assert getattr(game, query)(position, checkpoint=path) == expected
    assert game.cache_info().positions > 100
    # These go on from the facts of the options, where a key that had changed its meaning would show.
    game.limits, misere = ng.Limits(), query == "misere_grundy"
    assert game.winning_moves(position, misere=misere) == kind().winning_moves(position, misere=misere)


def test_a_checkpoint_of_another_search_is_refused_and_kept(tmp_path):
    path, board = tmp_path / "cram", ng.Cram().start(4, 5)
    assert ng.Cram().grundy(board, checkpoint=path) == 2
    saved = path.read_bytes()
    for ask in (
        functools.partial(ng.Cram().grundy, ng.Cram().start(4, 7)),
        functools.partial(ng.Cram().misere_grundy, board),
        functools.partial(ng.TacTix().grundy, board),
    ):
        with pytest.raises(ng.CheckpointError, match="another search"):
            ask(checkpoint=path)
    with pytest.raises(ng.CheckpointError, match="does not belong to a survey"):
        ng.Kayles().survey(100, checkpoint=path)
    assert path.read_bytes() == saved
    assert ng.Cram().winning_move(board, checkpoint=path) == ng.Cram().winning_move(board)
    assert [file.name for file in tmp_path.iterdir()] == ["cram"]


def test_a_damaged_checkpoint_is_refused(tmp_path):
    path, board = tmp_path / "cram", ng.Cram().start(5, 5)
    whole = (CHECKPOINTS / "1-search-cram-misere.ckpt").read_bytes()
    no_fact = whole[:-12] + bytes(4) + whole[-8:-4]
    for contents, words in [
        (whole[:-9], "cut short"),
        (whole[:900] + bytes([whole[900] ^ 1]) + whole[901:], "checksum"),
        (no_fact + zlib.crc32(no_fact).to_bytes(4, "little"), "not those of a search"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(ng.CheckpointError, match=words):
            ng.Cram().misere_grundy(board, checkpoint=path)
        assert path.read_bytes() == contents


@pytest.mark.parametrize(
    ("game", "position"), [(ng.Chomp(), (4, 4)), (ng.Hackenbush(), [(0, 1)]), (ng.Babylon(), [(0, 1), (0, 1)])]
)
@pytest.mark.parametrize("query", ["grundy", "misere_grundy", "outcome", "winning_move", "winning_moves"])
def test_a_game_with_no_search_to_save_refuses_a_checkpoint(tmp_path, game, position, query):
    with pytest.raises(ng.CheckpointError, match="no search that can be saved"):
        getattr(game, query)(position, checkpoint=tmp_path / "run")
    assert game.cache_info().positions == 0
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
def test_a_search_that_is_killed_goes_on(tmp_path):
    # The callback slows the search down, so that a save falls due in the middle of it on any machine.
    script = """import sys, time, nimgames as ng
def slowly(*_): print(flush=True); time.sleep(0.4)
ng.Cram().grundy(ng.Cram().start(4, 11), checkpoint=sys.argv[1], threads=1, progress=slowly)"""
    path, sizes = tmp_path / "cram", [1000]
    for stop in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT):
        command = [sys.executable, "-c", script, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            assert all(child.stdout.readline() for _ in range(3))
            with pytest.raises(ng.CheckpointError, match="in use"):
                ng.Cram().grundy(ng.Cram().start(4, 11), checkpoint=path)
            while stop == signal.SIGKILL and path.stat().st_size <= sizes[-1] and child.poll() is None:
                time.sleep(0.01)
            child.send_signal(stop)
        assert child.returncode != 0
        sizes.append(path.stat().st_size)
    assert sizes == sorted(set(sizes))
    assert ng.Cram().grundy(ng.Cram().start(4, 11), checkpoint=path) == 1  # Beling and Rogalski


def test_the_numbering_of_a_graph_changes_no_value_and_little_work():
    rng = random.Random(1)
    for graph, value in [(nx.path_graph(150), ng.DawsonsChess().grundy(150)), (nx.grid_2d_graph(3, 14), 4)]:
        shuffled = {vertex: list(graph[vertex]) for vertex in rng.sample(list(graph), len(graph))}
        games = ng.NodeKayles(), ng.NodeKayles()
        assert games[0].grundy(graph, threads=1) == games[1].grundy(shuffled, threads=1) == value
        assert games[1].cache_info().positions < 2 * games[0].cache_info().positions


def test_notakto_on_many_boards_takes_few_positions():
    """Plambeck and Whitehead: n empty boards are P for even n."""
    game = limited(ng.Game.from_options(notakto), positions=20_000)
    assert [game.outcome(ng.Split(*[0] * n), misere=True) for n in (1, 2, 5, 8, 40)] == ["N", "P", "N", "P", "P"]


@pytest.mark.parametrize("seed", range(30))
def test_misere_sums_of_a_random_game_that_splits(seed):
    rng = random.Random(seed)
    rules = [[]] + [
        [
            tuple(rng.randrange(part) // size for _ in range(size))
            for size in rng.choices([1, 1, 2, 3], k=rng.randint(1, 4))
        ]
        for part in range(1, 12)
    ]

    @functools.cache
    def value(parts):
        after = (parts[:at] + left + parts[at + 1 :] for at, part in enumerate(parts) for left in rules[part])
        values = {value(tuple(sorted(filter(None, option)))) for option in after}
        return min(set(range(len(values) + 1)) - values) if values else 1

    game = ng.Game.from_options(lambda part: [ng.Split(*left) for left in rules[part]])
    for parts in (tuple(sorted(rng.choices(range(12), k=count))) for count in (1, 2, 3, 1, 4)):
        assert (game.outcome(ng.Split(*parts), misere=True) == "P") == (value(parts) == 0)
        assert game.misere_grundy(ng.Split(*parts)) == value(parts)


def test_a_part_with_no_form_does_not_hold_up_a_quick_win():
    def options(part):
        return {"win": ["one"], "one": ["end"], "end": []}[part] if isinstance(part, str) else ["end", part + 1]

    assert ng.Game.from_options(options).outcome(ng.Split(0, "one"), misere=True) == "N"
