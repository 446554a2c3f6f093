"""Shows the progress of a long call."""

import contextlib
import operator
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NoReturn, TypeAlias, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

Progress: TypeAlias = bool | Callable[[int, int | None], object] | None

_Item = TypeVar("_Item")

_DELAY_SECONDS = 1.0
_INTERVAL_SECONDS = 0.025


class Reporter:
    """Serves one call's `progress` argument.

    None is a bar after a second, in a terminal or a notebook only. True is that bar anywhere, and False is nothing.
    A callable gets the count done and the total, or None for a total that is not known.
    """

    def __init__(self, progress: Progress, unit: str) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError(f"progress must be None, True, False or a callable, not {type(progress).__name__}")
        self._progress = _has_audience() if progress is None else progress
        self._unit = unit
        self._due = time.monotonic() + _DELAY_SECONDS
        self._bar: tqdm[NoReturn] | None = None

    def __call__(self, done: int, total: int | None) -> None:
        if callable(self._progress):
            self._progress(done, total)
        elif self._bar is not None:
            self._bar.total = total
            self._bar.update(done - self._bar.n)
        elif self._progress and time.monotonic() >= self._due:
            self._bar = _open_bar(done, total, self._unit)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextlib.contextmanager
def watching(positions: Iterable[_Item], progress: Progress, total: int | None = None) -> Iterator[Iterator[_Item]]:
    """Gives the positions back one by one, and reports on how many are done."""
    total = total or expected_count(positions)

    def watched(report: Reporter) -> Iterator[_Item]:
        done, due = 0, time.monotonic() + _INTERVAL_SECONDS
        for done, position in enumerate(positions, 1):
            yield position
            if time.monotonic() >= due:
                report(done, total)
                due = time.monotonic() + _INTERVAL_SECONDS
        report(done, total)

    with contextlib.closing(Reporter(progress, "positions")) as report:
        yield watched(report)


def expected_count(items: Iterable[object]) -> int | None:
    try:
        return operator.length_hint(items) or None
    except OverflowError:  # A range can be longer than any length.
        return None


def _has_audience() -> bool:
    if "ipykernel" in sys.modules or "google.colab" in sys.modules:
        return True
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # Standard error is missing or closed.
        return False


def _open_bar(done: int, total: int | None, unit: str) -> "tqdm[NoReturn]":
    with warnings.catch_warnings():
        # A notebook without ipywidgets gets a text bar, which needs no warning.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm

    return tqdm(initial=done, total=total, unit=f" {unit}", unit_scale=True, leave=False, miniters=0)
