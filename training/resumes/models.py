"""The two stages of the bundled model, from labelled résumés."""

import re
from dataclasses import replace

import farfield as ff
from farfield.tasks.resume import wrapping
from farfield.tasks.resume.entries import with_entries
from farfield.tasks.resume.layout import CELLS
from farfield.training.fitting import train_tagger
from farfield.training.gold import inner_examples
from farfield.training.recipe import TrainingJob, task_recipe

SMALLEST_WEIGHT = 0.03
# Invented sections are easier to tell apart than real ones, so their model is held back.
SECTIONS_C2 = 15.0
# Its weights are then small, and a line without a heading is told by the sum of many.
SMALLEST_SECTION_WEIGHT = 0.001
# Invented résumés set these sections as they do jobs. Without a heading, real ones are mostly jobs.
RARE, COST_OF_RARE = ("projects", "activities", "publications", "other"), 0.4
# The words of a long section can outweigh its heading, which is seldom wrong if it looks like one.
GAIN_OF_HEADING = 5.0


def pruned(tagger: ff.Tagger, smallest: float = SMALLEST_WEIGHT) -> ff.Tagger:
    inner = {label: pruned(each) for label, each in tagger.inner.items()}
    return replace(tagger, model=tagger.model.pruned(smallest), inner=inner)


def wrapping_model(documents: list[ff.Document]) -> ff.Tagger:
    """Label each cell as wrapped, as an item or as other text."""
    options = {"tokeniser": CELLS, "c2": 1.0, "iterations": 80, "threads": 1}
    return pruned(ff.train(documents, templates=wrapping.TEMPLATES, **options))


def cascade(documents: list[ff.Document], progress=None) -> ff.Tagger:
    """Label sections, entries and fields."""
    tagger = ff.train(documents, task="resume", c2=SECTIONS_C2, threads=1, progress=progress)
    return with_priors(pruned(tagger.tagger, SMALLEST_SECTION_WEIGHT))


def with_priors(tagger: ff.Tagger) -> ff.Tagger:
    """Add to the sections' weights what invented résumés cannot show of real ones."""
    model = tagger.model
    states, tags = model.weights.states.copy(), model.tags.names
    rare = [tag[2:] in RARE for tag in tags]
    for row in range(len(states)):
        name = model.encoder.name(row)
        if re.fullmatch(r"cell-under@1=headless\??", name):
            states[row, rare] -= COST_OF_RARE
        # Other headings that recur are those inside each job, such as "Achievements".
        found = re.fullmatch(r"cell-opens@1=(\w+) sure (?:plain|alike)( again)?", name)
        if found and (found[1] == "skills" or not found[2]):
            states[row, tags.index(f"B-{found[1]}")] += GAIN_OF_HEADING
    model = replace(model, weights=replace(model.weights, states=states))
    return replace(tagger, model=model.pruned(SMALLEST_SECTION_WEIGHT))


def with_more_degrees(tagger: ff.Tagger, documents: list[ff.Document]) -> ff.Tagger:
    """Train the education's taggers anew, on résumés that would mislead that of the sections."""
    recipe = task_recipe("resume", "crf").inner("education")
    recipe = replace(recipe, options=replace(recipe.options, threads=1))
    examples = inner_examples(map(with_entries, documents))["education"]
    education = train_tagger(recipe, examples, TrainingJob(level="degrees/"))
    return replace(tagger, inner={**tagger.inner, "education": pruned(education)})
