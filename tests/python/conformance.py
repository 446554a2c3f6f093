"""What every game must do at every position."""

import collections


def check_position(game, plain, position, misere):
    """The package's answers are those of plain search, and no option or winning move is missing or repeated."""
    value, remoteness = plain.facts(position, misere)
    options = plain.options(position)
    winning = {option for option in options if plain.facts(option, misere)[0] == 0}
    where = f"{game!r} at {position}, misere={misere}"

    # First, as a formula must not lean on what another query has stored.
    move = game.winning_move(position, misere=misere)
    assert move.position in winning if winning else move is None, where
    assert game.outcome(position, misere=misere) == ("N" if value else "P"), where
    assert (game.misere_grundy if misere else game.grundy)(position) == value, where
    assert game.remoteness(position, misere=misere) == remoteness, where
    assert collections.Counter(game.options(position)) == collections.Counter(options), where
    moves = game.winning_moves(position, misere=misere)
    assert collections.Counter(move.position for move in moves) == collections.Counter(winning), where
    assert len({str(move) for move in moves}) == len(moves), where
    assert all(move.before == position for move in moves), where

    if misere:
        genus = game.genus(position)
        assert (genus.grundy, genus.exponents(1)) == (plain.facts(position, False)[0], (value,)), where

    explanation = game.explain(position, misere=misere)
    assert explanation.startswith("Misère play" if misere else "Normal play"), where
    assert f"So this is {'an N' if value else 'a P'}-position" in explanation, where
    assert ("A winning move" in explanation) == bool(winning), where
