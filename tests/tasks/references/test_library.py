import pytest

from farfield.tasks.references.library import merged

WORK = {
    "id": "tam2004",
    "type": "article-journal",
    "author": [{"family": "Tám", "given": "R."}],
    "issued": {"date-parts": [[2004]]},
    "title": "Silt in the locks of the north",
    "container-title": "Journal of Harbours",
    "volume": "9",
    "page": "20-31",
    "DOI": "10.5555/A",
}


def cited(source, changes):
    item = WORK | changes | {"custom": {"source": source}}
    return {variable: value for variable, value in item.items() if value is not None}


@pytest.mark.parametrize(
    ("changes", "works"),
    [
        ({"DOI": "10.5555/a", "author": None, "issued": None}, 1),
        ({"DOI": None, "title": "SILT IN THE LOCKS OF THE NORTH.", "container-title": "J Harb"}, 1),
        ({"DOI": None, "title": None, "page": "20", "author": [{"family": "Tam"}]}, 1),
        ({"DOI": "10.5555/b"}, 2),
        ({"title": "Another chapter with its book's DOI"}, 2),
        ({"DOI": None, "page": "112-119"}, 2),
        ({"DOI": None, "volume": "10"}, 2),
        ({"DOI": None, "issued": {"date-parts": [[2005]]}}, 2),
        ({"DOI": None, "author": [{"family": "Bell"}]}, 2),
    ],
)
def test_which_citations_are_of_one_work(changes, works):
    items = list(merged([("a", [cited("one", {})]), ("b", [cited("other", changes)])]))
    assert [item["custom"]["files"] for item in items] == ([["a", "b"]], [["a"], ["b"]])[works - 1]


def test_copies_of_a_list_add_nothing_and_its_own_entries_stay_apart():
    entries = [cited("2004a", {}), cited("2004b", {}), cited("?", dict.fromkeys(list(WORK)[2:]))]
    items = list(merged((name, entries) for name in "abc"))
    assert [item["custom"] for item in items] == [
        {"source": source, "files": ["a", "b", "c"]} for source in ("2004a", "2004b", "?")
    ]
