"""Training on the corrections, in a process of its own, with a test on some that are held out."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, cast

from farfield.api import load, train
from farfield.core.document import Span
from farfield.errors import FarfieldError
from farfield.runtime.workers import Worker, report
from farfield.server.errors import Refusal
from farfield.server.review.kinds import KINDS, tagged_by
from farfield.server.review.record import Review
from farfield.server.workers import answered
from farfield.tagger.correcting.spans import Cover, is_blank
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.items.types import TYPES

# One part in this many is held out: of the documents if there are that many, else of their lines.
_PARTS = 4


def is_corrected(review: Review) -> bool:
    return bool(review.corrections or any(review.meta.get(TYPES, ())))


def held_out(reviews: Sequence[Review]) -> tuple[list[Review], list[Review]]:
    """The same documents twice: with the corrections to learn from, and with those to test on."""
    if len(reviews) >= _PARTS:
        tested = list(reviews[_PARTS - 1 :: _PARTS])
        return [review for n, review in enumerate(reviews, 1) if n % _PARTS], tested
    learnt, tested, numbers = list[Review](), [], count(1)
    for review in reviews:
        outer = Cover(review.corrections)
        # A span goes with the line on which the outermost correction around it begins.
        starts = [(outer.at(s.start, s.end, 0) or [s])[0].start for s in review.corrections]
        lines = [review.text.count("\n", 0, start) for start in starts]
        out = {line for line in sorted(set(lines)) if next(numbers) % _PARTS == 0}
        for side, wanted in (learnt, False), (tested, True):
            pairs = zip(review.corrections, lines, strict=True)
            spans = tuple(span for span, line in pairs if (line in out) == wanted)
            types = enumerate(review.meta.get(TYPES, ()))
            kept = [kind if (line in out) == wanted else None for line, kind in types]
            side.append(_with(review, spans, kept))
    return learnt, tested


def _with(review: Review, spans: tuple[Span, ...], types: list[str | None]) -> Review:
    return replace(
        review, corrections=spans, meta={**review.meta, **({TYPES: types} if types else {})}
    )


def errors(tagger: Tagger | None, reviews: Sequence[Review]) -> tuple[int, int]:
    """How many corrections a model gets wrong without seeing them, and how many there are."""
    wrong = total = 0
    for review in reviews:
        types = review.meta.get(TYPES, ())
        tagged = tagged_by(tagger, _with(review, (), [None] * len(types)))
        found, cover = set(tagged.spans), Cover(tagged.spans)
        verdicts = [
            not cover.at(s.start, s.end, s.label.count("/")) if is_blank(s) else s in found
            for s in review.corrections
            if not is_blank(s) or any(map(str.isalnum, s.text))
        ]
        verdicts += [kind == tagged.meta[TYPES][n] for n, kind in enumerate(types) if kind]
        wrong, total = wrong + verdicts.count(False), total + len(verdicts)
    return wrong, total


def _trained(reviews: Sequence[Review], start: Tagger | None, step: str) -> Tagger:
    def progress(stage: str, iteration: int, most: int, loss: float) -> None:
        report({"stage": f"{step}: {stage}", "fraction": iteration / most})

    documents = [
        replace(KINDS[r.kind].document(r), spans=r.training_spans(r.corrections))
        for r in reviews
        if is_corrected(r)
    ]
    return cast(Tagger, train(documents, start=start, progress=progress))


def teach(reviews: Sequence[Review], source: str | None, corrections: Path) -> dict[str, Any]:
    """Train twice: without the held-out corrections, to test, and then on all, to save."""
    start = None if source is None else load(source)
    learnt, tested = held_out(reviews)
    before, total = errors(start, tested)
    result: dict[str, Any] = {"heldOut": 0}
    if total and any(not is_blank(span) for review in learnt for span in review.corrections):
        after, _ = errors(_trained(learnt, start, "Testing"), tested)
        result = {"heldOut": total, "wrongBefore": before, "wrongAfter": after}
    tagger = _trained(reviews, start, "Learning from all")
    path = _new_file(corrections)
    try:
        tagger.save(path)
    except BaseException:
        path.unlink()
        raise
    return result | {"file": path.name}


def _new_file(corrections: Path) -> Path:
    """Claim a name that no file has: corrections-1.ff, then corrections-2.ff."""
    own = re.compile(re.escape(corrections.stem) + r"-([0-9]+)\.ff")
    found = (own.fullmatch(path.name) for path in corrections.parent.iterdir())
    number = max((int(match[1]) for match in found if match), default=0) + 1
    path = corrections.with_name(f"{corrections.stem}-{number}.ff")
    try:
        path.touch(exist_ok=False)
    except OSError as error:
        raise FarfieldError(f"cannot write {path}: {error.strerror}.") from error
    return path


class Teacher:
    """Runs one teaching at a time. `state` is its progress, and then its result or its error."""

    def __init__(self) -> None:
        self.state: dict[str, Any] = {}
        self._task: asyncio.Task[None] | None = None
        self._worker: Worker | None = None

    def start(self, model: str, reviews: list[Review], source: str | None, file: Path) -> None:
        if self._task and not self._task.done():
            raise Refusal(409, "a model is being taught already. Wait for it to finish.")
        if not any(not is_blank(s) for r in reviews for s in r.corrections) and not any(
            any(review.meta.get(TYPES, ())) for review in reviews
        ):
            raise Refusal(400, "there is nothing to learn yet. Mark or accept some spans first.")
        self.state = {"model": model, "running": True, "stage": "Starting", "fraction": 0}
        job = partial(teach, list(filter(is_corrected, reviews)), source, file)
        self._task = asyncio.create_task(asyncio.to_thread(self._run, model, job))

    def _run(self, model: str, job: partial[dict[str, Any]]) -> None:
        try:
            self._worker = Worker()
            call = partial(self._worker.call, job, None, self.state.update)
            self.state = {"model": model, **answered(call)}
        except (FarfieldError, OSError) as error:
            self.state = {"model": model, "error": str(error)}
        finally:
            self.close()

    async def finish(self) -> None:
        if self._task:
            await self._task

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
