import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support.news import stories

import farfield as ff
from farfield.tagger import tagger as tagging

UNSEEN = list(stories(40, seed=2))


@pytest.fixture(scope="module")
def tagger():
    return ff.train(stories(60, seed=1), "entities", iterations=30)


def results(documents):
    return [[(s.start, s.end, s.label, round(s.confidence, 4)) for s in d.spans] for d in documents]


def test_the_document_decides_what_the_sentence_cannot(tagger):
    result = ff.evaluate(tagger, UNSEEN)
    assert result.local.f1 < 85 and result.whole.f1 > 97


def test_changes_turn_the_local_spans_into_the_final_ones(tagger):
    changes = 0
    for local, whole in zip(
        tagger.tag_many(UNSEEN, local=True), tagger.tag_many(UNSEEN), strict=True
    ):
        spans = set(local.spans)
        for change in whole.changes:
            spans = spans - set(change.before) | set(change.after)
            (new,), shown = change.after, change.evidence[0]
            assert change.rule in ("Agreement", "Consistency") and new.label in change.reason
            assert shown.label == new.label and shown != new
            changes += 1
        assert spans == set(whole.spans) and not local.changes
    assert changes > 10


def test_results_depend_neither_on_batches_nor_on_threads(tagger, monkeypatch):
    together = results(tagger.tag_many(UNSEEN))
    monkeypatch.setattr(tagging, "_BATCH_CHARACTERS", 2000)
    monkeypatch.setattr(tagging, "_LEAST_SHARE", 300)
    for threads in "1", "3":
        monkeypatch.setenv("FARFIELD_THREADS", threads)
        assert results(tagger.tag_many(UNSEEN)) == together
    with ThreadPoolExecutor(4) as pool:
        assert results(pool.map(tagger.tag, UNSEEN)) == together


def test_a_rule_in_python_runs_on_the_callers_thread(tagger, monkeypatch):
    monkeypatch.setattr(tagging, "_LEAST_SHARE", 300)
    monkeypatch.setenv("FARFIELD_THREADS", "3")
    threads = set()
    rule = ff.Rule(lambda spans: threads.add(threading.current_thread()) or [])
    list(tagger.with_constraints([rule]).tag_many(UNSEEN))
    assert threads == {threading.current_thread()}


def test_tagging_never_looks_at_labels_and_keeps_the_rest(tagger):
    labelled = replace(UNSEEN[0], meta={"source": "wire"})
    tagged = tagger.tag(labelled)
    assert tagged == tagger.tag(replace(labelled, spans=()))
    assert (tagged.text, tagged.id, tagged.meta) == (labelled.text, 0, {"source": "wire"})


def test_saved_and_pickled_taggers_tag_alike(tagger, tmp_path):
    tagger.save(tmp_path / "model.ff")
    for copy in ff.load(tmp_path / "model.ff"), pickle.loads(pickle.dumps(tagger)):
        assert results(copy.tag_many(UNSEEN)) == results(tagger.tag_many(UNSEEN))


@pytest.mark.parametrize("decoder", ["auto", ff.Gibbs(20)])
def test_empty_documents_keep_their_places(tagger, decoder):
    texts = ["", UNSEEN[0], " \n", "no capitals here", ""]
    tagged = list(tagger.tag_many(texts, decoder=decoder))
    assert [bool(document.spans) for document in tagged] == [False, True, False, False, False]
    assert tagger.tag("", decoder=decoder).spans == ()


def test_a_huge_sentence_with_one_name_all_through_it(tagger):
    words = ["We", "flew", "to", "Barfol", "at", "noon", "and", "all", "saw", "Barfol"] * 10_000
    spans = tagger.tag(ff.Document.from_tokens(words)).spans
    assert sum(span.text == "Barfol" and span.label == "LOC" for span in spans) >= 10_000


def test_added_rules_are_kept_and_explained(tagger):
    document = ff.Document.from_tokens(["We", "flew", "to", "Barfol", "at", "noon", "."])
    tagged = tagger.with_constraints([ff.Anchor(3, "PER")]).tag(document)
    assert [span.label for span in tagged.spans] == ["PER"]
    assert tagged.changes[0].rule.startswith("Anchor")
    with pytest.raises(ff.FarfieldError, match="Did you mean 'PER'"):
        tagger.with_constraints([ff.Reentry("per", 0)])


def test_a_lattice_can_be_decoded_by_hand(tagger):
    document = tagger.tokenise("We met Dr. Barfol Denrix today. All eyes were on Denrix again.")
    best = ff.decode(tagger.lattice(document), tagger.constraints, document)
    assert [tag for tag in best.labels if tag != "O"] == ["B-PER", "E-PER", "S-PER"]


def test_misuse_is_named(tagger):
    with pytest.raises(ff.FarfieldError, match="For one, use tag"):
        tagger.tag_many("One text.")
    with pytest.raises(ff.FarfieldError, match="Did you mean 'gibbs'"):
        tagger.tag("Text.", decoder="gibs")
    with pytest.raises(ff.FarfieldError, match=r"farfield\.Rule"):
        tagger.with_constraints([len])


def test_a_pickle_holds_the_model_file_and_any_rule(tagger):
    ruled = tagger.with_constraints([ff.Rule(list, theta=1)])
    data = pickle.dumps(ruled)
    assert b"farfield-model" in data and b"farfield.models" not in data
    assert pickle.loads(data).constraints[-1] == ruled.constraints[-1]


def test_tag_many_needs_several_documents(tagger):
    for wrong in None, 7, ff.Document("one"):
        with pytest.raises(ff.FarfieldError, match="several documents"):
            tagger.tag_many(wrong)
