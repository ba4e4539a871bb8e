"""The pages on which a work is cited, which LaTeX can print after its reference."""

import random
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

import farfield as ff

# For one page, and for several.
_FORMS = {
    "en": (
        ("{}", "{}"),
        ("(cit. on p. {})", "(cit. on pp. {})"),
        ("(Cited on page {})", "(Cited on pages {})"),
        ("Cited on page {}.", "Cited on pages {}."),
        ("(page {})", "(pages {})"),
        ("[p. {}]", "[pp. {}]"),
        ("↑{}", "↑{}"),
    ),
    "de": (
        ("(siehe S. {})", "(siehe S. {})"),
        ("(Zitiert auf Seite {})", "(Zitiert auf den Seiten {})"),
    ),
    "fr": (("(cf. p. {})", "(cf. p. {})"), ("(Cité en page {})", "(Cité en pages {})")),
    "es": (
        ("(vid. pág. {})", "(vid. págs. {})"),
        ("(Citado en la página {})", "(Citado en las páginas {})"),
    ),
    "it": (("(cit. a p. {})", "(cit. alle pp. {})"),),
    "pt": (
        ("Citado na página {}.", "Citado {n} vezes nas páginas {}."),
        ("Citado na p. {}.", "Citado nas pp. {}."),
        ("Citado {n} vez na página {}.", "Citado {n} vezes nas páginas {}."),
        ("(ver p. {})", "(ver pp. {})"),
    ),
    "ru": (("(цит. на с. {})", "(цит. на с. {})"),),
}
_AND = {"en": " and ", "de": " und ", "fr": " et ", "es": " y ", "it": " e ", "pt": " e "}
# The usual template of Brazilian theses prints them unless told not to.
_SHARES = {"pt": 0.35, "en": 0.06}
_USUAL_SHARE = 0.08


def with_back_references(document: ff.Document) -> ff.Document:
    """Some rendered lists, with a note after each reference. The others stay as they are."""
    rng = random.Random(document.text)
    language = next((part for part in str(document.id).split("/") if part in _FORMS), "")
    if not language or rng.random() > _SHARES.get(language, _USUAL_SHARE):
        return document
    forms, last = rng.choice(_FORMS[language]), rng.choice((", ", _AND.get(language, ", ")))
    lines, notes = document.text.split("\n"), []
    for line in lines:
        *pages, final = map(
            str, sorted(rng.sample(range(1, 60), rng.choice((1, 1, 1, 2, 2, 3, 5))))
        )
        listed = ", ".join(pages) + last + final if pages else final
        note = forms[bool(pages)].format(listed, n=len(pages) + 1)
        notes.append(f" {note}" if line.endswith(".") else f". {note}")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    shifts = [0, *accumulate(map(len, notes))]

    def moved(start: int, end: int) -> tuple[int, int]:
        shift = shifts[bisect_right(starts, start) - 1]
        return start + shift, end + shift

    spans = [ff.Span(*moved(span.start, span.end), span.label) for span in document.spans]
    for next_start, shift, note in zip(starts[1:], shifts[1:], notes, strict=True):
        end = next_start - 1 + shift
        spans.append(ff.Span(end - len(note.lstrip(". ")), end, "note"))
    meta = {**document.meta, "italics": [moved(*each) for each in document.meta["italics"]]}
    text = "\n".join(map(str.__add__, lines, notes))
    return replace(document, text=text, spans=tuple(spans), meta=meta)
