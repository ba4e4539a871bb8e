"""A constraint and a task from outside the package, each in one place, by public names alone."""

import pickle
from dataclasses import dataclass, replace

import pytest

import farfield as ff


@ff.register_constraint("test-at-most@1")
@dataclass(frozen=True)
class AtMost(ff.Constraint):
    label: str
    spans: int = 0

    @property
    def named_labels(self):
        return (self.label,)

    def inside(self, parent):
        return replace(self, label=self.label.removeprefix(f"{parent}/"))

    def scorer(self, context):
        return ff.Rule(self.surplus, labels=self.label, theta=0).scorer(context)

    def surplus(self, spans):
        return [ff.Violation("one too many", span) for span in spans[self.spans :]]

    def fit(self, held_out):
        return (held_out.best(replace(self, spans=count) for count in range(4)),)


@ff.register_task("test-towns")
def towns(kind):
    return ff.Recipe("test-towns", "pieces@1", ("bias@1", "lower@1[-1]"), fitted=(AtMost("town"),))


NOTES = [
    ff.Document(f"ship to {town} now", [ff.Span(8, 8 + len(town), "town")])
    for town in ("Hull", "York", "Leeds", "Bath", "Ely", "Derby", "Ripon", "Dover")
]


def test_it_trains_saves_loads_tags_and_explains(tmp_path):
    ff.train(NOTES, "test-towns").save(tmp_path / "towns.ff")
    tagger = ff.load(tmp_path / "towns.ff")
    assert (tagger.task, tagger.constraints) == ("test-towns", (AtMost("town", 1),))
    text = "ship to Deal and write to Ann"
    assert len(tagger.tag(text, local=True).spans) == 2
    tagged = pickle.loads(pickle.dumps(tagger)).tag(text)
    assert len(tagged.spans) == 1
    assert [(c.rule, c.reason) for c in tagged.changes] == [("AtMost", "one too many")]
    assert ff.cross_validate(tagger, NOTES, folds=2).f1 == 100


def test_a_rules_file_can_name_it_and_a_misspelt_label_is_refused(tmp_path):
    (tmp_path / "rules.toml").write_text('[[test_at_most]]\nlabel = "twon"\nspans = 2\n')
    rules = ff.read_rules(tmp_path / "rules.toml")
    assert rules.constraints == (AtMost("twon", 2),)
    with pytest.raises(ff.FarfieldError, match="Did you mean 'town'"):
        ff.train(NOTES, constraints=rules.constraints)


def test_it_reaches_inner_labels():
    order = ff.Document("a 1 2", [ff.Span(0, 5, "item"), ff.Span(2, 3, "item/n")])
    tagger = ff.train([order]).with_constraints([AtMost("item/n", 0)])
    assert [span.label for span in tagger.tag(order).spans] == ["item"]


def test_names_that_are_taken_and_classes_that_cannot_be_saved_are_refused():
    with pytest.raises(ff.FarfieldError, match="registered already"):
        ff.register_task("entities")(towns)
    with pytest.raises(ff.FarfieldError, match="dataclass"):
        ff.register_constraint("test-plain@1")(type("Plain", (ff.Constraint,), {}))
