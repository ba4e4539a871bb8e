"""The farfield command. Commands import what they need when they run, so that --help is quick."""

import gc
import signal
import sys
import threading
from collections.abc import Sequence
from types import FrameType
from typing import Annotated, Any, NoReturn

import typer

from farfield import __version__
from farfield._kernels import BEFORE_COMPILING
from farfield.cli import (
    check,
    classes,
    console,
    evaluate,
    inspect,
    paper,
    references,
    resume,
    serve,
    tag,
    train,
)
from farfield.errors import FarfieldError
from farfield.runtime.collector import collect_seldom

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in (
    train.train,
    tag.tag,
    evaluate.evaluate,
    inspect.inspect,
    classes.classes,
    references.references,
    paper.paper,
    check.check,
    resume.resume,
    serve.serve,
):
    app.command()(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print("farfield", __version__)
        raise typer.Exit


@app.callback()
def _farfield(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Sequence labelling that reads the whole document."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        with console.logging_to_standard_error():
            app(arguments, prog_name="farfield")
    except SystemExit as stop:
        return int(stop.code or 0)
    except FarfieldError as error:
        console.say(f"farfield: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        console.say(f"farfield: {place}{error.strerror or error}.")
    except MemoryError:
        console.say("farfield: out of memory. Use less data at once, or fewer templates.")
    return 1


def _compile_ahead() -> None:
    from farfield.cli import ahead

    ahead.start(sys.argv[1])


def main() -> NoReturn:
    received: list[int] = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def unraisable(event: Any) -> None:
        # LLVM calls back into Python, and swallows an interruption that lands there.
        if received and event.exc_type is KeyboardInterrupt:
            threading.Timer(0.05, signal.raise_signal, [received[0]]).start()
        elif not received:
            sys.__unraisablehook__(event)

    collect_seldom()
    sys.unraisablehook = unraisable
    if sys.argv[1:2] in (["tag"], ["references"], ["paper"], ["check"], ["resume"]):
        BEFORE_COMPILING.append(_compile_ahead)
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, interrupt)
    status = 1
    try:
        status = run()
    except BaseException:
        # An interrupted import or kernel can surface as any error.
        if not received:
            raise
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    gc.freeze()
    sys.exit(128 + received[0] if received else status)
