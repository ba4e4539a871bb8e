"""A few more features for a trained model, fitted on top of its scores.

They are for two things that real text shows too seldom, and that an encoder would need many
epochs to unlearn: letters after a name, as in "Okonjo KC", and a town for a surname, as in
"Grace York".
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
from faker.providers.person.en_US import Provider as People

import farfield as ff
from farfield.core.batch import batch_of
from farfield.features.tables import word_table
from farfield.models.chain import Options, fit_chain
from farfield.models.crf import Crf
from farfield.models.encoder.summed import Summed
from farfield.training.gold import gold_spans

from .examples import document_of, sentences_of
from .variants import LETTERS, Sentence

# Judges go by their surnames alone, and a single letter may as well be an initial.
JUDGES = "J", "JJ", "LJ", "LJJ", "CJ", "LCJ", "JA", "JSC", "MR"
MORE_LETTERS = (
    *("DBE", "GBE", "KCB", "KCMG", "CMG", "CVO", "MVO", "BEM", "QPM", "DSO", "DFC", "MNA", "MPP"),
    *("FRSE", "FRSA", "FBA", "FREng", "FMedSci", "FRCP", "FRCS", "FRCPsych", "MRCP", "MRCVS"),
    *("FCA", "ACA", "FCCA", "CFA", "CEng", "MRICS", "FRICS", "DPhil", "MPhil", "MSc", "BSc"),
    *("MBA", "MPH", "LLB", "LLM", "JD", "DDS", "DVM", "PharmD", "FACS", "FACP", "LCSW", "OSB"),
)
AFTER_NAMES = tuple(dict.fromkeys((*LETTERS, *JUDGES, *MORE_LETTERS)))
GIVEN = sorted(People.first_names)
TEMPLATES = (
    "letters & brief@1 & brief@1[-1]",
    "letters & brief@1 & brief@1[1]",
    "letters & brief@1 & like-person[-1]",
    "letters & brief@1 & brief@1[-1] & like-person[-2]",
    "letters & letters[-1] & brief@1",
    "letters[1] & brief@1[1] & brief@1 & brief@1[2]",
    "letters[1] & brief@1[1] & brief@1 & brief@1[-1]",
    "given[-1] & usual-case & like-person & brief@1[-1] & brief@1",
    "given[-1] & usual-case & like-place & brief@1[-1] & brief@1",
    "given[-1] & listed-phrase & brief@1[-1] & brief@1",
)
# Only the attributes at such letters, or at a capitalised word after a given name, get weights.
PARTICULAR = re.compile(r"letters\S*=\d|given\S*=\d.*=Xx & brief@1=Xx$")
# The text has hardly a listed firm with a person's name, such as "Morgan Stanley". So this weight
# is set by hand, as high as leaves "Dr Morgan Stanley" a person.
FIRM = "given[-1]=0 & listed-phrase=organisation last & brief@1[-1]=Xx & brief@1=Xx"
FIRM_WEIGHT = 7.0
LETTERS_SHARE, TOWNS_SHARE = 0.5, 0.6
OPTIONS = Options(c2=0.3, max_iterations=60, all_pairs=True, ends=False, fixed_transitions=True)


def with_letters(sentence: Sentence, random: Random) -> Sentence:
    varied = []
    for words, label in sentence:
        varied.append((words, label))
        if label == "PER":
            common = JUDGES if len(words) == 1 else LETTERS
            comma = [","] * (len(words) > 1 and random.random() < 0.2)
            letters = random.choices((*common * 5, *AFTER_NAMES), k=random.choice((1, 1, 1, 2)))
            varied.append(([*comma, *letters], None))
    return varied


def with_towns(sentence: Sentence, towns: list[str], random: Random) -> Sentence:
    return [
        ([random.choice(GIVEN), random.choice(towns)], label)
        if label == "PER" and len(words) == 2
        else (words, label)
        for words, label in sentence
    ]


def examples(documents: list[ff.Document], held_out: int) -> Iterator[Sentence]:
    """Held-out sentences with names, variants of them, and all others that have such letters."""
    random, listed = Random(0), set(AFTER_NAMES)
    whole = [sentences_of(document) for document in documents]
    runs = (run for document in whole for sentence in document for run in sentence)
    towns = [x[-1] for x, label in runs if label == "LOC" and len(x) < 3 and x[-1].istitle()]
    # Otherwise most would be the few countries that the news is about.
    towns = [town for town, count in Counter(towns).items() for _ in range(min(count, 30) - 1)]
    for number, document in enumerate(whole):
        for sentence in document:
            if any(word.rstrip(".") in listed for words, _ in sentence for word in words):
                yield sentence
            elif number % held_out == 0 and any(label for _, label in sentence):
                yield sentence
                people = any(label == "PER" and words[-1].istitle() for words, label in sentence)
                if people and random.random() < LETTERS_SHARE:
                    yield with_letters(sentence, random)
                if people and random.random() < TOWNS_SHARE:
                    yield with_towns(sentence, towns, random)


def finished(tagger: ff.Tagger, documents: list[ff.Document], held_out: int) -> ff.Tagger:
    """The tagger with those features. Every `held_out`-th document is new to its CRF."""
    model = tagger.model
    crf, share = (model.chain, 1 - model.share) if isinstance(model, Summed) else (model, 1.0)
    batch = batch_of([document_of([each]) for each in examples(documents, held_out)], None)
    # The table looks a word up as it is, and with a full stop only in lower case.
    letters = word_table("letters", {x: [str(min(len(x), 2))] for x in (*AFTER_NAMES, "esq")})
    tables = {"letters": letters, "given": word_table("given", {name: ["1"] for name in GIVEN})}
    encoder = replace(crf.encoder, lexicons={**crf.encoder.lexicons, **tables})
    encoder, old = encoder.with_templates(TEMPLATES).extended(batch, min_count=2)
    kept = np.zeros(encoder.count, np.bool_)
    for attribute in range(encoder.firsts[-len(TEMPLATES) - 1], encoder.count):
        kept[attribute] = bool(PARTICULAR.match(encoder.name(attribute)))
    gold, attributes = (
        gold_spans(batch).path(model.tags, len(batch)),
        encoder.only(kept).encode(batch),
    )
    new = fit_chain(attributes, gold, model.tags, OPTIONS, base=model.lattice(batch)).states
    firm = np.array([encoder.name(attribute) == FIRM for attribute in kept.nonzero()[0]])
    new[firm, crf.names.index("E-ORG")] += FIRM_WEIGHT
    kept[old] = True
    weights = replace(crf.weights, states=np.vstack([crf.weights.states, new / share]))
    crf = Crf(crf.names, encoder.only(kept), weights)
    return replace(tagger, model=replace(model, chain=crf) if isinstance(model, Summed) else crf)


def unfinished(crf: Crf) -> Crf:
    """The CRF as it was before `finished`."""
    encoder, own = crf.encoder, slice(-len(TEMPLATES))
    encoder = replace(
        encoder,
        templates=encoder.templates[own],
        entries=encoder.entries[own],
        lexicons={k: x for k, x in encoder.lexicons.items() if k not in ("letters", "given")},
        values={k: x for k, x in encoder.values.items() if k not in ("letters", "given")},
    )
    return Crf(crf.names, encoder, replace(crf.weights, states=crf.weights.states[: encoder.count]))
