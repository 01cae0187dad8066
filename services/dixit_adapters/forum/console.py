"""What the moderator reads: text to paste on standard output, and notes on standard error."""

from urllib.parse import urlsplit

import click

from dixit_adapters.errors import MistakeError
from dixit_adapters.forum import posts
from dixit_adapters.forum.moderator import Moderator
from dixit_adapters.forum.numbering import in_post
from dixit_adapters.forum.state import MARKUPS
from dixit_adapters.plain_text import plain
from dixit_adapters.words import listed, standings
from dixit_client.kit import Gallery, Markup, Numbered, Writer
from dixit_schemas.views import View

_NEXT = {
    "GiveClue": "`forum clue NAME CARD CLUE`",
    "GiveTheme": "`forum theme NAME CLUE`",
    "SubmitCard": "`forum submit NAME CARD`",
    "CastVote": "`forum vote NAME CARD`",
}


def note(text: str) -> None:
    click.echo(click.style(plain(text), dim=True), err=True)


class ModeratorConsole:
    def __init__(self, moderator: Moderator, url: str) -> None:
        self.moderator = moderator
        self._url = moderator.state.public_url or url

    async def post(self, markup: str | None, round: int | None) -> None:
        view = await self.moderator.view()
        writer = await self._writer(view)
        if round is None:
            moderated = [player.id for player in view.players if self.moderator.seat_of(player)]
            messages = posts.present(writer, view, moderated)
        else:
            messages = posts.of_round(writer, await self.moderator.client.history(view.game), round)
        if not messages:
            raise MistakeError(f"Round {round} has had no clue yet.")
        click.echo("\n\n".join(map(self._markup(markup).render, messages)))

    async def hands(self, markup: str | None, names: tuple[str, ...]) -> None:
        view = await self.moderator.view()
        if view.phase == "lobby":
            raise MistakeError("No cards are dealt before `forum start`.")
        writer, style = await self._writer(view), self._markup(markup)
        names = names or tuple(p.name for p in view.players if self.moderator.seat_of(p))
        messages = [posts.hand(writer, *await self.moderator.hand(name)) for name in names]
        for name, message in zip(names, map(style.render, messages), strict=True):
            # In the text itself, so that several hands in one file are not sent as one.
            cut = f"======== Private, for {style.text(name)} only ========\n\n"
            click.echo(f"{cut}{message}\n" if len(names) > 1 else message)

    async def confirm(self, what: str, cards: Numbered) -> None:
        """The captions let the moderator see that the number was the one meant."""
        gallery = await self._gallery(await self.moderator.view())
        for number, card in cards.items():
            click.echo(plain(f"{what} {number}: {gallery.captions[card] or gallery.picture(card)}"))

    async def status(self) -> None:
        view = await self.moderator.view()
        click.echo(f"Game {view.game}, {view.rules.preset} rules")
        for player in standings(view):
            marks = (
                "storyteller" * (player.id == view.storyteller and not view.ending),
                f"team {player.team}" * bool(player.team),
                "dealt in next round" * player.waiting,
                "bot" * player.bot,
                "a bot stands in" * bool(player.away),
                "plays from elsewhere" * (not player.bot and not self.moderator.seat_of(player)),
                "winner" * (player.id in view.winners),
            )
            said = ", ".join(filter(None, marks))
            click.echo(f"{player.score:>4}  {plain(player.name)}" + f" ({said})" * bool(said))
        click.echo(_standing(view))

    async def what_next(self, before: View) -> None:
        view = await self.moderator.view()
        if view.round > before.round and not view.ending:
            note("There is a new post (`forum post`), and there are new hands (`forum hand`).")
        elif (view.phase, view.storyteller) != (before.phase, before.storyteller):
            note("There is a new post (`forum post`).")
        note(_standing(view))

    async def _gallery(self, view: View) -> Gallery:
        return await Gallery.of(self.moderator.client, self._url, view.deck, view.language)

    def _markup(self, chosen: str | None) -> Markup:
        return MARKUPS[chosen or self.moderator.state.markup]

    async def _writer(self, view: View) -> Writer:
        if view.phase != "lobby" and urlsplit(self._url).hostname in ("127.0.0.1", "localhost"):
            note(
                "Picture links work only on this machine. Open them and attach the pictures, "
                "or see `forum set --public-url`."
            )
        return Writer(await self._gallery(view), view.language, in_post)


def _standing(view: View) -> str:
    if view.phase == "lobby":
        here = plain(listed(player.name for player in view.players))
        return f"At the table: {here}. Next: `forum add NAME`, then `forum start`."
    if view.ending or view.paused:
        return "The game is over." if view.ending else "The game is paused: `forum resume`."
    awaited = plain(listed(player.name for player in view.players if player.id in view.awaited))
    until = f" until {view.deadline.astimezone():%a %d %b, %H:%M %Z}" if view.deadline else ""
    red = ", and the storyteller's red card after theirs" * any(t.red_card for t in view.tasks)
    return f"Round {view.round} waits for {awaited}{until}. Next: {_NEXT[view.tasks[0].move]}{red}."
