"""dixit-host matrix"""

import logging
import os
import re
import sys
from contextlib import aclosing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec import json
from msgspec.structs import replace

from dixit_adapters.chat_secret import secret_in
from dixit_adapters.plain_text import plain
from dixit_bus.errors import SetupError
from dixit_cli.chat_options import ChatSettings, bot_token, chat_options
from dixit_cli.running import run_until_stopped
from dixit_cli.supervisor.folder import Folder

if TYPE_CHECKING:
    from dixit_adapters.matrix.account import Login

_PASSWORD, _TOKEN = "DIXIT_MATRIX_PASSWORD", "DIXIT_MATRIX_TOKEN"
_LOGIN, _PLACE = "login.json", "place.json"


def _homeserver(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s@?#]+", text):
        raise ValueError("give its address, such as https://matrix.example.org")
    return text.rstrip("/")


def _user(text: str) -> str:
    if not re.fullmatch(r"@[^\s:]+:\S+", text):
        raise ValueError("give a whole Matrix id, such as @dixit:example.org")
    return text


def _inviter(text: str) -> str:
    if not re.fullmatch(r"\*|(@[^\s:]+:)?[\w.:\[\]-]+", text):
        raise ValueError("give a user such as @you:example.org, a server such as example.org, or *")
    return text


@click.command()
@click.option("--homeserver", type=_homeserver, metavar="URL", help="Needed for the first login.")
@click.option("--user", type=_user, metavar="@NAME:SERVER", help="The bot's account, likewise.")
@click.option(
    "--allow",
    type=_inviter,
    multiple=True,
    metavar="WHO",
    help="A user or server that may invite the bot, or '*'; by default the bot's own server.",
)
@click.option(
    "--new-identity",
    is_flag=True,
    help="Replace the encryption identity that another app gave the account.",
)
@chat_options
def matrix(
    settings: ChatSettings,
    homeserver: str | None,
    user: str | None,
    allow: tuple[str, ...],
    new_identity: bool,
) -> None:
    """Run a Matrix bot: a room is a table, and hands go by direct message.

    To log in, it asks for the password, or reads DIXIT_MATRIX_PASSWORD or DIXIT_MATRIX_TOKEN.

    Example: dixit-host matrix --homeserver https://matrix.example.org --user @dixit:example.org
    """
    if not all(map(find_spec, ("nio", "vodozemac"))):
        raise SetupError("This needs matrix-nio: install dixit-host[matrix].")
    from dixit_adapters.matrix.account import Login
    from dixit_adapters.matrix.homeserver import MatrixError

    folder = Folder(settings.target.folder.path / "matrix")
    kept = folder.read(_LOGIN, Login) or Login("", "")
    login = Login(homeserver or kept.homeserver, user or kept.user)
    if not (login.homeserver and login.user):
        raise click.UsageError("To log in for the first time, give --homeserver and --user.")
    # A token is sent only to the address that gave it.
    login = kept if replace(kept, device="", token="") == login else login
    password = os.environ.get(_PASSWORD)
    if not (password or os.environ.get(_TOKEN)) and (new_identity or not login.token):
        password = _ask_password(login.user)
    try:
        run_until_stopped(_play(settings, folder, login, password, allow, new_identity))
    except MatrixError as error:
        raise SetupError(plain(str(error))) from None


def _ask_password(user: str) -> str:
    if not sys.stdin.isatty():
        raise SetupError(f"{user} must log in. Set {_PASSWORD}, or run this at a terminal.")
    return str(click.prompt(f"Password of {user}", hide_input=True))


async def _play(
    settings: ChatSettings,
    folder: Folder,
    login: "Login",
    password: str | None,
    allowed: tuple[str, ...],
    new_identity: bool,
) -> None:
    from dixit_adapters.matrix.account import KeptPlace, Place
    from dixit_adapters.matrix.bot import Bot
    from dixit_adapters.matrix.homeserver import MatrixError
    from dixit_adapters.matrix.identity import Identity

    async with settings.kit("matrix") as make_kit:
        # Its warnings are about routine, and some quote what people wrote.
        logging.getLogger("nio").setLevel(logging.CRITICAL)
        secret = secret_in(settings.target.folder.path / "matrix-secret.json")
        if not login.token:
            folder.path.mkdir(mode=0o700, exist_ok=True)
            login = await _log_in(login, password, folder.path)
            folder.write(_LOGIN, json.encode(login))
        if new_identity:
            async with aclosing(login.open(folder.path)) as server:
                await Identity(server, secret).replace_another(password)
        place = folder.read(_PLACE, Place)
        place = place if place and place.user == login.user else Place(login.user)
        kept = KeptPlace(place, partial(folder.write, _PLACE))
        ready = partial(click.echo, f"{login.user} is ready. Invite it to a room, and type !new")
        allowed = allowed or (login.user.partition(":")[2],)
        try:
            await Bot(login, folder.path, kept, allowed, secret, make_kit, ready).run()
        except MatrixError as error:
            if error.status != 401:
                raise
            folder.write(_LOGIN, json.encode(replace(login, token="")))
            raise SetupError("The bot has been logged out. Start it again, to log in.") from None


async def _log_in(wanted: "Login", password: str | None, keys: Path) -> "Login":
    from dixit_adapters.matrix.account import with_password, with_token

    if password:
        return await with_password(wanted.homeserver, wanted.user, password, keys)
    login = await with_token(wanted.homeserver, bot_token(_TOKEN, None), keys)
    if login.user != wanted.user:
        raise SetupError(f"That token is not {wanted.user}'s, but {plain(login.user)}'s.")
    return login
