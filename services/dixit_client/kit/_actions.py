"""Doing what a person chose, and wording the answer."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from msgspec.structs import replace

from dixit_client._calls import game_id
from dixit_client._moves import moves_for
from dixit_client._wire import RefusedError, now
from dixit_client.kit import _choices as choices
from dixit_client.kit._choices import MOVES, ChoiceId
from dixit_client.kit._context import Context, key_for
from dixit_client.kit._followed import FollowedGame, seat_ref
from dixit_client.kit._marks import bold, link, one_line, theirs
from dixit_client.kit._message import Bullets, Message
from dixit_client.kit._words import Words
from dixit_schemas import commands as c
from dixit_schemas import limits
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Accepted, Reason
from dixit_schemas.tournament_commands import CheckIn, SignUp, TournamentQuery
from dixit_schemas.tournament_views import TournamentView
from dixit_schemas.views import View

# A forgotten table must not keep its channel for weeks.
_KEEPS_ITS_CHANNEL = timedelta(hours=1)
_FEED_SECONDS = 5
_NAMESAKES = 12


def refusal(text: str) -> Message:
    return Message.of("refusal", text)


class Actions:
    """For one message or click of one person in one channel. Each may raise `RefusedError`."""

    def __init__(self, context: Context, channel: str, user: str, name: str, id: str) -> None:
        self._context, self._client, self._channel, self._id = context, context.client, channel, id
        self._user, self._ref = user, seat_ref(channel, user)
        self._token = context.token(channel, user)
        self._name = one_line(name).replace("\ufffd", "")[: limits.NAME_CHARACTERS] or "?"

    async def open(self, table: c.CreateGame) -> Message:
        context, words = self._context, Words(table.language)
        for view in (game.view for game in context.games_in(self._channel) if _is_lively(game)):
            writer = await context.writer(view)
            in_use = refusal(writer.words("refused.channel_in_use"))
            return replace(in_use, choices=choices.for_everyone(writer, view))
        if self._channel in context.opening:
            return refusal(words("refused.channel_in_use"))
        context.opening.add(self._channel)
        try:
            key = table.create_key or context.create_key
            table = replace(table, id=key_for(self._id), ref=self._channel, create_key=key)
            await self.join((await self._client.create(table, self._token)).game)
        finally:
            context.opening.remove(self._channel)
        return Message.of("done", words("opened"))

    async def join(self, game: GameId) -> Message:
        """People in a chat may share a name, so a namesake gets a number."""
        view = await self._view(game_id(game))
        if seat := next((seat for seat in view.players if seat.id == view.you), None):
            if seat.away or view.phase == "lobby":
                await self._send(view.game, c.ReturnToGame())
            return Message.of("help", Words(view.language)("seated"))
        for number in range(1, _NAMESAKES + 1):
            suffix = f" {number}" * (number > 1)
            name = self._name[: limits.NAME_CHARACTERS - len(suffix)] + suffix
            try:
                await self._send(view.game, c.JoinGame(name, self._ref), "join")
                break
            except RefusedError as error:
                if error.code not in (Reason.NAME_TAKEN, Reason.BLANK) or number == _NAMESAKES:
                    raise
        return Message.of("done", Words(view.language)("seated"))

    async def enter(self, tournament: str) -> Message:
        """Sign up, or check in if they have."""
        tournaments, id = self._client.tournaments, key_for(self._id)
        view = await tournaments.read(tournament, TournamentView, TournamentQuery(self._token))
        if view.you is None:
            await tournaments.send(tournament, SignUp(self._name, self._ref, id=id), self._token)
        await tournaments.send(tournament, CheckIn(ref=self._ref), self._token)
        words = Words(self._context.language_in(self._channel))
        return Message.of("help", words("entered", name=bold(theirs(view.name))))

    async def choose(
        self, chosen: ChoiceId, values: Sequence[str], text: str, why: str | None
    ) -> Message:
        if chosen.action == "join":
            return await self.join(chosen.game)
        view = await self._view(chosen.game)
        writer = await self._context.writer(view)
        words = writer.words
        match chosen.action:
            case "help":
                message = Message.of(
                    "help", *words.how_to_play(view.rules), words.rules(view.rules)
                )
                return replace(message, choices=choices.for_help(writer, view))
            case "end" if view.you_own:
                ways = choices.offered(writer, view, "last" * bool(view.round), "abandon")
                return replace(Message.of("help", words("end.how")), choices=ways)
            case "end":
                return refusal(words("refused.not_owner"))
            case action if not view.you and action in ("hand", "link", *MOVES.values()):
                return refusal(words("refused.not_seated"))
            case "link":
                url = f"{self._context.public_url}/g/{view.game}#token={self._token_at(view.game)}"
                return Message.of("link", words("link", url=link(url)))
            case "hand" if view.phase == "lobby":
                return Message.of("help", words("seated"))
            case "hand":
                return await self._context.hand(view)
            case action if action in MOVES.values():
                return await self._move(chosen, view, values, text, why)
        if (command := choices.order(chosen, view, values, text)) is None:
            return refusal(words("refused.wrong_phase"))
        try:
            await self._send(view.game, command)
        except RefusedError as error:
            if error.code not in (Reason.TOO_FEW_PLAYERS, Reason.UNEVEN_TEAMS):
                raise
            return refusal(words.refusal(error.refused)).plus(words.rules(view.rules))
        return Message.of("done", words("done"))

    async def _move(
        self, chosen: ChoiceId, view: View, cards: Sequence[str], clue: str, why: str | None
    ) -> Message:
        writer = await self._context.writer(view)
        words, task = writer.words, view.task
        if task is None or (chosen.round, chosen.action) != (view.round, MOVES.get(task.move)):
            return refusal(words.sentences(words("refused.not_now"), words.waiting(view)))
        # Both of two decoys are checked first, since no move can be taken back.
        twice = len(set(cards)) < len(cards) and not task.red_card
        owed = task.cards if chosen.action == "play" else len(cards)
        if twice or len(cards) > owed or (not view.table and set(cards) - set(view.choices)):
            return refusal(words("refused.same_card" if twice else "refused.choose_again"))
        try:
            moves = moves_for(view, cards, clue, why or None)
        except ValueError:
            return refusal(words("refused.choose_again"))
        for step, move in enumerate(moves):
            await self._send(view.game, move, step)
        numbers = {card: number for number, card in choices.cards_for(view).items()}
        captions = writer.gallery.captions
        used = (f"{bold(str(numbers[card]))} {theirs(captions.get(card, ''))}" for card in cards)
        more = words("task.SubmitCard", count=left) if (left := owed - len(cards)) else None
        return Message.of("moved", words("task.done"), Bullets(tuple(used)), more)

    def _token_at(self, game: GameId) -> str:
        return self._context.token(self._context.home(game, self._user, self._channel), self._user)

    async def _view(self, game: GameId) -> View:
        return await self._client.view(game, self._token_at(game))

    async def _send(self, game: GameId, command: c.GameCommand, step: object = 0) -> Accepted:
        """It returns once the feed has shown it, so that the next message meets the result."""
        command = replace(command, id=key_for(self._id, step))
        accepted = await self._client.send(game, command, self._token_at(game))
        followed = self._context.games.setdefault(game, FollowedGame(game))
        with suppress(TimeoutError):
            async with asyncio.timeout(_FEED_SECONDS):
                await followed.until(lambda: len(followed.events) >= accepted.number)
        return accepted


def _is_lively(game: FollowedGame) -> bool:
    people = any(not seat.bot and not seat.away for seat in game.view.players)
    return people and not game.view.ending and now() - game.events[-1].time < _KEEPS_ITS_CHANNEL
