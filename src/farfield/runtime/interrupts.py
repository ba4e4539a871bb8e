"""Ctrl-C is for the main process, which ends its workers itself."""

import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# On Windows, only a wait with a time-out can be interrupted.
POLL_SECONDS = 0.1
_STARTING = threading.Lock()


@contextmanager
def ignoring_interrupts() -> Iterator[None]:
    """Processes started in this block do not hear Ctrl-C, to which each would print a traceback."""
    if sys.platform == "win32":
        import ctypes

        # With no handler given, this sets a flag of the whole process, which children inherit.
        with _STARTING:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
            try:
                yield
            finally:
                ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        from multiprocessing import resource_tracker

        # The tracker would otherwise start with the first child, and undo the mask.
        resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def result_of(future: Future[T]) -> T:
    """Wait for a result in a way that Ctrl-C can interrupt."""
    while not wait([future], POLL_SECONDS).done:
        pass
    return future.result()
