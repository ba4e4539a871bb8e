"""Typed values are found however they are printed, and written as the sheet has them."""

import random
from datetime import date, timedelta

import pytest
from babel.dates import format_date
from babel.numbers import format_currency

import farfield as ff
from farfield.tasks.records.features import Page
from farfield.tasks.records.values.amounts import Amount
from farfield.tasks.records.values.dates import Date
from farfield.tasks.records.values.firms import firms, is_firm
from farfield.tasks.records.values.inferring import kind_of
from farfield.tasks.records.values.kinds import Spelling

LOCALES = ["en_US", "en_GB", "de_DE", "de_CH", "fr_FR", "es_ES", "it_IT", "nl_NL", "pl_PL", "en_IN"]


def fitted(cells):
    cells = [(typed, Spelling(f"As agreed: {printed} and no more.")) for typed, printed in cells]
    kind = kind_of(cells)
    return kind.fitted([kind.find(*cell)[0] for cell in cells])


def written(kind, text):
    mention = kind.at(text, 0, len(text))
    return kind.written(mention.values[0], text, mention)


@pytest.mark.parametrize(
    ("name", "cells", "printed", "typed"),
    [
        ("date", [("2014-05-20", "May 20, 2014")], "the 3rd day of June, 2001", "2001-06-03"),
        ("date", [("20.5.2014", "05/20/14")], "3. März 2001", "3.3.2001"),
        ("date", [("20 June 2014", "2014-06-20")], "Mar3/01", "3 March 2001"),
        ("date", [("41779", "May 20, 2014")], "3 June 2001", "2001-06-03"),
        ("amount", [("1.25E+03", "$1,250.00"), ("３０．５０", "30.50")], "7,000.50", "7000.50"),
        ("duration", [("3 years", "three (3) years")], "eighteen months", "18 months"),
        ("duration", [("24 months", "two years")], "one (1) year", "12 months"),
        ("amount", [("1250", "$1,250.00"), ("30", "$30.00")], "$7,000.50", "7000.5"),
        ("amount", [("1.250,00 €", "EUR 1,250.00")], "12 345,60", "12.345,60 €"),
        ("amount", [("12.50", "12,50")], "(1,200.00)", "-1200.00"),
        ("identifier", [("K-17", "k 17"), ("00420", "00420")], "R/0031", "R/0031"),
        ("identifier", [("4711", "4711"), ("815", "815")], "0042", "0042"),
        ("currency", [("EUR", "5 €")], "£", "GBP"),
        ("text", [("Tam Mills", "TAM MILLS")], "RYDBERG AB", "Rydberg AB"),
        ("text", [("Tam Sons Inc.", "TAM SONS, INC.")], "AIRE MILLS, LLC", "Aire Mills LLC"),
    ],
)
def test_a_columns_kind_and_form_are_inferred(name, cells, printed, typed):
    kind = fitted(cells)
    assert (kind.name, written(kind, printed)) == (name, typed)


@pytest.mark.parametrize("locale", LOCALES)
def test_dates_and_amounts_are_found_as_each_country_prints_them(locale):
    rng = random.Random(locale)
    for _ in range(10):
        day = date(1995, 1, 1) + timedelta(rng.randrange(12000))
        for form in ("short", "medium", "long", "full"):
            assert Date().find(str(day), Spelling(f"On {format_date(day, form, locale)}, we"))
        amount = rng.randrange(10 ** rng.randrange(3, 10)) / 100
        text = Spelling(f"Total {format_currency(amount, 'EUR', locale=locale)} due")
        assert Amount().find(f"{amount:.2f}", text), text.text
        assert not Amount().find(f"{amount * 100 + 1:.2f}", text)


def test_the_document_decides_whether_the_day_is_first_or_else_it_is_uncertain():
    def first(text):
        mention = Date().mentions(text)[0]
        return mention.values[0], mention.certainty

    assert first("03/04/2024 until 25/04/2024") == ("2024-04-03", 1)
    assert first("03/04/2024 until 04/25/2024") == ("2024-03-04", 1)
    assert first("03/04/2024")[1] == 0.5


def test_the_sheet_teaches_whether_the_day_is_first():
    american = fitted((f"2024-0{n}-11", f"0{n}/11/2024") for n in range(1, 9))
    british = fitted((f"2024-11-0{n}", f"0{n}/11/2024") for n in range(1, 9))
    assert [written(x, "03/04/2025") for x in (american, british)] == ["2025-03-04", "2025-04-03"]


def test_a_range_is_two_dates():
    found = Date().mentions("Apr7/20-Apr13/20, 05/12/20-05/18/20")
    assert [m.values[0] for m in found] == ["2020-04-07", "2020-04-13", "2020-05-12", "2020-05-18"]


def test_a_known_text_is_recognised_through_a_slip_only_if_the_documents_have_slips():
    address = "12 Minster Lane, Harrow Gate"
    clean = fitted([(address, address)] * 3)
    scanned = fitted((address, address.replace("st", x)) for x in ("st", "5t", "sf"))

    def read(kind, text):
        mention = kind.recognised(kind.at(text, 0, len(text)))
        return kind.written(mention.values[0], text, mention)

    slip, other = address.replace("Lane", "Lone"), address.replace("12", "14")
    assert [read(scanned, slip), read(scanned, other), read(clean, slip)] == [address, other, slip]


def test_of_two_spellings_the_usual_word_is_written():
    shops = [f"{x} Stationery Warehouse" for x in ("Harrow", "Minster", "Calder")]
    slips = [(x, x.replace("house", "hause")) for x in shops]
    kind = fitted([*slips, ("Alder Statonery Warehouse", "Alder Stationery Warehouse")])
    assert written(kind, "Alder Stationery Warehouse") == "Alder Stationery Warehouse"
    assert written(kind, "New Statiomery") == "New Stationery"
    assert written(kind, "New Stationers") == "New Stationers"


def test_a_firm_is_not_called_by_its_trade_alone():
    text = "Pennine Timber\nSupplies Ltd\nJane Smith\nCalder Ltd"
    assert [text[a:b] for a, b in firms(text)] == ["Pennine Timber\nSupplies Ltd", "Calder Ltd"]


def test_a_name_is_found_with_a_slip_but_a_code_is_not():
    text = Spelling("From Quilfeather Trading, order 4711-2026-88")
    name, code = fitted([("Orvan Stores", "Orvan Stores")]), fitted([("A-1234", "A-1234")])
    assert name.find("Quillfeather Trading", text)[0].printed == "Quilfeather Trading"
    assert not code.find("4711-2026-89", text)


def test_a_column_of_years_is_no_amount_though_its_numbers_are_printed():
    texts = ["1. It lasts two (2) years.", "2. It ends on its second anniversary."]
    assert kind_of([("2 years", Spelling(text)) for text in texts]).name == "duration"


def test_one_spoilt_cell_of_three_leaves_a_column_its_kind():
    cells = [(typed, Spelling("80.50 and 1,714.94")) for typed in ("80.5", "1714.94", "#DIV/0!")]
    assert kind_of(cells).name == "amount"


def test_a_last_word_that_the_sheet_cuts_short_is_found_whole_and_written_short():
    kind = fitted([(f"{x} Mills Inc.", f"{x} Mills Incorporated") for x in ("Aire", "Lode")])
    assert written(kind, "Orvan Incorporated") == "Orvan Inc."


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *((f"Total\t{x}\nDue", ["-12.5"]) for x in ("-12.50", "−£12.50", "12,50-", "(12.50)")),
        ("Total - 12.50", ["-12.5", "12.5"]),
        ("twelve dollars ($12.50) a day", ["-12.5", "12.5"]),
    ],
)
def test_a_minus_belongs_to_its_amount_unless_it_may_be_punctuation(text, values):
    assert [mention.values[0] for mention in Amount().mentions(text)] == values


def test_a_column_that_drops_the_minus_goes_on_dropping_it():
    assert written(fitted([("5.00", "-5.00"), ("7.10", "-7.10")]), "-3.20") == "3.20"
    assert written(fitted([("5.00", "5.00"), ("7.10", "7.10")]), "-3.20") == "-3.20"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("£5 on 12/9/24, due 1/8/25", "2024-12-09"),
        ("Elkhart, IN 46516, 9/12/24, due 8/1/25", "2024-12-09"),
        ("Elkhart, IN 46516, 12/9/24", "2024-12-09"),
        ("£5 on 04/04/24, 05/04/24 and 04/05/24", "2024-04-04"),
    ],
)
def test_a_term_of_payment_or_a_zip_code_shows_whether_the_day_is_first(text, day):
    first = Date().mentions(text)[0]
    assert first.values[0] == day and first.certainty > 0.9


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("payable to Tam & Sons, Inc. by May", "Tam & Sons, Inc"),
        ("Kiel · Weber Holz GmbH & Co. KG · Am Markt", "Weber Holz GmbH & Co. KG"),
        ("CASH SALE\nLODE WORKS (M)\nSDN. BHD. 4711", "LODE WORKS (M)\nSDN. BHD"),
        ("Cortiças do Norte, Lda. Faro", "Cortiças do Norte, Lda"),
    ],
)
def test_a_firms_name_reaches_from_its_first_capital_to_its_legal_form(text, name):
    assert [text[start:end] for start, end in firms(text)] == [name]
    assert is_firm(name) and not is_firm(name.split()[0]) and not is_firm("SDN BHD")


def test_the_head_of_a_column_of_amounts_is_not_the_caption_of_the_first():
    rows = "Service    Subtotal\nHosting    804.84\nBackups    250.47\n\nSubtotal\n1055.31\n"
    page = Page(ff.Document(rows))
    assert not page.beside(rows.index("804")).means
    assert page.beside(rows.index("1055")).means
