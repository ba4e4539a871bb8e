"""What a tagger is made of, for a person to read."""

import textwrap
from collections.abc import Iterator

import numpy as np

from farfield.models.crf import Crf
from farfield.tagger.tagger import Tagger


def describe(tagger: Tagger, top: int) -> Iterator[str]:
    """Lines of text, with the `top` strongest features of each label, and inner taggers last."""
    model, stage = tagger.model, tagger.second_stage
    yield f"task: {tagger.task}"
    yield from _listed("labels", ", ".join(tagger.labels))
    yield f"tokeniser: {tagger.tokeniser}"
    yield f"model: {type(model).__name__} with {len(model.tags)} tags"
    if (encoder := getattr(model, "encoder", None)) is not None:
        yield f"templates: {len(encoder.templates)}, giving {encoder.count:,} attributes"
        for template, rows in zip(encoder.templates, encoder.entries, strict=True):
            yield f"  {len(rows):>9,}  {template}"
    if tagger.group_by:
        yield f"documents share a style by: {tagger.group_by}"
    yield f"second stage: {stage.name if stage else 'none'}"
    yield f"constraints: {len(tagger.constraints) or 'none'}"
    for constraint in tagger.constraints:
        yield "  " + textwrap.shorten(repr(constraint), 200, placeholder=" ...")
    if top and isinstance(model, Crf):
        yield from _strongest(model, top)
    for label, inner in tagger.inner.items():
        yield f"\ninside {label}:"
        yield from (textwrap.indent(line, "    ") for line in describe(inner, top))


def _listed(title: str, text: str) -> list[str]:
    return textwrap.wrap(f"{title}: {text}", 100, subsequent_indent="  ", break_on_hyphens=False)


def _strongest(model: Crf, top: int) -> Iterator[str]:
    for kind, label in enumerate(model.tags.labels):
        weights = model.weights.states[:, model.tags.kind == kind].max(axis=1)
        yield f"strongest features for {label}:"
        for attribute in np.argsort(-weights, kind="stable")[:top].tolist():
            if weights[attribute] > 0:
                yield f"  {weights[attribute]:>9.2f}  {model.encoder.name(attribute)}"
