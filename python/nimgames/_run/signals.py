"""Lets a run save before the process is ended."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class _Terminated(BaseException):
    pass


def _raise(number: int, frame: object) -> None:
    # A second signal must not cut the save short.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Terminated


@contextlib.contextmanager
def unwinding_on_sigterm(wanted: bool) -> Iterator[None]:
    """Turns SIGTERM into an exception within the block, and into itself again afterwards. A user's handler stays."""
    if not (
        wanted
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    ):
        yield
        return
    signal.signal(signal.SIGTERM, _raise)
    try:
        yield
    finally:
        if signal.signal(signal.SIGTERM, signal.SIG_DFL) is signal.SIG_IGN:
            signal.raise_signal(signal.SIGTERM)
