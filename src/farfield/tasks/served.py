"""The bundled models that `farfield serve` offers, and what its page says of each."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class Served(NamedTuple):
    """`suits` says, from the export's result for a text, whether the text is of this kind.

    `tabs` has a title and a sentence for the stages that begin a tab, in the order to show them.
    """

    title: str
    suits: Callable[[Any, str], bool] | None = None
    tabs: Mapping[str, tuple[str, str]] = {}


def _is_list(items: Any, text: str) -> bool:
    sure = [item["custom"]["source"] for item in items if item["custom"]["confidence"] > 0.5]
    return len(sure) > 1 and 2 * sum(map(len, sure)) > len(text)


def _is_resume(resume: Any, text: str) -> bool:
    dated = [any(x.get("dates") for x in resume.get(key, ())) for key in ("work", "education")]
    contact = resume.get("basics", {}).keys() & {"email", "phone"}
    # A paper has an e-mail address too, and its dates pass for those of very doubtful jobs.
    return sum(dated) + bool(contact) > 1 and resume["meta"]["confidence"] > 0.3


_REFERENCES = {
    "fields": ("References", ""),
    "finder": ("Lines", "Which lines open a reference or a note, and which continue one."),
    "notes": ("Notes", "The words by which each note cites a work."),
    "citation": ("Cited in notes", "A work's first citation, and each repeat with its link."),
}
_PAPER = {
    "header": ("Header", "The title and the abstract are under Zones."),
    "owner": ("Authors", "Whose each affiliation, e-mail address and ORCID is."),
    "marker": (
        "Citations",
        "A citation is exact, near if its entry has another year or spelling, or unlisted. "
        "None is no citation.",
    ),
    "zones": ("Zones", "What each line outside the reference list belongs to."),
    "outline": ("Outline", "Each heading's level, or the kind of end matter that it opens."),
    "break": ("Breaks", "Whether the text after a float opens a paragraph or resumes one."),
}
_RESUME = {
    "sections": ("Sections", ""),
    "wrapping": ("Lines", "Which lines only continue the one before, and are joined to it."),
}

SERVED = {
    "references": Served("References", _is_list, _REFERENCES),
    "paper": Served("A whole paper, and its citations", tabs=_PAPER | _REFERENCES),
    "entities": Served("Names"),
    "resume": Served("A résumé", _is_resume, _RESUME),
    "lists": Served("A list, from a line that I mark"),
}
