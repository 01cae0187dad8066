"""The kit itself: it follows the feed, and takes what people say and choose."""

import asyncio
import secrets
from collections.abc import Awaitable, Sequence
from contextlib import aclosing
from datetime import datetime
from functools import partial
from pathlib import Path

import aiohttp
from msgspec.structs import replace

from dixit_client._bookmark import Bookmark
from dixit_client._client import Client
from dixit_client._http import Http
from dixit_client._wire import Page, RefusedError, read
from dixit_client.kit._actions import Actions, refusal
from dixit_client.kit._announcer import Announcer, delivered, mark_before
from dixit_client.kit._chat import Chat, Sender
from dixit_client.kit._choices import ChoiceId
from dixit_client.kit._context import Context, key_for
from dixit_client.kit._followed import FollowedGame, seat_ref
from dixit_client.kit._hints import has_several_seats, unreachable, with_hints
from dixit_client.kit._marks import bold, theirs
from dixit_client.kit._message import Message, Picture
from dixit_client.kit._progress import Mark, Progress
from dixit_client.kit._typed import id_in, obey, read_line, seats_meant
from dixit_client.kit._words import Words
from dixit_client.retry import retry
from dixit_schemas import decks, limits
from dixit_schemas.adapters import CaughtUp
from dixit_schemas.commands import CreateGame
from dixit_schemas.replies import Reason

_PICTURE_SECONDS = 30


class Kit:
    """Plays Dixit in a `chat`. The `client` must have a feed, and `url` is the host's gateway.

    Every token is made from `secret`, so whoever has it can play every seat, and without it nobody
    can. `progress` is a file for the kit's place in each game. `public_url` is the gateway as
    players reach it, and `language` is that of a new table unless its owner names another.
    """

    def __init__(
        self,
        client: Client,
        chat: Chat,
        *,
        secret: str,
        url: str,
        progress: Path,
        public_url: str | None = None,
        language: str = "en",
        create_key: str | None = None,
    ) -> None:
        if len(secret) < limits.SHORTEST_TOKEN:
            raise ValueError("The secret is too short. Make one with `dixit_client.new_token()`.")
        self._url, public_url = url, (public_url or url).rstrip("/")
        self._context = Context(client, chat, secret, public_url, language, create_key)
        self._progress = Progress(progress)
        self._announced: set[tuple[str, str]] = set()
        self._caught_up = asyncio.Event()

    def token(self, channel: str, user: str) -> str:
        """With `ref`, for seating someone yourself, as a tournament's entrant, say."""
        return self._context.token(channel, user)

    def ref(self, channel: str, user: str) -> str:
        return seat_ref(channel, user)

    def words(self, channel: str | None = None, *, choice: str | None = None) -> Words:
        """In the language of a choice's table, or else of the channel's latest."""
        game = self._context.games.get(ChoiceId.read(choice).game) if choice else None
        known = game.view.language if game and game.whole else None
        return Words(known or self._context.language_in(channel))

    async def run(self) -> None:
        """Announce every game until cancelled. It waits out any outage of the host or the chat."""
        progress = self._progress
        bookmark = Bookmark(dict.fromkeys(progress.marks, 0), progress.since)
        announcers: set[asyncio.Task[None]] = set()
        try:
            async with aclosing(self._context.client.marked_feed(bookmark)) as feed:
                async for news in feed:
                    games = self._close(news) if isinstance(news, CaughtUp) else self._take(news)
                    for game, channel in self._unannounced(games):
                        announcers.add(task := asyncio.create_task(self._announce(game, channel)))
                        task.add_done_callback(announcers.discard)
                    if isinstance(news, CaughtUp):
                        await progress.save()
                        self._caught_up.set()
        finally:
            for task in announcers:
                task.cancel()
            await asyncio.gather(*announcers, return_exceptions=True)

    async def ready(self) -> None:
        """Returns once `run` has found the channels' games again."""
        await self._caught_up.wait()

    async def hear(
        self, sender: Sender, text: str, *, id: str | None = None, sent: datetime | None = None
    ) -> None:
        """Give it every message from a person. It obeys those meant for it, and answers by itself.

        With the chat's `id` for it, a message that comes twice acts once. With the time when it was
        `sent`, a move that comes late never counts in a later round.
        """
        context, chat, id = self._context, self._context.chat, id or secrets.token_hex()
        line = read_line(text, chat.prefix or "", private=sender.channel is None)
        if line is None:
            return
        await self.ready()
        seats = seats_meant(context, sender, line)
        words = Words(seats[0][0].view.language) if seats else self.words(sender.channel)
        try:
            answer = await obey(context, sender, line, seats, id, sent)
        except RefusedError as error:
            if error.code == Reason.ID_REUSED:
                return
            answer = refusal(words.refusal(error.refused))
        answer = with_hints(context, answer, has_several_seats(context, sender.user))
        answer = replace(answer, key=key_for("answer", sender.user, id))
        if sender.channel is None or answer.secret:
            if await delivered(partial(chat.whisper, sender.user, answer)) or not sender.channel:
                return
            answer = replace(unreachable(context, words, bold(theirs(sender.name))), key=answer.key)
        # Everyone sees what was done in the game's own posts.
        if answer.kind != "done":
            await delivered(partial(chat.post, sender.channel, answer))

    async def choose(
        self,
        sender: Sender,
        choice: str,
        values: Sequence[str] = (),
        text: str = "",
        explanation: str | None = None,
        *,
        id: str | None = None,
    ) -> Message:
        """Do the `Choice` with this id. Like the next three, it answers for their eyes alone."""
        chosen, words = ChoiceId.read(choice), self.words(sender.channel, choice=choice)
        actions = self._actions(sender, id)
        return await self._answer(actions.choose(chosen, values, text, explanation), words)

    async def open(self, sender: Sender, table: CreateGame, *, id: str | None = None) -> Message:
        """Open a table in their channel, with them as its owner and first player."""
        await self.ready()
        return await self._answer(self._actions(sender, id).open(table), Words(table.language))

    async def join(self, sender: Sender, game: str, *, id: str | None = None) -> Message:
        """Seat them at any table, by its link or code. Their channel is then told of it too."""
        joining = self._actions(sender, id).join(id_in(game))
        return await self._answer(joining, self.words(sender.channel))

    async def enter(self, sender: Sender, tournament: str, *, id: str | None = None) -> Message:
        """Enter them in a tournament. Each of their tables is announced in their channel."""
        entering = self._actions(sender, id).enter(id_in(tournament))
        return await self._answer(entering, self.words(sender.channel))

    async def fetch(self, picture: Picture) -> bytes:
        """Its JPEG, to upload. Raises `RefusedError` if the gateway is away for ten seconds."""
        path = picture.url.removeprefix(self._context.public_url)
        async with aiohttp.ClientSession() as session:

            async def attempt() -> bytes:
                return read(await Http(session, self._url, False).call(path), decks.Picture).data

            return await retry(attempt, _PICTURE_SECONDS)

    def _actions(self, sender: Sender, id: str | None) -> Actions:
        if sender.channel is None:
            raise ValueError("Give the channel in which they play.")
        id = id or secrets.token_hex()
        return Actions(self._context, sender.channel, sender.user, sender.name, id)

    async def _answer(self, work: Awaitable[Message], words: Words) -> Message:
        try:
            return await work
        except RefusedError as error:
            return refusal(words.refusal(error.refused))

    def _take(self, page: Page) -> list[FollowedGame]:
        game = self._context.games.setdefault(page.game, FollowedGame(page.game))
        game.take(page)
        for channel in game.channels if game.whole else ():
            # A channel is not told what happened before it took part, nor what it may have heard.
            from_start = self._progress.since and (channel == page.ref or game.view.tournament)
            mark = Mark() if from_start else mark_before(game.events, game.stage)
            self._progress.marks.setdefault(game.id, {}).setdefault(channel, mark)
        return [game]

    def _close(self, news: CaughtUp) -> list[FollowedGame]:
        self._progress.since = news.since
        games = [self._context.games.pop(id, FollowedGame(id)) for id in news.forget]
        for game in games:
            game.close(gone=game.id in news.gone)
        return games

    def _unannounced(self, games: list[FollowedGame]) -> list[tuple[FollowedGame, str]]:
        places = ((game, channel) for game in games for channel in self._marks_of(game))
        new = [place for place in places if (place[0].id, place[1]) not in self._announced]
        self._announced |= {(game.id, channel) for game, channel in new}
        return new

    def _marks_of(self, game: FollowedGame) -> dict[str, Mark]:
        return self._progress.marks.get(game.id, {})

    async def _announce(self, game: FollowedGame, channel: str) -> None:
        await Announcer(self._context, self._progress, game, channel).run()
        self._announced.remove((game.id, channel))
        del self._marks_of(game)[channel]
        if not self._marks_of(game):
            del self._progress.marks[game.id]
        await self._progress.save()
