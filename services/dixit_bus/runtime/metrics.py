"""What a service counts, for Prometheus. No label names a game."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

_REQUEST_SECONDS = Histogram(
    "dixit_request_seconds",
    "Time to answer a request, by its kind.",
    ["kind"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
REFUSALS = Counter("dixit_refusals", "Refused requests, by code.", ["code"])
CONFLICTS = Counter("dixit_append_conflicts", "Appends that lost a race and were decided again.")
UNREADABLE = Counter("dixit_unreadable_logs", "Times that a game's log could not be read.")
FAILED_TASKS = Counter("dixit_failed_tasks", "Background tasks that failed.")
FOLLOWING = Gauge("dixit_following", "1 while this instance follows the log.")
FOLLOWED_TO = Gauge("dixit_followed_sequence", "The last stream sequence that this instance saw.")
IN_MEMORY = Gauge("dixit_games_in_memory", "Games that this instance holds in memory.")


@cache
def request_seconds(kind: str) -> Histogram:
    return _REQUEST_SECONDS.labels(kind)
