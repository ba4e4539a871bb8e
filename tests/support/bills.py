"""Invented bills: a number, and items that each have a name, a price and a kind."""

import random

import farfield as ff

GOODS = {"food": ["figs", "tea", "rye bread", "salt"], "tool": ["saw", "file", "claw hammer"]}
LINES = ("bias@1", "bag@1", "first-word@1", "last-word@1")
WORDS = ("bias@1", "shape@1", "lower@1[-1]", "lower@1[1]")


@ff.register_task("test-bills")
def bills(kind):
    stages = [
        ff.Tagging("lines", ff.Recipe("lines", "lines@1", LINES)),
        ff.Tagging("fields", ff.Recipe("fields", "pieces@2", WORDS), within="item"),
        ff.Classifying("kind", ("lower@1",), within="item"),
    ]
    columns = {"Bill": "number", "Name": "item/name", "Price": "item/price", "Kind": "item/kind>"}
    return ff.Pipeline("test-bills", stages, ff.Table(columns, rows="item"))


def bill(seed):
    rng = random.Random(seed)
    text = f"Bill {seed}"
    spans = [ff.Span(0, len(text), "number")]
    text += "\nThank you, come again\n"
    for _ in range(3):
        kind = rng.choice(list(GOODS))
        name, price = rng.choice(GOODS[kind]), str(rng.randrange(2, 99))
        start, line = len(text), f"- {name} : {price} EUR"
        spans += [
            ff.Span(start, start + len(line), label) for label in ("item", f"item/kind>{kind}")
        ]
        spans.append(ff.Span(start + 2, start + 2 + len(name), "item/name"))
        spans.append(ff.Span(start + 5 + len(name), start + len(line) - 4, "item/price"))
        text += line + "\n"
    return ff.Document(text, spans, id=seed)
