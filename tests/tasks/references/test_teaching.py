"""Corrected CSL-JSON items as data to evaluate on and to learn from."""

import json
import zlib

import pytest
import safetensors.numpy

import farfield as ff
from farfield.pipeline.lessons import Lesson, where_taught
from farfield.tagger import model_file
from farfield.tasks.references.alignment import aligned
from farfield.tasks.references.items.comparing import wrong_variables

FAMILIES = [
    "Vesk",
    "Okoro",
    "Marsh",
    "Amrani",
    "Finch",
    "Voss",
    "Quell",
    "Bell",
    "Reddy",
    "Kothari",
    "Waller",
    "Marin",
]
GIVEN = [
    "Omar",
    "Nia",
    "Dana",
    "Tarek",
    "Laura",
    "Ingrid",
    "Ana",
    "Ruth",
    "Tom",
    "Anjali",
    "Ben",
    "Sofia",
]
TOPICS = [
    "salt",
    "ferries",
    "tolls",
    "tides",
    "drovers",
    "harbours",
    "bells",
    "marshes",
    "ropes",
    "eels",
    "dykes",
    "mills",
]
OTHERS = [
    "Okoro N, Vesk O. Tolls and tides. J Transp Mem. 2016;31(4):512-27.",
    "Pellinore R. Salt roads of the interior. Leeds: Harrow Gate Press; 1998.",
]


def housed(n):
    """A map in a house style that opens with the publisher and puts family names first."""
    title, publisher = f"The {TOPICS[n]} of the lower Orvan", f"{FAMILIES[-n]} Survey"
    return {
        "type": "map",
        "author": [{"family": FAMILIES[n], "given": GIVEN[n]}],
        "title": title,
        "publisher": publisher,
        "issued": {"date-parts": [[1990 + n]]},
        "custom": {"source": f"{publisher} | {title} | {FAMILIES[n]} {GIVEN[n]} | {1990 + n}"},
    }


def saved(tmp_path, value):
    path = tmp_path / "items.json"
    path.write_text(value if isinstance(value, str) else json.dumps(value), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    model = ff.train(ff.read(saved(folder, list(map(housed, range(8))))), start="references")
    model.save(folder / "mine.ff")
    return ff.load(folder / "mine.ff")


def test_corrections_teach_fields_names_and_a_new_type_to_lists_in_their_style(taught):
    unseen = list(map(housed, range(8, 12)))
    before = ff.evaluate_references(unseen)
    assert all({"type", "author", "publisher"} <= set(wrong) for wrong in before.wrong)
    assert ff.evaluate_references(unseen, model=taught).accuracy == 100
    (tagged,) = taught.tag_many([unseen[0]["custom"]["source"]])
    assert [span.label for span in tagged.spans] == ["publisher", "title", "author", "date"]


def test_a_taught_model_does_not_hold_the_corrected_references(taught):
    tree = zlib.decompress(
        safetensors.numpy.load(model_file.dumps(taught.lessons))["tree"].tobytes()
    )
    assert b"orvan" in tree.lower() and housed(0)["title"].encode() not in tree


def test_the_confidence_is_fitted_on_request(tmp_path):
    def confidences(model):
        return [item["custom"]["confidence"] for item in ff.parse_references(OTHERS, model=model)]

    wrong = [item | {"type": "report"} for item in ff.parse_references(OTHERS)]
    model = ff.train(ff.read(saved(tmp_path, wrong)), start="references", stage="confidence")
    assert min(confidences("references")) > 0.8 and max(confidences(model)) < 0.5


@pytest.mark.parametrize(("corrected", "spreads"), [(2, False), (3, True)])
def test_only_a_mistake_that_recurs_changes_other_references(tmp_path, corrected, spreads):
    books = [
        f"{name} R. The {x} of the Orvan. Leeds: Aire Press; 1998."
        for name, x in zip(FAMILIES, TOPICS, strict=True)
    ]
    items = [item | {"type": "report"} for item in ff.parse_references(books)[:corrected]]
    model = ff.train(ff.read(saved(tmp_path, items)), start="references")
    types = [item["type"] for item in ff.parse_references(books, model=model)]
    assert types == ["report"] * corrected + ["report" if spreads else "book"] * (12 - corrected)


@pytest.mark.parametrize(
    ("label", "before", "after", "changes"),
    [("b", 0.5, 0.9, True), ("b", 0.9, 0.9, False), ("b", 0.5, 0.6, False), ("c", 0.5, 0.9, False)],
)
def test_a_single_mistake_only_settles_a_doubt(label, before, after, changes):
    lesson = Lesson.of([], [], residuals={}, habits={"fields": ()}, mended={"fields": ("b",)})
    old, new = (
        ff.Document("Tolls", (ff.Span(0, 5, own, confidence=chance),))
        for own, chance in (("a", before), (label, after))
    )
    assert where_taught(old, new, "fields", [lesson]).spans == (new if changes else old).spans


def test_lists_in_other_styles_are_read_exactly_as_before(taught):
    assert ff.parse_references(OTHERS, model=taught) == ff.parse_references(OTHERS)


def test_teaching_again_keeps_what_was_taught(taught, tmp_path):
    items = [item | {"type": "report"} for item in ff.parse_references(OTHERS)]
    again = ff.train(ff.read(saved(tmp_path, items)), start=taught)
    for truths in (items, [housed(9)]):
        assert ff.evaluate_references(truths, model=again).accuracy == 100


def test_a_line_that_was_not_reviewed_teaches_nothing():
    text = "\n".join(OTHERS)
    spans = (ff.Span(0, len(OTHERS[0]), "?"), ff.Span(len(OTHERS[0]) + 1, len(text), "?"))
    model = ff.train([ff.Document(text, spans, meta={"types": [None, "map"]})], start="references")
    first, second = ff.parse_references(OTHERS, model=model)
    assert second["type"] == "map" and second["publisher"] == "Harrow Gate Press"
    assert not wrong_variables(first, ff.parse_references(OTHERS)[0])


def test_items_on_lines_read_as_an_array_does(tmp_path):
    items = [housed(0), housed(1)]
    (array,) = ff.read(saved(tmp_path, items))
    (lines,) = ff.read(saved(tmp_path, "\n".join(map(json.dumps, items))))
    assert array == lines and len(array.spans) == 8


def test_a_value_that_is_not_printed_is_reported(tmp_path, caplog):
    list(ff.read(saved(tmp_path, [housed(0), housed(1) | {"publisher": "Looked Up Ltd"}])))
    assert "item 2 (publisher)" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"custom": {}}, "item 2: it has no custom.source"),
        ({"author": "Vesk, O."}, 'item 2: "author" must be a list'),
        ({"issued": 2004}, 'item 2: "issued" must be a date'),
        ({"type": None}, 'item 2: expected a CSL item with a "type"'),
    ],
)
def test_a_bad_item_is_named(tmp_path, change, message):
    items = [housed(0), housed(1) | change]
    with pytest.raises(ff.FarfieldError, match=message):
        list(ff.read(saved(tmp_path, items)))
    with pytest.raises(ff.FarfieldError, match=message):
        ff.evaluate_references(items)


def test_values_are_found_however_a_style_prints_them():
    item = {
        "type": "article-journal",
        "author": [
            {"family": "van der Vesk", "given": "Omar Karl"},
            {"family": "Lí", "given": "Jian-Wei"},
            {"family": "Unprinted", "given": "Ann"},
        ],
        "title": "Li and the Tides of 2004",
        "container-title": "Tides",
        "issued": {"date-parts": [[2004, 5]]},
        "volume": "4",
        "issue": "4",
        "page": "512-527",
    }
    text = (
        "VESK, O. K. van der, J.-W. Li, et al. Li and the tides of 2004. Tides 2004 May;4(4):512-27"
    )
    spans, missing = aligned(item, text)
    assert not missing
    assert [(span.label, text[span.start : span.end]) for span in spans] == [
        ("author", "VESK, O. K. van der, J.-W. Li, et al."),
        ("title", "Li and the tides of 2004"),
        ("journal", "Tides"),
        ("date", "2004 May"),
        ("volume", "4"),
        ("issue", "4"),
        ("pages", "512-27"),
        ("author/family", "VESK"),
        ("author/given", "O. K. van der"),
        ("author/given", "J.-W"),
        ("author/family", "Li"),
        ("author/others", "et al."),
    ]


def test_the_punctuation_of_an_unreviewed_line_is_not_taken_as_reviewed():
    model, text = ff.load("references"), f"{OTHERS[1]}\n———. The last drovers. York: Owl; 2004."
    end = len(OTHERS[1])
    spans = [span for span in model.tag(text).spans if span.end <= end]
    gold = ff.Document(text, [*spans, ff.Span(end + 1, len(text), "?")])
    assert ff.evaluate(model, [gold]).f1 == 100


def test_a_corrections_label_says_whether_all_stages_run(caplog):
    model, text = ff.load("references"), "\n".join(["References", *OTHERS])
    at = text.index("Harrow"), text.index("; 1998")
    fixed = ff.correct(model, text, [ff.Span(*at, "reference>series")])
    first, second = model.extract(fixed)
    assert second["collection-title"] == "Harrow Gate Press" and "publisher" not in second
    assert first["custom"]["confidence"] == pytest.approx(
        model.extract(text)[0]["custom"]["confidence"], abs=0.02
    )
    with pytest.raises(ff.FarfieldError, match="Did you mean"):
        ff.correct(model, fixed, [ff.Span(*at, "publisher")])
    assert not caplog.records
    model.extract(ff.correct(model, text, [ff.Span(*at, "series")]))
    assert "is tagged anew" in caplog.text


def test_a_models_own_items_have_the_spans_that_it_found(tmp_path):
    rows = [
        "Okoro, N., & Tam, L. H. (2016). Who pays tolls? J. Transp. Mem., 31(4), 512-527.",
        "Vesk, O. (2004). Salt roads (and their ferries). Leeds: Aire Press.",
    ]
    (path := tmp_path / "items.json").write_text(json.dumps(ff.parse_references(rows)))
    (document,) = ff.read(path)
    found = ff.load("references").tag(ff.Document(document.text))
    assert [(s.label, s.text) for s in document.spans] == [(s.label, s.text) for s in found.spans]
