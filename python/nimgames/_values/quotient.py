"""Misère quotients."""

import dataclasses
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from nimgames import _core
from nimgames._run.errors import PositionError
from nimgames._run.integers import show
from nimgames._run.limits import distinct
from nimgames._run.progress import Progress
from nimgames._values.answers import Outcome

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_HEAPS_SHOWN = 200


@dataclasses.dataclass(frozen=True, repr=False)
class Quotient:
    """The least monoid that gives the misère outcome of every sum of some heaps. It is verified for all those sums.

    Elements are the numbers below `order`, and 0 is the identity. `multiplication[a, b]` is a product, and the
    P-positions are the sums whose element is in `p_portion`. `heap_elements` has the element of each heap that was
    computed; if the quotient is `complete`, they repeat with `period` from heap `preperiod`. In `names` and in the
    `presentation`, the letters stand for the heaps in `generators`.

    >>> quotient = Octal("0.75").misere_quotient()
    >>> quotient.order, quotient.complete, quotient.presentation
    (8, True, '<a, b, c | a^2 = 1, b^3 = b, b c = a b, c^2 = b^2>')
    >>> quotient.outcome([10**30, 2])
    Outcome.P
    """

    multiplication: "NDArray[np.int32]" = dataclasses.field(compare=False)
    p_portion: tuple[int, ...]
    heap_elements: tuple[int, ...]
    preperiod: int | None
    period: int | None
    generators: tuple[int, ...]
    names: tuple[str, ...]
    presentation: str

    @property
    def order(self) -> int:
        """The number of elements.

        >>> Nim().misere_quotient(2).order
        6
        """
        return len(self.names)

    @property
    def complete(self) -> bool:
        """Whether the periodicity theorem proves that it serves heaps of every size.

        >>> Nim().misere_quotient(2).complete
        False
        """
        return self.period is not None

    @property
    def through_heap(self) -> int:
        """The last heap that was computed.

        >>> Nim().misere_quotient(2).through_heap
        2
        """
        return len(self.heap_elements) - 1

    def element(self, heaps: Any) -> int:
        """The element of a sum of heaps, or of one bare heap.

        >>> quotient = Nim().misere_quotient(2)
        >>> quotient.names[quotient.element([1, 2])]
        'a b'
        """
        product = 0
        for heap in _core.read_heaps(heaps):
            if heap > self.through_heap:
                if self.preperiod is None or self.period is None:
                    raise PositionError(
                        f"this quotient covers the heaps through {self.through_heap}, and not {show(heap)[:90]}"
                    )
                heap = self.preperiod + (heap - self.preperiod) % self.period
            product = self.multiplication.item(product, self.heap_elements[heap])
        return product

    def outcome(self, heaps: Any) -> Outcome:
        """Who wins a sum of heaps in misère play.

        >>> Nim().misere_quotient(2).outcome([2, 2, 1, 1])
        Outcome.P
        """
        return Outcome.P if self.element(heaps) in self.p_portion else Outcome.N

    def _repr_html_(self) -> str:
        from nimgames._display.html import Marked, raised, say, table

        scope = self._scope() + f", with period {self.period} from heap {self.preperiod}" * self.complete
        heaps = self.heap_elements[: min((self.preperiod or 0) + (self.period or _HEAPS_SHOWN), _HEAPS_SHOWN)]
        names = [(Marked if element in self.p_portion else str)(raised(self.names[element])) for element in heaps]
        rows = ([start, *names[start : start + 10]] for start in range(0, len(names), 10))
        return (
            self._algebra_html(scope)
            + say(f"The elements of the first {len(heaps)} heaps, boxed if they are P:")
            + table(["heap", *(f"+{n}" for n in range(10))], rows)
        )

    def __repr__(self) -> str:
        return f"<Quotient of order {self.order}, with {len(self.p_portion)} in its P-portion, {self._scope()}>"

    def _scope(self) -> str:
        return "complete" if self.complete else f"through heap {self.through_heap}"

    def _algebra_html(self, scope: str) -> str:
        from nimgames._display.html import raised, say

        return (
            say(f"Misère quotient of order {self.order}, {scope}.")
            + say(raised(self.presentation), 1500)
            + say(f"P-portion: {raised(', '.join(self.names[element] for element in self.p_portion))}", 1500)
        )


@dataclasses.dataclass(frozen=True, repr=False)
class PositionQuotient(Quotient):
    """The Quotient of some `positions` of any `game`. Its `element` and its `outcome` take a position of that game.

    `generator_parts` says what each letter stands for. The heaps of its other fields number the kinds of part.

    >>> game = Game.from_options(range)
    >>> quotient = game.misere_quotient(positions=[2])
    >>> quotient.generator_parts, quotient.outcome(Split(2, 2, 1, 1))
    (('1', '2'), Outcome.P)
    """

    game: Any = dataclasses.field(compare=False)
    positions: tuple[Any, ...]
    generator_parts: tuple[str, ...] = dataclasses.field(compare=False)

    @classmethod
    def _of(cls, game: Any, positions: Iterable[Any], progress: Progress) -> Self:
        if not isinstance(positions, Iterable):
            raise TypeError(f"positions must be a list of positions, such as [5], not {type(positions).__name__}")
        listed = tuple(distinct(map(game._normal_position, positions), game.limits))
        fields, parts = game._quotient_of(listed, progress)
        return cls(**vars(read_quotient(fields)), game=game, positions=listed, generator_parts=tuple(parts))

    def element(self, heaps: Any) -> int:
        """The element of a position whose parts can all follow the `positions`. In an own game, a list is a Split.

        >>> quotient = Kayles().misere_quotient(positions=[5])
        >>> quotient.element([1, 1])
        0
        """
        is_sum = isinstance(heaps, list) and not self.game._is_from_catalogue and self.game._position_shape is None
        element: int = self.game._element_in(self.positions, _core.Split(*heaps) if is_sum else heaps)
        return element

    def _scope(self) -> str:
        return f"of {len(self.positions)} position{'s' * (len(self.positions) != 1)}"

    def _repr_html_(self) -> str:
        from nimgames._display.html import table

        letters = (self.names[self.heap_elements[heap]] for heap in self.generators)
        rows = zip(letters, self.generator_parts, strict=True)
        return self._algebra_html(self._scope()) + table(["generator", "stands for"], map(list, rows))


def read_quotient(fields: tuple[Any, ...]) -> Quotient:
    products, p_portion, heaps, period, generators, names, presentation = fields
    products.flags.writeable = False
    multiplication, (preperiod, period) = products.reshape(-1, math.isqrt(len(products))), period or (None, None)
    return Quotient(
        multiplication, tuple(p_portion), tuple(heaps), preperiod, period, tuple(generators), tuple(names), presentation
    )
