"""Published games that hide Nim behind a score or a hand of cards: 22 Apples, Colors, Lobo 77 and Straw.

>>> ng.tabletop.Colors([[0, 2, 1], [0, 2, 1], [0, 1, 2]]).solve().margin
3
"""

from nimgames.tabletop._cards import Lobo77, Straw
from nimgames.tabletop._grids import Apples, Colors
from nimgames.tabletop._state import Solution, State

__all__ = ["Apples", "Colors", "Lobo77", "Solution", "State", "Straw"]
__dir__ = __all__.copy

# Pickles then name the public module.
for _name in __all__:
    globals()[_name].__module__ = __name__
