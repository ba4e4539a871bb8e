import json
from itertools import permutations
from pathlib import Path

import pytest

import farfield as ff
from farfield.tasks.references.library import merging
from farfield.tasks.references.library.merging import merged
from farfield.tasks.references.library.voting import voted

CASES = Path(__file__).with_name("cases")
WORK = {"id": "tam2004", "type": "article-journal", "title": "Silt in the locks of the north"}


def lists(names):
    return [(name, ff.parse_references(CASES / f"{name}.txt")) for name in names]


def cited(source="", confidence=0.9, **variables):
    variables = {name.replace("_", "-"): value for name, value in variables.items()}
    return WORK | variables | {"custom": {"source": source, "confidence": confidence}}


def vote(*items):
    results = {json.dumps(voted(order)) for order in permutations(items)}
    assert len(results) == 1
    return json.loads(results.pop())[0]


def test_each_work_has_its_fullest_fields_and_every_printed_string():
    dredging, files, locks, harbours = items = list(merged(lists("cd")))
    assert dredging["container-title"].startswith("Symposium on Operating Systems Design")
    assert dredging["issued"] == {"date-parts": [[2010, 10]]}
    assert (locks["page"], harbours["page"], harbours["volume"]) == ("335-350", "185-221", "13")
    assert files["custom"]["files"] == ["c", "d"]
    printed = {(x["file"], x["source"]) for item in items for x in item["custom"]["citations"]}
    lines = (
        (n, line) for n in "cd" for line in (CASES / f"{n}.txt").read_text("utf-8").split("\n")
    )
    assert printed == {(name, line) for name, line in lines if " " in line}


@pytest.mark.extras
def test_other_processes_vote_alike(monkeypatch):
    entries = b"% Mine\n@book{a, title={Locks and weirs}}\n% Old\n@book{b, title={Tolls}}\n% End\n"
    papers = [*lists("abcd"), ("mine.bib", ff.parse_references(entries, name="mine.bib"))]
    expected = ff.format_references(list(merged(papers)), "bibtex")
    monkeypatch.setattr("farfield.runtime.executor.thread_count", lambda: 2)
    monkeypatch.setattr(merging, "_WORTH_PROCESSES", 0)
    monkeypatch.setattr(merging, "_WORKS_AT_ONCE", 3)
    assert ff.format_references(list(merged(papers)), "bibtex") == expected
    assert expected.index("% Mine") < expected.index("% Old") < expected.index("% End")


def test_the_order_of_the_files_changes_nothing():
    papers = lists("abcd")
    assert json.dumps(list(merged(papers))) == json.dumps(list(merged(papers[::-1])))


def test_works_in_doubt_name_each_other():
    items = {item["id"]: item["custom"] for item in merged(lists("ab"))}
    assert len(items) == 17
    assert items["tam2019"]["possible-repeats"] == ["tam2019-2"]
    assert items["tam2019-2"]["possible-repeats"] == ["tam2019"]
    assert "possible-repeats" not in items["wang2018"] | items["okoro2016"] | items["quill2012"]


def test_two_entries_of_one_list_need_more_evidence():
    entries = ff.parse_references(
        [
            "Tam, R. (2004a). Silt in the locks of the north. Leeds: Aire Press.",
            "Tam, R. (2005). Silt in the locks of the north. Aire Press.",
        ]
    )
    assert len(list(merged([("a", entries)]))) == 2
    assert len(list(merged([("a", entries)], within=True))) == 1
    assert len(list(merged([("a", entries[:1]), ("b", entries[1:])]))) == 1


def test_the_fullest_form_in_ordinary_case_wins():
    short = cited(
        author=[{"family": "TAM", "given": "R."}],
        title=WORK["title"].upper(),
        container_title="J. Harb.",
        page="20",
    )
    full = cited(
        author=[{"family": "Tám", "given": "Rui"}, {"family": "Okoro", "given": "N."}],
        container_title="Journal of Harbours",
        page="20-31",
    )
    assert vote(short, short, full) == {k: v for k, v in full.items() if k not in ("id", "custom")}
    subtitled = WORK["title"] + ": a survey"
    assert vote(cited(), cited(), cited(title=subtitled))["title"] == subtitled


def test_most_citations_or_the_surest_mend_a_slip():
    assert (
        vote(cited(volume="9"), cited(volume="9"), cited(volume="8", confidence=1.0))["volume"]
        == "9"
    )
    assert vote(cited(issue="2", confidence=0.3), cited(issue="1"))["issue"] == "1"


def test_a_value_that_the_others_print_and_read_otherwise_is_a_parsing_error():
    printed = f"Tam R. {WORK['title']}. Harbour Notes 2. Leeds."
    right = cited(printed, container_title="Harbour Notes 2")
    wrong = cited(printed, title=WORK["title"] + ". Harbour Notes", volume="2")
    work = vote(right, right, wrong)
    assert (work["title"], work.get("volume")) == (WORK["title"], None)


def test_a_report_does_not_spoil_the_published_versions_imprint():
    report = cited(type="report", publisher="Hull University", number="TR-7")
    work = vote(report, report, cited(container_title="Journal of Harbours"))
    assert work == {
        "type": "article-journal",
        "title": WORK["title"],
        "container-title": "Journal of Harbours",
    }


def test_a_users_entry_keeps_its_values_and_its_key():
    [(_, items)] = lists("d")
    own = items[3] | {"id": "quill2010", "issue": "3", "custom": {"key": "quill2010", "mine": 1}}
    del own["page"]
    library = {x["id"]: x for x in merged([("a", items), ("b", items), ("z.json", [own])])}
    assert (library["quill2010"]["issue"], library["quill2010"]["page"]) == ("3", "185-221")
    assert library["quill2010"]["custom"]["mine"] == 1
    assert library["quill2010-2"]["title"] == "Large-scale incremental dredging"


def test_a_merged_library_can_be_merged_again():
    first = ff.parse_references(ff.format_references(merged(lists("c"))))
    again = list(merged([("library.json", first), *lists("d")]))
    assert [item["id"] for item in again] == [item["id"] for item in first]
    assert all(item["custom"]["files"] == ["library.json", "c", "d"] for item in again)
