"""The summary of a long run."""

import dataclasses
from typing import TYPE_CHECKING, Any, NamedTuple

from nimgames._values.answers import Period

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class SparseSpace(NamedTuple):
    """A value is common if its bits within the mask have odd parity. This is a diagnostic, and may change.

    `parity` is that of the heaps at which common and rare change places, or None. Heap 0 is left out.

    >>> Octal("0.454").survey(1000).sparse_space.rare_heaps
    16
    """

    mask: int
    parity: int | None
    rare_heaps: int
    last_rare_heap: int


@dataclasses.dataclass(frozen=True, eq=False)
class Survey:
    """What `survey` found in the heaps from 0 to `heaps` - 1.

    `histogram` counts the heaps of each value, and `records` has the first heap of each new maximum, with its value.
    `period` is one that a theorem proves. `sparse_space` is None unless the vector engine splits the game's heaps.
    `rare_heaps` lists the rare heaps of that space, from heap 1. It is None with no space, or more than 2^22 of them.

    >>> Kayles().survey(100).histogram
    array([ 1, 24, 22,  4, 19,  1,  4, 14, 11])
    >>> Officers().survey(100_000).rare_heaps[-3:]
    array([17544, 18833, 20627])
    """

    heaps: int
    histogram: "NDArray[np.int64]"
    records: list[tuple[int, int]]
    period: Period | None
    sparse_space: SparseSpace | None
    # A survey that an earlier release pickled has none, so equality leaves it out.
    rare_heaps: "NDArray[np.int64] | None" = None

    def _key(self) -> tuple[Any, ...]:
        return self.heaps, self.histogram.tobytes(), tuple(self.records), self.period, self.sparse_space

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Survey) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def _repr_html_(self) -> str:
        from nimgames._display import html

        text = html.say(f"{self.heaps:,} heaps.")
        text += self.period._repr_html_() if self.period else html.say("No period is proved.")
        if space := self.sparse_space:
            rare = f"{space.rare_heaps} heaps are rare, and the last is {space.last_rare_heap}"
            text += html.say(f"With the mask {space.mask}, {rare}.")
        if not self.records:
            return text
        heaps, values = zip(*self.records[-8:], strict=True)
        bars = html.histogram(self.histogram, f"Heaps by value, from 0 to {len(self.histogram) - 1}")
        return text + bars + html.table(["last records: heap", *heaps], [["value", *values]])

    def __repr__(self) -> str:
        record = self.records[-1] if self.records else None
        return f"<Survey of {self.heaps} heaps: last record {record}, period {self.period}>"
