"""The records task."""

from farfield.core.document import Document
from farfield.formats.files import Input, log
from farfield.formats.value_sheets import is_sheet
from farfield.models.chain import Options
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import READERS, Source, documents_in
from farfield.tasks import generic
from farfield.tasks.records.export import Record
from farfield.tasks.records.stage import Filling
from farfield.training.recipe import Recipe, register_task

TEMPLATES = (
    *generic.TEMPLATES,
    *("word-left@1", "word-above@1", "size@1 & bold@1", "across@1", "down@1 & page@1"),
)


@READERS("whole-files@1")
def whole_file(source: Source) -> list[Document]:
    """A file is one document, even if its text looks like a corpus. JSON Lines may hold many."""
    if isinstance(content := source.content, bytes):
        if source.name.lower().removesuffix(".gz").endswith((".jsonl", ".json")):
            return documents_in(source)
        if is_sheet(Input(source.name, encoding=source.encoding, content=content)):
            log.warning("%s is a sheet, not a document, and is left out.", source.name)
            return []
    return [source.document()]


@register_task("records")
def recipe(kind: str) -> Pipeline:
    options = Options(c2=0.1, max_iterations=50, tolerance=1e-3)
    tagger = Recipe("records", "pieces@1", TEMPLATES, options=options)
    return Pipeline("records", [Filling("values", tagger)], Record(), reader="whole-files@1")
