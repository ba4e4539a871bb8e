"""The models that a worker holds, and the choice among them."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from farfield.errors import unknown
from farfield.formats.writers import WRITERS
from farfield.pipeline.pipeline import Pipeline
from farfield.server.errors import Refusal
from farfield.tasks.loading import completed, load
from farfield.tasks.served import SERVED

# The kind of a model that has no export, and only gives spans.
TEXT = "text"
LOADED: dict[str, Pipeline] = {}


def span_formats() -> dict[str, str]:
    own = {name: next(iter(WRITERS[name].SUFFIXES), ".txt") for name in WRITERS.names()}
    return own | {"html": ".html", "record": ".record.jsonl"}


@dataclass(frozen=True)
class Offer:
    """What the main process knows of a model. `kind` is its task if it has an export, else TEXT.

    `labels` are those of `tag`, and `marks` those of all stages. `formats` are the suffixes
    of what it can write, and `flags` say what each of its switches does.
    """

    name: str
    kind: str
    labels: tuple[str, ...]
    marks: tuple[str, ...]
    formats: Mapping[str, str] = field(default_factory=span_formats)
    flags: Mapping[str, str] = field(default_factory=dict)
    takes_rows: bool = False
    takes_any_label: bool = True
    is_pipeline: bool = False

    @property
    def title(self) -> str:
        return SERVED[self.name].title if self.name in SERVED else self.name

    def listed(self) -> dict[str, Any]:
        return {"name": self.name, "kind": self.kind, "labels": self.labels}


def offer_of(name: str, pipeline: Pipeline) -> Offer:
    export = pipeline.export
    return Offer(
        name,
        pipeline.task if export else TEXT,
        pipeline.labels,
        pipeline.all_labels,
        dict(export.formats) if export else span_formats(),
        dict(export.flags) if export else {},
        takes_rows=bool(export and pipeline.main_stage.part.row_labels),
        takes_any_label=pipeline.takes_any_label,
        is_pipeline=bool(export) or len(pipeline.steps) > 1,
    )


def load_all(sources: Mapping[str, str]) -> dict[str, Offer]:
    LOADED.update({name: completed(load(source)) for name, source in sources.items()})
    # Models last as long as the process, so the collector need not search them again and again.
    gc.freeze()
    return {name: offer_of(name, pipeline) for name, pipeline in LOADED.items()}


@lru_cache(maxsize=4)
def taught(path: str, stamp: tuple[int, ...]) -> Pipeline:
    """A model that the page saved. `stamp` tells it from an earlier file of that name."""
    return completed(load(path))


def choose(offers: Mapping[str, Offer], name: str | None, kind: str) -> str:
    """The model of this name, or the first of a kind. Any model can tag plain text."""
    if name is None:
        fitting = [offer.name for offer in offers.values() if offer.kind == kind]
        if not fitting and kind != TEXT:
            raise Refusal(501, f"this server has no {kind:.80} model. Name one when you start it.")
        return (fitting or list(offers))[0]
    if name not in offers:
        raise Refusal(400, str(unknown("model", name[:80], offers)))
    if kind not in (TEXT, offers[name].kind):
        raise Refusal(400, f"{name} is not a {kind:.80} model.")
    return name
