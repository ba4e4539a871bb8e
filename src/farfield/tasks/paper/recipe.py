"""The pipeline of a paper: the stages of `references`, and then its own."""

from collections.abc import Sequence
from typing import cast

from farfield.constraints.reentry import Reentry
from farfield.models.chain import Options
from farfield.models.stacked.style import by_log_votes
from farfield.pipeline.classifying import Classifying
from farfield.pipeline.linking import Linking
from farfield.pipeline.pipeline import Pipeline, as_pipeline
from farfield.pipeline.stage import Stage
from farfield.pipeline.tagging import Tagging
from farfield.tasks.paper import blocks, citing, header, lines, naming, people
from farfield.tasks.paper.columns import templates
from farfield.tasks.paper.export import Paper
from farfield.tasks.references.word_table import NAME, WordTable, bundled_words
from farfield.training.recipe import Recipe, register_task
from farfield.training.stacking import Stacking

_ZONES = templates(
    # How it is set.
    "medium size face font body marked raised mixed part size&face&font body&medium restyled",
    "restyled[1] restyled&gap restyled[1]&gap[1] size&case face&case&length lead&face",
    "part&part[-1] part&face part&end part[-1]&end[-1] marked&medium body&body[-1]&body[1]",
    "raised&commas raised&inside size&foot size&height size&page",
    "face&end&length part&form mixed&math",
    # Where it stands.
    "gap&medium gap[1]&medium gap&gap[1] nearer&in-run indent&medium indent&indent[1] indent&gap",
    "step&gap step[1]&gap[1] step&step[1] room&room[-1] room[-1]&end[-1] room&last width&medium",
    "indent&room indent&room[-1]&last[-1] aligned&body aligned&size aligned&page height&page",
    "foot&raised foot&first&gap width&page gap&body&last[-1] gap&first&last[-1] room&width&in-run",
    "medium&last[-1]&first medium&length&last medium&length[-1]&last[-1] medium&length[1]&length",
    # What it says.
    "length case digits math letters word-length commas stops tabs tabs-near prose prose-near",
    "first&last end end[-1] opening opening[1] first-word last-word last-word[-1] cue&standing",
    "any-cue cue[-1]&standing[-1] cue[1]&standing[1] cue&part cue&stage cue&body cue&listed",
    "cue[-1]&restyled form&series form&face form&length&last form[1]&series[1] series&in-run",
    "form[-1]&step tail tail-near&prose tail-near&math inside run-inside placed&placed-near",
    "initials&commas initials&case repeated repeated&height case&commas&length case&stops&last",
    "prose&prose[-1]&prose[1] math&indent digits&tabs letters&tabs-near tabs[1]&tabs tabs[-1]&tabs",
    "inside[1] inside[-1] inside&introduced length&prose-near cue&medium&in-run",
    # Its run, and the others with its look.
    "in-run&run-lines run-length&in-run run-prose&run-lines run-prose&body run-tabs&body",
    "run-raised&run-prose run-end&run-length run-cue run-cue&in-run run-cue&body run-opening&foot",
    "run-opening&size next-run&run-length next-run&last-run&body next-run&in-run&face",
    "prominence prominence&page from-title from-title&case from-title&run-prose from-title&size",
    "under-title under-title&run-prose prose-rank&stage prose-rank&body prose-rank&page&body",
    "look-runs&body look-share look-named look-named&run-length look-numbered&form look-captions",
    "look-leads&look-short look-leads&look-runs look-tabs look-pages look-pages&run-prose",
    "look-short&size look-named&part look-share&run-prose&page look-named&look-leads",
    # Where it is in the paper.
    "page&medium place&medium under under&since under&as-opened under&body under&run-length",
    "stage stage&body stage&run-prose stage&page introduced&size body-before&body body-before&page",
    "body-before&run-prose&introduced listed listed&body listed&inside before-list",
    "caption-above&from-caption caption-above&run-prose caption-above&body caption-below&body",
    "caption-below&run-prose caption-above&tabs open-sentence&first&body open-sentence&body&gap",
)
_ZONES += (
    *templates("resumes resumes&introduced resumes&body&gap under&introduced&body titled&size"),
    *templates("titled han han&from-title han&size han&inside code code&face"),
    *("line-names@1 & paper-mailed@1", "line-names@1 & paper-commas@1 & paper-under-title@1"),
    *templates("abstracts&under abstracts&run-prose&introduced last-cue last-cue&run-prose"),
    *templates("covered&run-prose covered&titled name-shaped&common name-shaped&from-title"),
    *templates("name-shaped&inside name-shaped&last-cue name-shaped&cue[-1] name-shaped&han"),
    *("line-names@1 & paper-name-shaped@1 & paper-common@1",),
    *("line-names@1 & paper-name-shaped@1 & paper-byline@1",),
    *templates("byline&name-shaped byline&name-shaped&mailed byline&placed byline&digits&length"),
    *templates("legal legal&run-prose legal&under legal&covered resumes&introduced&under"),
    *templates("cover cover&body cover&prose cover&run-prose cover&page cover&introduced"),
    *templates("cover&legal cover&name-shaped legal&body legal&prose legal&introduced"),
    *templates("cut-abstract&body cut-abstract&page cut-abstract&in-run cut-abstract&prose"),
    *templates("mailed mailed&from-title part&face&last[-1]&room[-1] part&last[-1]&first[1]"),
    *(f"line-{x}@1{y}" for x in ("field", "names") for y in ("", "[1]", " & paper-prominence@1")),
    *("line-names@1 & paper-from-title@1", "line-names@1 & paper-run-cue@1"),
    *("line-names@1 & paper-case@1 & paper-digits@1", "line-field@1 & paper-size@1"),
)
_OUTLINE = templates(
    "bag cue any-cue form&top-form as-top as-top&cue to-top capitals nesting nesting&form",
    "run-in&as-top under-top face&as-top adjoins&as-top adjoins&nesting before-list cue&form",
    "ending&as-ending&top-ahead ending&as-top&top-ahead top-ahead&as-top top-ahead&cue",
    "main-ahead&as-top look-main&as-top indent&as-top nesting&to-top ending&form&listed",
    "form&top-form&as-top run-in&top-ahead",
)
_BREAKS = templates(
    "first&last first&end indent&indented room&last room&medium form restyled end&indent&indented"
)
_HEADER = (
    *templates(
        "zone lower lower[-1] lower[1] lower[-2] lower[2] suffix3 prefix3 zone&brief zone&kind",
        "zone&gap&raised zone&gap[1]&raised[1] zone&clause zone&clause&brief zone&clause-length",
        "zone&brief[-1]&gap&brief zone&brief&gap[1]&brief[1] brief[-2]&brief[-1]&brief",
        "brief&brief[1]&brief[2] raised[-1]&raised&raised[1]&brief zone&any-raised&gap&brief",
        "zone&lower[-1]&gap zone&organised zone&organised&gap",
        "zone&organised-ahead&organised-before",
        "organised&gap&organised-before&brief[-1] said&since-said said&kind said&zone said&brief",
        "zone&line-has zone&named named&brief&brief[1] zone&page kind&page&zone kind&repeats",
        "zone&repeats&brief doi-rank zone&authors-seen zone&bracketed zone&restyled shape",
        "cited-as cited-as&cited-as[1] cited-as[-1]&cited-as recurs&clause zone&particle&clause",
        "kind zone&in-name zone&parted&in-name zone&parted&gap&kind[-1] zone&initials-last&in-name",
        "zone&as-authors zone&as-authors&brief zone&as-authors&said",
        "zone&particle[-1]&particle&clause particle[1]&clause particle&cited-as",
        "zone&titled zone&titled&named zone&common&particle zone&line-digits&clause-length",
        "han&in-name&lower[-1] zone&han&in-name&gap zone&han&in-name&han-name",
        "zone&semicolons&in-name&lower[-1]",
        "zone&semicolons&clause&lower[1] zone&initials-last&brief&brief[1] zone&alone&in-name",
        "zone&top&as-authors&named zone&top&said zone&top&line-length&organised&line-digits",
        "zone&top&gap&clause-length&organised zone&mailed&named&top mailed&in-name",
        "zone&line-titled gap&line-digits&kind[1] initials-last&in-name&length",
        "initials-last&brief&gap[1] line-length&line-digits&kind&top",
        "quotes zone&quotes quotes&brief zone&dated dated&gap",
        "dated&said dated[1]&said dated[-1]&said",
        "zone&block-end&brief zone&kind[1] zone&kind[-1] zone&kind[2] zone&length&raised",
    ),
    *("word-field@1 & paper-zone@1", "word-rarities@1", "name-part@1 & paper-zone@1"),
    *(
        "name-part@1 & name-part@1[1]",
        "name-part@1[-1] & name-part@1",
        "word-field@1[-1] & paper-gap@1",
    ),
    *("name-part@1 & paper-in-name@1", "name-part@1 & paper-zone@1 & paper-alone@1"),
    *("clause-field@1 & paper-top@1 & paper-line-length@1 & paper-named@1",),
    *("name-part@1 & paper-clause@1", "name-part@1 & paper-particle@1[-1]"),
    *("clause-field@1 & paper-zone@1", "phrase-field@1 & paper-zone@1", "next-clause-field@1"),
    "last-clause-field@1 & clause-field@1 & paper-gap@1",
)
_ADDRESSES = (
    *templates("lower lower[-1] lower[1] lower[-2] lower[2] shape suffix3 prefix3"),
    *templates("brief[-1]&brief brief&brief[1] brief[1]&brief[2] shape[1] shape[-1]"),
    *("in-sequence@1", "word-field@1", "word-rarities@1", "clause-field@1", "next-clause-field@1"),
    *("last-clause-field@1", "clause-field@1 & brief@1"),
)
_LOOK = templates("look")[0]
# A paper has a title and authors, and enters its title and its abstract once. Rendered papers are
# too easy to fit these factors on, so they were chosen on real papers of other publishers.
_ONCE = (
    Reentry(lines.TITLE, 0.001, first=1e2),
    Reentry(lines.AUTHORS, 0.3, first=30),
    Reentry(lines.ABSTRACT, 0.25, first=3),
)


def _options(c2: float, iterations: int) -> Options:
    return Options(c2=c2, max_iterations=iterations, tolerance=1e-3, all_pairs=True)


def own_stages() -> list[Stage]:
    """Return the untrained stages that follow those of `references`."""
    words = bundled_words()
    zones = Recipe(
        "paper",
        "lines@1",
        _ZONES,
        {"line-words": naming.LineWords(cast(WordTable, words[NAME]))},
        min_count=8,
        # The weights of the title page are rare, and the last to settle.
        options=_options(12.0, 175),
        # Lines that are set alike vote on each other's zone.
        stacking=Stacking(clues=[_LOOK, *templates("look&in-run&form")]),
        constraints=_ONCE,
        adapting_c2=0.5,
        folds=2,
    )
    fields = Recipe(
        "paper",
        "pieces@1",
        _HEADER,
        words,
        min_count=3,
        options=_options(1.0, 140),
        # If a header prints any DOI, one of them is likely the paper's own.
        constraints=(Reentry(header.DOI, 1, first=30),),
    )
    parts = Recipe(
        "paper", "line-pieces@1", _ADDRESSES, words, min_count=2, options=_options(0.5, 80)
    )
    # Headings that are set alike vote on each other's level.
    alike = by_log_votes(_LOOK, 1.0)
    return [
        Tagging("zones", zones, within=lines.LINES),
        Classifying("outline", _OUTLINE, "lines@1", within=blocks.HEADINGS, style=alike),
        Classifying("break", _BREAKS, "lines@1", within=blocks.BREAKS),
        Tagging("header", fields, within=header.HEADER),
        Tagging("addresses", parts, within=header.AFFILIATIONS),
        Linking(people.OWNER, "paper-owners@1", people.KINDS),
        Linking(citing.MARKER, "paper-citations@1", citing.KINDS),
    ]


def assembled(references: Sequence[Stage], own: Sequence[Stage]) -> Pipeline:
    return Pipeline("paper", [*references, *own], Paper(), reader="whole-paper@1")


@register_task("paper")
def recipe(kind: str) -> Pipeline:
    from farfield.tasks.loading import load

    return assembled(as_pipeline(load("references")).stages, own_stages())
