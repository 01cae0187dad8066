"""How services write their logs: to standard error, as text or, with DIXIT_LOG=json, as JSON."""

import os
import sys

import structlog


def speak_as(service: str) -> None:
    """Holds for every task that is started from here on."""
    structlog.contextvars.bind_contextvars(service=service)


def configure() -> None:
    as_json = os.environ.get("DIXIT_LOG") == "json"
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            # Plain tracebacks: the pretty ones show local variables, and so hands and tokens.
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer()
            if as_json
            else structlog.dev.ConsoleRenderer(
                colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
            ),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(
            os.environ.get("DIXIT_LOG_LEVEL", "warning").lower()
        ),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
