"""The commands, their output and their exit status."""

import decimal
import io
import json
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from click.testing import CliRunner

import nimgames as ng
from nimgames._cli import cli
from nimgames._spelling.games import parse_game


def test_period_is_proved_or_says_how_far_it_looked(nimgames):
    assert nimgames("period", ".77").stdout == "0.77: period 12, preperiod 71, proved\n"
    found = json.loads(nimgames("period", "0.77", "--json").stdout)
    assert [found[name] for name in ("preperiod", "period", "saltus", "proved")] == [71, 12, 0, True]
    unsolved = nimgames("period", "0.6", "--max-heaps", "1e4")
    assert (unsolved.returncode, unsolved.stdout) == (1, "0.6: no period proved in the first 10000 heaps\n")


def test_every_format_holds_the_same_values(nimgames):
    values = ng.Octal("0.16").sequence(70_000)
    table = np.column_stack([np.arange(70_000), values])

    def output(*flags):
        return io.BytesIO(nimgames("sequence", "0.16", "-n", "7e4", *flags, text=False).stdout)

    assert np.array_equal(np.loadtxt(output()), values)
    assert np.array_equal(np.loadtxt(output("--format", "bfile")), table)
    assert np.array_equal(np.loadtxt(output("--format", "csv"), delimiter=",", skiprows=1), table)
    assert np.array_equal(np.load(output("--format", "npy")), values)
    assert json.load(output("--json")) == {"game": "0.16", "sequence": values.tolist()}


def test_a_file_is_replaced_only_by_a_whole_result(nimgames, tmp_path):
    assert nimgames("sequence", "0.77", "-n", 3, "-o", "out.csv").returncode == 0
    refused = nimgames("sequence", "0.6", "-n", "1e6", "-o", "out.csv", "--memory", "1e5")
    assert refused.returncode == 1
    assert "--memory" in refused.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("out.csv", "heap,value\n0,0\n1,1\n2,2\n")
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("period octal:0.08", "'8'"),
        ("period 77", "0.77"),
        ("period 0.77 --threads 0", "threads"),
        ("sequence 0.77", "-n"),
        ("period wythoff", "not sums of heaps"),
        ("period a,b->a-1,b", "`nimgames table` gives"),
        ("solve n->1-n 1", "pass --loopy"),
        ("solve nim 3 -1", "'-1'"),
        ("solve nim 1,000", "1_000"),
        ("solve nim 3 --miser", "--miser"),
        ("solve withoff 3 4", "did you mean wythoff"),
        ("solve wythoff 3", "two heaps"),
        ("solve moore 3", "moore:M"),
        ("solve moore:0 3", "at least 1"),
        ("solve nim+nim 3", "with +"),
        ("sequence 0.77 -n 1.5", "1.5"),
        ("sequence 0.007 -n 1e9 -o missing/out.txt", "missing"),
    ],
)
def test_bad_input_is_status_2(nimgames, arguments, words):
    done = nimgames(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_the_environment_forces_a_back_end(nimgames):
    arguments = ("sequence", "0.354", "-n", "2e4")
    assert nimgames(*arguments, NIMGAMES_SIMD="portable").stdout == nimgames(*arguments).stdout != ""
    refused = nimgames(*arguments, NIMGAMES_SIMD="mmx")
    assert refused.returncode == 2
    assert "portable" in refused.stderr


def start(*arguments, cwd):
    command = [sys.executable, "-m", "nimgames", *arguments]
    return subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_ctrl_c_is_status_130_and_leaves_no_file(tmp_path):
    with start("sequence", "0.007", "-n", "1e7", "-o", "out.txt", cwd=tmp_path) as process:
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.01)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "nimgames: interrupted\n")
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


def test_a_closed_pipe_is_no_error(tmp_path):
    with start("sequence", "0.77", "-n", "1e6", cwd=tmp_path) as process:
        assert process.stdout.readline() == "0\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_solve_gives_the_outcome_the_value_the_moves_and_why(nimgames):
    printed = nimgames("solve", "NIM", 3, 4, 5).stdout
    for words in ("Outcome: N", "Grundy value: 2", "to (1, 4, 5): 1st heap: take 2 from 3", "nim-sum"):
        assert words in printed


@pytest.mark.parametrize(
    ("arguments", "game", "position"),
    [
        ("Moore:2 5,8,10", ng.Moore(2), (5, 8, 10)),
        ("bachet:5,2 1e5000 2^70", ng.Bachet(5, 2), (10**5000, 2**70)),
        ("chomp 3x4", ng.Chomp(), (4, 4, 4)),
        ("chomp:0 ### #..", ng.Chomp(poisoned=False), (3, 1)),
        ("hackenbush 0-1 1-2 2-0", ng.Hackenbush(), ((0, 1), (1, 2), (2, 0))),
        ("babylon red:1 blue:1 red:2", ng.Babylon(), (("red", 1), ("blue", 1), ("red", 2))),
        ("cram ##. ###", ng.Cram(), ((1, 1, 0), (1, 1, 1))),
        ("Tac-Tix:0 2x3", ng.TacTix(contiguous=False), ((1, 1, 1),) * 2),
        ("node_kayles a-b b-c d", ng.NodeKayles(), {"a": ["b"], "b": ["c"], "d": []}),
        ("RaceTo 7", ng.RaceTo(), 7),
        ("dawson's_kayles (4, 9)", ng.DawsonsKayles(), (4, 9)),
        (".77+wythoff 5 + 3 4", ng.GameSum([ng.Kayles(), ng.Wythoff()]), ((5,), (3, 4))),
    ],
    ids=[
        "moore",
        "bachet",
        "chomp",
        "unpoisoned",
        "hackenbush",
        "babylon",
        "cram",
        "tactix",
        "graph",
        "race",
        "dawson",
        "sum",
    ],
)
@pytest.mark.parametrize("misere", [False, True])
def test_solve_prints_what_python_returns(nimgames, arguments, game, position, misere):
    printed = nimgames("solve", *arguments.split(), "--json", *["--misere"] * misere).stdout
    found = json.loads(printed, parse_int=lambda digits: int(decimal.Decimal(digits)))
    name = "misere_grundy" if misere else "grundy"
    assert (found["outcome"], found[name]) == (game.outcome(position, misere=misere), getattr(game, name)(position))
    moves = game.winning_moves(position, misere=misere)
    assert [move["description"] for move in found["winning_moves"]] == list(map(str, moves))


def test_solve_keeps_the_outcome_when_the_value_is_out_of_reach(nimgames):
    done = nimgames("solve", "wythoff", "1e80", "3e80")
    assert done.returncode == 1
    assert "Outcome: N\nGrundy value: out of reach\nWinning moves: 1" in done.stdout
    assert "--positions" in done.stderr


def test_every_listed_game_can_be_named(nimgames):
    listed = json.loads(nimgames("games", "--json").stdout)
    assert all(row["usage"] in nimgames("games").stdout for row in listed[:2])
    # A 2 for each parameter that must be given.
    games = {
        parse_game(re.sub(r"\b[A-Z_]+\b", "2", re.sub(r"\[.*|,\.\.\..*", "", row["usage"])).upper()) for row in listed
    }
    assert len(games) == len(listed) > 10


def test_a_sequence_can_start_at_any_heap(nimgames):
    def printed(*flags):
        return nimgames("sequence", "0.77", "-n", 5, "--first", 3, *flags).stdout

    assert (printed(), printed("--format", "bfile")) == ("3\n1\n", "3 3\n4 1\n")
    assert json.loads(printed("--json")) == {"game": "0.77", "first_heap": 3, "sequence": [3, 1]}
    assert nimgames("sequence", "0.77", "-n", 5, "--first", 5).returncode == 2


def invoke(*words):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("words", ["sequence CoinTurning(None) -n 70", "table CoinTurning(None) 70"])
def test_npy_is_refused_for_values_that_it_cannot_hold(words, tmp_path):
    path = tmp_path / "values.npy"
    path.write_text("earlier work")
    for flags in (["-o", path], ["--format", "npy"]):
        done = invoke(*words.split(), *flags)
        assert (done.exit_code, done.stdout, "2^63" in done.stderr) == (2, "", True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier work"]
    assert invoke(*words.split(), "--format", "csv").stdout.endswith(f"69,{2**69}\n")
    assert invoke(*words.replace("70", "63").split(), "-o", path).exit_code == 0
    assert np.load(path).tolist() == [2**coin for coin in range(63)]


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_no_command_fails_on_the_encoding_of_its_output(nimgames, encoding):
    for words in ["prove wythoff -o w", "check w", "solve wythoff:2 20 9", "solve node-kayles \u03b1-b --misere"]:
        done = nimgames(*words.split(), text=False, PYTHONIOENCODING=encoding)
        assert (done.returncode, done.stderr, len(done.stdout) > 50) == (0, b"", True)


@pytest.mark.parametrize(
    "words",
    ["prove n->n-1 -o out.theorem", "sequence 0.77 -n 9999 --plot out.png", "table nim 99 99 --plot out.png"],
)
def test_a_file_is_saved_before_anything_is_printed(words, tmp_path):
    with start(*words.split(), cwd=tmp_path) as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert [file.name for file in tmp_path.iterdir() if file.stat().st_size] == words.split()[-1:]


def test_a_code_is_no_glob_on_windows(tmp_path):
    (tmp_path / "0.3").touch()
    program = "import click, os, types, nimgames._cli as c\n"
    program += "click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})\nc.main()"
    command = [sys.executable, "-c", program, "sequence", "0.[37]", "-n", "9", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(done.stdout)["game"] == "0.[37]"


@pytest.mark.parametrize("misere", [[], ["--misere"]])
@pytest.mark.parametrize("failing", ["outcome", "winning_move", "winning_moves", "grundy", None])
def test_each_search_of_solve_is_made_once_and_with_its_options(failing, misere, monkeypatch, tmp_path):
    calls, explained_within, explain = [], [], ng.Cram.explain

    def spy(name):
        query = getattr(ng.Cram, name)

        def search(game, position, **keywords):
            calls.append((name.removeprefix("misere_"), keywords.get("threads"), keywords.get("checkpoint")))
            if calls[-1][0] == failing:
                raise ng.LimitError("too many", "positions")
            return query(game, position, **keywords)

        monkeypatch.setattr(ng.Cram, name, search)

    def watched_explain(game, *arguments, **keywords):
        explained_within.append(game.limits.positions)
        return explain(game, *arguments, **keywords)

    for name in ["outcome", "winning_move", "winning_moves", "grundy", "misere_grundy"]:
        spy(name)
    monkeypatch.setattr(ng.Cram, "explain", watched_explain)
    path = str(tmp_path / "file")
    done = invoke("solve", "cram", "3x6", "--threads", 1, "--checkpoint", path, *misere)
    assert done.exit_code == (failing is not None)
    assert len(set(calls)) == len(calls) > 0
    assert {call[1:] for call in calls} == {(1, path)}
    assert max(explained_within, default=0) < 5000
    assert ("Outcome: N" in done.stdout) == (failing != "outcome")
    assert failing or "So this is an N-position" in done.stdout


def test_a_table_of_outcomes_shows_draws(tmp_path):
    from matplotlib.image import imread

    words = ["table", "a, b if b < 2 -> a - 1, b if a < 3; 3, b if a == 2; 2, b if a == 3", 4, 3, "--loopy"]
    rows = [list(row) for row in ["PP-", "NN-", "DD-", "DD-"]]

    def printed(*flags):
        return invoke(*words, "--outcomes", *flags).stdout

    assert [line.split() for line in printed().splitlines()] == json.loads(printed("--json"))["table"] == rows
    assert printed("--format", "csv").split()[0:8:7] == ["a,b,outcome", "2,0,D"]
    printed("-o", tmp_path / "t.npy", "--plot", tmp_path / "outcomes.png")
    assert np.load(tmp_path / "t.npy").tolist() == rows
    assert invoke(*words, "--of", "p", "--plot", tmp_path / "p.png").stdout.split() == list("110" + "0" * 9)
    grey = [(imread(tmp_path / name)[..., :3] * 255).round() == 0xB0 for name in ("outcomes.png", "p.png")]
    assert grey[0].all(axis=2).mean() > 0.05 > 0.01 > grey[1].all(axis=2).mean()


def test_solve_gives_a_misere_value_a_short_try(nimgames):
    done = nimgames("solve", "kayles", "100", "--misere", "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["outcome"], len(answer["winning_moves"])) == (1, "N", 13)
    assert "more than 200000 positions" in done.stderr
    assert json.loads(nimgames("solve", "kayles", "20", "--misere", "--json").stdout)["misere_grundy"] == 0


def test_the_command_prints_a_quotient_or_the_last_one_found(nimgames):
    assert "order 40, P-portion of 9, complete" in nimgames("quotient", "kayles").stdout
    done = nimgames("quotient", "0.07", "--work", "1e6", "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["complete"], len(printed["multiplication"])) == (1, False, printed["order"])


def test_solve_writes_a_sum_of_a_rules_positions_as_json(nimgames):
    kayles = "n -> Split(x, y) if x + y == n - 1 or x + y == n - 2"
    found = json.loads(nimgames("solve", kayles, "9", "4", "--json").stdout)
    assert (found["position"], found["grundy"]) == ({"split": [9, 4]}, 5)
    assert sorted(sorted(move["position"]["split"]) for move in found["winning_moves"]) == [[0, 4, 8], [2, 4, 6]]
