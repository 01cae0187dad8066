"""What the commands that run a chat bot share: their options, their files and their host."""

import fcntl
import functools
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from dixit_adapters.chat_secret import secret_in
from dixit_bus.errors import SetupError
from dixit_cli.options import Callback, Target, target_options, with_options
from dixit_cli.table_options import address, create_key_option, host_at, remote_options
from dixit_client.kit import Chat, Kit
from dixit_schemas.languages import LANGUAGES, Language


@dataclass(frozen=True)
class ChatSettings:
    target: Target
    url: str | None
    credentials: str | None
    public_url: str | None
    language: Language | None
    create_key: str | None

    def __post_init__(self) -> None:
        if self.target.given and not (self._knows_gateway or self.public_url):
            raise SetupError("Pictures come from the gateway: give its address with --public-url.")

    @property
    def _knows_gateway(self) -> bool:
        return bool(self.url or self.target.folder.running())

    @asynccontextmanager
    async def kit(self, adapter: str) -> AsyncIterator[Callable[[Chat], Kit]]:
        """Gives what makes the kit for a chat. Its files in the data folder bear this name."""
        if self.url and not self.credentials:
            raise SetupError(
                f"A bot needs credentials. Run `dixit-host adapter add {adapter}` on that host, "
                "and put what it prints in DIXIT_CREDENTIALS."
            )
        # Never DEBUG: libraries then log whole messages, and so hands and private links.
        logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
        folder = self.target.folder.path
        async with host_at(self.target, self.url, self.credentials, adapter) as host:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with (folder / f".{adapter}.lock").open("a") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise SetupError(f"`dixit-host {adapter}` is running on {folder}.") from None
                url = host.url if self._knows_gateway else self.public_url or host.url
                if urlsplit(self.public_url or url).hostname in ("127.0.0.1", "localhost"):
                    click.echo("Links to tables work only on this machine. See --public-url.")
                yield functools.partial(
                    Kit,
                    host.client,
                    secret=secret_in(folder / f"{adapter}-secret.json"),
                    url=url,
                    progress=folder / f"{adapter}-progress.json",
                    public_url=self.public_url,
                    language=self.language or "en",
                    create_key=self.create_key,
                )


def chat_options(command: Callback) -> Callback:
    """Passes them on as `settings`."""

    @functools.wraps(command)
    def with_settings(**given: Any) -> Any:
        own = {name: given.pop(name) for name in ChatSettings.__annotations__}
        return command(settings=ChatSettings(**own), **given)

    return with_options(
        target_options(remote_options(with_settings)),
        click.option(
            "--language",
            type=click.Choice(LANGUAGES, case_sensitive=False),
            help="The language of a table whose owner names none.",
        ),
        click.option(
            "--public-url",
            type=address,
            metavar="URL",
            help="The host's address in links, as players reach it.",
        ),
        create_key_option,
    )


def bot_token(variable: str, file: Path | None) -> str:
    """There is no option for the token itself, since other users can read a command line."""
    try:
        token = (file.read_text("utf-8-sig") if file else os.environ.get(variable, "")).strip()
    except (OSError, UnicodeError):
        raise SetupError(f"Cannot read a token from {file}.") from None
    if not token or not (token.isascii() and token.isprintable()) or " " in token:
        raise SetupError(f"Put the bot's token, and nothing else, in {variable} or --token-file.")
    return token
