"""Sheets of values, as people save them."""

from datetime import date

import openpyxl
import pytest

import farfield as ff

ROW = {"party": ["Tam", "=Orvan"], "date": ["2014-05-20"], "total": ["1250.50"], "code": ["0042"]}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("A contract.")
    return tmp_path


def typed(path, **options):
    return [(each.text, each.meta["typed_values"]) for each in ff.read(path, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "file,party,date,total,code\nin/a.txt,Tam | =Orvan,2014-05-20,1250.50,0042\n",
        "\ufeffMay\r\n\r\nparty;File name;date;total;code;\r\n"
        "Tam|=Orvan; in\\a.txt ;2014-05-20;1250.50;0042;\r\n;;;;;\r\n",
        "file\tparty\tdate\ttotal\tcode\nin/a.txt\tTam\t2014-05-20\t-\t0042\n"
        "in/a.txt\t'=Orvan\tn/a\t1250.50\t\n",
    ],
)
def test_csv(folder, text):
    (folder / "values.csv").write_text(text, "utf-8", newline="")
    assert typed(folder / "values.csv") == [("A contract.", ROW)]


def test_a_workbook_gives_what_its_cells_show(folder):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    cells = ["in/a.txt", "Tam | =Orvan", date(2014, 5, 20), 1250.5, 42]
    for row in ["Typed in May"], [], ["file", *ROW], cells:
        sheet.append(row)
    sheet["D4"].number_format, sheet["E4"].number_format = '#,##0.00 "€"', "0000"
    book.save(folder / "values.xlsx")
    assert typed(folder / "values.xlsx") == [("A contract.", ROW)]
    sheet["D4"] = "=1+2"
    book.save(folder / "values.xlsx")
    with pytest.raises(ff.FarfieldError, match="formula in D4 was never computed"):
        typed(folder / "values.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,total\nin/a.txt,1\nin/b.txt,2\n", r"values.csv, row 3: there is no file .*b.txt"),
        ("file,total\nin/a.txt,1\n,2\n", "row 3 names no file"),
        ("file,total,total\nin/a.txt,1,2\n", "several columns named 'total'"),
        ("scan,total\nin/a.txt,1\n", "no column named 'file'"),
        ("file,total\n", "needs a row for each file"),
        ("file,total\nin/a.txt,1\nin/a.txt,2\n,4\n", "row 4 names no file"),
        ("file,total\nin/a.txt,1\ntotal.pdf,1\n", "no file .*total.pdf"),
    ],
)
def test_a_fault_is_named(folder, text, message):
    (folder / "values.csv").write_text(text)
    with pytest.raises(ff.FarfieldError, match=message):
        typed(folder / "values.csv")
    if "row 3" in message:
        assert len(typed(folder / "values.csv", skip_bad=True)) == 1


def test_no_file_that_a_table_names_is_opened_for_tagging(folder):
    (folder / "values.csv").write_text("file,total\nin/a.txt,1\n")
    assert "contract" not in next(ff.read(folder / "values.csv", labels=False)).text


@pytest.mark.parametrize(
    "row", ["Total;;1.253,50", ";Grand total:;1.253,50 €", "Summe;;9", "Total May;;9", ";;1253,5"]
)
def test_a_row_of_totals_is_left_out(folder, row):
    text = f"file;by;sum\nin/a.txt;Tam;1.250,00\nin/a.txt;Tam;3,50\n{row}\n"
    (folder / "values.csv").write_text(text, "utf-8")
    cells = {"by": ["Tam", "Tam"], "sum": ["1.250,00", "3,50"]}
    assert typed(folder / "values.csv") == [("A contract.", cells)]


@pytest.mark.parametrize("name", ["values.xlsx", "values.csv"])
def test_a_file_of_no_bytes_is_called_empty(folder, name):
    (folder / name).touch()
    with pytest.raises(ff.FarfieldError, match=f"{name} is empty"):
        typed(folder / name)
