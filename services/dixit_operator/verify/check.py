"""Deciding a game again, with the rules that the services use, to see whether its log is true."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import get_args

from msgspec import Struct

from dixit_deck import cards, dealing
from dixit_game.rules import lobby
from dixit_game.rules.deadlines import move_deadline, watch_clock
from dixit_game.rules.decide import due
from dixit_game.rules.fold import begin, evolve
from dixit_game.rules.moves import Decision
from dixit_game.rules.owner import pause_for_a_fork
from dixit_operator.verify import commands
from dixit_schemas import events as e
from dixit_schemas.commands import Rematch
from dixit_schemas.commit import Commit, NeedsUpgrade
from dixit_schemas.ids import CardId, GameId
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.subjects import OPERATOR
from dixit_scoring import tally

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_WRITERS: dict[type[e.Event], str] = {
    **dict.fromkeys(get_args(e.Dealing), "deck"),
    e.RoundScored: "scoring",
    e.GameForked: OPERATOR,
}


class Fault(Struct, frozen=True):
    """The first event that fails. `type` is that of the event found at this number, if any."""

    number: int
    type: str | None
    problem: str
    found: e.GameEvent | None = None
    expected: e.GameEvent | None = None

    def __str__(self) -> str:
        return f"Event {self.number}{f' ({self.type})' if self.type else ''}: {self.problem}"


def verify(
    game_id: GameId,
    commits: Iterable[Commit[e.GameEvent]],
    *,
    seed_hash: str | None = None,
    deck: Collection[CardId] | None = None,
    public: bool = False,
) -> Fault | None:
    """The first event that the rules would not have written, or None. The game need not be over.

    `seed_hash` is the one that players were shown, and `deck` the cards of the game's deck: without
    it, the first shuffle is taken to name them. With `public`, the cards of a last, unscored round
    may be withheld.
    """
    referee = _Referee(game_id, seed_hash, deck, public)
    try:
        for commit in commits:
            referee.check(commit)
    except _Fails as failure:
        return failure.fault
    except NeedsUpgrade as error:
        return referee.fault(f"It cannot be checked here: {error}.")
    except (LookupError, ValueError, TypeError, ArithmeticError, AssertionError) as error:
        # The rules trust the log, so a doctored one can trip them up.
        return referee.fault(f"The rules cannot go on from here ({error!r}).")
    return None if referee.number else referee.fault("There are no events.")


class _Fails(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class _Referee:
    """`number` is the last event found true, and `_rest` what is left of its commit."""

    def __init__(
        self, id: GameId, seed_hash: str | None, deck: Collection[CardId] | None, public: bool
    ) -> None:
        self.number = 0
        self._id, self._seed_hash, self._deck, self._public = id, seed_hash, deck, public
        self._rest: list[e.GameEvent] = []
        self._owed: Sequence[e.GameEvent] = ()
        self._withheld = False

    def fault(self, problem: str, expected: e.GameEvent | None = None) -> Fault:
        found = self._rest[0] if self._rest else None
        return Fault(self.number + 1, _name(found) if found else None, problem, found, expected)

    def check(self, commit: Commit[e.GameEvent]) -> None:
        self._rest = [commands.with_known_ticket(event) for event in commit.events]
        self._commit = commit
        self._require(bool(commit.events), "Its commit is empty.")
        self._require(
            commit.number == self.number + 1,
            f"It is missing, or out of place: the next commit begins at {commit.number}.",
        )
        first = self._rest[0]
        owed, self._owed = self._owed, ()
        if self.number == 0:
            self._opening(first)
        elif isinstance(first, e.GameForked):
            self._fork(first)
        elif isinstance(first, e.NothingChanged):
            self._expect([first])
        elif isinstance(first, e.DeadlineSet) and first.moved:
            self._expect(move_deadline(self._game, first.at))
        elif owed and not commands.is_unasked(first):
            self._expect(owed)
        elif commit.service == "deck":
            self._expect(dealing.due(self._cards, self._cards_of_deck(first)))
        elif commit.service == "scoring":
            self._require(not self._withheld, "A scored round's moves cannot be withheld.")
            self._expect(tally.due(self._tally))
        elif not commands.is_unasked(first):
            self._command()
        while self._rest:
            self._expect(due(self._game, commit.time, self._back_since()))
        if commit.service == "game" and commit.number > 1:
            self._owed = due(self._game, commit.time, _LONG_AGO)

    def _opening(self, created: e.GameEvent) -> None:
        if not isinstance(created, e.GameCreated):
            raise _Fails(self.fault("A log begins with GameCreated."))
        self._check_writer()
        hashed = hashlib.sha256(bytes.fromhex(created.seed)).hexdigest()
        self._require(
            self._seed_hash in (None, hashed),
            f"The seed's hash is {hashed}, but players were shown {self._seed_hash}.",
        )
        cause = self._commit.cause
        if cause and not created.tournament and cause.command != Rematch.__name__:
            self._require(cause.key == created.owner, "Its owner is not its creator.")
        self._game = begin(self._id, created, self._commit.time)
        self._cards, self._tally = cards.evolve(None, created), tally.evolve(None, created)
        self.number, self._rest = 1, self._rest[1:]
        # A rematch opens with its players seated, and a tournament's table starts at once.
        while self._rest and isinstance(seat := self._rest[0], e.PlayerJoined):
            seated = seat.name, seat.key, seat.adapter, seat.ref
            self._expect(lobby.join(self._game, *seated, brought=True))
        if created.tournament:
            self._expect(lobby.start(self._game))

    def _fork(self, forked: e.GameForked) -> None:
        self._require(not self._game.ending, "A game cannot be forked after its end.")
        people = {seat.id for seat in self._game.seats.values() if seat.key}
        self._require(set(forked.keys) == people, "A fork gives a new key to each person's seat.")
        self._expect([forked, *(pause_for_a_fork(self._game) if self._rest[1:] else ())])

    def _command(self) -> None:
        self._check_writer()
        if self._public:
            stated, self._rest = self._rest, list(commands.filled_in(self._game, self._rest))
            self._withheld |= stated != self._rest
        self._expect(commands.decide_again(self._game, self._rest, self._commit))

    def _cards_of_deck(self, first: e.GameEvent) -> list[CardId]:
        if not self._cards.needs_the_deck:
            return []
        named = set(first.cards if isinstance(first, e.PileShuffled) else ())
        self._require(
            len(named) == self._game.deck.size and (not self._deck or named == set(self._deck)),
            f"The first shuffle is not of the deck's {self._game.deck.size} cards.",
        )
        return list(named)

    def _back_since(self) -> datetime:
        """When the host came back from an outage is not logged, but a grace says so."""
        first, now = self._rest[0], self._commit.time
        if not (isinstance(first, e.DeadlineSet) and first.grace):
            return _LONG_AGO
        longest = watch_clock(self._game, now, now)
        if not (longest and isinstance(longest[0], e.DeadlineSet)):
            return _LONG_AGO
        return now - max(longest[0].at - first.at, timedelta())

    def _expect(self, decision: Decision | Sequence[e.GameEvent]) -> None:
        if isinstance(decision, Refused):
            refusal = "" if decision.code == Reason.MALFORMED else "The rules refuse it: "
            raise _Fails(self.fault(refusal + decision.message))
        if not decision:
            self._check_writer()
            raise _Fails(self.fault("Nothing calls for it here."))
        for expected in decision:
            if not self._rest:
                raise _Fails(self.fault(f"{_name(expected)} is missing here.", expected))
            self._check_writer()
            if self._rest[0] != expected:
                raise _Fails(self.fault(_difference(self._rest[0], expected), expected))
            self._game = evolve(self._game, expected, self._commit.time)
            self._cards = cards.evolve(self._cards, expected)
            self._tally = tally.evolve(self._tally, expected)
            self.number, self._rest = self.number + 1, self._rest[1:]

    def _check_writer(self) -> None:
        forks = isinstance(self._commit.events[0], e.GameForked)
        writer = OPERATOR if forks else _WRITERS.get(type(self._rest[0]), "game")
        wrote = self._commit.service
        self._require(writer == wrote, f"Only `{writer}` writes it, but `{wrote}` did.")

    def _require(self, holds: bool, problem: str) -> None:
        if not holds:
            raise _Fails(self.fault(problem))


def _name(event: e.GameEvent) -> str:
    return type(event).__name__


def _difference(found: e.GameEvent, expected: e.GameEvent) -> str:
    if type(found) is not type(expected):
        return f"The rules call for {_name(expected)} here."
    source = {"deck": "the seed and the rules give", "scoring": "the votes give"}.get(
        _WRITERS.get(type(found), ""), "the rules give"
    )
    fields = " and ".join(f"`{field}`" for field in _differing(found, expected))
    return f"It differs in {fields} from what {source}."


def _differing(found: e.GameEvent, expected: e.GameEvent) -> Iterator[str]:
    return (f for f in found.__struct_fields__ if getattr(found, f) != getattr(expected, f))
