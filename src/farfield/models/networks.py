"""What a token classifier and a fine-tuned encoder share: windows over a text, and the device."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

from farfield.errors import FarfieldError, require

# Models that accept more were seldom taught on more, and attention costs the square.
_LONGEST_WINDOW = 512


class Window(NamedTuple):
    """The network reads the pieces from `first` to `end`, and answers for `low` to `high`."""

    first: int
    end: int
    low: int
    high: int


def windows(cuts: Sequence[int], room: int) -> Iterator[Window]:
    """Cover each stretch between cuts, so that every piece has context on both sides."""
    margin = room // 8
    for start, stop in pairwise(cuts):
        low = start
        while low < stop:
            first = max(start, min(low - margin, stop - room))
            end = min(first + room, stop)
            high = stop if end == stop else end - margin
            yield Window(first, end, low, high)
            low = high


def frame_of(tokenizer: Any, config: Any) -> tuple[list[int], list[int], int]:
    """The special pieces before a window and after it, and how many pieces fit between them."""
    probe = tokenizer("a", return_special_tokens_mask=True)
    ids, special = probe["input_ids"], probe["special_tokens_mask"]
    opening, closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
    # RoBERTa's kin keep two of their positions for padding.
    positions = max(getattr(config, "max_position_embeddings", 0) - 2, 0) or _LONGEST_WINDOW
    longest = min(_LONGEST_WINDOW, tokenizer.model_max_length, positions)
    return opening, closing, int(longest) - len(opening) - len(closing)


def usable_device(name: str | None) -> Any:
    """The torch device of this name. None takes a GPU if there is one."""
    torch = require("torch", "transformers")
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device).cpu()  # "meta" takes a model, but holds no numbers
    except (RuntimeError, AssertionError, ImportError) as error:
        raise FarfieldError(f"cannot use the device {name!r}: {first_line(error)}") from error
    return device


@contextmanager
def quiet(transformers: Any) -> Iterator[None]:
    """Hide the report on unused weights. The one fault that matters is checked for."""
    settings = transformers.logging
    verbosity = settings.get_verbosity()
    settings.set_verbosity_error()
    if piped := settings.is_progress_bar_enabled() and not sys.stderr.isatty():
        settings.disable_progress_bar()
    try:
        yield
    finally:
        settings.set_verbosity(verbosity)
        if piped:
            settings.enable_progress_bar()


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
