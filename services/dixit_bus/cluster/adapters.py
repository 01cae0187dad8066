"""Whether an adapter is there: one that is frozen or down is an outage for its players."""

import math
from dataclasses import dataclass

from dixit_bus import clock
from dixit_schemas.adapters import PRESENT_SECONDS, Present
from dixit_schemas.requests import EmptyRequest
from dixit_schemas.subjects import RESERVED

_OUTAGE_SECONDS = 3 * PRESENT_SECONDS


@dataclass
class Heard:
    """When an adapter `first` and last `said` that it was present, by `clock.elapsed`.

    `last` counts its other requests too, and `back` is when its latest outage ended.
    """

    first: float
    said: float
    last: float
    back: float = -math.inf

    @property
    def is_silent(self) -> bool:
        return clock.elapsed() - self.last > _OUTAGE_SECONDS


class Adapters:
    """It knows only those that have said `present`. Any other may just be between two polls."""

    def __init__(self) -> None:
        self.heard: dict[str, Heard] = {}

    async def present(self, adapter: str, _: str, request: EmptyRequest) -> Present:
        if adapter not in RESERVED:
            now = clock.elapsed()
            self.heard.setdefault(adapter, Heard(now, now, now)).said = now
            self.asked(adapter)
        return Present()

    def asked(self, adapter: str) -> None:
        if heard := self.heard.get(adapter):
            if heard.is_silent:
                heard.back = clock.elapsed()
            heard.last = clock.elapsed()
