"""Teaching from the corrections, in a process of its own."""

import asyncio
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from farfield import api
from farfield.errors import FarfieldError
from farfield.runtime.logs import logged
from farfield.runtime.workers import Worker, report
from farfield.server.errors import Refusal
from farfield.server.review.record import Review
from farfield.server.workers import answered

_MOST_WARNINGS = 3


def check_teachable(reviews: Sequence[Review]) -> None:
    if not any(review.anchors.spans for review in reviews):
        raise Refusal(400, "there is nothing to teach yet. Correct or accept some spans first.")


def teach(
    reviews: Sequence[Review], source: str | None, corrections: Path, taken: Sequence[str] = ()
) -> dict[str, Any]:
    """Teach, and save the new model beside the corrections unless the old one is kept.

    `taken` are the names of files that models are said to be in, even if they are gone.
    """

    def progress(stage: str, iteration: int, most: int, loss: float) -> None:
        report({"stage": f"Learning: {stage}", "fraction": iteration / most})

    documents = [review.labelled() for review in reviews]
    taught, warnings = logged(partial(api.teach, source, progress=progress), documents)
    result = {"outcome": str(taught), "warnings": list(dict.fromkeys(warnings))[:_MOST_WARNINGS]}
    if taught.kept or taught.model is None:
        return result
    path = _new_file(corrections, taken)
    try:
        taught.model.save(path)
    except BaseException:
        path.unlink()
        raise
    return result | {"file": path.name}


def _new_file(corrections: Path, taken: Sequence[str]) -> Path:
    """Claim a name that no file has: corrections-1.ff, then corrections-2.ff."""
    own = re.compile(re.escape(corrections.stem) + r"-([0-9]+)\.ff")
    found = map(own.fullmatch, (*taken, *(path.name for path in corrections.parent.iterdir())))
    number = max((int(match[1]) for match in found if match), default=0) + 1
    path = corrections.with_name(f"{corrections.stem}-{number}.ff")
    try:
        # A model has words of the documents that it learnt from.
        path.touch(0o600, exist_ok=False)
    except OSError as error:
        raise FarfieldError(f"cannot write {path}: {error.strerror}.") from error
    return path


class Teacher:
    """Runs one teaching at a time. `state` is its progress, and then its result or its error."""

    def __init__(self) -> None:
        self.state: dict[str, Any] = {}
        self._task: asyncio.Task[None] | None = None
        self._worker: Worker | None = None

    def check_idle(self) -> None:
        if self.state.get("running"):
            raise Refusal(409, "a model is being taught already. Wait for it to finish.")

    def start(
        self,
        model: str,
        reviews: list[Review],
        source: str | None,
        corrections: Path,
        taken: Sequence[str] = (),
        choose: Callable[[str], None] = lambda file: None,
    ) -> None:
        """Begin to `teach`. `choose` is given the name of the new model's file."""
        self.check_idle()
        check_teachable(reviews)
        self.state = {"model": model, "running": True, "stage": "Starting", "fraction": 0}
        corrected = [review for review in reviews if review.anchors.spans]
        job = partial(teach, corrected, source, corrections, taken)
        self._task = asyncio.create_task(asyncio.to_thread(self._run, model, job, choose))

    def _run(self, model: str, job: partial[dict[str, Any]], choose: Callable[[str], None]) -> None:
        try:
            self._worker = Worker()
            result = answered(partial(self._worker.call, job, None, self.state.update))
            if "file" in result:
                choose(result["file"])
        except (FarfieldError, OSError) as error:
            result = {"error": str(error)}
        self.close()
        self.state = {"model": model, **result}

    async def finish(self) -> None:
        if self._task:
            await self._task

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
