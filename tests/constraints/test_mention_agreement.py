import random

import numpy as np
import pytest

import farfield as ff
from farfield.constraints.agreement import MentionAgreement, WeighedAgreement
from farfield.constraints.agreement.abbreviations import abbreviations
from farfield.core.batch import batch_of
from farfield.core.labels import tag_set
from farfield.features.tokenisers import TOKENISERS

TAGS = tag_set(("O", "B-x", "I-x"))
SURE_OF_O, DOUBTFUL = [9, 0, 0], [0.3, 0, 0]


@pytest.mark.parametrize("tokeniser", ["words@2", "pieces@2"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in adenomatous polyposis coli (APC) and", [("APC", "adenomatous polyposis coli")]),
        ("with myotonic dystrophy (DM; see", [("DM", "myotonic dystrophy")]),
        ("low glucose-6-phosphate dehydr (G6PD)", [("G6PD", "glucose-6-phosphate dehydr")]),
        ("has ataxia telangiectasia (A-T).", [("A-T", "ataxia telangiectasia")]),
        ("Ann Bell (Germany) won (XY) in (1996)", []),
        ("(AB) opens", []),
    ],
)  # fmt: skip
def test_abbreviations_are_paired_with_their_long_forms(tokeniser, text, expected):
    batch = batch_of([ff.Document("A bit"), ff.Document(text)], TOKENISERS[tokeniser])
    found = [
        tuple(batch.text[batch.starts[a] : batch.ends[b - 1]] for a, b in (row[:2], row[2:]))
        for row in abbreviations(batch)
    ]
    assert found == expected


def decoded(text, scores):
    document = ff.Document.from_tokens(text.split())
    table = [scores.get(t, SURE_OF_O) for t in range(len(document.tokens))]
    lattice = ff.Lattice(table, np.zeros((3, 3)), TAGS.names)
    return ff.decode(lattice, [MentionAgreement.unfitted(TAGS)], document).labels


@pytest.mark.parametrize("text", ["iron lack or iron lack or zinc", "北 京 和 北 京 和 海"])
def test_a_phrase_without_capitals_is_recovered(text):
    scores = {0: [0, 20, 0], 1: [0, 0, 20], 3: DOUBTFUL, 4: [0.3, -1, 0], 6: DOUBTFUL}
    assert decoded(text, scores)[3:] == ["B-x", "I-x", "O", "O"]


def test_an_abbreviation_follows_its_long_form_but_its_namesake_does_not():
    scores = {0: [0, 20, 0], 1: [0, 0, 20], 3: DOUBTFUL, 6: DOUBTFUL, 8: DOUBTFUL}
    labels = decoded("angel syndrome ( AS ) and AS not as", scores)
    assert [labels[t] for t in (3, 6, 8)] == ["B-x", "B-x", "O"]


@pytest.mark.parametrize("kind", [MentionAgreement, WeighedAgreement])
def test_a_batch_gives_each_document_what_it_gets_alone(kind):
    draw = np.random.default_rng(0)
    words = ["ash", "Ash", "bay", "(", "AB", ")", "of", "ash bay ( AB )"]
    texts = [" ".join(draw.choice(words, size)) for size in (30, 1, 0, 25, 40)]
    batch = batch_of(list(map(ff.Document, texts)), TOKENISERS["words@2"])
    scores = draw.normal(size=(len(batch), 3)) * 3
    shape = kind.unfitted(TAGS).weights.shape
    rule = kind(tags=TAGS.names, weights=draw.normal(size=shape).astype(np.float32))

    def potentials(part, own):
        return rule.potentials(ff.Lattice(own, np.zeros((3, 3)), TAGS.names, part.offsets), part)

    alone = [
        potentials(batch_of([document], TOKENISERS["words@2"]), own)
        for document, own in zip(batch.documents, np.split(scores, batch.bounds[1:-1]), strict=True)
    ]
    assert potentials(batch, scores) == pytest.approx(np.concatenate(alone), abs=1e-4)


def report(seed, repeats_agree=True):
    """Only its first line shows which of two unseen words is the illness."""
    draw = random.Random(seed)
    ill, well = ("".join(draw.choices("abcdefgh", k=7)) for _ in range(2))
    later = draw.sample([ill, well] * 3, 6)
    lines = [["ill", "with", ill, "not", well], *(["we", "saw", word, "."] for word in later)]
    tags = [["B-x" if word == ill else "O" for word in line] for line in lines]
    if not repeats_agree:
        lines[1:] = [["ill", "with", ill, "not", well]] * 6
        tags[1:] = [tags[0]] * 6
    return ff.Document.from_tokens(lines, tags)


def test_the_generic_task_learns_agreement_where_it_helps(tmp_path):
    ff.train([report(seed) for seed in range(80)], iterations=30).save(tmp_path / "m.ff")
    tagger, test = ff.load(tmp_path / "m.ff"), [report(seed) for seed in range(100, 120)]

    def errors(local):
        tagged = tagger.tag_many(test, local=local)
        return sum(len(set(a.spans) ^ set(b.spans)) for a, b in zip(test, tagged, strict=True))

    assert errors(local=False) < errors(local=True) / 4
    changes = [change for document in tagger.tag_many(test) for change in document.changes]
    assert all(change.rule == "Agreement" for change in changes)
    assert sum(bool(change.evidence) for change in changes) > len(changes) / 2


def test_the_generic_task_leaves_agreement_out_where_it_does_not():
    assert not ff.train([report(s, False) for s in range(40)], iterations=30).constraints
