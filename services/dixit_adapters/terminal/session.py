"""One person's time at one table: the game's news comes in while they type."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

from dixit_adapters.errors import MistakeError
from dixit_adapters.terminal import typed_commands
from dixit_adapters.terminal.keyboard import Keyboard, Line
from dixit_adapters.terminal.saved_seats import SavedSeat
from dixit_adapters.terminal.screen import Screen, news, status
from dixit_adapters.words import ENGLISH
from dixit_client import Client, RefusedError, apply
from dixit_client.kit import Gallery, Numbered
from dixit_schemas.chat import ChatMessage
from dixit_schemas.commands import GameCommand, Rematch
from dixit_schemas.ids import CardId, GameId
from dixit_schemas.public import RoundScored
from dixit_schemas.views import View

_SHOWN = ("lobby", "clue", "submit", "vote", "ended")
_CHAT_RECALLED = 5
_SLOW_SECONDS = 3
_SHOWN_WITHIN_SECONDS = 10


class Sitting:
    def __init__(self, client: Client, seat: SavedSeat, screen: Screen, view: View) -> None:
        self._client, self._seat, self._screen, self._view = client, seat, screen, view
        self._dealt: tuple[int, tuple[CardId, ...]] = (0, ())
        self._staged: object = None
        self._progress = asyncio.Condition()

    def moment(self) -> object:
        return self._view.round, self._view.phase, self._view.storyteller

    @property
    def has_seat_waiting(self) -> bool:
        return self._view.you is not None and not self._view.ending

    def status(self) -> str:
        return status(self._view)

    async def run(self, keyboard: Keyboard) -> GameId | None:
        """Until the player quits, or goes on to the rematch that is returned."""
        chat = await self._client.chat(self._seat.game)
        for message in chat[-_CHAT_RECALLED:]:
            self._screen.chat(message)
        if self._view.phase in ("clue", "ended"):
            self._screen.result(self._view)
        elif self._view.reveal:
            self._screen.scores(self._view)
        self._stage()
        listening = asyncio.create_task(self._listen(chat[-1].number if chat else 0))
        reading = asyncio.create_task(self._read(keyboard(self)))
        try:
            await asyncio.wait([listening, reading], return_when=asyncio.FIRST_COMPLETED)
            return listening.result() if listening.done() else reading.result()
        finally:
            listening.cancel()
            reading.cancel()
            await asyncio.wait([listening, reading])

    async def _listen(self, chat_after: int) -> GameId | None:
        game, told = self._seat.game, self._view
        updates = self._client.updates(game, self._seat.token, told.number, chat_after)
        async with aclosing(updates):
            async for update in updates:
                if isinstance(update, ChatMessage):
                    self._screen.chat(update)
                    continue
                if update.went_back:
                    self._go_back(update.view)
                # The update's view may be ahead of its events, and each is told as it was then.
                for event in update.events:
                    before, told = told, apply(told, event)
                    if event.number <= self._view.number:
                        continue
                    if isinstance(event, RoundScored):
                        self._screen.result(told)
                    elif line := news(before, event):
                        self._screen.say(line, "dim")
                if update.view.number == told.number:
                    await self._show(update.view)
        return None

    def _go_back(self, view: View) -> None:
        self._screen.say(ENGLISH("went_back"), "yellow")
        self._view, self._staged = view, None
        if view.reveal:
            self._screen.scores(view)

    async def _show(self, view: View) -> None:
        gallery = self._screen.gallery
        if view.deck != gallery.deck:
            self._screen.gallery = await Gallery.of(self._client, gallery.url, view.deck)
        before, self._view = self._view, view
        if self.moment() != self._staged:
            self._stage()
        elif (view.played, view.voted, bool(view.task)) != (
            (before.played, before.voted, bool(before.task))
        ):
            self._screen.prompt(view)
        async with self._progress:
            self._progress.notify_all()

    def _stage(self) -> None:
        if self._view.phase in _SHOWN:
            self._staged = self.moment()
            self._screen.stage(self._view, self._hand())

    def _hand(self) -> Numbered:
        """Numbers hold for the whole round, also when the first of two decoys is gone."""
        view, (round, dealt) = self._view, self._dealt
        if round != view.round or not set(view.hand) <= set(dealt):
            self._dealt = round, dealt = view.round, view.hand
        return {number: card for number, card in enumerate(dealt, 1) if card in view.hand}

    async def _read(self, lines: AsyncIterator[Line]) -> GameId | None:
        async for line in lines:
            text = line.text.strip()
            word, _, rest = text[1:].partition(" ")
            word = word.lower() if text.startswith("/") else ""
            try:
                if word in ("quit", "exit"):
                    break
                if word == "rematch":
                    return self._view.rematch or await self._send(Rematch())
                if word:
                    await self._obey(word, rest.strip(), line)
                elif text:
                    self._check_fresh(line)
                    for move in typed_commands.moves(self._view, self._hand(), text):
                        await self._send(move)
            except (MistakeError, RefusedError) as error:
                self._screen.say(str(error), "red")
        return None

    async def _obey(self, word: str, rest: str, line: Line) -> None:
        seat, view = self._seat, self._view
        match word:
            case "help":
                self._screen.help()
            case "rules":
                self._screen.rules(view)
            case "say":
                await self._client.say(seat.game, rest, seat.token, name=seat.name)
            case "look":
                self._screen.scores(view)
                if view.phase == "vote" or view.you not in view.awaited:
                    self._screen.hand(view, self._hand())
                self._stage()
            case _:
                if word == "skip":
                    self._check_fresh(line)
                await self._send(typed_commands.order(view, word, rest))

    def _check_fresh(self, line: Line) -> None:
        if line.moment != self.moment():
            raise MistakeError("The game moved on while you typed, so that was not sent.")

    async def _send(self, command: GameCommand) -> GameId | None:
        """Returns once the screen shows it, so that the next line is read against the result."""
        slow = asyncio.get_running_loop().call_later(
            _SLOW_SECONDS, self._screen.say, "The host has not answered yet. Still trying.", "dim"
        )
        try:
            accepted = await self._client.send(self._seat.game, command, self._seat.token)
        finally:
            slow.cancel()
        async with self._progress:
            # If the host has lost the move, the screen never will show it.
            with suppress(TimeoutError):
                async with asyncio.timeout(_SHOWN_WITHIN_SECONDS):
                    await self._progress.wait_for(lambda: self._view.number >= accepted.number)
        return accepted.rematch
