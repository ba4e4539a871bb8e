"""The bundled models that `farfield serve` offers, and what its page says of each."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Served(NamedTuple):
    """`suits` says, from the export's result for a text, whether the text is of this kind."""

    title: str
    suits: Callable[[Any, str], bool] | None = None


def _is_list(items: Any, text: str) -> bool:
    sure = [item["custom"]["source"] for item in items if item["custom"]["confidence"] > 0.5]
    return len(sure) > 1 and 2 * sum(map(len, sure)) > len(text)


def _is_resume(resume: Any, text: str) -> bool:
    dated = [any(x.get("dates") for x in resume.get(key, ())) for key in ("work", "education")]
    contact = resume.get("basics", {}).keys() & {"email", "phone"}
    return sum(dated) + bool(contact) > 1


SERVED = {
    "references": Served("References", _is_list),
    "paper": Served("A whole paper, and its citations"),
    "entities": Served("Names"),
    "resume": Served("A résumé", _is_resume),
    "lists": Served("A list, from a line that I mark"),
}
