"""The command that prints a table."""

import json

import numpy as np
from click.testing import CliRunner

import nimgames as ng
from nimgames._cli import cli
from samples import WYTHOFF


def test_the_command_line(tmp_path):
    def run(*words):
        result = CliRunner().invoke(cli, words)
        assert result.exit_code == 0, result.output
        return result.output

    assert run("table", WYTHOFF, "2", "3") == "0 1 2\n1 2 0\n"
    assert run("table", "n if n != 1 -> n - k", "3", "--format", "csv") == "n,grundy\n0,0\n1,-1\n2,1\n"
    changed = json.loads(run("table", "nim", "3", "3", "2", "--pass", "--ending-at", "a == 1", "--of", "p", "--json"))
    assert changed["table"] == ng.Nim().ending_at("a == 1").with_pass().p_table(3, 3, 2).tolist()
    run("table", "wythoff:2", "9", "9", "--block", "1", "-o", str(tmp_path / "t.npy"))
    assert np.array_equal(np.load(tmp_path / "t.npy"), ng.Wythoff(2).p_table(9, 9, block=1))
    for game in ("a, b -> a - k, b + 1 if k > 1", "Rule('a, b -> a - k, b + 1 if k > 1')"):
        assert json.loads(run("solve", game, "3", "0", "--json"))["winning_move"]["position"] in ([0, 1], [1, 1])
    assert CliRunner().invoke(cli, ["table", "n -> n / 2", "3"]).exit_code == 2
