"""farfield train"""

import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import farfield
from farfield.cli import console, options


def train(
    data: Annotated[
        list[str],
        Argument(metavar="DATA...", help="Labelled files or folders; - is standard input."),
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The file to write.")],
    task: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The recipe: entities, lists, records, references, resume, seminars or generic.  "
            "[default: that of --from; records for a sheet; else generic]",
        ),
    ] = None,
    kind: Annotated[str, Option(metavar="NAME", help="The model: crf, hmm or memm.")] = "crf",
    dev: Annotated[
        list[str] | None, Option(metavar="FILE", help="Labelled data to stop early on.")
    ] = None,
    start: Annotated[
        str | None,
        Option("--from", metavar="MODEL", help="Adapt this model, or fit penalties for hf:NAME."),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            metavar="NAME|FOLDER",
            help="Fine-tune this Hugging Face encoder too, such as "
            "sentence-transformers/all-MiniLM-L6-v2.",
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        Option(min=1, metavar="N", help="The encoder's epochs.  [default: by the data's size]"),
    ] = None,
    stage: Annotated[
        str | None,
        Option(metavar="NAME", help="With --from, adapt only this stage. `inspect` lists them."),
    ] = None,
    rules: options.Rules = None,
    tokeniser: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="How raw text is cut: words, split-words, pieces, characters, spaces or lines.  "
            "[default: the one that fits the data]",
        ),
    ] = None,
    template: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="Add a feature template, such as 'column2[-1]'. Repeatable."),
    ] = None,
    templates: Annotated[
        Path | None,
        Option(metavar="FILE", help="Use these templates, one a line, instead of the recipe's."),
    ] = None,
    lexicon: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Add a list of phrases, or of WORD<tab>CLASS. Repeatable."),
    ] = None,
    c1: Annotated[float | None, Option(min=0, metavar="X", help="The L1 penalty.")] = None,
    c2: Annotated[float | None, Option(min=0, metavar="X", help="The L2 penalty.")] = None,
    iterations: Annotated[
        int | None, Option(min=1, metavar="N", help="The most iterations for each model.")
    ] = None,
    stacking: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The second stage: style, none, or the paper's stacked-crf, descriptive, "
            "ripper, more or max.  [default: the recipe's]",
        ),
    ] = None,
    group_by: Annotated[
        str | None,
        Option(metavar="KEY", help="Neighbouring records that agree in KEY share one style."),
    ] = None,
    unlabelled: Annotated[
        list[str] | None, Option(metavar="FILE", help="Text for Baum-Welch, with --kind hmm.")
    ] = None,
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="Keep progress here, and resume from it.")
    ] = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_key: options.TextKey = None,
    tag_column: options.TagColumn = None,
    tag_names: options.TagNames = None,
    skip_bad: options.SkipBad = False,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    device: options.Device = None,
    cluster: options.Cluster = None,
) -> None:
    """Train a model on labelled documents."""
    began = time.monotonic()
    options.use_threads(threads)
    if str(output) == "-":
        raise BadParameter("a model is written to a file.", param_hint="-o")
    if unlabelled and kind != "hmm":
        raise BadParameter("it needs --kind hmm.", param_hint="--unlabelled")
    others = [*(dev or ()), *(unlabelled or ()), *map(str, lexicon or ())]
    console.check_output(output, *data, *others, rules, templates, tag_names)
    console.check_output(checkpoint, *data, *(dev or ()))

    from farfield.formats.lists import read_lexicons, read_list
    from farfield.formats.reading import read

    base = None if start is None else farfield.load(start)
    given = None if rules is None else farfield.read_rules(rules)
    read_labelled = options.labelled_reader(
        format, skip_bad, encoding, tag_column, tag_names, text_key
    )
    documents = list(read_labelled(data))
    with ExitStack() as stack:
        pool = None
        if cluster is not None:
            from farfield.cluster import connect

            pool = stack.enter_context(connect(cluster))
        tagger = farfield.train(
            documents,
            task,
            kind=kind,
            dev=read_labelled(dev) if dev else (),
            unlabelled=read(unlabelled or (), labels=False, skip_bad=skip_bad, encoding=encoding),
            start=base,
            stage=stage,
            encoder=encoder,
            epochs=epochs,
            device=device,
            tokeniser=tokeniser,
            templates=None if templates is None else read_list(templates, encoding),
            extra_templates=template or (),
            lexicons=read_lexicons(lexicon or (), encoding),
            stacking=None if stacking is None else farfield.Stacking(stacking),
            group_by=group_by,
            c1=c1,
            c2=c2,
            iterations=iterations,
            seed=seed,
            progress=stack.enter_context(console.training_progress()),
            checkpoint=checkpoint,
            _pool=pool,
            constraints=given.constraints if given else (),
            fit=given.fit if given else (),
        )
    tagger.save(output)
    spans = sum(len(document.spans) for document in documents)
    console.log.info(
        "Wrote %s in %.1f s (labels: %d, %sdocuments: %s).",
        output,
        time.monotonic() - began,
        len(tagger.labels),
        f"spans read: {spans:,}, " if spans else "",
        f"{len(documents):,}",
    )
