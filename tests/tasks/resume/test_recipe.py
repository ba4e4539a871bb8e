import random
import re
from dataclasses import replace

import pytest

import farfield as ff
from farfield.tasks.resume.constraints import NoRewardInProse
from farfield.tasks.resume.entries import with_entries, without_entries


def labelled(*sections):
    """A document from (label, text), where {field:text} marks a field."""
    text, spans = "", []
    for section, markup in sections:
        start = len(text)
        for plain, field, value in re.findall(r"([^{]*)(?:\{(\w+):([^}]*)\})?", markup):
            text += plain + value
            if field:
                spans.append(ff.Span(len(text) - len(value), len(text), f"{section}/{field}"))
        spans.append(ff.Span(start, len(text), section))
        text += "\n"
    return ff.Document(text, tuple(sorted(spans, key=lambda span: (span.start, -span.end))))


def invented(seed):
    dice = random.Random(seed)
    jobs = [
        f"{{dates:{year} to {year + 2}}}\n{{title:{dice.choice(['Head Cook', 'Porter', 'Pilot'])}}}"
        f", {{employer:{dice.choice(['Oak Inn', 'Blue Air Ltd'])}}}\nKept the place running well."
        for year in dice.sample(range(1990, 2020), dice.randint(1, 3))
    ]
    return labelled(
        ("experience", "\n".join(["{heading:Experience}", *jobs])),
        ("skills", f"{{heading:Skills}}\n{dice.choice(['knots, maps', 'soups, stews'])}"),
    )


def test_a_repeated_field_begins_an_entry_and_the_heading_stays_outside():
    document = labelled(
        ("experience", "{heading:Jobs}\n{title:Cook}\nat {employer:Inn}\nSoups.\n{title:Porter}")
    )
    nested = with_entries(document)
    entries = [span.text for span in nested.spans if span.label == "experience/entry"]
    assert entries == ["Cook\nat Inn\nSoups.", "Porter"]
    assert with_entries(nested) == nested
    assert without_entries(nested) == document


@pytest.mark.parametrize("kind", ["crf", "hmm", "memm"])
def test_a_trained_model_gives_back_the_labels_of_its_corpus(kind, tmp_path):
    ff.train(map(invented, range(30)), task="resume", kind=kind).save(tmp_path / "own.ff")
    unseen = invented(99)
    assert ff.load(tmp_path / "own.ff").tag(unseen.text).spans == unseen.spans


def test_a_job_has_at_most_one_title_employer_and_date_range():
    job = ff.load("resume").tagger.inner["experience"].inner["entry"]
    text = "Head Cook | Oak Inn Ltd | 2010 - 2012\nNight Porter | Elm Hotel Ltd | 2013 - 2015"

    def repeats(**options):
        labels = [span.label for span in job.tag(text, **options).spans]
        return len(labels) - len(set(labels))

    assert repeats(local=True) > 0
    assert repeats() == 0


def test_no_reward_makes_an_employer_of_a_word_in_the_description():
    job = ff.load("resume").tagger.inner["experience"].inner["entry"]
    bans = [rule for rule in job.constraints if isinstance(rule, ff.Reentry)]
    huge = [ff.Reentry("employer", 0, first=1e12), *(x for x in bans if "employer" not in x.labels)]
    text = "Nanny\t2019 – 2021\nLooked after three children and cooked their meals in Leeds."

    def employers(rules):
        spans = replace(job, constraints=tuple(rules)).tag(text).spans
        return [span.start for span in spans if span.label == "employer"]

    assert employers(huge) > [text.index("\n")]
    assert employers([*huge, NoRewardInProse({"employer": 1e12})]) < [text.index("\n")]
    assert employers(job.constraints) == []
