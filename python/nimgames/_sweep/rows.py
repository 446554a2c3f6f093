"""The result of a sweep."""

import dataclasses
import io
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO, overload

from nimgames._run.extras import require

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True)
class SweepRow:
    """One game of a sweep: its period if one was proved, the heaps computed and the largest of their values.

    A game that failed has only its `code` and an `error`.

    >>> sweep(["0.77"], max_heaps=1000)[0].period
    12
    """

    code: str
    preperiod: int | None = None
    period: int | None = None
    saltus: int | None = None
    proved: bool = False
    heaps: int | None = None
    max_value: int | None = None
    error: str | None = None

    @property
    def formula(self) -> str | None:
        """None, unless the game is a rule.

        >>> sweep(["n -> n - 1"])[0].formula
        'n % 2 == 0'
        """
        return None

    @property
    def states(self) -> int | None:
        """None, unless the game is a rule.

        >>> sweep(["n -> n - 1"])[0].states
        2
        """
        return None


@dataclasses.dataclass(frozen=True)
class RuleRow(SweepRow):
    """One rule of a sweep. It is `proved` if a theorem was found, and then has that theorem's `formula` and `states`.

    >>> row = sweep(["a, b -> a - k, b; a, b - k"])[0]
    >>> row.proved, row.formula
    (True, 'a == b')
    """

    formula: str | None = None
    states: int | None = None


FIELDS = tuple(field.name for field in dataclasses.fields(SweepRow))
RULE_FIELDS = tuple(field.name for field in dataclasses.fields(RuleRow))
_ROWS_SHOWN = 30


class Sweep(Sequence[SweepRow]):
    """The rows of a sweep, one for each game, in order.

    >>> print(sweep(["0.77"], max_heaps=100).to_csv(), end="")
    code,preperiod,period,saltus,proved,heaps,max_value,error
    0·77,,,,False,100,8,
    """

    def __init__(self, rows: Iterable[SweepRow]) -> None:
        self._rows = tuple(rows)

    @overload
    def __getitem__(self, index: int) -> SweepRow: ...
    @overload
    def __getitem__(self, index: slice) -> "Sweep": ...
    def __getitem__(self, index: int | slice) -> "SweepRow | Sweep":
        return Sweep(self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return self._rows == other._rows if isinstance(other, Sweep) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Sweep, (self._rows,)

    @property
    def _columns(self) -> tuple[str, ...]:
        return RULE_FIELDS if any(isinstance(row, RuleRow) for row in self._rows) else FIELDS

    def _columns_to_show(self) -> tuple[str, ...]:
        """Rules alone have no use for the columns of periods."""
        only_rules = self._rows and all(isinstance(row, RuleRow) for row in self._rows)
        return ("code", "proved", "formula", "states", "error") if only_rules else self._columns

    def _repr_html_(self) -> str:
        from nimgames._display import html

        fields = self._columns_to_show()
        shown = ([getattr(row, name) for name in fields] for row in self[:_ROWS_SHOWN])
        hidden = len(self) - _ROWS_SHOWN
        more = html.say(f"and {hidden} more, which to_pandas() shows") if hidden > 0 else ""
        return html.say(repr(self).strip("<>")) + html.table(fields, shown, 2000) + more

    def __repr__(self) -> str:
        proved, failed = sum(row.proved for row in self), sum(row.error is not None for row in self)
        return f"<Sweep of {len(self)} games: {proved} proved, {failed} failed>"

    def to_pandas(self) -> "pd.DataFrame":
        """A frame whose codes are text and whose counts are integers that may be missing.

        >>> sweep(["0.07", "0.6"], max_heaps=1000).to_pandas()["period"].tolist()
        [34, <NA>]
        """
        pandas = require("pandas", "pandas")
        kinds = {"code": "string", "error": "string", "formula": "string", "proved": "bool"}
        columns = {
            name: pandas.array([getattr(row, name) for row in self], kinds.get(name, "Int64")) for name in self._columns
        }
        return pandas.DataFrame(columns)  # type: ignore[no-any-return, unused-ignore]

    def to_csv(self, path: str | os.PathLike[str] | TextIO | None = None) -> str | None:
        """Writes UTF-8 CSV to a path or a text stream, or with neither, returns it.

        A code has a raised point, as in 0·77, so that no reader takes it for a number. Other text that could be taken
        for a number or a formula gets an apostrophe in front.

        >>> sweep(["0.07"], max_heaps=1000).to_csv().splitlines()[1][:12]
        '0·07,53,34,0'
        """
        import csv

        text, fields = io.StringIO(), self._columns
        csv.writer(text, lineterminator="\n").writerows([fields, *(_cells(row)[: len(fields)] for row in self)])
        if path is None:
            return text.getvalue()
        if isinstance(path, str | os.PathLike):
            from nimgames._run.files import replacing

            with replacing(path) as stream:
                stream.write(text.getvalue().encode(errors="backslashreplace"))
        else:
            path.write(text.getvalue())
        return None


def _cells(row: SweepRow) -> list[object]:
    is_code = "." in row.code and "(" not in row.code and row.error is None and not isinstance(row, RuleRow)
    code = row.code.replace(".", "·") if is_code else _as_text(row.code, always=row.error is not None)
    # A formula stays one that `prove` accepts. Brackets keep a spreadsheet from taking a minus sign for its own.
    formula = f"({row.formula})" if (row.formula or "").startswith("-") else row.formula
    periods = (getattr(row, name) for name in FIELDS[1:-1])
    return [code, *periods, row.error and _as_text(row.error), formula, row.states]


def _as_text(text: str, always: bool = False) -> str:
    text = " ".join(text.splitlines())
    return text if text[:1].isalpha() and not always else f"'{text}"
