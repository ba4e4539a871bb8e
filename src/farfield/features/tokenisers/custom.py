"""Tokenisers that users write."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps

import numpy as np

from farfield.core.document import Tokens
from farfield.errors import FarfieldError
from farfield.features.tokenisers.base import TOKENISERS, tokens_of
from farfield.features.tokenisers.prose import whole_words

Token = str | tuple[int, int]


def register_tokeniser(name: str, function: Callable[[str], Iterable[Token]]) -> None:
    """Name a function that cuts a text into tokens, for `train(tokeniser=name)`.

    A model saves only the name, so register it before training and again before loading. The
    tokens are grouped into sentences as those of "words@2" are.

    Args:
        name: A name with a version, such as "jieba@1". New behaviour needs a new name.
        function: Gives a text's tokens in order, as strings or as (start, end) offsets. Tokens
            that are only white space are left out.

    >>> ff.register_tokeniser("commas@1", lambda text: text.split(","))
    >>> row = ff.Document("red wine,12", [ff.Span(0, 8, "item")])
    >>> ff.train([row], tokeniser="commas@1").tag("red wine,7").spans[0].text
    'red wine'
    """
    if not callable(function):
        raise FarfieldError(f"{name} must be a function of one string, not {function!r:.60}.")

    @wraps(function)
    def tokenise(text: str) -> Tokens:
        places = np.array(list(_offsets(name, text, function(text))), np.int32).reshape(-1, 2)
        words = whole_words(text)
        sentence = words.starts[words.offsets[:-1]].searchsorted(places[:, 0], "right")
        return tokens_of(places[:, 0], places[:, 1], np.diff(sentence, prepend=-1) > 0)

    TOKENISERS.add(name, tokenise)


def _offsets(name: str, text: str, tokens: Iterable[Token]) -> Iterator[tuple[int, int]]:
    if isinstance(tokens, str) or not isinstance(tokens, Iterable):
        raise FarfieldError(f"the tokeniser {name} gave {tokens!r:.40}, not a list of tokens.")
    done = 0
    for token in tokens:
        match token:
            case str():
                start = text.find(token.strip(), done)
                end = start + len(token.strip())
            case (int() | np.integer() as first, int() | np.integer() as last):
                start, end = int(first), int(last)
            case _:
                start = end = -1
        if not done <= start <= end <= len(text):
            raise FarfieldError(
                f"the tokeniser {name} gave {token!r:.40}, which is not in the text from offset "
                f"{done} on. It must give pieces of the text in order, unchanged, or their "
                "(start, end) offsets."
            )
        if text[start:end].strip():
            done = end
            yield start, end
