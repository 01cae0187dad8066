"""From a game's commits to its rows.

The game's own fold asks the rules who is awaited after each move, and keeps every hand. This one
needs neither, so a rebuild is several times quicker and no hand or seed is stored.
"""

from datetime import datetime

from msgspec import Struct, field
from msgspec.structs import replace

from dixit_bus.errors import Unreadable
from dixit_operator.search.rows import Clue, GameRow, Listing, Play, PlayerRow, RoundRow, VoteRow
from dixit_operator.search.stopwatch import Stopwatch
from dixit_rules.turn import Turn
from dixit_schemas import events as e
from dixit_schemas.commit import Commit
from dixit_schemas.ids import CardId, GameId, PlayerId
from dixit_schemas.rules import Rules
from dixit_schemas.subjects import BOTS, OPERATOR, TOURNAMENT


class _Round(Struct):
    """Secret, until its score lets it into `play`."""

    told: e.ClueGiven | e.ThemeGiven
    owners: dict[CardId, PlayerId]
    votes: list[tuple[datetime, e.VoteCast]] = []


class Summary(Struct):
    """A game after its event `number`. `names` are all that it has seated."""

    created: datetime
    updated: datetime
    rules: Rules
    deck: str
    language: str
    adapter: str
    adapters: set[str]
    tournament: str | None
    number: int = 0
    incomplete: bool = False
    origin: GameId | None = None
    started: datetime | None = None
    paused: str | None = None
    deadline: datetime | None = None
    ended: tuple[datetime, e.GameEnded] | None = None
    seats: dict[PlayerId, PlayerRow] = {}
    scores: dict[PlayerId, int] = {}
    names: list[str] = []
    clues: list[Clue] = []
    rounds: int = 0
    round: _Round | None = None
    play: Play = field(default_factory=Play)
    stopwatch: Stopwatch = field(default_factory=Stopwatch)


def add(summary: Summary | None, commit: Commit[e.GameEvent]) -> Summary:
    """It changes the summary in place. Raises `Unreadable` if the commit does not follow."""
    if commit.number != (summary.number if summary else 0) + 1:
        raise Unreadable(f"event {commit.number} is out of order")
    if commit.time.tzinfo is None:
        raise Unreadable(f"the time of event {commit.number} has no zone")
    try:
        game = summary or _begin(commit.events[0], commit.time)
        if not game.paused:
            # The clock may have been set back.
            game.stopwatch.waited += max((commit.time - game.updated).total_seconds(), 0)
        for event in commit.events:
            if waits := game.stopwatch.ended_by(event, commit):
                game.play.timings += waits
                game.deadline = None
            _note(game, event, commit.time)
    except (LookupError, TypeError, ValueError) as error:
        raise Unreadable(f"event {commit.number} makes no sense here ({error!r})") from error
    game.number, game.updated, game.incomplete = commit.last_number, commit.time, commit.incomplete
    return game


def rows_of(game: Summary) -> tuple[Listing, Play]:
    ended, end = game.ended or (None, None)
    under_way = "paused" if game.paused else "playing"
    row = GameRow(
        state="ended" if end else under_way if game.started else "lobby",
        ending=end.reason if end else None,
        paused=game.paused,
        created=game.created,
        started=game.started,
        ended=ended,
        updated=game.updated,
        deadline=game.deadline,
        preset=game.rules.preset,
        language=game.language,
        deck=game.deck,
        players=len(game.seats),
        rounds=game.rounds,
        events=game.number,
        adapter=game.adapter,
        tournament=game.tournament,
        fork_of=game.origin,
    )
    teams = Turn(game.rules, tuple(game.seats), round=bool(game.started)).teams
    winners = end.winners if end else ()
    players = [
        replace(seat, team=teams.get(id), score=game.scores.get(id, 0), winner=id in winners)
        for id, seat in game.seats.items()
    ]
    seated = {player.name for player in players}
    former = [name for name in dict.fromkeys(game.names) if name not in seated]
    # A fork's cards are those of its original, which may still be played.
    return Listing(row, players, former, game.clues), Play() if game.origin else game.play


def _begin(first: e.GameEvent, time: datetime) -> Summary:
    if not isinstance(first, e.GameCreated):
        raise ValueError("a log begins with GameCreated")
    adapters = {first.adapter, TOURNAMENT if first.tournament else first.adapter}
    chosen = first.rules, first.deck.id, first.language
    return Summary(time, time, *chosen, first.adapter, adapters, first.tournament)


def _note(game: Summary, event: e.GameEvent, time: datetime) -> None:
    match event:
        case e.VoteCast() if game.round:
            game.round.votes.append((time, event))
        case e.CardSubmitted() | e.CardDrawn() if game.round:
            game.round.owners[event.card] = event.player
        case e.ClueGiven() | e.ThemeGiven():
            owners = {event.card: event.storyteller} if isinstance(event, e.ClueGiven) else {}
            game.round = _Round(event, owners)
            game.clues.append(Clue(game.rounds + 1, event.clue))
        case e.RoundScored() if game.round:
            _reveal(game.round, event.round, time, game.play)
            game.rounds, game.round, game.scores = event.round, None, event.totals
        case e.CardsDealt() | e.CardsRevealed() | e.RoundStarted():
            pass
        case e.DeadlineSet():
            game.deadline = event.at
        case e.DeadlinePassed():
            game.deadline = None
        case e.ExplanationGiven():
            game.play.rounds[-1] = replace(game.play.rounds[-1], explanation=event.explanation)
        case e.RulesChanged():
            game.rules, game.deck, game.language = event.rules, event.deck.id, event.language
            game.deadline = None
        case e.GameStarted():
            game.started = time
        case e.GamePaused():
            game.paused, game.deadline = event.reason, None
        case e.GameResumed():
            game.paused = None
        case e.GameEnded():
            game.ended, game.paused, game.deadline = (time, event), None, None
        case e.GameForked():
            game.origin, game.adapter, game.tournament = event.origin, OPERATOR, None
            game.adapters, game.deadline = game.adapters & {BOTS} | {OPERATOR}, None
            game.seats = {id: replace(seat, adapter=OPERATOR) for id, seat in game.seats.items()}
        case _:
            _note_seats(game, event)


def _note_seats(game: Summary, event: e.GameEvent) -> None:
    match event:
        case e.PlayerJoined(player, name, key, adapter) | e.SeatTaken(player, name, key, adapter):
            game.scores = {player: min(game.scores.values(), default=0)} | game.scores
            game.seats[player] = PlayerRow(player, name, key is None, adapter, None, None, 0, False)
            game.names.append(name)
            game.adapters.add(adapter if key else BOTS)
        case e.PlayerLeft(player) if not game.started:
            del game.seats[player]
        case e.PlayerLeft(player, reason):
            game.seats[player] = replace(game.seats[player], away=reason)
            game.adapters.add(BOTS)
        case e.PlayerReturned(player):
            game.seats[player] = replace(game.seats[player], away=None)
        case e.SeatsArranged(players):
            game.seats = {player: game.seats[player] for player in players}


def _reveal(round: _Round, number: int, time: datetime, play: Play) -> None:
    told = round.told
    card, why = (told.card, told.explanation) if isinstance(told, e.ClueGiven) else (None, None)
    for when, vote in round.votes:
        for chosen in vote.cards:
            owner, found = round.owners[chosen], chosen == card if card else None
            play.votes.append(VoteRow(number, when, vote.voter, chosen, owner, found, vote.by_bot))
    finders = sum(card in vote.cards for _, vote in round.votes) if card else None
    about = told.storyteller, told.clue, why, told.by_bot, card
    play.rounds.append(RoundRow(number, time, *about, len(round.votes), finders))
