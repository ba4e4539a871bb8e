"""Invented delivery notes as PDFs, each in a design of its own. It made examples/deliveries*."""

import io
import random
from dataclasses import replace

from reportlab.pdfgen.canvas import Canvas

import farfield as ff
from farfield.formats.opening import read_document

GOODS = ["dried figs", "rye flour", "sea salt", "lamp oil", "hemp rope", "green tea", "oak pegs"]
FIRMS = ["Orvan Stores", "Aire Mills", "Harrow Gate Supplies", "Minster Lane Grocers"]
REMARKS = ["Gate 4 closes at 17.00", "Leave with the porter", "2 parcels follow on Friday"]


def delivery(seed):
    """The PDF's bytes, and its document with the right spans."""
    rng, canvas = random.Random(seed), Canvas(file := io.BytesIO(), invariant=True)
    font, left = rng.choice(["Helvetica", "Courier"]), rng.randrange(60, 110)
    number, unit = f"D-{rng.randrange(1000, 9999)}", rng.choice(["x", "boxes of", "kg"])
    lines = [(rng.choice(FIRMS), 14, 0, {}), (f"Delivery {number}", 12, 0, {"number": number})]
    for name in rng.sample(GOODS, rng.randrange(2, 5)):
        count, price = str(rng.randrange(2, 40)), f"{rng.randrange(100, 9000) / 100:.2f}"
        fields = {"quantity": count, "name": name, "price": price}
        lines.append((f"{count} {unit} {name} at {price}", 10, 20, fields))
    lines.append((rng.choice(REMARKS), 8, 0, {}))
    for row, (text, size, indent, _) in enumerate(lines):
        canvas.setFont(font + "-Bold" * (size > 10), size)
        canvas.drawString(left + indent, 760 - 22 * row, text)
    canvas.save()
    document, spans = read_document(file.getvalue(), f"{number}.pdf"), []
    for text, _, _, fields in lines:
        start, outer = document.text.index(text), "head" if "number" in fields else "item"
        spans += [ff.Span(start, start + len(text), outer)] * bool(fields)
        for label, value in fields.items():
            at = start + text.index(value)
            spans.append(ff.Span(at, at + len(value), f"{outer}/{label}"))
    return file.getvalue(), replace(document, spans=spans)
