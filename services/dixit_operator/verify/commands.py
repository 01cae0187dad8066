"""From a commit back to the command that asked for it, so that the rules can decide it again."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from dixit_game.callers import cause_of
from dixit_game.rules import logged_moves
from dixit_game.rules.decide import decide
from dixit_game.rules.fold import evolve
from dixit_game.rules.moves import Decision
from dixit_game.rules.state import Caller, Game
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.ids import PlayerId, key_of
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.subjects import BOTS, OPERATOR, WEB

_OWNER = Caller(OPERATOR)


def is_unasked(first: e.GameEvent) -> bool:
    """Whether a commit that begins like this is the game service's own doing."""
    match first:
        case e.DeadlinePassed(forced=forced):
            return not forced
        case e.GameEnded(reason):
            return reason != "abandoned"
    return isinstance(first, e.RoundStarted | e.DeadlineSet)


def decide_again(
    game: Game, events: Sequence[e.GameEvent], commit: Commit[e.GameEvent]
) -> Decision:
    """What the rules answer to the commit's sender or, if it names none, to whoever might ask."""
    first, cause = events[0], commit.cause
    asked = [
        (caller, command)
        for caller, command in _commands(game, events)
        if cause is None or cause.command == type(command).__name__
    ]
    if not asked:
        what = cause.command if cause else "No command"
        return Refused(Reason.MALFORMED, f"{what} {'cannot lead' if cause else 'leads'} to this.")
    caller, command = asked[0]
    if cause:
        caller = Caller(cause.adapter, cause.key, cause.seat)
    deck = None
    if isinstance(first, e.RulesChanged):
        # A game is held to the rules that it recorded, whatever the presets have since become.
        game, deck = evolve(game, first, commit.time), first.deck
    decision = decide(game, caller, command, commit.time, deck)
    if cause and not isinstance(decision, Refused) and _was_altered(caller, command, cause):
        return Refused(Reason.MALFORMED, "By its digest, this is not the move that was sent.")
    return decision


def with_known_ticket(event: e.GameEvent) -> e.GameEvent:
    """The log holds only a ticket's hash, and the rules want the ticket."""
    if isinstance(event, e.SeatOffered):
        return replace(event, ticket=key_of(_ticket(event.player)))
    return event


def filled_in(game: Game, events: Sequence[e.GameEvent]) -> Iterator[e.GameEvent]:
    """A legal card wherever a public record withholds one."""
    for event in events:
        yield logged_moves.filled_in(event, game) if isinstance(event, e.Move) else event


def _was_altered(caller: Caller, command: c.GameCommand, cause: Cause) -> bool:
    """Only for commands that their event gives back exactly: a blank explanation is not logged."""
    blank = isinstance(command, c.GiveClue) and command.explanation is None
    exact = isinstance(command, c.Move | c.Explain) and not blank
    if not (exact and cause.id and cause.digest):
        return False
    return cause_of(caller, replace(command, id=cause.id)).digest != cause.digest


def _commands(game: Game, events: Sequence[e.GameEvent]) -> Iterator[tuple[Caller, c.GameCommand]]:
    """The commands whose answer can begin like this, each with a caller who may send it."""

    def holder(player: PlayerId, by_bot: bool = False) -> Caller:
        seat = game.seats.get(player)
        return Caller(BOTS, seat=player) if by_bot else Caller(WEB, seat.key if seat else None)

    match events:
        case [e.PlayerReturned(), move, *_] | [move, *_] if isinstance(move, e.Move):
            caller = holder(logged_moves.mover(move), move.by_bot)
            yield caller, logged_moves.command_for(move, game.round)
            return
    match events[0]:
        case e.ExplanationGiven(round, explanation):
            yield (
                holder(game.reveal.storyteller if game.reveal else ""),
                c.Explain(round, explanation),
            )
        case e.PlayerJoined(name=name, key=None):
            yield _OWNER, c.AddBot(name)
        case e.PlayerJoined(_, name, key, adapter, ref):
            yield Caller(adapter, key), c.JoinGame(name, ref)
        case e.PlayerLeft(player, "left"):
            yield holder(player), c.LeaveGame()
        case e.PlayerLeft(player, reason):
            yield _OWNER, c.RemovePlayer(player) if reason == "removed" else c.MarkAway(player)
        case e.PlayerReturned(player) if player in game.seats:
            yield holder(player), c.ReturnToGame()
            yield holder(player), c.JoinGame(game.seats[player].name)
            yield holder(player), c.ResumeGame()
        case e.SeatOffered(player):
            yield _OWNER, c.OfferSeat(player, _ticket(player))
        case e.SeatTaken(player, name, key, adapter, ref):
            if player in game.seats and game.seats[player].ticket:
                yield Caller(adapter, key), c.TakeSeat(_ticket(player), name, ref)
            yield _OWNER, c.AssignSeat(player, key, name)
        case e.SeatsArranged(players):
            yield _OWNER, c.ArrangeSeats(players)
        case e.OwnerChanged(player):
            yield _OWNER, c.HandOver(player)
            yield Caller(WEB, game.owner), c.LeaveGame()
        case e.RematchCreated():
            yield Caller(WEB, game.owner), c.Rematch()
        case first if kind := _OWNERS_ACTS.get(type(first)):
            yield _OWNER, kind


_OWNERS_ACTS: dict[type[e.Event], c.OwnerCommand] = {
    e.RulesChanged: c.ChangeRules(),
    e.GameStarted: c.StartGame(),
    e.GamePaused: c.PauseGame(),
    e.GameResumed: c.ResumeGame(),
    e.DeadlinePassed: c.EndWait(),
    e.LastRoundCalled: c.CallLastRound(),
    e.GameEnded: c.AbandonGame(),
}


def _ticket(player: PlayerId) -> str:
    return f"the ticket for {player}"
