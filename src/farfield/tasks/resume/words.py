"""Classes of résumé words in English, German, French and Spanish. Registered views rest on them."""

import gzip
from functools import cache, lru_cache
from importlib.resources import files

from farfield.tasks.resume.dates import MONTH_NUMBERS
from farfield.tasks.resume.vocabulary import CLASSES, by_word, word_class

_MORE = by_word(
    link="der die das und von für mit im zur des du le les et en pour avec el los las del y para",
    at="bei chez",
    month=" ".join(name for name in MONTH_NUMBERS if name not in ("set", "mag")),
    now="heute aktuell seit présent aujourd depuis actualidad presente actual desde",
    unit="""year years yr yrs month months mo mos jahr jahre monat monate ans mois año años mes
        meses""",
    role="""werkstudent werkstudentin praktikant praktikantin entwickler entwicklerin leiter
        leiterin berater beraterin ingenieur mitarbeiter mitarbeiterin geschäftsführer referent
        stagiaire développeur développeuse ingénieur ingénieure chargé chargée responsable directeur
        directrice assistante desarrollador desarrolladora ingeniero ingeniera becario gerente jefe
        jefa analista técnico técnica directora auxiliar cofounder freelancer sde sre candidate
        contributor investor""",
    paper="resume résumé cv curriculum currículum vitae lebenslauf template sample example",
    firm="se kg sas sarl sl spa srl nv",
    school="""fachhochschule berufsschule realschule akademie lycée iut institut collège escuela
        colegio facultad ies tu fh""",
    degree="""diplom dipl abitur staatsexamen magister promotion licence bts dut doctorat diplôme
        baccalauréat maîtrise grado máster licenciatura licenciado doctorado diplomatura maestría
        bachillerato""",
    tongue="""deutsch englisch französisch spanisch muttersprache français anglais allemand
        espagnol courant español inglés francés alemán nativo""",
)
_ROLE_ENDINGS = ("leiter", "leiterin", "entwickler", "berater", "ingenieur", "manager", "kraft",
                 "kaufmann", "kauffrau", "techniker", "assistent", "bearbeiter")  # fmt: skip
_KEPT_IN_SMALL_LETTERS = ("link", "at", "now", "unit", "month")
_LISTED = (("r", "role"), ("n", "region"), ("C", "city"))


@cache
def _lists() -> dict[str, str]:
    """Each line is a word and the lists that it is in; see training/resumes/lists.py.

    Like the words above, the file is part of what a tokeniser and some views are. So it never
    changes, and other lists need a new file and new versions of those names.
    """
    data = gzip.decompress((files("farfield.tasks.resume") / "words-1.txt.gz").read_bytes())
    return dict(line.split(" ") for line in data.decode().splitlines())


def lists_of(word: str) -> str:
    """Return a letter for each list that a word is in: of roles, cities, given names and others."""
    return _lists().get(word.lower(), "-")


@lru_cache(maxsize=1 << 16)
def kind_of(word: str) -> str:
    """Return a listed word's class, or else what its shape and ending suggest."""
    if " " in word:
        return "text"
    kind, lower = word_class(word), word.lower()
    if kind not in ("name", "small", "verb") or (lower in CLASSES and kind != "small"):
        return kind
    lists = lists_of(word)
    listed = next((name for letter, name in _LISTED if letter in lists), None)
    found = _MORE.get(lower) or ("role" if lower.endswith(_ROLE_ENDINGS) else listed)
    if kind == "small":
        return (
            found if found in _KEPT_IN_SMALL_LETTERS else "small-role" if found == "role" else kind
        )
    return found or kind
