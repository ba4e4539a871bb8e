"""A simulated reviewer, who mends the least sure error first until none is left.

python benchmarks/reviewer.py CORPORA [--entities MODEL] [--split testb] [--only names|references]

Without decoding again, a correction only changes its own span. The figure is the number of errors
at the start over the number of corrections made, so a new error that one causes counts against it.
"""

import argparse
import json
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from common import list_in, table
from score import letters, wrong_fields

import farfield as ff
from farfield.pipeline.analysis import How, Known
from farfield.pipeline.anchors import as_anchors, renamed
from farfield.tagger.correcting.spans import imposed, is_blank, merged
from farfield.tasks.references.alignment import aligned
from farfield.tasks.references.finding.entries import Entry
from farfield.tasks.references.lists import ENTRIES, LIST, PARSED, list_of

# The labels that can hold each CSL variable.
LABELS = {
    "author": ("author",),
    "editor": ("editor",),
    "issued": ("date",),
    "title": ("title",),
    "container-title": ("journal", "booktitle"),
    "volume": ("volume",),
    "issue": ("issue",),
    "page": ("pages",),
    "publisher": ("publisher", "institution"),
}


def overlaps(span, others):
    return [other for other in others if other.start < span.end and span.start < other.end]


def mistakes(found, gold):
    """The corrections that the spans still need, least sure first. A missed span is seen last."""
    missing, extra = set(gold) - set(found), set(found) - set(gold)
    edits = [(min((s.confidence for s in overlaps(x, found)), default=2), x) for x in missing]
    edits += [(x.confidence, replace(x, label="O")) for x in extra if not overlaps(x, missing)]
    return [span for _, span in sorted(edits, key=lambda edit: (edit[0], edit[1].start))]


def review_names(tagger, gold, again):
    """The errors at first, and the corrections that it takes to leave none."""
    tagged, made = tagger.tag(gold), []
    errors = len(edits := mistakes(tagged.spans, gold.spans))
    while edits and edits[0] not in made:
        made.append(edits[0])
        tagged = ff.correct(tagger, tagged, made) if again else imposed(tagged, merged(made))
        edits = mistakes(tagged.spans, gold.spans)
    return errors, len(made) + len(edits)


class Paper:
    """A document's list, and the true item and spans of each line that has a true item."""

    def __init__(self, tagger, path):
        self._read(path.stem, tagger, list_in(path))
        truths = json.loads(path.with_suffix(".json").read_text("utf-8"))["items"]
        self.lines, at = {}, 0
        for n, line in enumerate(self.listed.text.split("\n")):
            if truth := self._truth_of(self.entries[n].source, truths):
                spans = [
                    ff.Span(s.start + at, s.end + at, s.label, line[s.start : s.end])
                    for s in aligned(truth, line)[0]
                ]
                self.lines[n] = truth, spans, ff.Span(at, at + len(line), "")
            at += len(line) + 1
        self.right = 1 - len({n for n, _ in self.errors(self.start)}) / max(len(self.lines), 1)

    def _read(self, name, tagger, listed):
        self.name, self.tagger, self.listed = name, tagger, listed
        self.entries, self.rows = listed.meta[ENTRIES], LIST.rows(listed)
        [self._unaided] = tagger.run([listed], excerpts=True)
        [self.start] = self._unaided.of(LIST)

    def items(self, tagged):
        return self.tagger["confidence"].apply([tagged], [[]], How())[0].meta[PARSED]()

    @staticmethod
    def _truth_of(source, truths):
        def likeness(truth):
            own = letters(truth["source"]).lstrip("0123456789")
            return SequenceMatcher(
                None, own, letters(source).lstrip("0123456789")[: len(own)]
            ).ratio()

        best = max(truths, key=likeness, default=None)
        return truths.pop(truths.index(best)) if best and likeness(best) > 0.9 else None

    def errors(self, tagged):
        """Each wrong variable as (line, variable), those of the least sure item first."""
        items = self.items(tagged)
        order = sorted(self.lines, key=lambda n: items[n]["custom"]["confidence"])
        return [(n, name) for n in order for name in wrong_fields(self.lines[n][0], items[n])]

    def corrections(self, tagged, line, variable):
        """The spans that give a variable its true value: its true ones, less any others."""
        _, gold, place = self.lines[line]

        def own(spans):
            return [s for s in spans if s.label.partition("/")[0] in LABELS.get(variable, ())]

        extra = [s for s in own(overlaps(place, tagged.spans)) if "/" not in s.label]
        blanks = [replace(s, label="O") for s in extra if not overlaps(s, gold)]
        displacing = [s for s in gold if "/" not in s.label and overlaps(s, extra)]
        return [*blanks, *displacing, *own(gold)]

    def review(self, again):
        """The errors at first, those left at the end, and the corrections made.

        An error that a correction of it does not mend, such as a misread letter, is left.
        """
        tagged, spans, types, tried, made = self.start, [], {}, set(), 0
        first = len(errors := self.errors(tagged))
        while error := next((each for each in errors if each not in tried), None):
            tried.add(error)
            line, variable = error
            more = self.corrections(tagged, line, variable)
            if variable == "type":
                types[line] = self.lines[line][0]["type"]
            elif all(not is_blank(span) and span in tagged.spans for span in more):
                continue
            made, spans = made + 1, merged([*spans, *more])
            tagged = self.decoded(spans, types) if again else self._by_hand(tagged, spans, types)
            errors = self.errors(tagged)
        return first, len(errors), made

    def _types(self, types):
        return [ff.Span(*self.rows[n], f"type>{kind}", confidence=1.0) for n, kind in types.items()]

    def decoded(self, spans, types):
        anchors = Known(tuple(renamed([*spans, *self._types(types)], "", LIST.prefix)))
        return self.tagger.runner.run_again(self._unaided, anchors).of(LIST)[0]

    def _by_hand(self, tagged, spans, types):
        """Of two types on one line, the later counts."""
        kinds = [span for span in tagged.spans if ">" in span.label]
        fields = replace(tagged, spans=[span for span in tagged.spans if ">" not in span.label])
        return replace(tagged, spans=(*imposed(fields, spans).spans, *kinds, *self._types(types)))


class Labelled(Paper):
    """A list with its right spans. Its true items are what those give, and no type is judged."""

    def __init__(self, tagger, gold):
        lines = gold.text.split("\n")
        self._read(gold.id, tagger, list_of([Entry(line, line) for line in lines]))
        spans = [span for span in gold.spans if span.label in tagger.labels]
        anchors = as_anchors(self.listed.text, spans, ())
        self.lines = {}
        for n, truth in enumerate(self.items(self.decoded(anchors, {}))):
            place = ff.Span(*self.rows[n], "")
            self.lines[n] = truth | {"ignore": ["type"]}, overlaps(place, spans), place


def papers_in(tagger, folder):
    return [Paper(tagger, p) for p in sorted(folder.iterdir()) if p.suffix in (".pdf", ".docx")]


def names(corpora, model, split):
    tagger, rows = ff.load(model), []
    gold = ff.read(corpora / f"data/entities/conll2003/eng.{split}")
    gold = [replace(d, spans=tuple(s for s in d.spans if s.label in tagger.labels)) for d in gold]
    for again in (False, True):
        errors, made = map(sum, zip(*(review_names(tagger, d, again) for d in gold), strict=True))
        rows.append(["yes" if again else "no", errors, made, errors / made])
    table([f"{split}: decoding again", "Errors", "Corrections", "Errors for each"], rows)


def references(corpora):
    papers = papers_in(ff.load("references"), corpora / "data/documents")
    worst = sorted(papers, key=lambda paper: paper.right)[:5]
    counts = {paper.name: (*paper.review(False), *paper.review(True)[1:]) for paper in worst}
    counts["All five"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    rows = [
        [
            name,
            first,
            left,
            made,
            (first - left) / max(made, 1),
            rest,
            more,
            (first - rest) / max(more, 1),
        ]
        for name, (first, left, made, rest, more) in counts.items()
    ]
    each = ["left", "corrections", "errors for each"]
    table(["Document", "Errors", *(f"{x}: {y}" for x in ("Without", "With") for y in each)], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--entities", default="entities")
    parser.add_argument("--split", default="testb")
    parser.add_argument("--only", choices=["names", "references"])
    given = parser.parse_args()
    if given.only != "references":
        names(given.corpora, given.entities, given.split)
    if given.only != "names":
        references(given.corpora)
