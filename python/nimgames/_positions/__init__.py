"""Positions and moves, of no game in particular."""
