"""The models that a worker holds, and the choice among them."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from farfield.errors import unknown
from farfield.server.errors import Refusal
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import load

LOADED: dict[str, Tagger] = {}


@dataclass(frozen=True)
class Offer:
    """What the main process knows of a model. `kind` is "references", "resume" or "text"."""

    name: str
    kind: str
    labels: tuple[str, ...]


def kind_of(tagger: Tagger) -> str:
    return tagger.task if tagger.task in ("references", "resume") else "text"


def load_all(sources: Mapping[str, str]) -> dict[str, Offer]:
    LOADED.update({name: load(source) for name, source in sources.items()})
    # Models last as long as the process, so the collector need not search them again and again.
    gc.freeze()
    return {name: Offer(name, kind_of(each), each.labels) for name, each in LOADED.items()}


@lru_cache(maxsize=4)
def taught(path: str) -> Tagger:
    """A model that the page saved. Such a file is never written again."""
    return load(path)


def choose(offers: Mapping[str, Offer], name: str | None, kind: str) -> str:
    """The model of this name, or the first of a kind. Any model can tag plain text."""
    if name is None:
        fitting = [offer.name for offer in offers.values() if offer.kind == kind]
        if not fitting and kind != "text":
            raise Refusal(501, f"this server has no {kind} model. Name one when you start it.")
        return (fitting or list(offers))[0]
    if name not in offers:
        raise Refusal(400, str(unknown("model", name[:80], offers)))
    if kind not in ("text", offers[name].kind):
        raise Refusal(400, f"{name} is not a {kind} model.")
    return name
