"""dixit-host token"""

import click
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_cli.game_arguments import json_option, print_json, site, url_option
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_client import new_token
from dixit_operator import operator_token

_FILE = "operator-token"


@click.command()
@click.option("--rotate", is_flag=True, help="Make a new token. The old one stops working at once.")
@url_option
@json_option
@target_options
def token(rotate: bool, url: str | None, as_json: bool, target: Target) -> None:
    """Print the operator's token, which opens every game and its secrets at /inspect.

    It is made on first use and kept in the data folder. The gateways know only its hash.

    Example: dixit-host token --rotate
    """
    secret = run(_token(target, rotate))
    link = f"{site(target, url)}/inspect#token={secret}"
    if as_json:
        print_json({"token": secret, "link": link})
    else:
        click.echo(secret)
        click.echo(f"The inspector: {link}", err=True)


async def _token(target: Target, rotate: bool) -> str:
    async with reach(target) as nc:
        if rotate or not await operator_token.is_set(nc):
            return await rotate_token(target, nc)
        file = target.folder.path / _FILE
        if file.exists() and await operator_token.is_current(nc, kept := file.read_text().strip()):
            return kept
        raise SetupError(
            f"The token was made elsewhere, and {target.folder.path} does not hold it. "
            "Use --rotate to replace it."
        )


async def rotate_token(target: Target, nc: Nats) -> str:
    secret = new_token()
    target.folder.write(_FILE, secret.encode())
    await operator_token.replace_with(nc, secret)
    return secret
