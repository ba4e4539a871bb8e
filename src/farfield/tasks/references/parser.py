"""From a list, a paper or single references to CSL-JSON items."""

import os
from collections.abc import Iterable
from typing import Any

from farfield.errors import FarfieldError
from farfield.pipeline.analysis import How
from farfield.pipeline.files import Extraction
from farfield.pipeline.pipeline import Model, Pipeline, as_pipeline
from farfield.pipeline.sources import Source
from farfield.pipeline.tagging import Tagging
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import Named, as_model, load


def parse_references(
    source: str | bytes | os.PathLike[str] | Iterable[str],
    *,
    model: Named = "references",
    local: bool = False,
    name: str | None = None,
    notes: bool = False,
    finder: Named = "finder",
    note_model: Named = "notes",
    encoding: str | None = None,
    format: str | None = None,
) -> list[dict[str, Any]]:
    """Return the works that a document cites, as CSL-JSON items.

    A document with a reference list gives that list. One without gives the works that its
    footnotes or endnotes cite, each once, with the numbers of those notes in `custom.notes`. A
    library in BibTeX, RIS or CSL-JSON gives its entries.

    Args:
        source: Pasted text (a str), a file (a Path) or a file's content (bytes); a file is a PDF,
            a DOCX or plain text. Or a list of strings, each one reference: then there is exactly
            one item for each string, in order, empty ones too.
        model: The pipeline, or a tagger of fields to put in the bundled one: a name, a path, or
            what `load` gives.
        local: Read each reference without regard to the style of the others.
        name: What messages call the source.
        notes: After the list, add the works that only the notes cite.
        finder: The tagger that finds a document's lists and notes, and cuts them up.
        note_model: The tagger that finds the citations in a note.
        encoding: That of a plain text file, such as "cp1251", if it is not UTF-8.
        format: "markdown", "html", "latex" or "text", say, if its name or its marks do not tell.

    >>> items = ff.parse_references(["Okoro N. Tolls and tides. J Transp Mem. 2016;31:512-27.", ""])
    >>> items[0]["title"], items[1]["custom"]["source"]
    ('Tolls and tides', '')
    """
    if isinstance(source, str | bytes | os.PathLike):
        given = Source.of(source, name, encoding).in_format(format)
    else:
        given = Source.of_rows(source, name or "the list")
    extraction = Extraction(pipeline_of(model, finder, note_model), how_of(local, notes))
    items: list[dict[str, Any]] = extraction.results(given)[0][1]
    return items


def how_of(local: bool, notes: bool) -> How:
    return How(local, flags=frozenset(["notes"] if notes else []))


def pipeline_of(model: Named, finder: Named = "finder", note_model: Named = "notes") -> Pipeline:
    """Return the pipeline with a user's own taggers in its stages."""
    given = as_model(model)
    if has_finder(given):
        pipeline = as_pipeline(given)
    else:
        pipeline = as_pipeline(load("references")).with_tagger(
            "fields", _tagger(given, "references")
        )
    for stage, own in ("finder", finder), ("notes", note_model):
        if own != stage:
            pipeline = pipeline.with_tagger(stage, _tagger(as_model(own), stage))
    return pipeline


def finder_of(model: Named, finder: Named = "finder", note_model: Named = "notes") -> Pipeline:
    """Return only the first stage of that pipeline, with its labelled lines as the export."""
    from farfield.tasks.references.finding.stage import Lines

    whole = pipeline_of(model, finder, note_model)
    return Pipeline("finder", [whole["finder"]], Lines(), reader=whole.reader)


def has_finder(model: Named) -> bool:
    """Whether the model is a whole pipeline, and not only a tagger of fields."""
    given = as_model(model)
    return isinstance(given, Pipeline) and given.task == "references"


def _tagger(model: Model, task: str) -> Tagger:
    pipeline = as_pipeline(model)
    stage = pipeline[task] if task in pipeline.stage_names else pipeline.main_stage
    tagger = stage.model if isinstance(stage, Tagging) else pipeline.tagger
    if task == "finder" and ("reference" not in tagger.labels or tagger.task != task):
        raise FarfieldError(
            f"this model does not find references: it is for the task {tagger.task}, with the "
            f"labels {', '.join(tagger.labels)}. Use `finder`, or a model trained with --task "
            "finder on lines labelled reference."
        )
    # Both other tasks label authors and titles, so the labels alone cannot tell them apart.
    fitting = {"author", "title"} & {*tagger.labels} and (tagger.task == "notes") == (
        task == "notes"
    )
    if task != "finder" and not fitting:
        raise FarfieldError(
            f"this model does not label {task}: its labels are {', '.join(tagger.labels)}. "
            f"Use `{task}`, or a model trained with --task {task}."
        )
    return tagger
