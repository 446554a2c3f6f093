"""Moves."""

import nimgames as ng


def test_a_move_says_what_it_does():
    moves = ng.Octal("4.77").winning_moves([0, 2]) + ng.Octal("0.77").winning_moves(5)
    assert [str(move) for move in moves] == [
        "2nd heap: take 2 from 2, leaving nothing",
        "2nd heap: split 2 into 1 and 1",
        "take 1 from 5, leaving 2 and 2",
    ]
