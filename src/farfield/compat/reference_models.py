"""The parts of version 0.2's reference model, which was one tagger. It opens as a pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass, replace
from typing import Any, get_type_hints

from farfield._kernels.arrays import Floats
from farfield.core.registry import component
from farfield.models.crf import Crf
from farfield.pipeline.lessons import Lesson
from farfield.pipeline.pipeline import Pipeline, as_pipeline
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import bundled
from farfield.tasks.references.pipeline import type_stage


@component("reference-types@1")
@dataclass(frozen=True)
class Types:
    classifiers: tuple[Crf, ...]
    style: float = 0.0


@component("item-confidence@1")
@dataclass(frozen=True)
class Calibration:
    weights: Floats


@component("note-links@1")
@dataclass(frozen=True)
class Ranker:
    weights: Mapping[str, float]


@component("reference-correction@1")
@dataclass(frozen=True)
class Correction:
    references: tuple[str, ...]
    boundaries: tuple[str, ...]
    fields: Crf
    names: Crf | None
    types: Crf | None

    def lesson(self) -> Lesson:
        models = {"fields": self.fields, "names": self.names, "type": self.types}
        residuals = {stage: model for stage, model in models.items() if model}
        return Lesson.of(self.references, self.boundaries, residuals=residuals)


def _converted(
    cls: type,
    names: Tagger,
    types: Types,
    calibration: Calibration,
    corrections: tuple[Correction, ...] = (),
    **fields: Any,
) -> Pipeline:
    """Its finder and its models of notes were always the bundled ones."""
    pipeline = as_pipeline(bundled("references"))
    pipeline = pipeline.with_tagger("fields", Tagger(**fields)).with_tagger("names", names)
    classifier = type_stage(types.classifiers, types.style)
    templates = types.classifiers[0].encoder.templates
    pipeline = pipeline.with_stage(
        replace(classifier, templates=templates, tokeniser="reference-pieces@1")
    )
    confidence: Any = pipeline["confidence"]
    pipeline = pipeline.with_stage(replace(confidence, weights=calibration.weights))
    return replace(pipeline, lessons=tuple(each.lesson() for each in corrections))


_FIELDS = get_type_hints(Tagger) | {
    "names": Tagger,
    "types": Types,
    "calibration": Calibration,
    "corrections": tuple[Correction, ...],
}
component("reference-tagger@1")(
    make_dataclass(
        "ReferenceTagger",
        _FIELDS.items(),
        namespace={"__new__": _converted, "__module__": __name__},
    )
)
