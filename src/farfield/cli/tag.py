"""farfield tag"""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Context, Option

from farfield.cli import console, options
from farfield.cli.extracting import ANNOTATED, inputs_of
from farfield.errors import unknown, warn_unused
from farfield.formats.writers import WRITERS

if TYPE_CHECKING:
    from farfield.core.document import Document
    from farfield.pipeline.pipeline import Model


# These need the model too, so `write` does not have them.
_VIEWS = ("html", "record")


def tag(
    command: Context,
    model: options.Model,
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="Files or folders; - is standard input.")
    ],
    to: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=f"{', '.join([*WRITERS.names(), *_VIEWS])}, or a format of the model's export, "
            "such as csv. html is a page for review, record has the values of each label, text "
            f"marks the spans in place, and {ANNOTATED} has the spans of all a pipeline's stages.  "
            "[default: by the suffix of -o; text on a terminal; else jsonl]",
        ),
    ] = None,
    output: options.Output = None,
    each_line: Annotated[
        bool,
        Option("--each-line", help="Every line is a document, and a pipe is answered at once."),
    ] = False,
    local: options.Local = False,
    rules: options.Rules = None,
    decoder: options.Decoding = options.DecoderName.auto,
    sweeps: options.Sweeps = None,
    schedule: options.Schedule = None,
    seed: options.Seed = 0,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_key: options.TextKey = None,
    skip_bad: options.SkipBad = False,
    threads: options.Threads = None,
    device: options.Device = None,
    cluster: options.Cluster = None,
) -> None:
    """Find the spans in documents. Labels in the input are ignored."""
    options.use_threads(threads)
    output = None if str(output) == "-" else output
    on_terminal = output is None and sys.stdout.isatty()
    console.check_output(output, model, rules, *inputs, encoding=encoding)

    from farfield.formats.reading import read, read_each_line
    from farfield.pipeline.analysis import How
    from farfield.pipeline.files import Extraction
    from farfield.pipeline.pipeline import as_pipeline
    from farfield.pipeline.streaming import TaggingJob
    from farfield.tasks.loading import completed

    chosen = options.decoder_from(decoder, sweeps, schedule, seed)
    if seed and chosen == "auto":
        warn_unused("--seed", "only --decoder gibbs is random")
    if rules and local:
        warn_unused("--rules", "--local turns off all constraints")
    tagger = options.tagger_from(model, rules, device)
    chosen = as_pipeline(tagger).usable_decoder(chosen, "--decoder")
    target = to or ("text" if on_terminal else _target_of(output, tagger))
    if target not in (*WRITERS.names(), *_VIEWS):
        if target not in (known := [*WRITERS.names(), *_VIEWS, ANNOTATED, *_exports(tagger)]):
            raise BadParameter(str(unknown("format", target, known)), param_hint="--to")
        for flag, given in {"each-line": each_line, "format": format, "text-key": text_key}.items():
            if given:
                raise BadParameter(f"--to {target} reads whole files.", param_hint=f"--{flag}")
        extraction = Extraction(completed(tagger), How(local, chosen), target == ANNOTATED)
        files = inputs_of(command, inputs, encoding, skip_bad, cluster, "farfield.pipeline.files")
        files.write(extraction, target, output)
        return
    if cluster is not None and target == "html":
        raise BadParameter("a page is made on one machine.", param_hint="--cluster")
    batches: Iterable[Iterable[Document]]
    how: dict[str, Any] = {
        "format": format,
        "skip_bad": skip_bad,
        "encoding": encoding,
        "text_key": text_key,
    }
    batches = read_each_line(inputs, **how) if each_line else [read(inputs, labels=False, **how)]
    job = TaggingJob(tagger, local, chosen, skip_bad, keep_tokens=target == "conll")
    with console.progress("document", None, output) as count:
        documents = count(chain.from_iterable(batches))
        if target == "html":
            from farfield.report import page

            console.emit(page(job.run(documents, console.log.warning), tagger=tagger), output)
        elif cluster is None:
            render = _renderer(target, tagger.labels, on_terminal)
            tagged = chain.from_iterable(job.run(each, console.log.warning) for each in batches)
            console.emit(map(render, count(tagged)), output, flush=each_line)
        else:
            from farfield.cluster import connect

            render = _renderer(target, tagger.labels, False)
            with connect(cluster) as workers:
                if output is None:
                    console.emit(workers.tag(job, documents, render))
                else:
                    workers.tag_to(job, documents, render, output)


def _exports(model: "Model") -> Mapping[str, str]:
    from farfield.pipeline.pipeline import as_pipeline

    export = as_pipeline(model).export
    return export.formats if export else {}


def _target_of(output: Path | None, model: "Model") -> str:
    """For `references` and `resume`, whose own commands give their exports, .json is the spans."""
    from farfield.formats.files import suffix_of
    from farfield.tasks.loading import PIPELINES

    if output is None:
        return WRITERS.default
    if (suffix := suffix_of(output)) in (".html", ".htm"):
        return "html"
    own = [name for name, each in _exports(model).items() if each == suffix]
    is_spans = suffix == ".json" and model.task in PIPELINES
    return own[0] if len(own) == 1 and not is_spans else WRITERS.name_for(output)


def _renderer(
    target: str, labels: tuple[str, ...], on_terminal: bool
) -> Callable[["Document"], str]:
    from farfield.formats.writers.text import coloured

    if target == "text" and on_terminal:
        return coloured
    return partial(_record, labels) if target == "record" else WRITERS[target].render


def _record(labels: tuple[str, ...], document: "Document") -> str:
    from farfield.formats.writers.jsonl import json_line
    from farfield.tasks.seminars.record import record

    return json_line(record(document, labels))
