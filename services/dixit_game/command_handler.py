"""Answering commands."""

from datetime import datetime

from msgspec import json
from msgspec.structs import replace

from dixit_bus.chance import new_token, random_hex
from dixit_bus.connection import ask
from dixit_bus.errors import Unavailable
from dixit_bus.runtime.rate_limits import Rate
from dixit_bus.store.incidents import Incidents, Refusal
from dixit_bus.store.policy import Gate
from dixit_game.callers import cause_of, identify
from dixit_game.referee import Held, Referee
from dixit_game.rules import lobby
from dixit_game.rules.decide import decide
from dixit_game.rules.moves import Decision
from dixit_game.rules.state import Caller, Game
from dixit_schemas import commands as c
from dixit_schemas import limits, subjects
from dixit_schemas.commit import Cause
from dixit_schemas.decks import Choice, Deck, DeckInfo
from dixit_schemas.events import RematchCreated
from dixit_schemas.ids import GAME_ID, DeckId, GameId, derived_id, key_of
from dixit_schemas.replies import NO_SUCH_GAME, Accepted, Reason, Refused, try_again
from dixit_schemas.requests import CommandRequest, CreateRequest

Reply = Accepted | Refused
_Choosing = c.CreateGame | c.CreateTable | c.ChangeRules

_CLASH = Refused(Reason.ID_CLASH, "That command id leads to another game. Use a new one.")
_TOO_LONG = Refused(
    Reason.GAME_TOO_LONG,
    f"This game has passed {limits.EVENTS_PER_GAME:,} events, and can only be played to its end.",
)
_ENDS_GAMES = (
    c.Move
    | c.StartGame
    | c.ResumeGame
    | c.EndWait
    | c.MarkAway
    | c.RemovePlayer
    | c.CallLastRound
    | c.AbandonGame
)


class CommandHandler:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._gate = Gate(referee.nc)
        self._incidents = Incidents(referee.nc)
        # Each costs a sync, so one game may not note many, nor all of them together.
        self._notes = Rate("notes", 0.5, 30), Rate("notes", 30, 300)

    async def create(self, adapter: str, _: str, request: CreateRequest) -> Reply:
        command = request.command
        is_table = isinstance(command, c.CreateTable)
        if adapter == subjects.BOTS or is_table != (adapter == subjects.TOURNAMENT):
            return Refused(Reason.FORBIDDEN, "These credentials cannot create that kind of game.")
        made = None if is_table or request.token is not None else new_token()
        caller = identify(adapter, made or request.token)
        if isinstance(caller, Refused):
            return caller
        id = derived_id("game", caller.key or adapter, command.id or random_hex(32))

        async def create(held: Held, time: datetime) -> Decision:
            if held.state is not None:
                return _CLASH
            key = command.create_key if isinstance(command, c.CreateGame) else None
            if refused := await self._gate.check(adapter == subjects.WEB, key):
                return refused
            deck = await self._deck(command, caller)
            if isinstance(deck, Refused):
                return deck
            if isinstance(command, c.CreateTable):
                return lobby.create_table(id, command, deck, _new_seed(), time)
            return lobby.create(caller, command, deck, _new_seed())

        return _with_token(
            await self._referee.carry_out(id, cause_of(caller, command), create), made
        )

    async def command(self, adapter: str, id: GameId, request: CommandRequest) -> Reply:
        self._referee.adapters.asked(adapter)
        command = request.command
        needs_token = request.token is None and isinstance(command, c.JoinGame | c.TakeSeat)
        made = new_token() if needs_token else None
        caller = identify(adapter, made or request.token, request.seat)
        if isinstance(caller, Refused):
            return caller
        if not GAME_ID.fullmatch(id):
            return NO_SUCH_GAME

        refused_in: list[tuple[Game, int, datetime]] = []

        async def decide_now(held: Held, time: datetime) -> Decision:
            if held.state is None:
                return NO_SUCH_GAME
            game = held.state.game
            too_long = held.number >= limits.EVENTS_PER_GAME
            if too_long and not isinstance(command, _ENDS_GAMES):
                return _TOO_LONG
            deck = None
            may_choose = game.phase == "lobby" and game.is_owner(caller)
            if may_choose and isinstance(command, c.ChangeRules) and _named(command):
                deck = await self._deck(command, caller, (game.deck.id, *game.deck.parts))
            if isinstance(deck, Refused):
                return deck
            events = decide(game, caller, command, time, deck)
            refused_in[:] = [(game, held.number, time)] if isinstance(events, Refused) else []
            if too_long and events == []:
                return _TOO_LONG
            if isinstance(events, list) and events and isinstance(events[0], RematchCreated):
                # Guests at a table never had the key, and any of them may ask for the rematch.
                if refused := await self._gate.check(anonymous=False):
                    return refused
                await self._open_rematch(events[0].game, game, caller)
            return events

        reply = await self._referee.carry_out(id, cause_of(caller, command), decide_now)
        if isinstance(reply, Refused) and refused_in:
            self._note(reply, command, caller, *refused_in[0])
        return _with_token(reply, made)

    def _note(
        self,
        refused: Refused,
        command: c.GameCommand,
        caller: Caller,
        game: Game,
        number: int,
        time: datetime,
    ) -> None:
        """Not a stranger's, which could push the players' own out."""
        seat, (in_this_game, in_all) = game.seat_of(caller), self._notes
        if (seat or game.is_owner(caller)) and not (
            in_this_game.spend(game.id) or in_all.spend("")
        ):
            what = type(command).__name__, str(refused.code), caller.adapter
            round = getattr(command, "round", None)
            refusal = Refusal(time, number, *what, seat.id if seat else None, round)
            self._referee.tasks.start(self._incidents.note_refusal(game.id, refusal))

    async def _open_rematch(self, id: GameId, old: Game, caller: Caller) -> None:
        """The new lobby comes first, so that the old game never points to nothing."""

        async def create(held: Held, time: datetime) -> Decision:
            return [] if held.state else lobby.create_rematch(old, caller, _new_seed())

        cause = Cause(c.Rematch.__name__, caller.adapter, key=caller.key)
        if isinstance(await self._referee.carry_out(id, cause, create), Refused):
            raise Unavailable("the rematch could not be opened")

    async def _deck(
        self, command: _Choosing, caller: Caller, held: tuple[DeckId, ...] = ()
    ) -> DeckInfo | Refused:
        if isinstance(command, c.CreateTable):
            choice = Choice(_named(command), begun=True)
        elif command.decks and command.deck is not None:
            return Refused(Reason.MALFORMED, "Give `deck` or `decks`, not both.")
        else:
            keys = caller.key, command.deck_token and key_of(command.deck_token)
            choice = Choice(_named(command), tuple(filter(None, keys)), held)
        try:
            reply = await ask(self._referee.nc, subjects.ask_library("choose"), json.encode(choice))
        except Unavailable:
            return try_again("The deck service is not answering.")
        found: Deck | Refused = json.decode(reply, type=Deck | Refused)
        return found if isinstance(found, Refused) else found.info


def _named(command: _Choosing) -> tuple[str, ...]:
    if command.deck is not None:
        return (command.deck,)
    return () if isinstance(command, c.CreateTable) else command.decks or ()


def _new_seed() -> str:
    return random_hex(32)


def _with_token(reply: Reply, token: str | None) -> Reply:
    return replace(reply, token=token) if token and isinstance(reply, Accepted) else reply
