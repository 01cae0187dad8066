"""A game's events in words, with what only some seats knew kept apart."""

from collections.abc import Container, Iterable
from datetime import UTC, datetime
from typing import assert_never

from msgspec import Struct

from dixit_game.rules.logged_moves import mover, private_parts
from dixit_game.rules.public_events import public_event
from dixit_operator.inspect.history import Step, showing
from dixit_schemas import events as e
from dixit_schemas import public as p
from dixit_schemas.endings import ENDINGS
from dixit_schemas.ids import CardId, PlayerId

_WAITS = {"lobby": "the start", "clue": "the clue", "submit": "cards", "vote": "votes"}
_GONE = {"left": "leaves", "removed": "is removed", "absent": "is marked absent"}


class Secret(Struct, frozen=True, omit_defaults=True):
    """What one seat alone learnt from an event: the cards that it drew, played or voted for."""

    player: PlayerId
    name: str
    did: str
    cards: tuple[CardId, ...]
    explanation: str | None = None


class Moment(Struct, frozen=True):
    """One event. `text` tells what was public, and `command` is what the commit answered."""

    number: int
    time: datetime
    type: str
    round: int
    text: str
    secrets: tuple[Secret, ...]
    service: str
    command: str | None
    adapter: str | None
    command_id: str | None


def moment(step: Step, seats: Container[PlayerId], command_ids: bool) -> Moment:
    """`seats` are those whose secrets may be told."""
    both = (step.before.seats if step.before else {}) | step.game.seats
    names = {player: seat.name for player, seat in both.items()}
    with showing(step.number):
        cause, time = step.commit.cause, step.commit.time.astimezone(UTC)
        text = _tell(public_event(step.game, step.event, step.number, time), _Names(names))
        secrets = tuple(s for s in _secrets(step, _Names(names)) if s.cards and s.player in seats)
    return Moment(
        step.number,
        time,
        type(step.event).__name__,
        step.game.round,
        text,
        secrets,
        step.commit.service,
        cause.command if cause else None,
        cause.adapter if cause else None,
        cause.id if cause and command_ids else None,
    )


def listed(names: Iterable[str]) -> str:
    *others, last = list(names) or ["nobody"]
    return f"{', '.join(others)} and {last}" if others else last


def span(seconds: float) -> str:
    """A length of time, in its largest whole unit."""
    for unit, size in (("d", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{int(seconds // size)} {unit}"
    return f"{max(round(seconds), 0)} s"


class _Names(dict[PlayerId, str]):
    def __missing__(self, player: PlayerId) -> str:
        return player

    def of(self, players: Iterable[PlayerId]) -> str:
        return listed(self[player] for player in players)


def _secrets(step: Step, names: _Names) -> list[Secret]:
    match step.event:
        case e.CardsDealt(drawn):
            return [Secret(player, names[player], "draws", drawn[player]) for player in drawn]
        case e.HandsPassed():
            seats = step.game.seats.values()
            return [Secret(seat.id, seat.name, "is passed", seat.hand) for seat in seats]
        case e.CardDrawn(player, card):
            return [Secret(player, names[player], "plays", (card,))]
        case move if isinstance(move, e.Move):
            player, parts = mover(move), private_parts(move, step.game.turn.table)
            return [Secret(player, names[player], *part) for part in parts]
        case _:
            return []


def _tell(event: p.KnownEvent, names: _Names) -> str:
    """Told from the public event, which has no field for a secret."""
    match event:
        case p.GameCreated(rules=rules, deck=deck):
            return f"The table opens: {rules.preset} rules, deck “{deck.name}”."
        case p.RulesChanged(rules=rules, deck=deck):
            return f"The owner chooses {rules.preset} rules and deck “{deck.name}”."
        case p.PlayerJoined():
            return f"{event.name}{', a bot,' if event.bot else ''} joins as {event.player}."
        case p.PlayerLeft():
            return f"{names[event.player]} {_GONE[event.reason]}."
        case p.PlayerReturned():
            return f"{names[event.player]} is back."
        case p.SeatOffered():
            return f"The seat of {names[event.player]} is offered to someone."
        case p.SeatTaken():
            return f"{event.name} takes seat {event.player}, with a new token."
        case p.SeatsArranged():
            return f"The owner seats {names.of(event.players)}, in that order."
        case p.OwnerChanged():
            return f"{names[event.player]} now owns the table."
        case p.GameStarted():
            return "The game starts."
        case p.PileShuffled():
            return f"The cards are shuffled: {event.pile_size} are in the pile."
        case p.CardsDealt():
            return f"Hands are filled, leaving {event.pile_size} in the pile."
        case p.HandsPassed():
            return "Every hand passes to the next seat."
        case p.RoundStarted():
            return f"Round {event.round} begins. {names[event.storyteller]} is the storyteller."
        case p.ClueGiven() | p.ThemeGiven():
            return f"{names[event.storyteller]} gives the clue “{event.clue}”."
        case p.CardSubmitted():
            return f"{names[event.player]} plays a card."
        case p.CardDrawn():
            return f"A card is drawn for {names[event.player]}, who was late."
        case p.CardsRevealed():
            return f"{len(event.table)} cards are laid on the table."
        case p.VoteCast():
            return f"{names[event.voter]} votes."
        case p.RoundScored(reveal=reveal, totals=totals):
            won = {x: sum(a.points for a in reveal.awards if a.player == x) for x in totals}
            gains = ", ".join(f"{names[x]} +{points}" for x, points in won.items() if points)
            return f"Round {event.round} is scored: {gains or 'no points'}."
        case p.ExplanationGiven():
            return f"Round {event.round} is explained: “{event.explanation}”."
        case p.DeadlineSet():
            wait = f"{span((event.at - event.time).total_seconds())} for {_WAITS[event.phase]}"
            return (
                f"After an outage, the table waits another {wait}."
                if event.grace
                else (f"The table waits {wait}.")
            )
        case p.DeadlinePassed():
            how = "The owner ends the wait" if event.forced else "Time is up"
            late = f", without {names.of(event.late)}" if event.late else ""
            return f"{how} for {_WAITS[event.phase]}{late}."
        case p.TurnPassed():
            return f"The turn passes to {names[event.storyteller]}."
        case p.GamePaused():
            return "The owner pauses." if event.reason == "owner" else "Deserted, the game pauses."
        case p.GameResumed():
            return "The game goes on."
        case p.LastRoundCalled():
            return "The owner calls the last round."
        case p.GameEnded(winners=winners):
            won_by = f" Won by {names.of(winners)}." if winners else ""
            return f"The game is over: {ENDINGS[event.reason]}.{won_by}"
        case p.RematchCreated():
            return f"A rematch opens as game {event.game}."
        case p.NothingChanged():
            return "A command was accepted, and had nothing to change."
        case p.GameForked():
            return "From here on, this is an operator's fork."
        case _:
            assert_never(event)
