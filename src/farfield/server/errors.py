"""An error that has an HTTP status."""

from farfield.errors import FarfieldError


class Refusal(FarfieldError):
    """A request that is not served. Any other FarfieldError means that its input is unreadable."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message

    def __str__(self) -> str:
        return self.message


def busy() -> Refusal:
    return Refusal(503, "the server is busy. Try again in a moment, or start it with more workers.")
