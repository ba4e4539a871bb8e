"""farfield evaluate"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from farfield.cli import console, options
from farfield.errors import warn_unused


def evaluate(
    model: options.Model,
    gold: Annotated[
        list[str],
        Argument(metavar="GOLD...", help="Labelled files or folders; - is standard input."),
    ],
    folds: Annotated[
        int | None,
        Option(min=2, metavar="K", help="Cross-validate: train models like MODEL on K folds."),
    ] = None,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write a page with every error and a confusion matrix."),
    ] = None,
    rules: options.Rules = None,
    decoder: options.Decoding = options.DecoderName.auto,
    sweeps: options.Sweeps = None,
    schedule: options.Schedule = None,
    seed: options.Seed = 0,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_key: options.TextKey = None,
    tag_column: options.TagColumn = None,
    tag_names: options.TagNames = None,
    skip_bad: options.SkipBad = False,
    threads: options.Threads = None,
    device: options.Device = None,
) -> None:
    """Score a model, local beside whole-document, and test the gain."""
    options.use_threads(threads)
    console.check_output(html, model, rules, *gold)

    from farfield.api import cross_validate
    from farfield.pipeline import evaluating
    from farfield.pipeline.pipeline import as_pipeline
    from farfield.tasks.references.evaluation import scores_of_corrected

    chosen = options.decoder_from(decoder, sweeps, schedule, seed)
    if seed and chosen == "auto" and folds is None:
        warn_unused("--seed", "only --folds and --decoder gibbs are random")
    read = options.labelled_reader(format, skip_bad, encoding, tag_column, tag_names, text_key)
    documents = list(read(gold))
    tagger = options.tagger_from(model, rules, device)
    chosen = as_pipeline(tagger).usable_decoder(chosen, "--decoder")
    if folds is None and (scores := scores_of_corrected(documents, tagger)):
        console.emit([f"{scores}\n\nThe spans of their fields:\n"])
    if folds is None:
        evaluation = evaluating.evaluate(tagger, documents, decoder=chosen)
    else:
        with console.training_progress() as progress:
            evaluation = cross_validate(
                tagger, documents, folds=folds, decoder=chosen, seed=seed, progress=progress
            )
    console.emit([console.harmless(f"{evaluation}\n")])
    if html is not None:
        from farfield.report import evaluation_page

        console.emit(evaluation_page(evaluation, tagger=tagger), html)
