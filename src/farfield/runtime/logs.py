"""Warnings given in a worker, to be logged where its result arrives."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

log = logging.getLogger("farfield")


def logged(function: Callable[[Task], Result], task: Task) -> tuple[Result, list[str]]:
    """Run a task in a worker, and return its result with the warnings that it gave."""
    warnings: list[str] = []
    thread = threading.get_ident()

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return record.thread != thread

    log.addFilter(keep)
    try:
        return function(task), warnings
    finally:
        log.removeFilter(keep)


def replayed(outcome: tuple[Result, list[str]]) -> Result:
    """Log here the warnings that `logged` kept, and return the result."""
    result, warnings = outcome
    for warning in warnings:
        log.warning("%s", warning)
    return result
