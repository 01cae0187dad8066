"""dixit-host discord"""

from importlib.util import find_spec
from pathlib import Path

import click

from dixit_bus.errors import SetupError
from dixit_cli.chat_options import ChatSettings, bot_token, chat_options
from dixit_cli.running import run_until_stopped


@click.command()
@click.option(
    "--token-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file that holds the bot's token; by default it is in DIXIT_DISCORD_TOKEN.",
)
@chat_options
def discord(settings: ChatSettings, token_file: Path | None) -> None:
    """Run a Discord bot, with which people play by typing /dixit.

    Example: dixit-host discord --token-file ~/discord-token
    """
    if find_spec("discord") is None:
        raise SetupError("This needs discord.py: install dixit-host[discord].")
    run_until_stopped(_play(settings, bot_token("DIXIT_DISCORD_TOKEN", token_file)))


async def _play(settings: ChatSettings, token: str) -> None:
    from dixit_adapters.discord.bot import Bot

    async with settings.kit("discord") as kit_for:
        await Bot(kit_for, settings.language).play(
            token, lambda url: click.echo(f"The bot is running. Add it to a server: {url}")
        )
