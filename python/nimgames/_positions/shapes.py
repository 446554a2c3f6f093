"""The shapes that positions and parameters come in. A shape says how they are typed and drawn."""

import enum


class Shape(enum.Enum):
    """A kind of position: how it is typed, and one to start a match from."""

    HEAPS = "heaps", "5 7 9"
    TWO_HEAPS = "two heaps", "10 15"
    NUMBERS = "one number for each name of its rule", "9 7 5"
    TOTAL = "the total", "0"
    STEPS = "the coins on each step, lowest first", "5 7 9"
    ROWS = "5x8, row lengths, or rows of # with . for what is eaten", "4x3"
    BOARD = "5x8, or rows with # for a cell in play and . for any other", "4x3"
    GRAPH = (
        "edges and lone vertices, as a-b b-c d or (0,1),(1,2); a grid, as 3x5; queens:8; graph6:Bg; or a file",
        "a-b b-c c-d d-e e-f",
    )
    COINS = "the coins that show heads, from 0, as 1 4 5; or a row, as THTTHH", "1 4 5 7"
    COIN_BOARD = "the rows and columns of the heads, as (1,2),(3,3); or rows, as TTH HTH", "(1,2),(3,1),(3,3)"
    EDGES = "edges, as 0-1 1-2, or a file; the ground is 0, or what --ground names", "0-1 1-2 1-3 0-4"
    STACKS = "colours by tiles, as 4x3, or stacks, as red:2 blue:1", "4x3"

    def __init__(self, description: str, start: str) -> None:
        self.description, self.start = description, start


class Parameters(enum.Enum):
    """A kind of arguments for a game's constructor, as they are typed after its name."""

    COUNTS = enum.auto()
    SWITCH = enum.auto()
    AMOUNTS = enum.auto()
    AMOUNTS_OR_NAME = enum.auto()
    LISTS = enum.auto()
