"""An adapter on the real client, which follows every game and stores its bookmark as it goes."""

from collections.abc import Iterator
from contextlib import aclosing
from datetime import datetime
from typing import Any, cast

from msgspec import json

from dixit_client import Bookmark, Client, Event, fold
from dixit_schemas.adapters import CaughtUp
from dixit_schemas.public import EventPage
from infra.sim.model import Game
from infra.sim.network import Connection


class Subscriber:
    def __init__(self) -> None:
        self.events: dict[str, list[Event]] = {}
        self.gaps: list[str] = []
        self._forgotten: set[str] = set()
        self._stored = json.encode(Bookmark()), dict(self.events)

    async def follow(self, connection: Connection) -> None:
        client = Client.on(cast(Any, connection), "sim", all_games=True)
        bookmark, self.events = json.decode(self._stored[0], type=Bookmark), dict(self._stored[1])
        async with aclosing(client.marked_feed(bookmark)) as feed:
            async for news in feed:
                if isinstance(news, CaughtUp):
                    self.events = {
                        id: had for id, had in self.events.items() if id not in news.gone
                    }
                    self._forgotten.update(news.forget)
                # The bookmark has moved past all but a page that is still to be handled.
                self._stored = json.encode(bookmark), dict(self.events)
                if not isinstance(news, CaughtUp):
                    self._handle(news)

    def _handle(self, page: EventPage[Event]) -> None:
        kept = self.events.get(page.game, [])
        # A finished game leaves the bookmark by the clock, which may then be set back by hours.
        again = page.game in self._forgotten and page.events[0].number == 1
        if page.went_back or (again and kept and fold(kept).ending):
            kept = []
        if (first := page.events[0].number) != len(kept) + 1:
            self.gaps.append(f"event {first} of {page.game} came after {len(kept)}")
        self.events[page.game] = [*kept, *page.events]

    def differences(self, games: dict[str, Game]) -> Iterator[str]:
        yield from self.gaps
        for id, game in games.items():
            heard = self.events.get(id, [])
            stored = [(type, datetime.fromisoformat(time)) for type, time in game.events]
            if [(type(event).__name__, event.time) for event in heard] != stored:
                yield f"its {len(heard)} events of {id} are not the log's {len(stored)}"
            elif {player.id: player.score for player in fold(heard).players} != game.scores:
                yield f"its fold of {id} has other scores than the log"
