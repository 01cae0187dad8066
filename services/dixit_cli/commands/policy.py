"""dixit-host policy"""

import secrets
from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import asdict, replace
from rich.filesize import decimal

from dixit_bus.store.policy import (
    Usage,
    count_deserted,
    read_policy,
    read_usage,
    refusal_at,
    write_policy,
)
from dixit_cli.confirming import confirm, will_ask, yes_option
from dixit_cli.game_arguments import json_option, print_json
from dixit_cli.options import Callback, Target, target_options
from dixit_cli.output.amounts import read_bytes, read_count, read_retention, show_retention
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_schemas.ids import key_of
from dixit_schemas.policy import Policy

_OFF = "off"
_UNLESS_PUBLIC = "are open to anyone, unless the host has a public address"


def _limit(
    flag: str, field: str, read: Callable[[str], int], metavar: str, help: str
) -> Callable[[Callback], Callback]:
    def amount(text: str) -> int | str:
        return _OFF if text.lower() == _OFF else read(text)

    return click.option(flag, field, type=amount, metavar=f"{metavar}|off", help=help)


@click.command()
@_limit(
    "--max-games",
    "max_live_games",
    read_count,
    "N",
    "The most unfinished games, with lobbies and paused games but not deserted ones. "
    "0 lets the host run empty before maintenance.",
)
@_limit(
    "--max-storage",
    "max_bytes",
    read_bytes,
    "SIZE",
    "Such as 500MB or 20GiB. New games are refused from 90% of it; the rest is for running games.",
)
@_limit(
    "--keep-finished",
    "keep_finished_seconds",
    read_retention,
    "TIME",
    "Delete finished games this long after their last event, such as 90d, 12h or 30min. "
    "6m is refused, since it could mean months.",
)
@_limit(
    "--keep-deserted",
    "keep_deserted_seconds",
    read_retention,
    "TIME",
    "The same, for deserted games.",
)
@click.option(
    "--uploads/--no-uploads",
    default=None,
    help="Whether anyone who reaches the host may upload decks. By default they may, unless it has "
    "a --public-url or a key.",
)
@_limit(
    "--max-uploads",
    "max_upload_bytes",
    read_bytes,
    "SIZE",
    "The most that one owner's decks take; by default 500MB.",
)
@_limit(
    "--max-decks",
    "max_deck_bytes",
    read_bytes,
    "SIZE",
    "Uploads are refused once all of the host's decks take this much; by default 2GB.",
)
@_limit(
    "--keep-uploads",
    "keep_uploads_seconds",
    read_retention,
    "TIME",
    "An uploaded deck expires when no table has chosen it for this long; by default 90d.",
)
@click.option(
    "--new-key/--no-key",
    "new_key",
    default=None,
    help="Print a new key that browsers need to create games, or let anyone create them. "
    "Either ends the old key. Only a key's hash is stored.",
)
@click.option("--reset", is_flag=True, help="Begin from the defaults.")
@yes_option
@json_option
@target_options
def policy(
    new_key: bool | None,
    reset: bool,
    yes: bool,
    as_json: bool,
    target: Target,
    **given: int | str | None,
) -> None:
    """Show or change who may create games and decks, how many, and how long they are kept.

    A running host follows a change within a second, and deletes within a minute.
    Give `off` to lift one limit.

    Example: dixit-host policy --max-games 200 --max-storage 20GB --keep-finished 90d
    """
    changes: dict[str, Any] = {
        field: None if value == _OFF else value
        for field, value in given.items()
        if value is not None
    }
    if changes and will_ask(yes):
        _ask_before_deleting(changes, *run(_change(target, {}, reset=False, create=True)))
    key = secrets.token_urlsafe(18) if new_key else None
    if new_key is not None:
        changes["create_key"] = key_of(key) if key else None
    found, usage, deserted = run(_change(target, changes, reset, create=bool(changes)))
    if as_json:
        keyed = {"create_key": key, "key_needed": found.create_key is not None}
        print_json(asdict(found) | keyed | asdict(usage) | {"deserted_games": deserted})
    else:
        click.echo("\n".join(_in_words(found, usage, deserted)))
        if key:
            click.echo(f"\nThe key, which cannot be shown again: {key}")


def _ask_before_deleting(changes: dict[str, Any], old: Policy, usage: Usage, deserted: int) -> None:
    for kind, count in ("finished", usage.finished_games), ("deserted", deserted):
        field = f"keep_{kind}_seconds"
        seconds, before = changes.get(field), getattr(old, field)
        if count and seconds is not None and (before is None or seconds < before):
            age = show_retention(seconds)
            confirm(f"Of {count:,} {kind} games, those older than {age} will be deleted for good.")


async def _change(
    target: Target, changes: dict[str, Any], reset: bool, create: bool
) -> tuple[Policy, Usage, int]:
    async with reach(target, create=create) as nc:
        found = replace(Policy() if reset else await read_policy(nc), **changes)
        if changes or reset:
            await write_policy(nc, found)
        return found, await read_usage(nc), await count_deserted(nc)


def _in_words(policy: Policy, usage: Usage, deserted: int) -> list[str]:
    def kept(seconds: int | None) -> str:
        return "kept for ever" if seconds is None else f"deleted after {show_retention(seconds)}"

    games = "no cap" if policy.max_live_games is None else f"at most {policy.max_live_games:,}"
    storage = "no cap" if policy.max_bytes is None else f"at most {decimal(policy.max_bytes)}"
    creating = "need the key" if policy.create_key else "are open to anyone"
    if refusal_at(usage, policy, deserted):
        creating = "are refused, because a cap is reached"

    def most(size: int | None) -> str:
        return "no cap" if size is None else decimal(size)

    unsaid = "need your leave, with --uploads" if policy.create_key else _UNLESS_PUBLIC
    uploads = {None: unsaid, True: "are open to anyone", False: "are refused"}[policy.uploads]
    quotas = f"{most(policy.max_upload_bytes)} an owner, {most(policy.max_deck_bytes)} in all"
    return [
        f"New games         {creating}",
        f"Unfinished games  {usage.live_games - deserted:,}, {games}",
        f"Storage           {decimal(usage.stored_bytes)}, {storage}",
        f"Finished games    {usage.finished_games:,}, {kept(policy.keep_finished_seconds)}",
        f"Deserted games    {deserted:,}, {kept(policy.keep_deserted_seconds)}",
        f"Uploads           {uploads}",
        f"Uploaded decks    {quotas}; if unused, {kept(policy.keep_uploads_seconds)}",
    ]
