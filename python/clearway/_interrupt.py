"""Ctrl-C during work that the library cannot cancel."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")


def interruptible(work: Callable[[], T]) -> T:
    """Runs `work` on another thread, which Ctrl-C leaves to finish unheeded.

    It is for work on the CPU that changes nothing which the caller can see.
    """
    if threading.current_thread() is not threading.main_thread():
        return work()
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, name="clearway", daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    if errors:
        raise errors.pop().with_traceback(None)
    return results[0]


def slices(count: int, first: int = 1 << 14) -> Iterator[slice]:
    """Parts a batch, so that Python sees signals in between. Quick parts make the next larger."""
    start, size = 0, first
    while start < count:
        began = time.monotonic()
        yield slice(start, min(start + size, count))
        start += size
        if time.monotonic() - began < 0.05:
            size *= 4
