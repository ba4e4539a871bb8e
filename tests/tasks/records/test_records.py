"""From a folder and a sheet to a checked sheet."""

import csv
import io
import logging
import random
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from support.invoices import invoice
from support.serving import Server

import farfield as ff
from farfield.cli import run
from farfield.tasks.records.relations import counted, support
from farfield.tasks.records.values.amounts import Amount

FOLDER = Path(__file__).parents[3] / "examples/invoices"
CHECKED = list(csv.DictReader((FOLDER / "checked.csv").read_text("utf-8").splitlines()))
FIRMS = ["Norvik", "Tam Mills", "Orvan Stores", "Aire Press", "Harrow Gate", "Lode Works", "Quill"]
STATES = ["Ohio", "Utah", "Maine", "Texas", "Iowa"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "invoices.ff"
    ff.train(ff.read(FOLDER / "values.csv"), "records").save(path)
    return path


@pytest.fixture(scope="module")
def model(file):
    return ff.load(file)


def values(cells):
    return {heading: cell["value"] for heading, cell in cells.items()}


def marked(document, words, label):
    start = document.text.index(words)
    return ff.Span(start, start + len(words), label)


def contract(seed):
    rng = random.Random(seed)
    parties, (home, law) = rng.sample(FIRMS, 2 + seed % 2), rng.sample(STATES, 2)
    text = f"Agreement between {' and '.join(parties)}, a {home} corporation.\n"
    text += f"Offices are in {law} and {home}.\nIt is governed by the laws of {law}.\n"
    text += "It lasts for three (3) years.\n" * (seed % 3 > 0) + "Notice takes 30 days."
    typed = {"party": parties, "law": law, "term": "3 years" * (seed % 3 > 0)}
    return ff.Document(text, id=seed, meta={"typed_values": typed})


def test_the_command_fills_a_sheet_that_it_can_read_again(file, model, tmp_path, capsys):
    for name in "new.csv", "new.xlsx":
        assert (
            run(
                [
                    "tag",
                    str(file),
                    str(FOLDER / "inbox"),
                    "-o",
                    str(tmp_path / name),
                    "--threads",
                    "1",
                ]
            )
            == 0
        )
        rows = [each.meta["typed_values"] for each in ff.read(tmp_path / name)]
        assert [row["total"] for row in rows] == [[row["total"]] for row in CHECKED]
    assert "is ambiguous" in capsys.readouterr().err
    sheet = openpyxl.load_workbook(tmp_path / "new.xlsx").active
    assert "ambiguous" in sheet["D5"].comment.text and sheet["D5"].fill.fill_type == "solid"
    assert sheet["F2"].comment is None and sheet["F2"].fill.fill_type is None


def test_a_value_has_the_sheets_form_its_page_and_its_box(model):
    data, row = invoice(41, 2)
    cells = model.extract(data)
    assert values(cells) == row
    [total] = cells["total"]["spans"]
    assert total["text"].replace(".", "").replace(",", ".") == row["total"] and total["page"] == 1
    # It was drawn from x = 430, on a baseline 550 points above the foot of an A4 page.
    left, top, _, bottom = total["box"]
    assert left == pytest.approx(430, abs=1) and top < 842 - 550 < bottom


@pytest.mark.parametrize(
    "text", ["NOTE\nThe gate closes early on Friday.", "Gate 4, tel. 496 0123", "?", " "]
)
def test_nothing_is_invented_and_a_missing_total_is_doubtful(model, text):
    cells = model.tag(text).meta["record"]
    assert not any(values(cells).values()) and cells["total"]["doubtful"]


def test_it_learns_which_place_is_meant_and_how_many_values_there_are():
    model = ff.train(map(contract, range(18)))
    assert ff.evaluate(model, map(contract, range(30, 42))).f1 == 100
    tagged = model.tag(contract(33))
    [law] = [span for span in tagged.spans if span.label == "law"]
    assert tagged.text[: law.start].endswith("laws of ")
    record = ff.record(tagged)
    assert record["party"] == tagged.meta["typed_values"]["party"] and record["term"] is None


def test_values_that_are_not_found_are_listed_with_file_and_row(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("Total 12.50")
    (tmp_path / "b.txt").write_text("Total 14.00")
    (tmp_path / "v.csv").write_text("file,total,by\na.txt,12.5,Ann\nb.txt,41,Ann\n")
    with caplog.at_level(logging.INFO, "farfield"):
        model = ff.train(ff.read(tmp_path / "v.csv"))
    assert "v.csv, row 3 (b.txt): total '41' was not found" in caplog.text
    assert "Found 1 of 4 values" in caplog.text and "by is seldom or never printed" in caplog.text
    assert values(model.extract("Total 9.90 by Ann")) == {"total": "9.9", "by": ""}


def test_evaluation_is_by_values_however_they_are_typed(model):
    [first, second, *_] = ff.read(FOLDER / "checked.csv")
    retyped = {"date": "18 Dec 2025", "total": "1,714.940", "supplier": "ORVAN STORES LTD."}
    wrong = {"total": "192472", "order": "", "number": CHECKED[1]["number"]}
    sheet = [replace(d, meta={"typed_values": x}) for d, x in ((first, retyped), (second, wrong))]
    evaluation = ff.evaluate(model, sheet)
    assert (evaluation.whole.right, evaluation.whole.predicted, evaluation.whole.gold) == (4, 6, 5)
    assert "50.00% whole-document" in str(evaluation)


def test_a_correction_fills_or_empties_a_cell_and_teaches_the_suppliers_next_invoice(model):
    first, second = (model.analyse(invoice(seed, 3)[0]) for seed in (51, 53))
    net = first.text.split("Net")[1].split()[0]
    order = next(span for span in first.spans if span.label == "order")
    fixes = [marked(first, net.lstrip("$"), "total"), replace(order, label="O")]
    cells = model.extract(fixed := ff.correct(model, first, fixes))
    assert (cells["total"]["value"], cells["order"]["value"]) == (net[1:].replace(",", ""), "")
    taught = ff.teach(model, [fixed]).model
    wanted = second.text.split("Net")[1].split()[0][1:].replace(",", "")
    assert taught.extract(invoice(53, 3)[0])["total"]["value"] == wanted
    data, row = invoice(41, 0)
    assert values(taught.extract(data)) == row


def test_a_date_that_is_typed_on_the_page_teaches_how_the_supplier_writes_dates(model):
    first, later = model.analyse(FOLDER / "inbox/31.pdf"), invoice(32, 3)
    assert model.extract(later[0])["date"]["value"] != later[1]["date"]
    typed = replace(first, meta={**first.meta, "corrected_values": {"date": CHECKED[3]["date"]}})
    assert ff.teach(model, [typed]).model.extract(later[0])["date"]["value"] == later[1]["date"]


def test_a_sign_means_and_is_written_as_it_was_for_the_same_supplier():
    def bill(number):
        head, code = [("Perth Wool Traders", "AUD"), ("Boise Lumber Yard", "USD")][number % 2]
        typed = {"in": code, "total": "$" * (number % 2) + f"{number}.50"}
        return ff.Document(f"{head}\nTotal ${number}.50", meta={"typed_values": typed})

    model = ff.train(map(bill, range(4)))
    found = [values(model.extract(bill(number).text)) for number in (8, 9)]
    assert found == [{"in": "AUD", "total": "8.50"}, {"in": "USD", "total": "$9.50"}]


def test_fields_that_add_up_in_the_sheet_favour_values_that_add_up():
    kinds = dict.fromkeys(("net", "tax", "total"), Amount())
    rows = [{"net": f"{5 * n}", "tax": f"{n}", "total": f"{6 * n}"} for n in range(1, 10)]
    chances = {"net": {"50": 1.0}, "tax": {"10": 1.0}, "total": {"60": 0.3, "75": 0.4, "50": 0.3}}
    factors = support(list(counted(kinds, rows)), kinds, chances)["total"]
    assert factors == pytest.approx({"60": 1, "75": 0.1, "50": 0.01})


def test_a_sheet_and_rules_are_refused_where_they_cannot_act(model):
    with pytest.raises(ff.FarfieldError, match="for the task records"):
        ff.train([contract(1)], "generic")
    with pytest.raises(ff.FarfieldError, match="takes no rules"):
        model.with_constraints([ff.SameValue("total")])


@pytest.mark.extras
def test_folds_and_adapting_to_another_sheet(model):
    assert ff.cross_validate(model, ff.read(FOLDER / "values.csv"), folds=3).f1 > 90
    taught = ff.teach(model, ff.read(FOLDER / "checked.csv"))
    assert taught.held_out and ff.evaluate(taught.model, ff.read(FOLDER / "checked.csv")).f1 > 90


@pytest.mark.extras
def test_the_server_and_a_cluster_give_the_same_cells(file, tmp_path):
    distributed = pytest.importorskip("distributed")
    data, row = invoice(41, 1)
    upload = {"file": ("a.pdf", data)}
    with Server(tmp_path, file, "--workers", 1) as server:
        [document] = server.post("/v1/tag", files=upload).json()["documents"]
        book = server.post("/v1/records?to=xlsx", files=upload).content
    assert values(document["record"]) == row
    assert openpyxl.load_workbook(io.BytesIO(book)).active["F2"].value == row["total"]
    command = ["tag", str(file), str(FOLDER / "inbox"), "-o"]
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        run([*command, str(tmp_path / "far.csv"), "--cluster", cluster.scheduler_address])
    run([*command, str(tmp_path / "near.csv")])
    assert (tmp_path / "far.csv").read_bytes() == (tmp_path / "near.csv").read_bytes()


def test_two_suppliers_teach_it_to_read_a_third_with_other_captions_and_places():
    def bill(number):
        firm, code, day = FIRMS[number % 2] + " Ltd", 7410 + number, 10 + number
        typed = {"supplier": firm, "invoice number": code, "date": f"2024-05-{day}"}
        text = f"{firm}\nInvoice no: {code}\nDate: {day} May 2024\nThank you.\nPage 1"
        return ff.Document(text, meta={"typed_values": typed})

    other = (
        "Rechnung\nKundennummer: 5521 · Lieferdatum: 2. Juni 2024\n"
        "Rechnungsdatum    Rechnungsnummer\n9. Juni 2024      RE 20931\n\nWeber Holz GmbH · Kiel"
    )
    found = values(ff.train(map(bill, range(16))).extract(other))
    assert (found["invoice number"], found["date"]) == ("RE 20931", "2024-06-09")


def purchase(number, head=None, sums=None):
    """An invoice as text, to one receiver, with a column that is never printed."""
    firm, net = f"{FIRMS[number % 7]} Ltd", 100 + 5 * number
    sums = sums or [f"{x:.2f}" for x in (net, net / 5, net * 1.2)]
    text = head or f"{firm}\n4 Mill Road\nMinster Bakery Ltd\nLeeds"
    text += f"\nInvoice {'no' if number == 3 else '#'} {7410 + number}\n"
    text += "Net\t{}\nVAT\t{}\nTotal\t{}\nThank you".format(*sums)
    typed = dict(zip(("net", "vat", "total"), sums, strict=True))
    return ff.Document(text, meta={"typed_values": {"supplier": firm, "paid": "no", **typed}})


@pytest.fixture(scope="module")
def ledger():
    return ff.train(map(purchase, range(14)))


def test_a_credit_note_keeps_its_minus_though_the_sheet_had_none(ledger):
    cells = values(ledger.extract(purchase(1, sums=["-50.00", "-10.00", "-60.00"]).text))
    assert [cells[x] for x in ("net", "vat", "total")] == ["-50.00", "-10.00", "-60.00"]


def test_a_column_that_is_found_only_by_chance_stays_empty_and_unmarked(ledger):
    cell = ledger.extract(purchase(3).text)["paid"]
    assert (cell["value"], cell["doubtful"]) == ("", False)


def test_amounts_that_do_not_add_up_as_the_sheets_did_are_doubtful(ledger):
    assert not ledger.extract(purchase(20).text)["total"]["doubtful"]
    cell = ledger.extract(purchase(1, sums=["50.00", "10.00", "75.00"]).text)["total"]
    assert cell["doubtful"] and cell["note"] == "net and vat do not add up to total."


def test_the_name_that_every_invoice_has_is_not_a_new_supplier(ledger):
    text = purchase(1, "Minster Bakery Ltd\nLeeds").text + "\nCheques to Wold Farms plc, York"
    assert ledger.extract(text)["supplier"]["value"] == "Wold Farms plc"


@pytest.mark.parametrize("name", ["20.pdf", "22.pdf"])
def test_an_empty_cell_is_not_doubted_where_a_known_supplier_prints_nothing(model, name):
    cells = model.extract(FOLDER / "inbox" / name)
    assert not cells["order"]["value"] and not any(x["doubtful"] for x in cells.values())
