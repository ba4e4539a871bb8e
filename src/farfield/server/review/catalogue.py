"""What the page offers: the models given at start, sets of labels, and what was taught to each."""

import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from farfield.core.document import Span
from farfield.errors import FarfieldError, unknown
from farfield.pipeline.analysis import Known
from farfield.server.errors import Refusal
from farfield.server.models import TEXT, Offer
from farfield.server.review.edits import check_label
from farfield.server.review.folder import Folder, stamp_of
from farfield.server.review.record import Review
from farfield.server.review.store import Store
from farfield.tasks.loading import BUNDLED


@dataclass(frozen=True)
class Choice:
    """The latest model that was taught, whether it is in use, and the labels that it knows."""

    file: str
    in_use: bool = True
    labels: tuple[str, ...] = ()


class Current(NamedTuple):
    """A review with its model and labels, and the versions of its line and of a taught model."""

    review: Review
    saved: str
    model: str

    @property
    def version(self) -> str:
        return f"{self.saved}/{self.model}"


class Catalogue:
    """A choice outlasts the documents that it was taught on, and the server."""

    def __init__(self, given: Mapping[str, Offer], store: Store, folder: Folder) -> None:
        self.given, self._store, self._folder = given, store, folder
        self._lock = threading.Lock()
        self.choices = {name: Choice(**saved) for name, saved in folder.choices().items()}
        for review, _ in store.reviews().values():
            if review.taught and (name := self.model_of(review)) not in self.choices:
                self.choices[name] = choice = Choice(Path(review.taught).name, True, review.labels)
                with suppress(FarfieldError):
                    self.choose(name, choice)

    def offers(self) -> dict[str, Offer]:
        """Return each by its name, with the labels that people have added."""
        offers = dict(self.given)
        taught = [(name, x.labels) for name, x in self.choices.items() if x.labels]
        reviews = (r for r, _ in self._store.reviews().values())
        marked = [
            (name, r.labels)
            for r in reviews
            if (name := self.model_of(r)) in offers or not r.for_pipeline
        ]
        for name, labels in dict.fromkeys((name, tuple(own)) for name, own in (*taught, *marked)):
            offer = offers.setdefault(name, Offer(name, TEXT, (), ()))
            if offer.takes_any_label:
                offers[name] = replace(offer, marks=tuple(dict.fromkeys((*offer.marks, *labels))))
        return offers

    def offer(self, name: str) -> Offer:
        if name not in (offers := self.offers()):
            raise Refusal(400, str(unknown("model", name[:80], offers)))
        return offers[name]

    def new_offer(self, name: str, labels: Iterable[str]) -> Offer:
        """Return a set of labels that has no model yet."""
        for label in (name, *(labels := tuple(dict.fromkeys(labels)))):
            check_label(label)
        used = {*BUNDLED, *self.offers(), *(r.model for r, _ in self._store.reviews().values())}
        if name.casefold() in map(str.casefold, used):
            raise Refusal(409, f"there is a model {name!r} already. Choose another name.")
        return Offer(name, TEXT, (), labels)

    def model_of(self, review: Review) -> str:
        """A set of labels stays one, even if a pipeline of its name is served now."""
        offer = self.given.get(review.model)
        is_other = offer and offer.is_pipeline and not review.for_pipeline
        return f"{review.model} (labels)" if is_other else review.model

    def documents(self, name: str) -> list[Current]:
        offer, saved = self.offer(name), self._store.reviews().values()
        return [self._current(r, v, offer) for r, v in saved if self.model_of(r) == name]

    def document(self, id: str) -> Current:
        review, version = self._store.get(id)
        if (offer := self.offers().get(self.model_of(review))) is None:
            raise Refusal(409, f"this document needs the model {review.model}. Start with that.")
        return self._current(review, version, offer)

    def taught(self, name: str) -> str | None:
        """Return the path of the model that stands in for one, if any does."""
        if (choice := self.choices.get(name)) and choice.in_use and self._path(choice).is_file():
            return str(self._path(choice))
        return None

    def choose(self, name: str, choice: Choice | None) -> None:
        with self._lock:
            choices = {x: each for x, each in (self.choices | {name: choice}).items() if each}
            self._folder.save_choices({x: asdict(each) for x, each in choices.items()})
            self.choices = choices

    def rename(self, name: str, old: str, new: str) -> None:
        """Rename a label in all of a model's documents. What was taught has the old name."""
        offer, fixed = self.offer(name), self.given[name].marks if name in self.given else ()
        check_label(new)
        if old not in offer.marks or old in fixed:
            raise Refusal(400, f"only a label that you added can be renamed, and not {old!r:.60}.")
        if new in offer.marks:
            raise Refusal(409, f"there is a label {new!r} already. Choose another name.")

        def renamed(spans: Iterable[Span]) -> tuple[Span, ...]:
            return tuple(replace(s, label=new) if s.label == old else s for s in spans)

        labels = tuple(new if label == old else label for label in offer.marks)
        documents, changed = self.documents(name), []
        for review, _, _ in documents:
            spans, links, kept = review.anchors
            anchors = Known(renamed(spans), links, renamed(kept))
            changed.append(replace(review, labels=labels, anchors=anchors))
        self._store.save(changed, seen={each.review.id: each.saved for each in documents})
        if name in self.choices:
            self.choose(name, None)

    def listed(self) -> list[dict[str, Any]]:
        found = []
        for name, offer in self.offers().items():
            choice, is_given = self.choices.get(name), name in self.given
            own = [x for x in offer.marks if not is_given or x not in self.given[name].marks]
            facts: dict[str, Any] = {"name": name, "title": offer.title, "formats": offer.formats}
            facts |= {"own": own, "given": is_given, "joins": offer.kind != TEXT}
            if choice:
                gone = not self._path(choice).is_file()
                facts["taught"] = {"file": choice.file, "used": choice.in_use, "gone": gone}
            documents = [
                {"id": each.review.id, "name": each.review.name, "version": each.version}
                for each in self.documents(name)
            ]
            found.append(facts | {"documents": documents})
        return found

    def _path(self, choice: Choice) -> Path:
        return self._store.path.with_name(Path(choice.file).name)

    def _current(self, review: Review, saved: str, offer: Offer) -> Current:
        taught = self.taught(offer.name)
        model = f"{hash(stamp_of(Path(taught))):x}" if taught else ""
        review = replace(review, model=offer.name, labels=offer.marks, taught=taught)
        return Current(review, saved, model)
