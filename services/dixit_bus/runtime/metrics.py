"""What a service counts, for Prometheus. No label names a game."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        seconds = Histogram(
            "dixit_request_seconds",
            "Time to answer a request, by its kind.",
            ["kind"],
            buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
            registry=registry,
        )
        self.request_seconds = cache(seconds.labels)

        def counter(name: str, help: str, *labels: str) -> Counter:
            return Counter(f"dixit_{name}", help, labels, registry=registry)

        self.refusals = counter("refusals", "Refused requests, by code.", "code")
        self.conflicts = counter("append_conflicts", "Appends that lost a race.")
        self.unreadable = counter("unreadable_logs", "Times that a log could not be read.")
        self.failed_tasks = counter("failed_tasks", "Background tasks that failed.")

    def gauge(self, name: str, help: str, read: Callable[[], float]) -> None:
        Gauge(f"dixit_{name}", help, registry=self.registry).set_function(read)

    def following(self, following: Callable[[], bool], games: Callable[[], int]) -> None:
        self.gauge("following", "1 while this instance follows the log.", following)
        self.gauge("games_in_memory", "Games that this instance holds in memory.", games)


_UNNAMED = Metrics()
_CURRENT = ContextVar("metrics", default=_UNNAMED)
# Those of the service that started this task. A process may run several.
current = _CURRENT.get


def begin_afresh() -> Metrics:
    _CURRENT.set(Metrics())
    return current()
