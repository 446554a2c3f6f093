"""A match in the terminal."""

import subprocess
import sys

import nimgames as ng
from nimgames._cli.play import _read_step
from nimgames._play.match import Match
from nimgames._play.table import rules_of


def test_the_terminal_asks_again_after_a_bad_move():
    command = [sys.executable, "-m", "nimgames", "play", "nim", "1", "2"]
    done = subprocess.run(command, input="5 5\n#9\nhint\n1 1\n#1\n", capture_output=True, text=True, check=True)
    assert (done.stdout.count("not a legal move"), "Hint:" in done.stdout, done.stdout.endswith("You win.\n")) == (
        2,
        True,
        True,
    )


def test_a_typed_number_is_a_card_and_not_a_place_in_the_list():
    state = ng.tabletop.Straw([[2, 3, 7, "lamp"], [9, 9, 9, 9]], [1])
    match = Match(rules_of(state), state, True)
    typed = [_read_step(match, None, answer) for answer in ["2", "#2", "lamp 4", "1"]]
    assert [step and step.after.total for step in typed] == [2, 3, 4, None]
