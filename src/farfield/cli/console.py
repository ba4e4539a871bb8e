"""Results to standard output or a file; messages and progress to standard error."""

import errno
import logging
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from farfield.errors import FarfieldError
from farfield.formats.outputs import harmless as harmless
from farfield.formats.paths import LATEX_SUFFIXES

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
log = logging.getLogger("farfield")

_SECONDS_BETWEEN_LINES = 10


def say(message: str) -> None:
    print(harmless(message), file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "farfield: warning: " if record.levelno >= logging.WARNING else ""
        say(prefix + record.getMessage())


@contextmanager
def logging_to_standard_error() -> Iterator[None]:
    handler, level, propagate = _Messages(), log.level, log.propagate
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = propagate


def check_output(
    output: Path | None, *inputs: str | Path | None, encoding: str | None = None
) -> None:
    """Refuse an output that cannot be written, or that the command would also read."""
    from farfield.formats.atomic import check_writable

    if output is None or str(output) == "-":
        return
    check_writable(output)
    if output.is_file() and any(_is_read(output, Path(path), encoding) for path in inputs if path):
        raise FarfieldError(f"{output} is also an input. Write to another place.")


def _is_read(file: Path, given: Path, encoding: str | None) -> bool:
    from farfield.formats.files import read_text, suffix_of

    if given.is_dir():
        return file.resolve().is_relative_to(given.resolve())
    if not given.is_file():
        return False
    read = [given]
    if given.suffix in (".txt", ".ann"):  # brat's pair of files
        read += given.with_suffix(".txt"), given.with_suffix(".ann")
    elif suffix_of(given) in LATEX_SUFFIXES:
        from farfield.formats.latex.including import included_files

        read += included_files(given, lambda path: read_text(path, encoding))
    return any(each.is_file() and file.samefile(each) for each in read)


def emit(pieces: Iterable[str | bytes], output: Path | None = None, *, flush: bool = False) -> None:
    """Write UTF-8 to a file, which appears only when complete, or else to standard output.

    With `flush`, standard output gets each piece at once.
    """
    from farfield.formats.atomic import encoded, save

    if output is not None and str(output) != "-":
        save(pieces, output)
        return
    try:
        for piece in pieces:
            if isinstance(piece, bytes) and sys.stdout.isatty():
                raise FarfieldError("this format is not text. Name a file with -o.")
            sys.stdout.buffer.write(encoded(piece))
            if flush:
                sys.stdout.buffer.flush()
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would try the same write again at exit, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows reports a pipe whose reader has gone as an invalid argument.
        if error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL):
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
        raise FarfieldError(f"cannot write the output: {error.strerror or error}.") from error


def _bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[detail]}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )


@contextmanager
def training_progress() -> Iterator[Callable[[str, int, int, float], None]]:
    """A bar on a terminal. Elsewhere, a line every few seconds. Both say how long is left."""
    began: dict[str, tuple[float, int]] = {}

    def time_left(stage: str, iteration: int, most: int) -> str:
        # A stage that resumes from a checkpoint does not begin at its first iteration.
        then, first = began.setdefault(stage, (time.monotonic(), iteration))
        if iteration <= first:
            return ""
        seconds = (time.monotonic() - then) / (iteration - first) * (most - iteration)
        return f", up to {timedelta(seconds=round(seconds))} left"

    if not sys.stderr.isatty():
        due = time.monotonic() + _SECONDS_BETWEEN_LINES

        def write_line(stage: str, iteration: int, most: int, loss: float) -> None:
            nonlocal due
            left = time_left(stage, iteration, most)
            if time.monotonic() >= due:
                due = time.monotonic() + _SECONDS_BETWEEN_LINES
                log.info(f"{stage}: iteration {iteration} of at most {most}, loss {loss:.1f}{left}")

        yield write_line
        return
    with _bar() as bar:
        task = bar.add_task("preparing", total=None, detail="")

        def move_bar(stage: str, iteration: int, most: int, loss: float) -> None:
            detail = f"iteration {iteration}, loss {loss:,.1f}{time_left(stage, iteration, most)}"
            bar.update(
                task,
                description=harmless(stage),
                completed=iteration,
                total=most + 1,
                detail=detail,
            )

        yield move_bar


class Counter(Protocol):
    """Passes values on, and shows how many have gone by."""

    def __call__(self, values: Iterable[T], /) -> Iterator[T]: ...


@contextmanager
def progress(unit: str, total: int | None, output: Path | None) -> Iterator[Counter]:
    """A bar on a terminal, unless the results go there too. Elsewhere, a line every few seconds."""
    mixed = output is None and sys.stdout.isatty()
    due = time.monotonic() + _SECONDS_BETWEEN_LINES
    with _bar() if sys.stderr.isatty() and not mixed else nullcontext() as bar:
        task = bar.add_task("", total=total, detail="") if bar else None

        def count(values: Iterable[T], /) -> Iterator[T]:
            nonlocal due
            for done, value in enumerate(values, 1):
                detail = f"{done:,} {unit}s" if total is None else f"{done:,} of {total:,} {unit}s"
                if bar and task is not None:
                    bar.update(task, completed=done, detail=detail)
                elif time.monotonic() >= due and not (mixed and total is None):
                    due = time.monotonic() + _SECONDS_BETWEEN_LINES
                    log.info("%s", detail)
                yield value

        yield count
