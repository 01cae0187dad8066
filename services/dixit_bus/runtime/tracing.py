"""OpenTelemetry traces: one for each command or deadline, and all that the services do about it.

Nothing is passed along or stored. Each service derives the trace's id from the game and the number
of the commit that began it, and so does the gateway from its `Accepted`. A span holds no game's id,
which is an invitation, and nothing that a player sent.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import structlog

from dixit_schemas.commit import Commit
from dixit_schemas.events import DeadlinePassed

if TYPE_CHECKING:
    from dixit_bus.runtime.spans import Spans

_ENDPOINTS = "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"

# None while tracing is off.
spans: "Spans | None" = None


@contextmanager
def as_configured() -> Iterator[None]:
    global spans
    switched_off = os.environ.get("OTEL_TRACES_EXPORTER") == "none"
    if any(map(os.environ.get, _ENDPOINTS)) and not switched_off:
        try:
            from dixit_bus.runtime.spans import Spans

            spans = Spans()
        except ImportError:
            structlog.get_logger().warning("no traces are sent: install dixit-host[tracing]")
    try:
        yield
    finally:
        if spans:
            spans.close()


def begins_a_trace(commit: Commit[Any]) -> bool:
    return commit.cause is not None or isinstance(commit.events[0], DeadlinePassed)
