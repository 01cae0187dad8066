"""One person's place at one table, so that a caller need not carry ids, tokens and rounds."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import partial

from dixit_client._following import Following
from dixit_client._moves import moves_for
from dixit_client._wire import RefusedError
from dixit_client.retry import retry
from dixit_schemas import commands as c
from dixit_schemas.ids import CardId, GameId
from dixit_schemas.replies import Accepted, Reason, Refused
from dixit_schemas.views import View

_MOVED_ON = {
    Reason.WRONG_ROUND,
    Reason.WRONG_PHASE,
    Reason.NOT_STORYTELLER,
    Reason.ALREADY_DONE,
    Reason.PAUSED,
    Reason.GAME_OVER,
}


class NotNowError(RefusedError):
    """The game does not wait for this move, or no longer: a deadline has passed, say."""


class _Caller:
    def __init__(self, client: Following, game: GameId, token: str) -> None:
        self.game = game
        self.token = token
        self._client = client
        self._accepted = 0

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.game})"

    async def send(self, command: c.GameCommand) -> Accepted:
        """Any command, under this token."""
        accepted = await self._client.send(self.game, command, self.token)
        self._accepted = max(self._accepted, accepted.number)
        return accepted

    async def _last_command_is_lost(self) -> bool:
        accepted = self._accepted
        view = await retry(partial(self._client.view, self.game, at_least=accepted))
        return view.number < accepted == self._accepted


class Table(_Caller):
    """A game, as its owner directs it. Keep `game` and `token` to make this again."""

    async def add_bot(self, name: str | None = None) -> Accepted:
        return await self.send(c.AddBot(name))

    async def start(self) -> Accepted:
        return await self.send(c.StartGame())


class Seat(_Caller):
    """A player. Keep `game` and `token` to make this again.

    A move is for the round of the last view given out, so a late one never lands in the next.
    """

    _shown: View | None = None

    async def view(self) -> View:
        view = await self._client.view(self.game, self.token)
        self._shown = view
        return view

    async def views(self) -> AsyncGenerator[View, None]:
        """The view now and after each change, until the end. Each shows this seat's moves."""
        last = None
        async with aclosing(self._client._views(self.game, self.token)) as views:
            async for view in views:
                if view.number < self._accepted and await self._last_command_is_lost():
                    self._accepted, last = 0, None
                if view.number < self._accepted and view.ending:
                    yield await self.view()
                elif view.number >= self._accepted and view != last:
                    self._shown = last = view
                    yield view

    async def turns(self) -> AsyncGenerator[View, None]:
        """Those views in which the game waits for this seat's move."""
        async with aclosing(self.views()) as views:
            async for view in views:
                if view.you in view.awaited and not view.paused:
                    yield view

    async def play(
        self, cards: Sequence[CardId], clue: str = "", explanation: str | None = None
    ) -> Accepted:
        """Whichever move `view.task` asks for, with these of `view.choices`."""
        view = await self._last_view()
        if view.task is None:
            raise NotNowError(Refused(Reason.WRONG_PHASE, "It is not your move."))
        for move in moves_for(view, cards, clue, explanation):
            accepted = await self._move(move)
        return accepted

    async def give_clue(self, card: CardId, clue: str, explanation: str | None = None) -> Accepted:
        return await self._move(c.GiveClue(await self._known_round(), card, clue, explanation))

    async def submit(self, card: CardId) -> Accepted:
        return await self._move(c.SubmitCard(await self._known_round(), card))

    async def vote(self, card: CardId, second_card: CardId | None = None) -> Accepted:
        return await self._move(c.CastVote(await self._known_round(), card, second_card))

    async def leave(self) -> Accepted:
        return await self.send(c.LeaveGame())

    async def _last_view(self) -> View:
        return self._shown or await self._client.view(self.game, self.token)

    async def _known_round(self) -> int:
        return (await self._last_view()).round

    async def _move(self, move: c.Move) -> Accepted:
        try:
            return await self.send(move)
        except RefusedError as error:
            if error.code in _MOVED_ON:
                raise NotNowError(error.refused, error.request) from None
            raise
