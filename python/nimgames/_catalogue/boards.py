"""The games on boards, graphs and stacks."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, SupportsIndex

from nimgames import _core
from nimgames._catalogue.searched import SearchedGame
from nimgames._game import sifting
from nimgames._positions.shapes import Parameters, Shape
from nimgames._run.errors import PositionError
from nimgames._run.integers import flag, integer, show

if TYPE_CHECKING:
    from nimgames._display.pieces import Drawing

_MAX_PIECES = 1_000_000


def _count(value: SupportsIndex, name: str, times: int = 1) -> int:
    count = integer(value, name, 1, PositionError)
    if count * times > _MAX_PIECES:
        raise PositionError(f"{name} is too large: a starting position has at most {_MAX_PIECES} pieces")
    return count


class Chomp(SearchedGame, name="chomp", shape=Shape.ROWS, parameters=Parameters.SWITCH):
    """Take a square, with all to its right and below.

    A position is the row lengths, longest first. The poisoned corner is counted, and cannot be taken.

    >>> Chomp().winning_move(Chomp().start(3, 4)).position
    (4, 2, 2)
    """

    def __init__(self, poisoned: bool = True) -> None:
        self._poisoned = flag(poisoned, "poisoned")
        self._play_by("chomp", poisoned)

    @property
    def poisoned(self) -> bool:
        """Whether the corner cannot be taken.

        >>> Chomp().poisoned
        True
        """
        return self._poisoned

    def start(self, rows: SupportsIndex, cols: SupportsIndex) -> tuple[int, ...]:
        """A whole rectangle.

        >>> Chomp().start(2, 3)
        (3, 3)
        """
        return (integer(cols, "cols", 1, PositionError),) * _count(rows, "rows")

    _p_batches = sifting.many_at_a_call

    def _drawing(self) -> "Drawing":
        from nimgames._display.pieces import Chocolate

        return Chocolate(self._poisoned)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self._poisoned else 'poisoned=False'})"


class Hackenbush(SearchedGame, name="hackenbush", shape=Shape.EDGES):
    """Cut an edge; what loses the ground falls.

    A position is the edges (u, v) of any multigraph, or a networkx graph. A vertex is anything hashable.

    >>> Hackenbush().grundy([(0, 1), (1, 2), (2, 0), (2, 3)])
    0
    """

    def __init__(self, ground: Hashable = 0) -> None:
        hash(ground)
        self._ground: Hashable = _core.with_plain_integers(ground)
        self._play_by("hackenbush", self._ground)

    @property
    def ground(self) -> Hashable:
        """The vertex that the others hang on.

        >>> Hackenbush(ground="soil").winning_move([("soil", "stem"), ("stem", "leaf"), ("soil", "weed")]).position
        (('soil', 'stem'), ('soil', 'weed'))
        """
        return self._ground

    def _drawing(self) -> "Drawing":
        from nimgames._display.graphs import Bush

        return Bush(self._ground)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self._ground == 0 else f'ground={show(self._ground)}'})"


class Babylon(SearchedGame, name="babylon", shape=Shape.STACKS):
    """Put a stack on another of the same height or the same top colour.

    A position is the stacks (top colour, height), where a colour is anything hashable.

    >>> Babylon().outcome(Babylon().start())
    Outcome.P
    """

    def __init__(self) -> None:
        self._play_by("babylon")

    def start(self, colors: SupportsIndex = 4, tiles: SupportsIndex = 3) -> tuple[tuple[int, int], ...]:
        """Single tiles, the same number in each colour.

        >>> Babylon().start(colors=2, tiles=2)
        ((0, 1), (0, 1), (1, 1), (1, 1))
        """
        each = _count(tiles, "tiles")
        return tuple((color, 1) for color in range(_count(colors, "colors", each)) for _ in range(each))


class _GridGame(SearchedGame, shape=Shape.BOARD):
    def start(self, rows: SupportsIndex, cols: SupportsIndex) -> tuple[tuple[int, ...], ...]:
        """A whole rectangle.

        >>> Cram().start(2, 3)
        ((1, 1, 1), (1, 1, 1))
        """
        width = _count(cols, "cols")
        return ((1,) * width,) * _count(rows, "rows", width)


class Cram(_GridGame, name="cram"):
    """Place a domino on two free cells that are neighbours.

    A position is a matrix in which 1 is a free cell.

    >>> Cram().grundy(Cram().start(4, 5))
    2
    """

    def __init__(self) -> None:
        self._play_by("cram")


class TacTix(_GridGame, name="tactix", parameters=Parameters.SWITCH):
    """Take counters that touch from one row or column.

    A position is a matrix in which 1 is a counter. With contiguous=False the counters need not touch.

    >>> TacTix().outcome(TacTix().start(2, 2))
    Outcome.P
    """

    def __init__(self, contiguous: bool = True) -> None:
        self._contiguous = flag(contiguous, "contiguous")
        self._play_by("tactix", contiguous)

    @property
    def contiguous(self) -> bool:
        """Whether the counters of one move must touch.

        >>> TacTix().contiguous
        True
        """
        return self._contiguous

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self._contiguous else 'contiguous=False'})"


class NodeKayles(SearchedGame, name="node-kayles", shape=Shape.GRAPH):
    """Remove a vertex and its neighbours.

    A position is a networkx graph, or a mapping from vertex to neighbours that lists each edge at least once. It comes
    back as ((vertex, (neighbour, ...)), ...), which is also accepted.

    >>> NodeKayles().winning_move({"a": ["b"], "b": ["c"]}).position
    ()
    """

    def __init__(self) -> None:
        self._play_by("node-kayles")
