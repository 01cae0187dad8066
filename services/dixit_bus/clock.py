"""The only clocks that a service reads, so that a simulation can turn them."""

import time
from datetime import UTC, datetime


def now() -> datetime:
    """The wall clock. It can be set, in either direction."""
    return datetime.fromtimestamp(time.time(), UTC)


def elapsed() -> float:
    """Seconds from some moment. It cannot be set, but stops while the machine sleeps."""
    return time.monotonic()
