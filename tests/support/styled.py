"""Invented lists whose fields can be told apart only by the style of the list they are in."""

import random

import farfield as ff

SIGNS = ":;/"
NAMES = ["Ann", "Bo", "Cy", "Dee", "Eve", "Flo"]
TOPICS = ["Salt", "Rope", "Tar", "Oak", "Tin", "Wool"]


def styled_list(seed: int, size: int = 14, hidden: float = 0.25) -> ff.Document:
    """Lines of a name and a topic. One sign parts them, and the others occur inside either.

    The words show which field they are in, except in a `hidden` share of the lines.
    """
    rng = random.Random(seed)
    parting, *others = rng.sample(SIGNS, len(SIGNS))
    text, spans = "", []
    for _ in range(size):
        plain = rng.random() < hidden
        for label, known, end in (("name", NAMES, parting), ("topic", TOPICS, ".")):
            words = [("Some" if plain else rng.choice(known)) for _ in range(rng.randint(1, 3))]
            field = f"{rng.choice(others)} ".join(words) + end
            spans.append(ff.Span(len(text), len(text) + len(field), label))
            text += field + (" " if label == "name" else "\n")
    return ff.Document(text, tuple(spans))
