"""What users stored with 0.2.0 (commit 151c972) still gives what it gave.

That release wrote the files, from invented text, and the expected values. They are never
regenerated. The models are small ones, which read the bundled word tables as large ones do.
"""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.serving import Server

import farfield as ff

RELEASED = Path(__file__).with_name("released")
SAVED = RELEASED / "151c972"
MODELS = json.loads((SAVED / "expected.json").read_text("utf-8"))
CORRECTIONS = json.loads((SAVED / "corrections-expected.json").read_text("utf-8"))


def places(document):
    return [[span.start, span.end, span.label] for span in document.spans]


def assert_spans(document, expected):
    assert places(document) == [span[:3] for span in expected]
    confidences = [span.confidence for span in document.spans]
    assert confidences == pytest.approx([span[3] for span in expected], abs=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_the_same_spans_and_so_do_its_copies(name, tmp_path):
    model = ff.load(SAVED / name)
    model.save(tmp_path / "again.ff")
    for each in model, ff.load(tmp_path / "again.ff"), pickle.loads(pickle.dumps(model)):
        for case in MODELS[name]["tagged"]:
            assert_spans(each.tag(case["text"]), case["spans"])


def test_a_taught_model_gives_the_same_items():
    model = ff.load(SAVED / "references-taught.ff")
    for case in MODELS["references-taught.ff"]["parsed"]:
        items = ff.parse_references(case["source"], model=model)
        found = [{k: v for k, v in item.items() if k not in ("custom", "id")} for item in items]
        assert found == case["items"]


def test_a_finder_finds_the_same_references():
    items = ff.parse_references(SAVED / "paper.pdf", finder=SAVED / "finder.ff")
    assert [item["custom"]["source"] for item in items] == MODELS["finder.ff"]["found"]


def test_saved_lines_keep_their_layout_for_the_finder():
    [lines] = ff.read(SAVED / "finder-lines.jsonl", labels=False)
    assert_spans(ff.load(SAVED / "finder.ff").tag(lines), MODELS["finder.ff"]["lines"])


def test_a_resume_model_gives_the_same_resume():
    case = MODELS["resume.ff"]["parsed"]
    assert ff.parse_resume(text=case["text"], model=SAVED / "resume.ff") == case["resume"]


@pytest.mark.parametrize("task", ["entities", "references", "resume"])
@pytest.mark.parametrize("release", ["690bcfc", "151c972"])
def test_training_goes_on_from_a_checkpoint_as_the_release_would(release, task, tmp_path):
    shutil.unpack_archive(RELEASED / release / "checkpoints.zip", tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text("utf-8"))[task]
    documents, steps = list(ff.read(RELEASED / "training" / f"{task}.jsonl")), []
    model = ff.train(
        documents,
        task,
        iterations=5,
        checkpoint=tmp_path / f"{task}.checkpoint",
        progress=lambda stage, iteration, most, loss: steps.append((iteration, loss)),
    )
    assert [iteration for iteration, _ in steps[:2]] == [4, 5]
    assert [loss for _, loss in steps[:2]] == pytest.approx(expected["losses"], rel=1e-4)
    assert places(model.tag(documents[0].text)) == expected["spans"]


def test_adapting_goes_on_from_a_checkpoint_as_the_release_would(tmp_path):
    shutil.unpack_archive(SAVED / "adapting-checkpoints.zip", tmp_path)
    documents, steps = list(ff.read(RELEASED / "training/resume.jsonl")), {}
    ff.train(
        documents,
        iterations=5,
        checkpoint=tmp_path / "resume.checkpoint",
        start=SAVED / "resume.ff",
        progress=lambda stage, iteration, most, loss: steps.setdefault(stage, []).append(loss),
    )
    expected = json.loads((tmp_path / "expected.json").read_text("utf-8"))
    assert steps["model"] == pytest.approx(expected["losses"], rel=1e-4)


def test_a_checkpoint_holds_its_recipe_but_never_overrules_an_option(tmp_path, caplog):
    """The task changes its features between two runs, as a built-in one may between versions."""
    documents, steps = list(ff.read(RELEASED / "training/entities.jsonl")), []

    def train(templates, iterations, **options):
        ff.register_task("changing")(lambda kind: ff.Recipe("changing", "pieces@2", templates))
        steps.clear()
        model = ff.train(
            documents, "changing", iterations=iterations, progress=lambda *step: steps.append(step),
            **options,
        )  # fmt: skip
        return model.lattice(documents[0].text).scores.tolist()

    first, later, file = ("bias@1", "word@1"), ("shape@1", "lower@1[-1]"), tmp_path / "checkpoint"
    unbroken = train(first, 5)
    train(first, 3, checkpoint=file)
    assert "begun with" not in caplog.text
    assert train(later, 5, checkpoint=file) == unbroken
    assert [step[1] for step in steps] == [4, 5] and "begun with" in caplog.text
    for option in {"c2": 0.5}, {"extra_templates": ["brief@1"]}, {"lexicons": {"x": ["Leeds"]}}:
        with pytest.raises(ff.FarfieldError, match="other data or options"):
            train(later, 6, checkpoint=file, **option)


def test_a_corrections_file_reads_as_the_same_training_data():
    found = [{"text": d.text, "spans": places(d)} for d in ff.read(SAVED / "corrections.jsonl")]
    assert found == CORRECTIONS["read"]


@pytest.mark.extras
def test_the_page_opens_a_corrections_file_with_each_kind_of_edit(tmp_path):
    """The edits: mark, mark as nothing, a new label, accept, type, split, join, insert, remove."""
    shutil.copy(SAVED / "corrections.jsonl", tmp_path)
    results = {}
    with Server(tmp_path, "--workers", 1) as server:
        for id, expected in CORRECTIONS["page"].items():
            view = server.get(f"/review/documents/{id}").json()["view"]
            known = [span[:3] for span in view["spans"] if span[4]]
            assert (view["text"], known) == (expected["text"], expected["known"])
            to = {"references": "csl", "resume": "JSON Resume"}.get(expected["model"], "jsonl")
            download = server.get(f"/review/documents/{id}/download", params={"to": to})
            results[expected["model"]] = download.json()
    tam, bell, okoro, voss, _ = results["references"]
    assert (tam["author"], tam["citation-number"]) == ([{"literal": "Tam L"}], "1")
    assert (bell["title"], okoro["container-title"]) == ("Salt", "Canal Rev")
    assert voss["type"] == "report" and "publisher-place" not in voss
    assert results["resume"]["work"][0]["name"] == "Corrib"
    assert [span["label"] for span in results["prices"]["spans"]] == ["thing", "price"]
    assert "A record that the page did not write." in server.corrections.read_text("utf-8")


@pytest.mark.extras
def test_no_model_changes_when_the_bundled_word_table_is_rebuilt(tmp_path):
    """Old files read a copy that never changes, and new ones hold their table."""
    documents = ff.read(RELEASED / "training/references.jsonl")
    ff.train(documents, "references").save(tmp_path / "new.ff")
    ff.load("references").save(tmp_path / "copied.ff")
    package = Path(shutil.copytree(Path(ff.__file__).parent, tmp_path / "farfield"))
    with (package / "tasks/references/word_table.py").open("a", encoding="utf-8") as module:
        module.write("bundled_words = None\n")
    [case, _] = MODELS["references-adapted.ff"]["tagged"]
    models = [tmp_path / "new.ff", tmp_path / "copied.ff", *SAVED.glob("references-*.ff")]
    program = """
import sys, farfield as ff
assert ff.__file__.startswith(sys.argv[1])
for number, model in enumerate(sys.argv[3:]):
    print(ff.parse_references(sys.argv[2], model=model))
    assert ("farfield.compat.names" in sys.modules) == (number > 1)
"""
    command = [sys.executable, "-Xutf8", "-c", program, tmp_path, case["text"], *models]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    expected = [str(ff.parse_references(case["text"], model=model)) for model in models]
    assert printed.stdout.splitlines() == expected, printed.stderr
