"""dixit-host adapter"""

from urllib.parse import urlsplit

import click
from msgspec import json
from rich.console import Console
from rich.table import Table

from dixit_cli.game_arguments import json_option
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor import accounts, embedded
from dixit_cli.supervisor.adapter_register import Register, check_name
from dixit_cli.supervisor.stored_data import reach
from dixit_schemas.credentials import Registration

_name = click.argument("name", type=check_name)


@click.group()
def adapter() -> None:
    """Give out and revoke adapters' credentials.

    A change holds at once on a running host, and can also be made while it is stopped.
    """


@adapter.command()
@_name
@click.option("--all-games", is_flag=True, help="Let it list and follow every game.")
@json_option
@target_options
def add(name: str, all_games: bool, as_json: bool, target: Target) -> None:
    """Make credentials for an adapter. They are shown once.

    With --json, `nats` is the address alone: add `credentials` to it, as nats://NAME:SECRET@HOST.

    Example: dixit-host adapter add discord
    """
    run(_add(target, name, all_games, as_json))


@adapter.command("list")
@json_option
@target_options
def list_(as_json: bool, target: Target) -> None:
    """Show which adapters have credentials, with their rights and dates."""
    found = run(_all(target))
    if as_json:
        shown = ("name", "all_games", "added", "revoked")
        _print_json([{field: getattr(each, field) for field in shown} for each in found])
    elif found:
        table = Table("Adapter", "Games", "Added", "Revoked", box=None, pad_edge=False)
        for each in found:
            times = (t.astimezone().strftime("%F %R") for t in (each.added, each.revoked) if t)
            table.add_row(each.name, "all" if each.all_games else "its own", *times)
        Console().print(table)
    else:
        click.echo("No adapter has credentials. Make some with `dixit-host adapter add NAME`.")


@adapter.command()
@_name
@target_options
def revoke(name: str, target: Target) -> None:
    """End an adapter's credentials, and cut its connections. Its games go on."""
    run(_revoke(target, name))


async def _add(target: Target, name: str, all_games: bool, as_json: bool) -> None:
    running = target.folder.running()
    async with reach(target, create=True) as nc:
        registration, secret = await Register(nc).add(name, all_games)
    server = target.find() or embedded.server_of(target.folder)
    assert server is not None
    http = running.url if running and running.server.shown == server.shown else None
    nats = f"{urlsplit(server.urls[0]).scheme}://{server.shown.split(',')[0]}"
    account = None if embedded.is_embedded(target.folder, server) else _account(registration)
    if as_json:
        who = {"name": name, "secret": secret, "credentials": f"{name}:{secret}"}
        return _print_json(
            who | {"all_games": all_games, "nats": nats, "http": http, "nats_account": account}
        )
    click.echo(f"Added {name}, for {'all games' if all_games else 'its own games'}.")
    click.echo("Keep the credentials now: the host stores only their hashes.\n")
    click.echo(f"  Credentials  {click.style(f'{name}:{secret}', bold=True)}")
    click.echo(f"  HTTP         {http or 'the gateway'}, with them in the header Dixit-Adapter")
    click.echo(f"  NATS         {nats.replace('://', f'://{name}:{secret}@')}")
    if account:
        click.echo("\nFor NATS, add this to your server's accounts, and reload it twice:\n")
        click.echo(account)
    return None


async def _all(target: Target) -> list[Registration]:
    async with reach(target, create=True) as nc:
        return await Register(nc).all()


async def _revoke(target: Target, name: str) -> None:
    async with reach(target, create=True) as nc:
        await Register(nc).revoke(name)
    if (server := target.find()) and not embedded.is_embedded(target.folder, server):
        click.echo(f"Revoked {name} at the gateways. Your NATS server still lets it in:")
        click.echo(f"remove the account {accounts.ADAPTER_PREFIX}{name} there, and reload it.")
    else:
        click.echo(f"Revoked {name}.")


def _account(registration: Registration) -> str:
    """In the syntax of a NATS configuration, one user or import to a line."""
    name, account = accounts.adapter(registration)
    lines = [f"{name}: {{"]
    for key, entries in account.items():
        listed = (f"    {json.format(json.encode(entry), indent=0).decode()}" for entry in entries)
        lines += [f"  {key}: [", *listed, "  ]"]
    return "\n".join([*lines, "}"])


def _print_json(value: object) -> None:
    click.echo(json.format(json.encode(value)))
