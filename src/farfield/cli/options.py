"""The arguments that several commands share, and what they stand for."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from farfield.errors import unknown
from farfield.formats.outputs import default_format

if TYPE_CHECKING:
    from farfield.core.document import Document
    from farfield.decoding.plan import Decoder
    from farfield.pipeline import pipeline


class DecoderName(StrEnum):
    auto = "auto"
    gibbs = "gibbs"


class ScheduleName(StrEnum):
    linear = "linear"
    geometric = "geometric"


MODELS = "A model file, a bundled name (entities, entities-large, references, resume) or hf:NAME."

# Models and inputs stay strings: as a Path, ./entities would turn into the bundled name.
Model = Annotated[str, Argument(metavar="MODEL", help=MODELS)]
Output = Annotated[
    Path | None,
    Option("-o", "--output", metavar="FILE", help="Write here instead of standard output."),
]
Format = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The input's format, if it is not recognised: conll, jsonl, csv, text, brat, "
        "pubtator, docbin, xml, inline, anystyle, tei, pdf, docx, html, odt, rtf, markdown, "
        "latex, hocr, alto, image.",
    ),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="Of text files, such as cp1251 or gbk.  [default: UTF-8]"),
]
TagColumn = Annotated[
    str | None,
    Option(metavar="N", help="The column of the tags, from 1, or its name in a CSV or a record."),
]
TagNames = Annotated[
    Path | None,
    Option(metavar="FILE", help="The tags that the numbers 0, 1, 2... stand for, one a line."),
]
TextKey = Annotated[
    str | None,
    Option(metavar="KEY", help="The key of the text in JSON records, such as body or data.review."),
]
SkipBad = Annotated[
    bool, Option("--skip-bad", help="Log a bad document and go on, instead of stopping.")
]
SkipBadFiles = Annotated[
    bool, Option("--skip-bad", help="Log a bad file and go on, instead of stopping.")
]
OwnModel = Annotated[str, Option("--model", metavar="MODEL", help="A model file of your own.")]
Local = Annotated[bool, Option("--local", help="Turn off all constraints and the second stage.")]
Rules = Annotated[Path | None, Option(metavar="FILE", help="More constraints, from a TOML file.")]
Decoding = Annotated[
    DecoderName, Option("--decoder", help="gibbs is the annealed sampler, which is far slower.")
]
Sweeps = Annotated[
    int | None, Option(min=1, metavar="N", help="The sampler's sweeps.  [default: 1000]")
]
Schedule = Annotated[ScheduleName | None, Option(help="The sampler's cooling.  [default: linear]")]
Seed = Annotated[int, Option(min=0, metavar="N", help="Seeds whatever is random.")]
Device = Annotated[
    str | None,
    Option(metavar="NAME", help="Where an hf: model runs or an encoder trains: cpu, cuda..."),
]
Threads = Annotated[int | None, Option(min=1, metavar="N", help="[default: one for each core]")]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Work on this Dask scheduler's workers, or on 'local' ones."),
]


def choice(names: Sequence[str], help: str) -> Any:
    """An option that takes one of these names."""

    def check(name: str | None) -> str | None:
        if name is not None and name not in names:
            raise typer.BadParameter(str(unknown("format", name, names)))
        return name

    return Option(metavar="NAME", callback=check, help=f"{', '.join(names)}. {help}")


def format_of(output: Path | None, by_suffix: Mapping[str, str], default: str) -> str:
    """Return the format that the output's suffix names, looking past .gz, or else the default."""
    name = output.name.lower().removesuffix(".gz") if output else ""
    found = next((each for suffix, each in by_suffix.items() if name.endswith(suffix)), None)
    return found or default_format(output or "", default, by_suffix)


def use_threads(threads: int | None) -> None:
    if threads is not None:
        os.environ["FARFIELD_THREADS"] = str(threads)


def labelled_reader(
    format: str | None,
    skip_bad: bool,
    encoding: str | None,
    tag_column: str | None,
    tag_names: Path | None,
    text_key: str | None,
) -> Callable[[Iterable[str]], Iterator["Document"]]:
    """`read` with the options that describe labelled files."""
    from farfield.formats.files import read_text
    from farfield.formats.reading import read
    from farfield.formats.tags import parse_tag_names

    names = None
    if tag_names is not None:
        names = parse_tag_names(read_text(tag_names, encoding), str(tag_names))
    return partial(
        read,
        format=format,
        skip_bad=skip_bad,
        encoding=encoding,
        tag_column=tag_column,
        tag_names=names,
        text_key=text_key,
    )


def decoder_from(
    name: DecoderName, sweeps: int | None, schedule: ScheduleName | None, seed: int
) -> "Decoder":
    settings: dict[str, Any] = {"sweeps": sweeps, "schedule": schedule and schedule.value}
    given = {key: value for key, value in settings.items() if value is not None}
    if name is DecoderName.auto:
        if given:
            raise typer.BadParameter("it needs --decoder gibbs.", param_hint=f"--{min(given)}")
        return "auto"
    from farfield.decoding.gibbs import Gibbs

    return Gibbs(**given, seed=seed)


def tagger_from(model: str, rules: Path | None, device: str | None) -> "pipeline.Model":
    from farfield.tasks.loading import load

    tagger = load(model, device=device)
    if rules is None:
        return tagger
    from farfield.api import read_rules

    return tagger.with_constraints(read_rules(rules).for_tagging())
