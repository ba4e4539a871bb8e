"""What the routes share."""

from collections.abc import Mapping
from dataclasses import dataclass

from farfield.server.models import Offer
from farfield.server.settings import Settings
from farfield.server.workers import Pool


@dataclass(frozen=True)
class Service:
    settings: Settings
    pool: Pool
    offers: Mapping[str, Offer]
