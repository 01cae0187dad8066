"""Acting for the people at one table, who are known by name."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

from dixit_adapters import cards, token_files
from dixit_adapters.errors import MistakeError
from dixit_adapters.forum.numbering import in_post, places
from dixit_adapters.forum.state import ForumPlayer, State
from dixit_adapters.words import listed, player_called
from dixit_client import Client, RefusedError, new_token
from dixit_client.kit import Numbered
from dixit_schemas import commands as c
from dixit_schemas.names import name_key
from dixit_schemas.views import Player, View

_HOST_AT_WORK = ("dealing", "revealing", "scoring")
_SETTLE_SECONDS = 30
_AWAITED = {"clue": "the clue", "submit": "cards", "vote": "votes"}


class Moderator:
    def __init__(self, client: Client, path: Path, state: State) -> None:
        self.client = client
        self.state = state
        self._path = path

    async def recover(self) -> None:
        """Ask where each token sits: an answer may have been lost, or a seat reassigned."""
        for seat in self.state.seats:
            seat.player = (await self.client.view(self.state.game, seat.token)).you

    async def view(self, seat: ForumPlayer | None = None) -> View:
        """The game once it waits for people, not for the dealer or the scorer."""
        token = seat.token if seat else None
        view = await self.client.view(self.state.game, token)
        if view.phase not in _HOST_AT_WORK or view.paused:
            return view
        try:
            async with (
                asyncio.timeout(_SETTLE_SECONDS),
                aclosing(self.client.views(self.state.game, token)) as views,
            ):
                async for view in views:
                    if view.phase not in _HOST_AT_WORK or view.paused:
                        break
        except TimeoutError:
            raise MistakeError(
                f"The host is still {view.phase}. No move is lost: try `forum status` later."
            ) from None
        return view

    def seat_of(self, player: Player) -> ForumPlayer | None:
        return next((seat for seat in self.state.seats if seat.player == player.id), None)

    async def player(self, name: str) -> Player:
        return player_called(await self.view(), name)

    async def direct(self, command: c.OwnerCommand) -> None:
        await self.client.send(self.state.game, command, self.state.owner)

    async def add(self, name: str) -> None:
        """Adding someone who is there already changes nothing."""
        view = await self.view()
        if any(name_key(p.name) == name_key(name) and self.seat_of(p) for p in view.players):
            return
        if view.phase not in ("lobby", "ended") and not view.rules.late_join:
            raise MistakeError(
                f"The game has started. {name} can take over a seat, a bot's too: "
                "see `forum replace --help`."
            )
        await self._sit(self._new_seat(), c.JoinGame(name))

    async def replace(self, old: str, new: str) -> None:
        """The substitute gets the seat's score, cards and card numbers."""
        player, ticket = await self.player(old), new_token()
        held = self.seat_of(player)
        token = held.token if held else self.state.owner
        await self.client.send(self.state.game, c.OfferSeat(player.id, ticket), token)
        await self._sit(held or self._new_seat(), c.TakeSeat(ticket, new))

    async def back(self, name: str) -> None:
        await self.client.send(self.state.game, c.ReturnToGame(), (await self._held(name)).token)

    async def hand(self, name: str) -> tuple[View, Numbered]:
        """The player's view, and the numbers of their cards, this round's played ones too."""
        _, view, numbered = await self._look(name)
        return view, numbered

    async def clue(
        self, name: str, numbers: Sequence[int], clue: str, why: str | None, round: int | None
    ) -> Numbered:
        seat, view, numbered = await self._look(name, "clue", round)
        if view.task and view.task.cards != len(numbers):
            right = "clue NAME CARD CLUE" if view.task.cards else "theme NAME CLUE"
            raise MistakeError(f"Under these rules, enter the clue with `forum {right}`.")
        await self._play(seat, view, numbered, numbers, clue, why)
        return {number: numbered[number] for number in numbers}

    async def submit(self, name: str, numbers: Sequence[int], round: int | None) -> Numbered:
        seat, view, numbered = await self._look(name, "submit", round)
        # With three players, an interrupted command may have sent the first of its two cards.
        unsent = [number for number in numbers if numbered.get(number) not in view.played]
        if unsent:
            await self._play(seat, view, numbered, unsent)
        return {number: numbered[number] for number in numbers}

    async def vote(self, name: str, numbers: Sequence[int], round: int | None) -> list[Numbered]:
        """The cards voted for, and then any red card."""
        seat, view, _ = await self._look(name, "vote", round)
        chosen = places(view, numbers, round_is_named=round is not None)
        await self._play(seat, view, {}, chosen)
        posted = list(in_post(view.round, view.table).items())
        named = [posted[place - 1] for place in chosen]
        votes = 1 if view.task and view.task.red_card else len(named)
        return [dict(named[:votes]), dict(named[votes:])]

    async def explain(self, name: str, why: str) -> int:
        seat, view, _ = await self._look(name)
        if view.reveal is None:
            raise MistakeError("No round has been scored yet. `forum clue` takes --why.")
        await self.client.send(view.game, c.Explain(view.reveal.round, why), seat.token)
        return view.reveal.round

    async def skip(self, phase: str, round: int | None) -> View:
        """Returns the view that shows who was late."""
        view = await self.view()
        _expect(view, phase, round)
        await self.direct(c.EndWait(view.round, phase, view.storyteller))
        return view

    async def _play(
        self,
        seat: ForumPlayer,
        view: View,
        numbered: Numbered,
        numbers: Sequence[int],
        clue: str = "",
        why: str | None = None,
    ) -> None:
        if view.task is None:
            names = {player.id: player.name for player in view.players}
            awaited = listed(names[player] for player in view.awaited)
            raise MistakeError(
                f"{names[view.you or '']} has no move to make: the round waits for {awaited}. "
                "A card or vote that is in stands."
            )
        hand = {number: card for number, card in numbered.items() if card in view.hand}
        for move in cards.moves(view, hand, numbers, clue, why):
            await self.client.send(view.game, move, seat.token)

    async def _held(self, name: str) -> ForumPlayer:
        player = await self.player(name)
        if seat := self.seat_of(player):
            return seat
        how = "is a bot" if player.bot else "plays from elsewhere"
        raise MistakeError(f"{player.name} {how}, so you cannot see that hand or move for it.")

    async def _look(
        self, name: str, phase: str | None = None, round: int | None = None
    ) -> tuple[ForumPlayer, View, Numbered]:
        seat = await self._held(name)
        view = await self.view(seat)
        if phase:
            _expect(view, phase, round)
        numbered = seat.numbered(view.played + view.hand)
        self._save()
        return seat, view, numbered

    def _new_seat(self) -> ForumPlayer:
        self.state.seats.append(seat := ForumPlayer(new_token()))
        self._save()
        return seat

    async def _sit(self, seat: ForumPlayer, command: c.JoinGame | c.TakeSeat) -> None:
        try:
            seat.player = (await self.client.send(self.state.game, command, seat.token)).player
        except RefusedError as error:
            if seat.player is None and not error.retryable:
                self.state.seats.remove(seat)
            raise
        finally:
            self._save()

    def _save(self) -> None:
        token_files.save(self._path, self.state)


def _expect(view: View, phase: str, round: int | None) -> None:
    if view.phase not in _AWAITED:
        now = {"lobby": "has not started", "ended": "is over"}.get(view.phase, "is paused")
        raise MistakeError(f"The game {now}.")
    if round not in (None, view.round):
        raise MistakeError(f"That was meant for round {round}, and this is round {view.round}.")
    if view.phase != phase:
        raise MistakeError(
            f"Round {view.round} is waiting for {_AWAITED[view.phase]}, not for {_AWAITED[phase]}."
        )
