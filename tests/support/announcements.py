"""Invented announcements of talks, with their labels."""

import random
import re
from functools import cache

import farfield as ff

GIVEN = ["Dana", "Ravi", "Mei", "Omar", "Ines", "Tomas", "Aiko", "Noor"]
FAMILY = ["Marsh", "Okafor", "Lindqvist", "Haddad", "Brandt", "Moreau", "Tanaka", "Velez", "Quill"]
ROOMS = ["Alder Hall 210", "Birch Hall 14", "Room 5409", "Cedar Auditorium"]


def labelled(markup, id=None):
    """A document from text in which a span is [label text]."""
    text, spans = "", []
    for plain, label, inside in re.findall(r"([^\[]*)(?:\[(\S+) ([^\]]*)\])?", markup):
        text += plain
        if label:
            spans.append(ff.Span(len(text), len(text) + len(inside), label))
            text += inside
    return ff.Document(text, tuple(spans), id)


def announcements(count, seed=0):
    draw = random.Random(seed)
    for number in range(count):
        given, family, hour = draw.choice(GIVEN), draw.choice(FAMILY), draw.randint(1, 8)
        # Only the heading can tell the talk's own time from another's.
        time = f"[stime {hour}:30]" if draw.random() < 0.7 else f"{hour % 8 + 1}:30"
        yield labelled(
            f"Who: [speaker {given} {family}]\n"
            f"Time: [stime {hour}:30 PM] - [etime {hour + 1}:30 PM]\n"
            f"Place: [location {draw.choice(ROOMS)}]\n\n"
            f"There is a talk at {time}. Ask [speaker {family}] about it.\n",
            number,
        )


@cache
def seminar_tagger():
    return ff.train(announcements(30), "seminars", iterations=30)
