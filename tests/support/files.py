"""Small files for the tests of readers and commands."""

import random

import farfield as ff


def read(folder, name, content, **options):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(ff.read(path, **options))


def marked(document):
    """Each span as (its words, its label), checked against its offsets."""
    assert all(span.text == document.text[span.start : span.end] for span in document.spans)
    return [(span.text, span.label) for span in document.spans]


def orders(count, seed=0):
    """Invented documents that a model learns in a few iterations."""
    draw = random.Random(seed)
    for number in range(count):
        who = draw.choice(["Dana Marsh", "Odalys Brin", "Tamsin Okoro", "Joris Veld"])
        where = draw.choice(["Velmora", "Zeldam", "Brinmouth"])
        text = f"Send {draw.randrange(99)} crates to {who} in {where} today."
        spans = [
            ff.Span(text.index(words), text.index(words) + len(words), label)
            for words, label in ((who, "PER"), (where, "LOC"))
        ]
        yield ff.Document(text, spans, f"order-{number}")
