"""Which lines look like section headings, and of which section."""

import re
from collections import Counter
from collections.abc import Sequence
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
_WORDS = re.compile(r"[^\W\d_]+|[&/,+]")
_SPACED = re.compile(r"(?<!\w\w)(?<=\w) (?=\w(?!\w))")
_MARKS = re.compile(r"[#=*_\[<~-]*")
_INLINE = re.compile(r"([^:\t]{4,40}?)(?::\s|\t| {3})\s*(?=\S)")
RULE = re.compile(r"(?:[-=_~*─━═—–·.] ?){3,}")
BULLET = re.compile(r"(?:[•◦▪▫■□●○◆◇►▸▹➢➤➔→✓✔❖‣⁃·∙\ue000-\uf8ff]\s*|(?:[-–—*+>o]|\d{1,2}[.)])\s+)")


@dataclass(frozen=True)
class Heading:
    """`sure`: the words alone make it a heading."""

    section: str
    sure: bool


@lru_cache(maxsize=4096)
def heading_of(line: str) -> Heading | None:
    """The section that a line would name if it were a heading."""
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


def inline_heading(line: str) -> tuple[Heading, int] | None:
    """A heading that shares its line with the section's text, and where that text begins."""
    found = _INLINE.match(line)
    heading = found and not BULLET.match(line) and heading_of(found[1])
    return (heading, found.end()) if found and heading and heading.sure else None


def _style(line: str, following: str) -> tuple[str, bool, bool]:
    marks = _MARKS.match(line)
    mark = "bullet" if BULLET.match(line) else marks[0][:3] if marks else ""
    return mark or "underlined" * bool(RULE.fullmatch(following)), line.isupper(), line[-1] == ":"


def judge_headings(lines: Sequence[str], after_blank: Sequence[bool]) -> list[str | None]:
    """For each line of a résumé, "SECTION EVIDENCE" if it could be a heading.

    One résumé sets all its headings alike, so the sure ones show what the others look like.
    """
    found = [heading_of(line) for line in lines]
    styles = list(map(_style, lines, [*lines[1:], ""]))
    votes: Counter[tuple[str, bool, bool]] = Counter()
    spaced = []
    for at, heading in enumerate(found):
        if heading and heading.sure:
            votes[styles[at]] += 3 if heading.section in ("experience", "education") else 1
            spaced.append(after_blank[at])
    usual = max(votes, key=votes.__getitem__, default=None)
    blanks = 2 * sum(spaced) > len(spaced)
    shared = "gutter" if len(spaced) < 2 else "inline"
    judged: list[str | None] = []
    for line, heading, style, blank in zip(lines, found, styles, after_blank, strict=True):
        alike = style == usual
        marked = alike and (bool(style[0]) or (any(style) and blank >= blanks))
        if heading and heading.sure:
            judged.append(f"{heading.section} {'sure' if alike else 'unlike'}")
        elif inline := inline_heading(line):
            judged.append(f"{inline[0].section} {shared}")
        elif heading and (marked or (alike and blank >= blanks)):
            judged.append(
                f"{heading.section} {'marked' if marked else 'spaced' * blanks or 'weak'}"
            )
        elif marked and len(line) < 45 and not re.search(r"\d\d|\t", line):
            judged.append(f"unknown {'marked' if style[0] else 'weak'}")
        else:
            judged.append(None)
    return judged
