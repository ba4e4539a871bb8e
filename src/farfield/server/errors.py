"""An error that has an HTTP status."""

from typing import Any

from farfield.errors import FarfieldError


class Refusal(FarfieldError):
    """A request that is not served. Any other FarfieldError means that its input is unreadable.

    `more` is for the JSON answer to have beside the message.
    """

    def __init__(self, status: int, message: str, more: dict[str, Any] | None = None) -> None:
        super().__init__(status, message, more)
        self.status, self.message, self.more = status, message, more or {}

    def __str__(self) -> str:
        return self.message


def busy() -> Refusal:
    return Refusal(503, "the server is busy. Try again in a moment, or start it with more workers.")
