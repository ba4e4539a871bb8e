"""Threads for kernels, which release the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Protocol, TypeVar

from farfield._kernels.arrays import Longs
from farfield.errors import FarfieldError

T = TypeVar("T")
R = TypeVar("R")


class Map(Protocol):
    """Like `map`: the results come in the order of the items."""

    def __call__(self, function: Callable[[T], R], items: Iterable[T], /) -> Iterator[R]: ...


def thread_count(requested: int | None = None) -> int:
    """What was asked for, else FARFIELD_THREADS, else the cores that this process may use."""
    wanted = os.environ.get("FARFIELD_THREADS", "").strip() if requested is None else requested
    if wanted == "":
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    if not str(wanted).isdecimal() or int(wanted) < 1:
        source = "FARFIELD_THREADS" if requested is None else "the number of threads"
        raise FarfieldError(f"{source} must be a whole number from 1 up, not {wanted!r}.")
    return int(wanted)


@contextmanager
def workers(threads: int | None = None) -> Iterator[Map]:
    """A map over threads that end with the block, so that none is left for a fork to lose."""
    count = thread_count(threads)
    if count == 1:
        yield map
        return
    executor = ThreadPoolExecutor(count, "farfield")
    try:
        yield executor.map
    finally:
        executor.shutdown(cancel_futures=True)


def interruptibly(call: Callable[[], None], stop: Longs) -> None:
    """Run a kernel that polls stop[0] on another thread, so that this one can take Ctrl-C."""
    with ThreadPoolExecutor(1, "farfield") as executor:
        try:
            future = executor.submit(call)
            # On Windows, only a wait with a time-out can be interrupted.
            while not wait([future], timeout=0.1).done:
                pass
        except BaseException:
            stop[0] = 1
            raise
        future.result()


def thread_map(
    function: Callable[[T], R], items: Iterable[T], threads: int | None = None
) -> list[R]:
    """function(item) for each item, in order."""
    tasks = list(items)
    with workers(max(1, min(thread_count(threads), len(tasks)))) as spread:
        return list(spread(function, tasks))
