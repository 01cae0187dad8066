"""Sending spans whose ids are known beforehand. Importing this needs the extra `tracing`."""

import hashlib
import os
from typing import Any

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import SERVICE_NAME, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.sdk.trace.sampling import Decision

from dixit_schemas.commit import Commit
from dixit_schemas.subjects import WEB

_GATEWAY = "gateway"


class _Given(IdGenerator):
    trace_id = span_id = 0

    def generate_trace_id(self) -> int:
        return self.trace_id

    def generate_span_id(self) -> int:
        return self.span_id


class Spans:
    """`root` is the last event of the commit that began the trace. Times are in nanoseconds."""

    def __init__(self) -> None:
        self._processor = BatchSpanProcessor(OTLPSpanExporter())
        self._ids = _Given()
        self._providers: dict[str, TracerProvider] = {}

    def answered(self, id: str, root: int, command: str, began: int) -> None:
        self._send(_GATEWAY, command, began, id, root, own=_GATEWAY, parent=None)

    def stored(self, id: str, root: int, commit: Commit[Any], began: int) -> None:
        events = [type(event).__name__ for event in commit.events]
        # Whether an adapter came through a gateway is not known here.
        cause = commit.cause
        from_the_web = (
            cause and cause.adapter == WEB and commit.service == "game" and commit.number > 1
        )
        parent = root if commit.last_number != root else _GATEWAY if from_the_web else None
        about = {"dixit.events": events, "dixit.first_event": commit.number}
        self._send(commit.service, events[0], began, id, root, commit.last_number, parent, about)

    def close(self) -> None:
        self._processor.shutdown()  # type: ignore[no-untyped-call]

    def _send(
        self,
        service: str,
        name: str,
        began: int,
        id: str,
        root: int,
        own: str | int,
        parent: str | int | None,
        attributes: dict[str, Any] | None = None,
    ) -> None:
        provider, above = self._provider(service), trace.INVALID_SPAN
        self._ids.trace_id, self._ids.span_id = _derived(16, id, root), _derived(8, id, root, own)
        if parent is not None:
            # A ratio's verdict follows from the trace's id, so every service comes to the same.
            verdict = provider.sampler.should_sample(None, self._ids.trace_id, name).decision
            flags = trace.TraceFlags(verdict is Decision.RECORD_AND_SAMPLE)
            context = trace.SpanContext(
                self._ids.trace_id, _derived(8, id, root, parent), True, flags
            )
            above = trace.NonRecordingSpan(context)
        within = trace.set_span_in_context(above)
        provider.get_tracer("dixit-host").start_span(
            name, within, attributes=attributes, start_time=began
        ).end()

    def _provider(self, service: str) -> TracerProvider:
        if service not in self._providers:
            name = f"{os.environ.get('OTEL_SERVICE_NAME') or 'dixit'}-{service}"
            resource = Resource.create({SERVICE_NAME: name})
            provider = TracerProvider(None, resource, False, id_generator=self._ids)
            provider.add_span_processor(self._processor)
            self._providers[service] = provider
        return self._providers[service]


def _derived(size: int, *parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:size])
