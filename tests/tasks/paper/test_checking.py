"""`farfield check` on invented manuscripts, with one slip at a time."""

import json
import re
from itertools import combinations
from random import Random

import docx
import pytest

import farfield as ff
from farfield.cli import run
from farfield.pipeline.analysis import Known
from farfield.pipeline.sources import Source
from farfield.tasks.paper.checking import findings
from farfield.tasks.paper.checking.listing import out_of_order
from farfield.tasks.paper.parsing import paper_model

WORKS = [
    ("Amrani", 2011, "The habits of carters", "Journal of Transport Memory"),
    ("Finch", 1998, "Canals and their accounts", "River Studies"),
    ("Harbin", 1992, "The toll accounts of a county", "Archives Quarterly"),
    ("Müller", 2007, "Ferrymen and their guilds", "River Studies"),
    ("Nadir", 2001, "Turnpikes of the northern counties", "Archives Quarterly"),
    ("Pellinore", 1987, "Tides of the Orvan estuary", "Estuary Review"),
    ("Sandoval", 2015, "Dredging and the decline of ferries", "Estuary Review"),
    ("Tam", 2004, "A catalogue of toll books", "Archives Quarterly"),
    ("Veld", 2009, "Silt and salt in the lower locks", "Journal of Harbours"),
]
APA = [f"{n}, T. ({y}). {t}. {j}, {y % 37}(2), 11–29." for n, y, t, j in WORKS]
VANCOUVER = [f"{n} T. {t}. {j}. {y};{y % 37}(2):11-29." for n, y, t, j in WORKS]
BODY = (
    "Historians have long assumed that a bridge ends the ferry beside it {}. The lower Orvan is an "
    "exception, since its ferries were still profitable after the great flood (1953). Some have "
    "explained this by habit {}, and others by the stubbornness of the ferrymen {}. The share of "
    "the traffic lies in the interval [0, 1], as the census (March 2011) shows.\n\n"
    "The height of the water was reconstructed from the diary of the harbour master {}, and the "
    "tolls were taken from the books that survive {}. Habit hardly mattered at all {}."
)
GROUPS = (0, 1), (2,), (3, 4, 5), (6,), (7,), (8, 2)
HEAD = "# Tolls and tides\n\nNia Okoro\n\n## Introduction\n\n"
NAMED = (
    HEAD
    + BODY.format(*("(" + "; ".join("{}, {}".format(*WORKS[x]) for x in g) + ")" for g in GROUPS))
    + "\n\n## References\n\n"
    + "\n\n".join(APA)
)
MARKERS = "[1, 2]", "[3]", "[4–6]", "[7]", "[8]", "[3, 9]"
LISTED = [f"[{number}] {entry}" for number, entry in enumerate(VANCOUVER, 1)]
NUMBERED = HEAD + BODY.format(*MARKERS) + "\n\n## References\n\n" + "\n\n".join(LISTED)


def found(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return [(each["kind"], each["message"]) for each in ff.check_citations(text=text)]


def test_a_clean_manuscript_has_no_findings():
    assert found(NAMED) == found(NUMBERED) == []


@pytest.mark.parametrize(
    "printed",
    ["[?]", "[? ]", "[1? ]", "[? 1]", "[? ? ]", "[? , p. 3]", "[see ? ]", "[1, ?]", "[??]", "? ]"],
)
def test_each_way_in_which_latex_prints_an_unknown_key_is_one_finding(printed):
    [(kind, message)] = found(NUMBERED, "hardly mattered", f"hardly {printed} mattered")
    assert kind == "unlisted" and "question mark" in message


def test_a_question_in_brackets_is_no_citation():
    assert found(NUMBERED, "hardly mattered", "hardly [or did it? ] mattered [why not?]") == []


@pytest.mark.parametrize(("old", "new"), [(0, 1), (2, 0), (1, 5), (7, 2), (3, 8), (8, 0)])
def test_the_advice_on_the_order_is_not_true_yet_and_mends_the_list(old, new):
    entries = list(APA)
    entries.insert(new, entries.pop(old))
    [(_, advice)] = found(NAMED, "\n\n".join(APA), "\n\n".join(entries))
    stray, side, other = re.search(r"(\w+) belongs (\w+) (\w+)", advice).groups()
    names = [entry.partition(",")[0] for entry in entries]
    assert (names.index(stray) < names.index(other)) == (side == "after")
    names.remove(stray)
    names.insert(names.index(other) + (side == "after"), stray)
    assert names == sorted(names)


@pytest.mark.parametrize(
    ("changes", "kind", "said"),
    [
        ((APA[6], ""), "unlisted", "Sandoval (2015) is cited, but the list has no such entry."),
        ((" (Tam, 2004)", ""), "uncited", "Tam (2004) is listed, but never cited."),
        (("Tam, 2004", "Tam, 2014"), "mismatch", "the nearest entry is of 2004."),
        (("Tam, 2004)", "Tam, 2004; Lee/Orvan 1999)"), "unlisted", "Lee/Orvan (1999) is cited"),
        (("Tam, T.", "Tam, T., & Lee, N.", "Tam, 2", "Lee & Tam, 2"), "mismatch", "Tam and Lee"),
        (("Tam, 2004)", "Tam, 2004, 2005)"), "unlisted", "Tam (2005) is cited"),
        (("Tam, T. (2004).", "Tam, T."), "mismatch", "its entry has no year"),
        (("Sandoval, 2015", "Sandovall, 2015"), "mismatch", "the list spells the name Sandoval."),
        (("Harbin, 1992)", "Harbin, 1993)"), "mismatch", "the nearest entry is of 1992."),
        (
            ("Tam, T.", "Tam, T., & Okoro, N.", "Tam, 2004", "Tam & Okora, 2004"),
            "mismatch",
            "Okoro",
        ),
        (
            ("(2004).", "(2004a). Locks and weirs. Leeds: Aire Press.\n\nTam, T. (2004b)."),
            "mismatch",
            "2004a and 2004b",
        ),
        ((APA[3], f"{APA[3]}\n\n{APA[3].replace('–29', '')}"), "duplicate", "Müller (2007)"),
        ((APA[1], "", APA[5], f"{APA[5]}\n\n{APA[1]}"), "order", "Finch belongs before Harbin."),
        (
            (APA[4], VANCOUVER[4]),
            "style",
            "9 entries the year comes before the title, but here after",
        ),
    ],
)
def test_a_slip_among_names_and_years_is_one_finding(changes, kind, said):
    [(own, message)] = found(NAMED, *changes)
    assert own == kind and said in message


@pytest.mark.parametrize(
    ("changes", "kind", "said"),
    [
        (("[3, 9]", "[9, 12]"), "unlisted", "Number 12 is cited, but the list ends at 9."),
        ((LISTED[4], ""), "unlisted", "Number 5 is cited, but the list has no such entry."),
        (("[3, 9]", "[9] [?]"), "unlisted", "question mark"),
        ((" [7]", ""), "uncited", "Entry 7 is never cited."),
        (("[1, 2]", "[2]"), "uncited", "Entry 1 is never cited."),  # although [0, 1] is printed
        (("at all [3, 9]", "in CD44 [9, 17]"), "unlisted", "Number 17 is cited"),
        ((" [7]", " by Sandovel et al. [7]"), "mismatch", "Sandovel, but entry 7 has Sandoval."),
        (
            ("[3, 9]", "[9, 10]", LISTED[8], f"{LISTED[8]}\n\n[10] {VANCOUVER[1]}"),
            "duplicate",
            "entry 2",
        ),
        (("[1, 2]", "[1, 2, 8]"), "order", "Entry 8 is first cited before entry 3"),
    ],
)
def test_a_slip_among_numbers_is_one_finding(changes, kind, said):
    [(own, message)] = found(NUMBERED, *changes)
    assert own == kind and said in message


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        (NAMED, ("Müller, 2007", "Muller, 2007")),
        (NAMED, ("(Tam, 2004)", "as Tam found in the spring of 2004")),
        (NAMED, ("(Tam, 2004)", "(Tam, 2004) for the shark *Lamna nasus* (Bonnaterre, 1788)")),
        (NAMED, ("Veld, T.", "van Veld, T.", "Veld, 2009", "van Veld, 2009")),
        (NAMED, ("Tam, T.", "Transport Archives Office.", "Tam, 2004", "TAO, 2004")),
        (NAMED, ("Tam, T.", "Tam, T., & Okoro, N.", "Tam, 2004", "Tam/Okoro 2004")),
        (NAMED, ("Nadir, T.", "Nadir, T., & Okoro, N.", "Nadir, 2001", "Nadir + Okoro, 2001")),
        (NAMED, ("Harbin, T. (1992)", "Marsh, T. (2011)", *["Harbin, 1992", "Marsh, 2011"] * 2)),
        (NAMED, ("(Tam, 2004)", "in Leeds and Tam (2004) lists")),
        (NAMED, ("Tam, T.", "Tam, T., Lee, A., & Bell, N.", "(Tam,", "in Leeds and Tam et al. (")),
        (NUMBERED, ("[4–6]", "[4Ϫ6]")),
        (NAMED, (f"{APA[6]}\n\n", f"{APA[6]} ")),
        (NUMBERED, (" [7]", " (see ref. 7)")),
        (NUMBERED, (" [7]", " [but compare the tables of 7]")),
        (NUMBERED, (f"{LISTED[6]}\n\n", f"{LISTED[6]} ")),
        (NUMBERED, ("Harbin T.", "Guillaume JHPP.")),
        (NAMED, (f"{1992 % 37}(2), 11–29", f"{1992 % 37}(2):868")),
    ],
    ids=lambda value: value[1][:24] if isinstance(value, tuple) else "",
)
def test_what_may_only_be_misread_is_no_finding(text, changes):
    assert found(text, *changes) == []


def test_numbers_in_parentheses():
    text = re.sub(r"\[([1-9][\d, –]*)\]", r"(\1)", NUMBERED)
    assert found(text, "(3, 9)", "(9) among the carters (250) or ferrymen (12)") == [
        ("unlisted", "Number 12 is cited, but the list ends at 9.")
    ]


def test_keys():
    keys = [f"{name[:3]}{year % 100:02}" for name, year, *_ in WORKS]
    text = HEAD + BODY.format(*(f"[{', '.join(keys[x] for x in group)}]" for group in GROUPS))
    text += "\n\n## References\n\n" + "\n\n".join(map("[{}] {}".format, keys, VANCOUVER))
    assert found(text, "[Tam04]", "[Tam05]", "[San15]", "[Kes99]") == [
        ("unlisted", "[Kes99] is cited, but the list has no such entry."),
        ("uncited", "Entry San15 is never cited."),
        ("mismatch", "[Tam05] is cited, but the list has [Tam04]."),
    ]


def test_superscripts_in_a_docx(tmp_path):
    document = docx.Document()
    document.add_heading("Tolls and tides", 0)
    document.add_paragraph("Nia Okoro")
    document.add_heading("Introduction")
    for text in (
        BODY.replace(" {}", "{}").format("|1,2|", "|3|", "|4–6|", "", "|8|", "|9,11|").split("\n\n")
    ):
        paragraph = document.add_paragraph()
        for at, words in enumerate(text.split("|")):
            paragraph.add_run(words).font.superscript = bool(at % 2)
    document.add_heading("References")
    for entry in VANCOUVER:
        document.add_paragraph(entry, "List Number")
    document.save(tmp_path / "paper.docx")
    high, unused = ff.check_citations(tmp_path / "paper.docx")
    assert (high["kind"], high["text"], high["place"]["section"]) == (
        "unlisted",
        "¹¹",
        "Introduction",
    )
    assert (unused["kind"], unused["place"]["entry"]) == ("uncited", 7)


def test_a_key_that_latex_does_not_know(tmp_path):
    keys = "w0,w1", "w2", "w3,w4,w5", "w7", "new_2020,w8", "w2"
    cites = [rf"\cite{{{each}}}" for each in keys]
    items = "\n".join(rf"\bibitem{{w{at}}} {entry}" for at, entry in enumerate(VANCOUVER))
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\title{Tolls and tides}\author{Nia Okoro}"
        + r"\begin{document}\maketitle\section{Introduction}"
        + BODY.format(*cites)
        + rf"\begin{{thebibliography}}{{9}}{items}\end{{thebibliography}}\end{{document}}",
        encoding="utf-8",
    )
    assert [each["message"] for each in ff.check_citations(tmp_path / "main.tex")] == [
        "The key new_2020 is cited, but no entry of the list has it.",
        "Entry 7 is never cited.",
    ]


def test_citations_that_cannot_be_read_are_said_to_be_unchecked(tmp_path, capsys):
    head, _, listed = NAMED.partition("## References")
    (file := tmp_path / "mla.md").write_text(
        re.sub(r", \d{4}", " 12", head) + "## Works cited" + listed, encoding="utf-8"
    )
    assert run(["check", str(file)]) == 0
    out, err = capsys.readouterr()
    assert out == "No findings in the list itself.\n" and "Only the list itself was checked" in err
    file.write_text(head, encoding="utf-8")
    assert run(["check", str(file)]) == 1 and "found no list" in capsys.readouterr().err


def test_the_command_gives_each_finding_its_text_and_place(tmp_path, capsys):
    text = NAMED.replace("Tam, 2004", "Tam, 2014").replace("books that", "books <img src=x> that")
    (file := tmp_path / "a&b.txt").write_text(text.replace("#", ""), "utf-8")
    assert run(["check", str(file), "--to", "json"]) == 3
    [finding] = json.loads(capsys.readouterr().out)
    place = finding["place"]
    assert finding["text"] == file.read_text("utf-8")[place["start"] : place["end"]] == "Tam, 2014"
    assert "Tam, 2014" in text.split("\n")[place["line"] - 1]
    assert run(["check", str(file), "-o", str(tmp_path / "report.html")]) == 3
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<mark>Tam, 2014</mark>" in page and "&lt;img src=x&gt;" in page and "a&amp;b" in page


def test_a_correction_takes_its_finding_away():
    model = paper_model()
    [analysis] = model.run(model.read(Source(NAMED.replace("(Tam,", "(Kessandru, 1999; Tam,"))))
    [finding] = findings(analysis)
    none = ff.Span(finding.span.start, finding.span.end, "marker>none")
    assert findings(model.runner.run_again(analysis, Known((none,)))) == []


def test_the_fewest_keys_are_called_out_of_order():
    random = Random(0)
    for _ in range(40):
        keys = sorted(random.choices(range(20), k=10))
        for _ in range(random.randrange(4)):
            keys.insert(random.randrange(10), keys.pop(random.randrange(10)))
        longest = next(
            size
            for size in range(10, 0, -1)
            if any(list(x) == sorted(x) for x in combinations(keys, size))
        )
        stray = out_of_order(keys)
        assert len(stray) == (10 - longest if longest >= 8 else 0)
        kept = [key for at, key in enumerate(keys) if at not in stray]
        assert kept == sorted(kept) or longest < 8


@pytest.mark.parametrize("manuscript", [NAMED, NUMBERED], ids=["named", "numbered"])
@pytest.mark.parametrize("place", ["## References", "\0"], ids=["in the body", "at the end"])
def test_a_reading_list_need_not_be_cited_and_hides_no_slip(manuscript, place):
    names = [
        "Young",
        "Zeller",
        "Abbot",
        "Quist",
        "Brandt",
        "Irving",
        "Jansen",
        "Ueda",
        "Cole",
        "Eriksen",
        "Osei",
        "Walsh",
    ]
    works = (
        f"{name}, R. ({1970 + at}). {title}, again. Weir Notes, {at + 2}(1), {at + 3}–{at + 40}."
        for at, (name, (_, _, title, _)) in enumerate(zip(names, WORKS * 2, strict=False))
    )
    reading = "\n\n".join(["\n\n## Further reading", *works, place])
    text = (manuscript + "\0").replace(place, reading).replace("\0", "")
    assert len(ff.parse_paper(text=text)["references"]) == len(names) + len(WORKS)
    assert found(text) == []
    cited = " (Tam, 2004)" if manuscript is NAMED else " [8]"
    assert [kind for kind, _ in found(text, cited, "")] == ["uncited"]
