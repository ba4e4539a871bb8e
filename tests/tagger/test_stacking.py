import random
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.styled import styled_list

import farfield as ff
from farfield.pipeline.describing import style_rules
from farfield.tasks.generic import recipe
from farfield.training.fitting import train_tagger
from farfield.training.recipe import TrainingJob

TRAIN = [styled_list(seed) for seed in range(24)]
TEST = [styled_list(seed) for seed in range(100, 120)]


@cache
def trained(variant, **settings):
    plain = recipe("crf")
    stacked = replace(
        plain,
        tokeniser="line-pieces@1",
        templates=("lower@1", "lower@1[-1]", "lower@1[-2]", "lower@1[1]"),
        options=replace(plain.options, max_iterations=40),
        stacking=ff.Stacking(variant, **settings),
        fitted=(),
    )
    return train_tagger(stacked, TRAIN, TrainingJob())


def errors(tagger, local=False):
    tagged = tagger.tag_many(TEST, local=local)
    return sum(len(set(gold.spans) - set(d.spans)) for gold, d in zip(TEST, tagged, strict=True))


@pytest.mark.parametrize("errors_from", ["cross-fold", "under-trained"])
@pytest.mark.parametrize("variant", ["style", "descriptive", "ripper", "max"])
def test_a_list_settles_what_one_line_cannot(variant, errors_from):
    tagger = trained(variant, errors=errors_from)
    assert errors(tagger, local=True) > 50
    assert errors(tagger) < errors(tagger, local=True) / 2


def test_the_generic_task_learns_a_style_though_a_list_is_one_sequence():
    tagger = ff.train(TRAIN, stacking=ff.Stacking("style"), tokeniser="pieces@2", iterations=30)
    assert errors(tagger) < errors(tagger, local=True) / 2 > 20
    assert any("name ends at" in rule for rule in style_rules(tagger, TEST[0]))


def report(seed):
    """Sections whose headings have one indent, which differs between reports. Some say so."""
    rng, text, spans = random.Random(seed), "", []
    heading, body = rng.sample(["", "  ", "      "], 2)
    for label in rng.sample("abcdefgh", 8):
        lines = [heading + rng.choice(["Part on", "Part on", "Some words"]) + f" {label}"]
        lines += [f"{body}{rng.choice(['and so', 'and so', 'Some words'])} {x}" for x in "xyz"]
        start, text = len(text) + len(heading), text + "\n".join(lines[: rng.randint(2, 4)]) + "\n"
        spans.append(ff.Span(start, len(text) - 1, "section"))
    return ff.Document(text, spans)


def test_a_recipe_of_lines_learns_how_each_document_sets_its_headings(tmp_path):
    style = ff.Stacking(clues={"boundary": ["indent@1"]})
    plan = ff.Recipe("reports", "lines@1", ("bias@1", "first-word@1"), stacking=style)
    ff.register_task("reports")(lambda kind: plan)
    ff.train(map(report, range(30)), "reports", iterations=30).save(tmp_path / "reports.ff")
    tagger, unseen = ff.load(tmp_path / "reports.ff"), [report(n) for n in range(100, 120)]
    local, whole = ([tagger.tag(d, local=x) for d in unseen] for x in (True, False))
    assert sum(a.spans == b.spans for a, b in zip(unseen, local, strict=True)) < 10
    assert sum(a.spans == b.spans for a, b in zip(unseen, whole, strict=True)) > 15
    reasons = [change.reason for document in whole for change in document.changes]
    assert any(reason.startswith("elsewhere, a span begins at") for reason in reasons)
    assert "section begins at lines that are set like" in style_rules(tagger, unseen[0])[0]


def test_stacking_on_predicted_tags_alone_learns_no_style():
    tagger = trained("stacked-crf")
    assert errors(tagger) == pytest.approx(errors(tagger, local=True), rel=0.3)


def test_a_line_on_its_own_keeps_its_scores_even_in_a_batch():
    tagger, line = trained("style"), "Some: Some; Some."
    assert np.array_equal(tagger.lattice(line).scores, tagger.lattice(line, local=True).scores)
    _, among, _ = tagger.tag_many([TEST[0], line, TEST[1]])
    alone = tagger.tag(line, local=True)
    assert among.spans == alone.spans
    assert among.spans[0].confidence == pytest.approx(alone.spans[0].confidence)


def test_documents_grouped_by_a_key_share_a_style():
    tagger = replace(trained("style"), group_by="paper")
    lines = [
        ff.Document(line, meta={"paper": n})
        for n, document in enumerate(TEST)
        for line in document.text.splitlines()
    ]
    apart = [span.text for d in tagger.tag_many(lines) for span in d.spans]
    assert apart == [span.text for d in tagger.tag_many(TEST) for span in d.spans]


@pytest.mark.parametrize("variant", ["style", "descriptive", "ripper", "stacked-crf"])
def test_a_saved_stage_tags_alike_and_takes_empty_text(variant, tmp_path):
    trained(variant).save(tmp_path / "model.ff")
    loaded = ff.load(tmp_path / "model.ff")
    assert list(loaded.tag_many(TEST)) == list(trained(variant).tag_many(TEST))
    assert loaded.tag("").spans == ()
    assert [len(d.spans) for d in loaded.tag_many(["", "Ann: Salt.\nAnn: Salt.", " "])] == [0, 4, 0]


def test_rules_are_readable():
    text = "Ann: Salt.\nBo; Cy: Rope.\nDee: Tar/ Oak.\nEve; Tin.\n"
    rules = style_rules(trained("style"), text)
    assert "name ends at ':' before a capitalised word (3 of 4)" in rules
    assert "name is followed by topic (4 of 4)" in rules
    mined = style_rules(trained("descriptive"), text)
    assert mined == ["name ends at ':', and topic begins (3 of 4)"]
    assert style_rules(trained("none"), text) == style_rules(trained("style"), "") == []


@pytest.mark.parametrize("variant", ["style", "descriptive"])
def test_a_change_cites_the_rule_behind_it(variant):
    changes = [c for d in trained(variant).tag_many(TEST) for c in d.changes]
    cited = [c for c in changes if re.search(r"\d+ of (the )?\d+", c.reason)]
    assert len(cited) > 0.8 * len(changes) > 10
    assert not any(set(c.evidence) & set(c.after) for c in changes)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"variant": "descriptiv"}, "descriptive"),
        ({"errors": "folds"}, "cross-fold"),
        ({"labels": "name"}, "list"),
        ({"window": -1}, "window"),
        ({"threshold": 2}, "threshold"),
        ({"selectors": 0}, "selectors"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ff.FarfieldError, match=message):
        ff.Stacking(**settings)


def test_train_takes_the_settings():
    stacking = ff.Stacking("descriptive", labels=["name", "topic"], selectors=2)
    tagger = ff.train(TRAIN[:3], stacking=stacking, iterations=5)
    assert tagger.second_stage.miner.selectors == 2
    with pytest.raises(ff.FarfieldError, match="nome"):
        ff.train(TRAIN[:3], stacking=replace(stacking, labels=["nome"]), iterations=5)


def test_the_reason_counts_the_votes_of_the_other_lines():
    tagger, checked = trained("style"), 0
    for document in tagger.tag_many(TEST):
        local = tagger.tag(document, local=True).spans
        for change in document.changes:
            assert {span.label for span in change.evidence} <= {"name", "topic"}
            assert set(change.evidence) <= set(local)
            found = re.search(
                r"(\w+) ends at (\d+) of the (\d+) tokens like '\w+\[(.)\]'$", change.reason
            )
            if not found:
                continue
            # Count by hand where that sign follows a word in the other lines.
            label, votes, alike, sign = found.groups()
            line = document.text.count("\n", 0, change.after[0].start)
            places = [
                match.end()
                for match in re.finditer(re.escape(sign), document.text)
                if document.text.count("\n", 0, match.start()) != line
            ]
            ends = sum(span.label == label and span.end in places for span in local)
            assert (int(alike), int(votes)) == (len(places), pytest.approx(ends, abs=3))
            checked += 1
    assert checked > 5
