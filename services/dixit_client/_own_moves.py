"""A seat's own move, which its public event does not show, but the client that sent it knows."""

import asyncio

from msgspec.structs import replace

from dixit_client._wire import Event
from dixit_schemas import public as p
from dixit_schemas.commands import CastVote, Move
from dixit_schemas.views import View


class OwnMove:
    """The latest move that one token sent in one game. It saves asking for the view again."""

    def __init__(self) -> None:
        self._sent: tuple[Move, asyncio.Future[int | None]] | None = None

    def sending(self, move: Move) -> asyncio.Future[int | None]:
        """Give the future the number that the move was accepted under, or None."""
        self._sent = move, asyncio.get_running_loop().create_future()
        return self._sent[1]

    async def shown_in(self, view: View, event: Event) -> View | None:
        """The view with the private side of that event, unless it may be from another device."""
        if self._sent is None or not isinstance(event, p.ClueGiven | p.CardSubmitted | p.VoteCast):
            return None
        move, accepted = self._sent
        # The feed comes just before the answer. Other readers may be waiting for that too.
        if await asyncio.shield(accepted) != event.number:
            return None
        if isinstance(move, CastVote):
            second = () if move.second_card is None else (move.second_card,)
            return replace(view, voted=(move.card, *second))
        hand = tuple(card for card in view.hand if card != move.card)
        return replace(view, hand=hand, played=(*view.played, move.card))
