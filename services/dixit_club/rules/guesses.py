"""Who found whose card: all that a club keeps of how a game went."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from dixit_schemas import events as game
from dixit_schemas.club_events import GameRecorded, Seat
from dixit_schemas.tournament_results import EntrantId


class Guesses(Struct):
    """Each is counted by voter and storyteller."""

    heard: Counter[tuple[EntrantId, EntrantId]]
    found: Counter[tuple[EntrantId, EntrantId]]


def guesses_in(events: Iterable[game.GameEvent], entrants: Sequence[EntrantId]) -> Guesses:
    """`entrants` are in seat order. A bot's clue or vote counts for nobody."""
    guesses, seats = Guesses(Counter(), Counter()), iter(entrants)
    who: dict[str, EntrantId] = {}
    clue: game.ClueGiven | None = None
    votes: list[game.VoteCast] = []
    for event in events:
        match event:
            case game.PlayerJoined(player):
                who[player] = next(seats, "")
            case game.RoundStarted():
                clue, votes = None, []
            case game.ClueGiven(by_bot=False):
                clue = event
            case game.VoteCast(by_bot=False):
                votes.append(event)
            # Votes are secret until then.
            case game.RoundScored() if clue:
                for vote in votes:
                    pair = who[vote.voter], who[clue.storyteller]
                    guesses.heard[pair] += 1
                    guesses.found[pair] += clue.card in vote.cards
    return guesses


def guesses_kept(record: GameRecorded) -> Guesses:
    guesses = Guesses(Counter(), Counter())
    for seat in record.seats:
        for teller, heard, found in zip(record.seats, seat.heard, seat.found, strict=False):
            pair = seat.entrant, teller.entrant
            guesses.heard[pair], guesses.found[pair] = heard, found
    return guesses


def with_guesses(record: GameRecorded, guesses: Guesses) -> GameRecorded:
    def filled(seat: Seat) -> Seat:
        pairs = [(seat.entrant, teller.entrant) for teller in record.seats]
        heard = tuple(guesses.heard[pair] for pair in pairs)
        found = tuple(guesses.found[pair] for pair in pairs)
        return replace(seat, heard=heard, found=found) if any(heard) else seat

    return replace(record, seats=tuple(map(filled, record.seats)))
