"""How the adapters' commands choose a host and the rules of a new table."""

import functools
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import click

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import connected
from dixit_cli.options import Callback, Target, with_options
from dixit_client import Client
from dixit_rules.presets import PRESETS
from dixit_schemas import limits
from dixit_schemas.commands import CreateGame
from dixit_schemas.rules import RuleChoices

PRESET_SEATS = ", ".join(f"{r.preset} {r.min_players}-{r.max_players}" for r in PRESETS.values())

# Where a host on the operator's own NATS is served, unless it was told otherwise.
_USUAL_GATEWAY = "http://127.0.0.1:8000"
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", re.IGNORECASE)
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 24 * 3600}

create_key_option = click.option(
    "--create-key",
    envvar="DIXIT_CREATE_KEY",
    show_envvar=True,
    metavar="KEY",
    help="The key, if the host asks one of those who open tables.",
)


@dataclass(frozen=True)
class Host:
    """`url` is where its pictures are."""

    client: Client
    url: str


@asynccontextmanager
async def host_at(
    target: Target, url: str | None, credentials: str | None, adapter: str, awaited: bool = True
) -> AsyncIterator[Host]:
    if url:
        if not _ADDRESS.fullmatch(url):
            raise SetupError("The gateway's address that was kept for this game is damaged.")
        async with Client.http(url, credentials) as client:
            yield Host(client, url)
        return
    running = target.folder.running()
    async with connected(target.server()) as nc:
        yield Host(
            Client.on(nc, adapter, awaited=awaited), running.url if running else _USUAL_GATEWAY
        )


def address(text: str) -> str:
    if not _ADDRESS.fullmatch(text.rstrip("/")):
        raise ValueError("give a scheme and a host with no path, such as https://dixit.example")
    return text.rstrip("/")


def _duration(text: str) -> int:
    found = re.fullmatch("([0-9]{1,8}) ?([smhd]?)", text.lower())
    seconds = int(found[1]) * _UNITS[found[2]] if found else 0
    if not 0 < seconds <= limits.LONGEST_DEADLINE_SECONDS:
        longest = limits.LONGEST_DEADLINE_SECONDS // _UNITS["d"]
        raise ValueError(f"give a time such as 90s, 5m, 12h or 2d, of up to {longest}d")
    return seconds


def remote_options(command: Callback) -> Callback:
    """Adds `url` and `credentials`."""
    url = click.option(
        "--url",
        envvar="DIXIT_URL",
        show_envvar=True,
        type=address,
        metavar="URL",
        help="A host on another machine, such as https://dixit.example.",
    )
    credentials = click.option(
        "--credentials",
        envvar="DIXIT_CREDENTIALS",
        show_envvar=True,
        metavar="NAME:SECRET",
        help="An adapter's credentials for that host, if you were given some.",
    )
    return url(credentials(command))


def table_options(command: Callback) -> Callback:
    """Adds the choices for a new table, and passes them on as `table`."""

    @functools.wraps(command)
    def with_table(
        preset: Any,
        target_score: int | None,
        turns_each: int | None,
        late_join: bool,
        deadline: int | None,
        deck: str | None,
        create_key: str | None,
        **rest: Any,
    ) -> Any:
        rules = RuleChoices(
            preset or "classic",
            target_score,
            turns_each,
            clue_seconds=deadline,
            submit_seconds=deadline,
            vote_seconds=deadline,
            late_join=late_join,
        )
        chosen = preset or target_score or turns_each or late_join or deadline
        table = CreateGame(rules if chosen else None, deck, create_key=create_key)
        return command(table=table, **rest)

    return with_options(
        with_table,
        click.option(
            "--preset",
            type=click.Choice(list(PRESETS), case_sensitive=False),
            help=f"The rules, and their players: {PRESET_SEATS}. By default classic.",
        ),
        click.option(
            "--target-score",
            type=click.IntRange(1, limits.HIGHEST_TARGET_SCORE),
            metavar="POINTS",
            help="End at this score, not as the preset does.",
        ),
        click.option(
            "--turns-each",
            type=click.IntRange(1, limits.MOST_TURNS_EACH),
            metavar="TURNS",
            help="End when everyone has been the storyteller this often.",
        ),
        click.option("--late-join", is_flag=True, help="Deal in those who come after the start."),
        click.option(
            "--deadline",
            type=_duration,
            metavar="TIME",
            help="The time for each move, such as 90s, 5m, 12h or 2d; by default no limit.",
        ),
        click.option("--deck", metavar="NAME", help="One of the host's own decks."),
        create_key_option,
    )
