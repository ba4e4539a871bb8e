"""What the service is started with."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path

from farfield.errors import FarfieldError


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`seconds` limits each of a request's upload, its wait for a worker, and its work."""

    models: tuple[str, ...] = ()
    host: str = "127.0.0.1"
    port: int = 8070
    corrections: Path = Path("corrections.jsonl")
    token: str | None = None
    workers: int = 2
    queue: int = 32
    seconds: float = 60
    megabytes: float = 50

    def __post_init__(self) -> None:
        if not (self.token or is_loopback(self.host)):
            raise FarfieldError(f"a service on {self.host} needs a token.")
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise FarfieldError("the token must be printable ASCII, which a header can hold.")

    def sources(self) -> dict[str, str]:
        """Where each model is loaded from, by the name that requests use: its file's stem."""
        named: dict[str, str] = {}
        for model in self.models:
            name = model if model.startswith("hf:") else Path(model).stem
            if named.setdefault(name, model) != model:
                raise FarfieldError(
                    f"{named[name]} and {model} would both be called {name}. Rename one of them."
                )
        return named


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
