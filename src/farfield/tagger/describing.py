"""What a tagger is made of, for a person to read."""

import textwrap
from collections.abc import Iterator

from farfield.tagger.tagger import Tagger


def describe(tagger: Tagger, top: int) -> Iterator[str]:
    """Lines of text, with the `top` strongest features of each label, and inner taggers last."""
    model, stage = tagger.model, tagger.second_stage
    yield f"task: {tagger.task}"
    yield from _listed("labels", ", ".join(tagger.labels))
    yield f"tokeniser: {tagger.tokeniser}"
    yield f"model: {model.title} with {len(model.tags)} tags"
    if (encoder := model.features()) is not None:
        yield f"templates: {len(encoder.templates)}, giving {encoder.count:,} attributes"
        for template, rows in zip(encoder.templates, encoder.entries, strict=True):
            yield f"  {len(rows):>9,}  {template}"
    if tagger.group_by:
        yield f"documents share a style by: {tagger.group_by}"
    yield f"second stage: {stage.name if stage else 'none'}"
    yield f"constraints: {len(tagger.constraints) or 'none'}"
    for constraint in tagger.constraints:
        yield "  " + textwrap.shorten(repr(constraint), 200, placeholder=" ...")
    for label in model.tags.labels:
        if strongest := model.strongest(label, top):
            yield f"strongest features for {label}:"
            yield from (f"  {weight:>9.2f}  {name}" for weight, name in strongest)
    for label, inner in tagger.inner.items():
        yield f"\ninside {label}:"
        yield from (textwrap.indent(line, "    ") for line in describe(inner, top))


def _listed(title: str, text: str) -> list[str]:
    return textwrap.wrap(f"{title}: {text}", 100, subsequent_indent="  ", break_on_hyphens=False)
