"""dixit-host forum"""

import functools
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from dixit_adapters import token_files
from dixit_adapters.errors import MistakeError
from dixit_adapters.forum.console import ModeratorConsole, note
from dixit_adapters.forum.moderator import Moderator
from dixit_adapters.forum.state import MARKUPS, State, alone_with
from dixit_adapters.plain_text import plain
from dixit_adapters.words import listed
from dixit_cli.confirming import confirm, will_ask, yes_option
from dixit_cli.options import Callback, Target, target_options
from dixit_cli.running import run
from dixit_cli.table_options import address, host_at, remote_options, table_options
from dixit_client import RefusedError, new_token
from dixit_schemas import commands as c
from dixit_schemas.languages import LANGUAGES, Language
from dixit_schemas.replies import Reason

_ADAPTER = "forum"
# A clue may begin with a dash.
_FREE_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

_name = click.argument("name")
_cards = click.argument("cards", type=int, nargs=-1, required=True, metavar="CARD [CARD]")
_round = click.option("--round", type=int, help="Refuse the move unless it is this round.")
_format = click.option(
    "--format",
    "markup",
    type=click.Choice(list(MARKUPS), case_sensitive=False),
    help="The forum's markup; markdown, unless `new` or `set` chose another.",
)
_public_url = click.option(
    "--public-url", type=address, metavar="URL", help="The host's address in picture links."
)


def _with_file(command: Callback) -> Callback:
    """Adds --state and the host's options, and passes on `path`, locked, and `target`."""

    @functools.wraps(command)
    def locked(state: Path | None, target: Target, **rest: Any) -> None:
        path = (state or target.folder.path / "forum.json").absolute()
        with alone_with(path):
            run(command(path=path, target=target, **rest))

    option = click.option(
        "--state",
        envvar="DIXIT_FORUM",
        show_envvar=True,
        type=click.Path(dir_okay=False, path_type=Path),
        help="This game's private file; by default forum.json in the data folder.",
    )
    return option(target_options(locked))


def _load(path: Path) -> State:
    if state := token_files.load(path, State):
        return state
    raise MistakeError(f"No forum game is kept in {path}. Begin one with `forum new`.")


def _with_console(changes: bool) -> Callable[[Callable[..., Awaitable[None]]], Callback]:
    """Gives the command its `console`. After one that `changes` the game, it says what is next."""

    def decorate(command: Callable[..., Awaitable[None]]) -> Callback:
        @functools.wraps(command)
        async def opened(path: Path, target: Target, **rest: Any) -> None:
            state = _load(path)
            async with host_at(target, state.url, state.credentials, _ADAPTER) as host:
                console = ModeratorConsole(Moderator(host.client, path, state), host.url)
                await console.moderator.recover()
                before = await console.moderator.view()
                await command(console, **rest)
                if changes:
                    await console.what_next(before)

        return _with_file(opened)

    return decorate


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrderOfUse)
def forum() -> None:
    """Moderate a game for people who answer by private message.

    You paste what `post` and `hand` print, and type in the moves that come back.

    Example: dixit-host forum new Ann Ben Cleo Dev --format bbcode
    """


@forum.command()
@click.argument("names", nargs=-1)
@_format
@_public_url
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default="en",
    help="The language of the posts and hands.",
)
@table_options
@remote_options
@_with_file
async def new(
    names: tuple[str, ...],
    markup: str | None,
    language: Language,
    table: c.CreateGame,
    path: Path,
    target: Target,
    **where: Any,
) -> None:
    """Open a table, with the players who have signed up so far."""
    if old := token_files.load(path, State):
        await _check_over(old, path, target)
    async with host_at(target, where["url"], where["credentials"], _ADAPTER) as host:
        owner = new_token()
        game = (await host.client.create(structs.replace(table, language=language), owner)).game
        if old:
            note(
                f"The last game is now in {path.rename(path.with_stem(f'{path.stem}-{old.game}'))}."
            )
        token_files.save(path, state := State(game, owner, markup or "markdown", **where))
        note(f"Game {game} is open. Keep {path} private: it holds every seat.")
        console = ModeratorConsole(Moderator(host.client, path, state), host.url)
        for name in names:
            await console.moderator.add(name)
        await console.what_next(await console.moderator.view())


async def _check_over(old: State, path: Path, target: Target) -> None:
    async with host_at(target, old.url, old.credentials, _ADAPTER) as host:
        try:
            over = (await host.client.view(old.game)).ending is not None
        except RefusedError as error:
            if not (over := error.code == Reason.NO_SUCH_GAME):
                raise
    if not over:
        raise MistakeError(
            f"{path} holds a game that is not over. End it with `forum end --now`, "
            "or keep the new one in another file with --state."
        )


@forum.command()
@click.argument("names", nargs=-1)
@click.option("--bots", type=click.IntRange(0, 12), default=0, help="Add this many bots.")
@_with_console(changes=True)
async def add(console: ModeratorConsole, names: tuple[str, ...], bots: int) -> None:
    """Seat more players: before the start, or later with --late-join."""
    for name in names:
        await console.moderator.add(name)
    for _ in range(bots):
        await console.moderator.direct(c.AddBot())


@forum.command()
@click.argument("names", nargs=-1, required=True)
@_with_console(changes=True)
async def seats(console: ModeratorConsole, names: tuple[str, ...]) -> None:
    """Seat everyone in this order. In teams, the first half partner the second."""
    players = [(await console.moderator.player(name)).id for name in names]
    await console.moderator.direct(c.ArrangeSeats(tuple(players)))


@forum.command()
@_with_console(changes=True)
async def start(console: ModeratorConsole) -> None:
    """Deal the cards."""
    await console.moderator.direct(c.StartGame())


@forum.command()
@click.option("--round", type=click.IntRange(1), help="Print that round's posts again.")
@_format
@_with_console(changes=False)
async def post(console: ModeratorConsole, round: int | None, markup: str | None) -> None:
    """Print the public post for the game as it stands."""
    await console.post(markup, round)


@forum.command()
@click.argument("names", nargs=-1)
@_format
@_with_console(changes=False)
async def hand(console: ModeratorConsole, names: tuple[str, ...], markup: str | None) -> None:
    """Print a player's private message, or everyone's."""
    await console.hands(markup, names)


@forum.command(context_settings=_FREE_TEXT)
@_name
@click.argument("card", type=int)
@click.argument("text", metavar="CLUE")
@click.option("--why", help="The storyteller's explanation, shown with the result.")
@_round
@_with_console(changes=True)
async def clue(
    console: ModeratorConsole, name: str, card: int, text: str, why: str | None, round: int | None
) -> None:
    """Enter the storyteller's card and clue.

    Example: dixit-host forum clue Ann 3 'Where is happiness?'
    """
    await console.confirm(
        f"{name} tells", await console.moderator.clue(name, [card], text, why, round)
    )


@forum.command(context_settings=_FREE_TEXT)
@_name
@click.argument("text", metavar="CLUE")
@_round
@_with_console(changes=True)
async def theme(console: ModeratorConsole, name: str, text: str, round: int | None) -> None:
    """Enter a Party storyteller's clue, which has no card."""
    await console.moderator.clue(name, [], text, None, round)
    note(f"{name} may see their cards now: send them `forum hand`.")


@forum.command()
@_name
@_cards
@_round
@_with_console(changes=True)
async def submit(
    console: ModeratorConsole, name: str, cards: tuple[int, ...], round: int | None
) -> None:
    """Enter a card from a player's hand; two, with three players."""
    await console.confirm(f"{name} plays", await console.moderator.submit(name, cards, round))


@forum.command()
@_name
@_cards
@_round
@_with_console(changes=True)
async def vote(
    console: ModeratorConsole, name: str, cards: tuple[int, ...], round: int | None
) -> None:
    """Enter a vote for a card on the table; then a second, or a Party storyteller's red card."""
    votes, red = await console.moderator.vote(name, cards, round)
    await console.confirm(f"{name} votes for", votes)
    await console.confirm(f"{name} marks red", red)


@forum.command(context_settings=_FREE_TEXT)
@_name
@click.argument("explanation")
@_with_console(changes=False)
async def explain(console: ModeratorConsole, name: str, explanation: str) -> None:
    """Add the storyteller's explanation to the last result."""
    note(f"It is in `forum post --round {await console.moderator.explain(name, explanation)}`.")


@forum.command()
@_with_console(changes=False)
async def status(console: ModeratorConsole) -> None:
    """Show the scores, and who is awaited."""
    await console.status()


@forum.command()
@click.argument("wait", type=click.Choice(["clue", "submit", "vote"]))
@_round
@_with_console(changes=True)
async def skip(console: ModeratorConsole, wait: str, round: int | None) -> None:
    """Go on without those who are late.

    A late storyteller loses the turn, a late card is drawn at random, and a late vote is lost.
    After two misses in a row, a bot stands in.
    """
    view = await console.moderator.skip(wait, round)
    late = listed(player.name for player in view.players if player.id in view.awaited)
    click.echo(f"Going on without {plain(late)}.")


@forum.command()
@_name
@_with_console(changes=True)
async def away(console: ModeratorConsole, name: str) -> None:
    """Let a bot play a seat until `back` or the player's next move.

    Before the start, free the seat.
    """
    player, view = await console.moderator.player(name), await console.moderator.view()
    leave = c.RemovePlayer if view.phase == "lobby" else c.MarkAway
    await console.moderator.direct(leave(player.id))


@forum.command()
@_name
@_with_console(changes=True)
async def back(console: ModeratorConsole, name: str) -> None:
    """Give a seat back to its player."""
    await console.moderator.back(name)


@forum.command()
@click.argument("old")
@click.argument("substitute")
@_with_console(changes=True)
async def replace(console: ModeratorConsole, old: str, substitute: str) -> None:
    """Give a player's or a bot's seat, with its cards, numbers and score, to someone new."""
    await console.moderator.replace(old, substitute)
    click.echo(plain(f"{substitute} has the seat of {old}. Send them `forum hand`."))


@forum.command()
@_with_console(changes=True)
async def pause(console: ModeratorConsole) -> None:
    """Stop the deadlines and the moves."""
    await console.moderator.direct(c.PauseGame())


@forum.command()
@_with_console(changes=True)
async def resume(console: ModeratorConsole) -> None:
    """Go on after a pause."""
    await console.moderator.direct(c.ResumeGame())


@forum.command()
@click.option("--now", is_flag=True, help="End at once, with no winner.")
@yes_option
@_with_console(changes=True)
async def end(console: ModeratorConsole, now: bool, yes: bool) -> None:
    """Make this round the last."""
    if now and will_ask(yes):
        confirm("The game will end with no winner, and cannot be resumed.")
    await console.moderator.direct(c.AbandonGame() if now else c.CallLastRound())


@forum.command("set")
@_format
@_public_url
@remote_options
@_with_file
async def set_(path: Path, target: Target, **changes: str | None) -> None:
    """Change the markup, the links or the host's address for this game."""
    state = _load(path)
    for setting, value in changes.items():
        setattr(state, setting, value or getattr(state, setting))
    token_files.save(path, state)
