"""The finder task: a document is one sequence, and each of its lines has a label."""

import re
from dataclasses import replace

from farfield.constraints.reentry import Reentry
from farfield.core.document import Document, Span
from farfield.models.chain import Options
from farfield.tagger.tagger import FINISHERS
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.features import described
from farfield.tasks.references.finding.segments import SEGMENTS, line_segments
from farfield.tasks.references.finding.style import CLUES, FitStyle
from farfield.training.recipe import IfLabelled, Recipe, register_task


def _templates(*groups: str) -> tuple[str, ...]:
    """Templates from a short spelling, in which "a[-1]&b" is "finder-a@1[-1] & finder-b@1"."""
    return tuple(
        re.sub(r"[a-z][\w-]*", r"finder-\g<0>@1", template).replace("&", " & ")
        for group in groups
        for template in group.split()
    )


_WORDING = (
    "classes classes[-1] classes[1] triples title-words first-word last-word last-word[-1]",
    "open1 open2 open3 open5 opening open2[1] open3[1] open2[-1] end1 end2 end4 end2[-1] end4[-1]",
    "end1[-1]&open1 end2[-1]&open2 end1&open1[1] date-early&open1 dated[-1]&dated&dated[1]",
    "length&end1 length&open1 length[-1]&end1[-1] medium&length medium&open1 medium&end1[-1]",
    "prose&length marks&length years&length figures&length cues&length prose&marks",
    "prose-near marks-near years-near figures-near cues-near prose-near&years-near",
    "marks-near&years-near figures-near&years-near prose-near[3] prose-near[-3] years-near[3]",
    "years-near[-3] cues-near[3] marks-near[3] medium&closed-near&capital-near",
    "undated undated&medium undated&prose-near undated&prose-far prose-far&years-near signals",
    "signals&form signals&between prose-far&series",
    "cut&open3 open2&step length&open1&end1 end1[-1]&open1&medium",
    "medium&closed-near&closed[-1] medium&capital-near&open1 lead-in lead-in[-1]",
)
_MARKERS = (
    "cut cut&form cut&open2 cut[1] cut&between cut&series cut&end2[-1] form&open1 form&counts",
    "form&series series&counts series&end1[-1] between&series between&open1 form&called",
    "form&form-near form&first-number form[1] form[1]&first-number[1] form[-1]&length[-1]",
    "medium&form&series lead&form form[-1]&open1[-1]&form&open1 cut&end4[-1]&open2 cut&dated",
)
_LAYOUT = (
    "medium medium&step medium&next-step medium&indent medium&gap medium&drop medium&room",
    "medium&gap[1] medium&room[1] step&next-step step&room step[-1]&step indent&room gap&room",
    "indent&next-step&closed[-1] indent&gap room&closed[-1] room&open1 step&open1 gap&open1",
    "medium&justified&room justified&indent room&room[1] gap&gap[1] resized resized[1]",
    "resized&gap resized&form size size&foot size&form face face[-1] face&length size&face",
    "foot&form foot&height foot&block medium&block size&height medium&edge edge&gap edge&gap[1]",
    "foot&called edge&open1 open2&gap open2&room",
)
_OUTLINE = (
    "heading heading[-1] heading[1] heading&prominent heading&gap heading&closed[-1] heading&end1",
    "under under&distance under&medium under&form under&size under&foot under&prominent",
    "under&prose-near under&years-near under&heading lists lists&medium lists&extent lists&form",
    "opened opened&under opened&medium under&signals under&open1 under&heading[-1] under&lists",
    "medium&extent extent&prose-near extent&years-near extent&form prominent&gap",
)
TEMPLATES = _templates(*_WORDING, *_MARKERS, *_LAYOUT, *_OUTLINE)
STYLE_TEMPLATES = _templates(
    *(f"by-{clue}&is-note" for clue in CLUES),
    "by-left&by-indent by-gap&by-indent by-form&by-indent by-form&form by-open2&by-ending",
    "scores guess guess[-1]&guess guess&guess[1] listed list-size&listed note-size&is-note",
    "list-size&note-size list-gap&listed resumes&is-note resumes&open1 resumes&by-left dates",
    "dates&by-indent depth ordered ordered&by-indent stretch&rival stretch&listed share&listed",
    "share&medium section&listed section&stretch section&list-size under&listed by-left&listed",
    "cut medium&gap medium&room medium&step heading form&series between open1 end1[-1] foot",
    "face prominent edge opened undated noted&stretch noted&under begun&rival begun&stretch",
    "series-noted series-noted&listed open2&dates end2[-1]&open2 cut&dates length&open1",
    "lists&listed lists&stretch under&lists",
)


@register_task("finder")
def recipe(kind: str) -> Recipe:
    return Recipe(
        "finder",
        SEGMENTS,
        TEMPLATES,
        min_count=4,
        scheme="io",
        kind=kind,
        options=Options(c2=6.0, max_iterations=75, tolerance=1e-3, all_pairs=True),
        stacking=FitStyle(STYLE_TEMPLATES) if kind == "crf" else None,
        fitted=(
            IfLabelled(Reentry((labels.REFERENCE, labels.REFERENCE_CONTINUED), 1)),
            IfLabelled(Reentry(labels.LIST_HEADING, 1)),
        ),
        # The bundled model learnt from thousands of documents, and a user corrects a few.
        adapting_c2=0.2,
        folds=2,
        prepare=described,
        finish="span-a-segment@1",
    )


@FINISHERS("span-a-segment@1")
def span_a_segment(document: Document) -> Document:
    """Cut each run of one label into its segments, or two one-line references would be one span."""
    tokens, text = document.tokens or line_segments(document.text), document.text
    spans = []
    for span in document.spans:
        own = slice(*tokens.starts.searchsorted([span.start, span.end]))
        for start, end in zip(tokens.starts[own].tolist(), tokens.ends[own].tolist(), strict=True):
            spans.append(Span(start, end, span.label, text[start:end], span.confidence))
    return replace(document, spans=tuple(spans))
