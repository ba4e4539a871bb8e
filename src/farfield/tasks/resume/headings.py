"""Which lines look like section headings, and of which section."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from farfield.tasks.resume.vocabulary import by_word

# A word marked ? is as often a skill or a subheading, unless another word of a heading is with it.
_KEYS = by_word(
    experience="""experience experiences employment history internships positions appointments
        career? work? background? employers? assignments? placements? rotations?""",
    education="""education educational academics degrees schooling studies? coursework? academic?
        training?""",
    skills="""skills skill skillset highlights qualifications competencies competences expertise
        proficiencies strengths technologies abilities capabilities specialties specialities
        toolbox toolkit stack? tools? software? knowledge? attributes? proficiency?""",
    summary="""summary profile objective objectives overview about statement focus? goal? bio?
        intro?""",
    accomplishments="""accomplishments achievements awards honors honours distinctions prizes
        recognition? scholarships? fellowships? grants?""",
    activities="""activities affiliations memberships volunteer volunteering voluntary
        involvement extracurricular extracurriculars curricular associations? organizations?
        organisations? leadership? community? service? societies? membership? outreach?""",
    certifications="""certifications certificates licenses licences licensure credentials
        accreditations certification? courses? registrations? registration? tickets?""",
    languages="languages language?",
    interests="interests hobbies pastimes",
    projects="projects project? portfolio? source?",
    contact="contact contacts details links?",
    other="""references referees publications presentations talks patents declaration
        information? miscellaneous other? availability? conferences? exhibitions?""",
)
_MODIFIERS = frozenset(
    """professional work relevant related selected select key core technical additional other
    career personal executive areas area of my me recent previous prior past earlier further
    computer it notable major industry military teaching research clinical job side open extra co
    soft hard special foreign spoken general business continuing development programming tech
    info and the in""".split()  # noqa: SIM905
)
# Phrases whose last key word would mislead.
_PHRASES = tuple(
    (re.compile(pattern), section)
    for pattern, section in (
        (r"volunt|extra ?curric|community|leadership experience|campus", "activities"),
        (r"^(\w+ )?projects? (experience|work|highlights|history)", "projects"),
        (r"^(educational|academic) (background|history|qualif|experience|details)", "education"),
        (r"^education ", "education"),
        (r"(programming|computer) languages|^skills? |^technical (summary|profile)", "skills"),
        (r"^language ", "languages"),
        (r"military (service|background)|^(experience|employment) (details|highl)", "experience"),
        (r"^career highlights", "accomplishments"),
        (r"^(contact|personal) (info|data)", "contact"),
        (r"^additional details", "other"),
        (r"^(professional|continuing) (development|education|training)", "certifications"),
    )
)
# Without accents. Publications had no section of their own when the English keys were fixed.
_MORE_KEYS = by_word(
    experience="""berufserfahrung berufserfahrungen werdegang erfahrung erfahrungen berufspraxis
        praktika arbeitserfahrung parcours stages emplois experiencia trayectoria practicas
        historial professionnelle professionnelles""",
    education="""ausbildung bildung studium schulbildung bildungsweg akademischer schulischer schule
        formation formations etudes diplomes cursus scolarite educacion formacion estudios
        academicos academique""",
    skills="""kenntnisse fahigkeiten kompetenzen starken qualifikationen fachkenntnisse informatique
        atouts savoir principales habilidades aptitudes competencias conocimientos informatica""",
    summary="""zusammenfassung profil kurzprofil mich berufsziel propos objectif perfil extracto
        resumen objetivo sobre""",
    accomplishments="""auszeichnungen preise stipendien erfolge prix realisations premios logros
        reconocimientos""",
    activities="""ehrenamt ehrenamtliche ehrenamtliches engagement mitgliedschaften benevolat
        associative activites voluntariado actividades""",
    certifications="""zertifikate zertifizierungen weiterbildung weiterbildungen fortbildung
        fortbildungen certificats certificaciones certificados cursos""",
    languages="sprachen sprachkenntnisse fremdsprachen langues linguistiques idiomas lenguas",
    interests="interessen hobbys freizeit interet interets dinteret loisirs intereses aficiones",
    projects="projekte projekterfahrung projets proyectos",
    publications="publications papers publikationen veroffentlichungen publicaciones",
    contact="""kontakt kontaktdaten personliche coordonnees personnelles contacto contactar
        personales""",
    other="""referenzen sonstiges vortrage divers complementaires referencias otros adicional
        clearance""",
)
_MORE_MODIFIERS = frozenset(
    """und beruflicher berufliche praktische edv top uber daten angaben tatigkeiten ausgewahlte
    weitere besondere et de experience experiences professionnel competences techniques centres
    faire vie informations personnels continue laboral profesional academica complementaria datos
    mi informacion tecnicas conference journal peer reviewed security""".split()  # noqa: SIM905
)
_WORDS = re.compile(r"[^\W\d_]+|[&/,+]")
_SPACED = re.compile(r"(?<!\w\w)(?<=\w) (?=\w(?!\w))")
_INLINE = re.compile(r"([^:\t]{4,40}?)(?::\s|\t| {3})\s*(?=\S)")
HEADING_MARK = "## "
BULLET = re.compile(r"(?:[•◦▪▫■□●○◆◇►▸▹➢➤➔→✓✔❖‣⁃·∙\ue000-\uf8ff]\s*|(?:[-–—*+>o]|\d{1,2}[.)])\s+)")


@dataclass(frozen=True)
class Heading:
    """`sure`: the words alone make it a heading."""

    section: str
    sure: bool


@lru_cache(maxsize=4096)
def heading_of(line: str) -> Heading | None:
    """Return the section that an English line would name if it were a heading."""
    if len(line) > 70 or line.endswith((".", ",")) or re.search(r"\d\d", line):
        return None
    words = _WORDS.findall(_SPACED.sub("", line).lower())
    if len(words) == 1 and words[0] not in _KEYS:
        words = _unglued(words[0])
    words = [word if word.isalpha() else "and" for word in words]
    keys = [_KEYS.get(word) or _KEYS.get(f"{word}?") for word in words]
    strange = sum(not key and word not in _MODIFIERS for word, key in zip(words, keys, strict=True))
    if not 0 < len(words) <= 6 or strange > 2:
        return None
    first = words.index("and") if "and" in words and any(keys[: words.index("and")]) else None
    phrase = " ".join(words[:first])
    phrased = next((section for pattern, section in _PHRASES if pattern.search(phrase)), None)
    section = phrased or next(filter(None, reversed(keys[:first])), None)
    if section is None or (strange and not keys[-1] and not keys[0]):
        return None
    if phrase == "summary of qualifications":
        section = "summary"
    sure = any(word in _KEYS for word in words) or (
        len(words) > 1 and bool(phrased or words[0] in ("career", "professional", "additional"))
    )
    lower = line.lstrip("#*=_[ ")[:1].islower()
    return Heading(section, sure and not strange and not lower)


def _unglued(word: str) -> list[str]:
    """Letter-spaced headings lose the gap between their words."""
    for cut in range(3, min(len(word), 20)):
        if word[cut:] in _KEYS and word[:cut] in _MODIFIERS:
            return [word[:cut], word[cut:]]
    return [word]


@lru_cache(maxsize=4096)
def section_named(line: str) -> Heading | None:
    """Return the section that a line would name, in English, German, French or Spanish."""
    if len(line) > 70 or re.search(r"\d\d|[.,]$", line):
        return None
    plain = unicodedata.normalize("NFD", _SPACED.sub("", line).lower()).encode("ascii", "ignore")
    words = re.findall(r"[a-z]{2,}", plain.decode())
    keys = [_MORE_KEYS[word] for word in words if word in _MORE_KEYS]
    known = all(
        word in _MORE_KEYS or word in _MORE_MODIFIERS or word in _MODIFIERS for word in words
    )
    english = heading_of(line)
    if not keys or not known:
        return english
    # The first key word decides, but "formation continue" and the like are courses.
    further = keys[0] == "education" and {"continue", "complementaria"} & {*words}
    return Heading("certifications" if further else keys[0], not line[0].islower())


@lru_cache(maxsize=4096)
def loosely_named(line: str) -> Heading | None:
    """As `section_named`, whatever the first letter's case and the accents, as in "expérience"."""
    line = line[0].upper() + line[1:]
    plain = "".join(
        x for x in unicodedata.normalize("NFD", line[:71]) if not unicodedata.combining(x)
    )
    return section_named(line) or section_named(plain)


def inline_section(
    line: str, named: Callable[[str], Heading | None] = section_named
) -> tuple[Heading, int] | None:
    """Return a heading that shares its line with the section's text, and where that begins."""
    found = _INLINE.match(line)
    heading = found and not BULLET.match(line) and named(found[1])
    return (heading, found.end()) if found and heading and heading.sure else None
