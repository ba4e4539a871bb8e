"""Invented invoices as PDFs, a design for each supplier. `write_folder` made examples/invoices."""

import csv
import io
import random
from datetime import date, timedelta
from pathlib import Path

from babel.dates import format_date
from babel.numbers import format_currency
from reportlab.pdfgen.canvas import Canvas

# A name, a locale, a currency, a form of dates, whether captions are above, and the captions.
SUPPLIERS = [
    ("Orvan Stores Ltd", "en_GB", "GBP", "dd/MM/yyyy", False,
     "Invoice no.|Date|Due|Your order|Subtotal|VAT|Total"),
    ("Quillfeather Inc.", "en_US", "USD", "MMMM d, yyyy", True,
     "Invoice #|Issued|Pay by|PO|Goods|Sales tax|Amount due"),
    ("Brandl & Söhne GmbH", "de_DE", "EUR", "dd.MM.yyyy", False,
     "Rechnung Nr.|Datum|Zahlbar bis|Bestellung|Netto|MwSt.|Gesamtbetrag"),
    ("Aire Mills LLC", "en_US", "USD", "MM/dd/yyyy", True,
     "Number|Invoice date|Due date|Purchase order|Net|Tax|Grand total"),
]  # fmt: skip
GOODS = ["Dried figs", "Rye flour", "Sea salt", "Lamp oil", "Hemp rope", "Green tea", "Oak pegs"]


def invoice(seed, supplier):
    """The PDF's bytes, and its row as a person would type it."""
    name, locale, currency, pattern, above, captions = SUPPLIERS[supplier]
    rng, canvas = random.Random(seed), Canvas(file := io.BytesIO(), invariant=True)
    day = date(2025, 1, 1) + timedelta(rng.randrange(360))
    number, order = f"{name[0]}-{rng.randrange(1000, 9999)}", str(rng.randrange(10000, 99999))
    dates = [format_date(day + timedelta(days), pattern, locale) for days in (0, 30)]
    head = [number, *dates, *[order] * (seed % 2)]
    items = [(goods, rng.randrange(900, 90000) / 100) for goods in rng.sample(GOODS, 3)]
    net = round(sum(price for _, price in items), 2)
    sums = [net, tax := round(net / 5, 2), round(net + tax, 2)]

    def put(x, y, text, bold=False):
        canvas.setFont("Helvetica" + "-Bold" * bold, 10)
        canvas.drawString(x, y, text.replace("\xa0", " "))

    put(60, 780, name.upper(), bold=True)
    put(60, 760, "Harrow Gate Bakery, 4 Minster Lane")
    for n, (caption, value) in enumerate(zip(captions.split("|"), head, strict=False)):
        x, y = (60 + 125 * n, 720) if above else (330, 730 - 15 * n)
        put(x, y, caption, bold=True)
        put(*((x, y - 14) if above else (x + 100, y)), value)
    lines = [*items, *zip(captions.split("|")[4:], sums, strict=True)]
    for n, (caption, amount) in enumerate(lines):
        put(60 if n < 3 else 330, 640 - 18 * n, caption, bold=n == 5)
        put(430, 640 - 18 * n, format_currency(amount, currency, locale=locale))
    canvas.save()
    row = {"supplier": name, "number": number, "date": day.isoformat(), "order": "".join(head[3:])}
    return file.getvalue(), row | {"total": f"{sums[2]:.2f}"}


def write_folder(folder):
    """Twelve invoices of three suppliers with their sheet, and an inbox that has a fourth."""
    for name, sheet, seeds, suppliers in (
        ("done", "values.csv", range(1, 13), 3),
        ("inbox", "checked.csv", (20, 21, 22, 31), 4),
    ):
        Path(folder, name).mkdir(parents=True, exist_ok=True)
        rows = []
        for seed in seeds:
            data, row = invoice(seed, seed % suppliers)
            rows.append({"file": f"{name}/{seed:02}.pdf", **row})
            Path(folder, rows[-1]["file"]).write_bytes(data)
        with Path(folder, sheet).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
