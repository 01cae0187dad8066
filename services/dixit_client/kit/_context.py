"""What the kit's parts share."""

import hashlib
import hmac
from dataclasses import dataclass, field

from msgspec.structs import replace

from dixit_client._client import Client
from dixit_client.kit._cards import Gallery
from dixit_client.kit._chat import Chat
from dixit_client.kit._choices import cards_for, for_seat
from dixit_client.kit._followed import FollowedGame, seat_ref
from dixit_client.kit._message import Message
from dixit_client.kit._writer import Writer
from dixit_schemas.ids import DeckId, GameId
from dixit_schemas.views import View

_WRITERS_KEPT = 32


def key_for(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:24]


def short_code(game: GameId) -> str:
    """What tells tables apart where several meet."""
    return game[:4]


@dataclass
class Context:
    client: Client
    chat: Chat
    secret: str = field(repr=False)
    public_url: str
    language: str
    create_key: str | None = field(repr=False)
    games: dict[GameId, FollowedGame] = field(default_factory=dict)
    opening: set[str] = field(default_factory=set)
    _writers: dict[tuple[DeckId, str], Writer] = field(default_factory=dict)

    def token(self, channel: str, user: str) -> str:
        """Not one for each game, since a rematch or a tournament seats the same tokens again."""
        return hmac.new(
            self.secret.encode(), seat_ref(channel, user).encode(), "sha256"
        ).hexdigest()

    def games_in(self, channel: str) -> list[FollowedGame]:
        """The newest first."""
        games = (game for game in self.games.values() if game.whole and channel in game.channels)
        return sorted(games, key=lambda game: game.events[0].time, reverse=True)

    def seats_of(self, user: str) -> list[tuple[FollowedGame, str]]:
        """Each game with the channel from which they play it, the newest first."""
        seats = (
            (game, channel)
            for game in self.games.values()
            for channel in game.channels
            if game.whole and user in game.users(channel).values()
        )
        return sorted(seats, key=lambda seat: seat[0].events[0].time, reverse=True)

    def home(self, game: GameId, user: str, channel: str) -> str:
        """The channel from which they took their seat: a table may be shown in several."""
        if followed := self.games.get(game):
            for each in (channel, *followed.channels):
                if user in followed.users(each).values():
                    return each
        return channel

    def language_in(self, channel: str | None) -> str:
        games = self.games_in(channel or "")
        return games[0].view.language if games else self.language

    async def writer(self, view: View) -> Writer:
        key = view.deck, view.language
        if (writer := self._writers.pop(key, None)) is None:
            writer = Writer(await Gallery.of(self.client, self.public_url, *key), view.language)
        self._writers[key] = writer
        if len(self._writers) > _WRITERS_KEPT:
            del self._writers[next(iter(self._writers))]
        return writer

    async def hand(self, view: View) -> Message:
        writer = await self.writer(view)
        message = writer.hand(view, cards_for(view)).plus(writer.words.waiting(view))
        return replace(message, choices=for_seat(writer, view))
