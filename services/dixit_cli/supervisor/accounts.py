"""The NATS accounts of a host. infra/nats/ has the same layout for an operator's own server.

Permissions alone would not do. A service answers to whatever reply subject a request names, so in
a shared account an adapter could have an answer put in the log, or on another's feed.
"""

from typing import Any

from dixit_schemas import subjects
from dixit_schemas.credentials import Registration

Account = dict[str, Any]

HOST = "HOST"
BOTS = "BOTS"
ADAPTER_PREFIX = "ADAPTER_"
# Users' names are shared by all accounts, and no adapter's name has an underscore.
HOST_USER = "dixit_host"

# What the host asks of every service.
_ASKED_OF_BOTS = (subjects.health(subjects.OPERATOR, subjects.BOTS), "dixit.ops.report.*.bots")


def host(password: str) -> Account:
    return {
        "jetstream": "enabled",
        "users": [{"user": HOST_USER, "password": password}],
        "exports": [{"service": "dixit.api.>"}, {"stream": "dixit.feed.>"}],
        "imports": [{"service": {"account": BOTS, "subject": asked}} for asked in _ASKED_OF_BOTS],
    }


def bots(password: str) -> Account:
    account = _narrow(subjects.BOTS, password, all_games=False)
    account["users"][0]["permissions"]["allow_responses"] = True
    account["exports"] = [{"service": asked, "accounts": [HOST]} for asked in _ASKED_OF_BOTS]
    return account


def adapter(registration: Registration) -> tuple[str, Account]:
    account = _narrow(registration.name, registration.bcrypt, registration.all_games)
    return ADAPTER_PREFIX + registration.name, account


def _narrow(name: str, password: str, all_games: bool) -> Account:
    requests, feeds = [f"dixit.api.{name}.>"], [f"dixit.feed.{name}.>"]
    if all_games:
        requests.append(subjects.ask_host(subjects.ALL, "games"))
        feeds.append(f"dixit.feed.{subjects.ALL}.>")
    return {
        # The server adds imports of its own to every account, such as the JetStream API.
        "users": [{"user": name, "password": password, "permissions": {"publish": requests}}],
        "imports": [
            *({"service": {"account": HOST, "subject": subject}} for subject in requests),
            *({"stream": {"account": HOST, "subject": subject}} for subject in feeds),
        ],
    }
