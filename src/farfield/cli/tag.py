"""farfield tag"""

import sys
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from farfield.cli import console, options

if TYPE_CHECKING:
    from farfield.core.document import Document


class Target(StrEnum):
    jsonl = "jsonl"
    conll = "conll"
    html = "html"
    record = "record"
    text = "text"


def tag(
    model: options.Model,
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="Files or folders; - is standard input.")
    ],
    to: Annotated[
        Target | None,
        Option(
            help="html is a page for review, record has one value for each label, and text marks "
            "the spans in place.  [default: by the suffix of -o; text on a terminal; else jsonl]"
        ),
    ] = None,
    output: options.Output = None,
    local: options.Local = False,
    rules: options.Rules = None,
    decoder: options.Decoding = options.DecoderName.auto,
    sweeps: options.Sweeps = None,
    schedule: options.Schedule = None,
    seed: options.Seed = 0,
    format: options.Format = None,
    skip_bad: options.SkipBad = False,
    threads: options.Threads = None,
    device: options.Device = None,
    cluster: options.Cluster = None,
) -> None:
    """Find the spans in documents. Labels in the input are ignored."""
    options.use_threads(threads)
    output = None if str(output) == "-" else output
    on_terminal = output is None and sys.stdout.isatty()
    target = to or (Target.text if on_terminal else _target_of(output))
    if cluster is not None and target is Target.html:
        raise BadParameter("a page is made on one machine.", param_hint="--cluster")
    console.check_output(output, model, rules, *inputs)

    from farfield.formats.reading import read
    from farfield.tagger.streaming import Job

    chosen = options.decoder_from(decoder, sweeps, schedule, seed)
    found = read(inputs, format=format, labels=False, skip_bad=skip_bad)
    tagger = options.tagger_from(model, rules, device)
    job = Job(tagger, local, chosen, skip_bad, keep_tokens=target is Target.conll)
    with console.progress("document", None, output) as count:
        documents = count(found)
        if target is Target.html:
            from farfield.report import page

            console.emit(page(job.run(documents, console.log.warning), tagger=tagger), output)
        elif cluster is None:
            render = _renderer(target, tagger.labels, on_terminal)
            console.emit(map(render, job.run(documents, console.log.warning)), output)
        else:
            from farfield.cluster import connect

            render = _renderer(target, tagger.labels, False)
            with connect(cluster) as workers:
                if output is None:
                    console.emit(workers.tag(job, documents, render))
                else:
                    workers.tag_to(job, documents, render, output)


def _target_of(output: Path | None) -> Target:
    from farfield.formats.files import suffix_of

    known = {".conll": Target.conll, ".html": Target.html, ".htm": Target.html}
    return known.get(suffix_of(output or ""), Target.jsonl)


def _renderer(
    target: Target, labels: tuple[str, ...], on_terminal: bool
) -> Callable[["Document"], str]:
    from farfield.cli.marked import coloured, marked
    from farfield.formats.writing import WRITERS

    if target is Target.text:
        return coloured if on_terminal else marked
    return partial(_record, labels) if target is Target.record else WRITERS[target]


def _record(labels: tuple[str, ...], document: "Document") -> str:
    from farfield.formats.writing import json_line
    from farfield.tasks.seminars.record import record

    return json_line(record(document, labels))
