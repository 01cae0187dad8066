"""From events to state. The fold never validates, rolls or reads a clock."""

from collections.abc import Iterable
from datetime import datetime
from typing import assert_never

from msgspec.structs import replace

from dixit_game.rules.state import Game, SeatState
from dixit_rules import fold as shared
from dixit_rules.versions import version_of
from dixit_schemas import events as e
from dixit_schemas.ids import CardId, GameId, PlayerId
from dixit_schemas.scores import Reveal, TableCard
from dixit_schemas.subjects import BOTS, OPERATOR, TOURNAMENT


def begin(id: GameId, event: e.GameCreated, time: datetime) -> Game:
    return Game(
        id=id,
        turn=shared.begin(event),
        deck=event.deck,
        seed=event.seed,
        created=time,
        owner=event.owner,
        adapter=event.adapter,
        ref=event.ref,
        tournament=event.tournament,
        adapters=frozenset({event.adapter, TOURNAMENT if event.tournament else event.adapter}),
        removed=frozenset(event.removed),
        language=event.language,
        seen=event.seen,
        erasures=event.erasures,
    )


def evolve_all(game: Game, events: Iterable[e.GameEvent], time: datetime) -> Game:
    for event in events:
        game = evolve(game, event, time)
    return game


def evolve(game: Game, event: e.GameEvent, time: datetime) -> Game:
    turn = shared.evolve(game.turn, event)
    game = _beside_the_turn(game, event, time)
    if turn is game.turn:
        return game
    deadline = game.deadline if turn.phase == game.phase else None
    # A newcomer does not move a game on that its owner holds up.
    joins_late = isinstance(event, e.PlayerJoined) and turn.newcomers
    since = game.still_since if joins_late else time
    return replace(game, turn=turn, deadline=deadline, still_since=since)


def _beside_the_turn(game: Game, event: e.GameEvent, time: datetime) -> Game:
    """What only the game service keeps. `game.turn` is still as it was before the event."""
    match event:
        case e.CardSubmitted(player, card, by_bot) | e.ClueGiven(player, card, by_bot=by_bot):
            return _play(_moved(game, player, by_bot), player, card)
        case e.VoteCast(player, by_bot=by_bot) | e.ThemeGiven(player, by_bot=by_bot):
            return _moved(game, player, by_bot)
        case e.CardDrawn(player, card):
            return _play(game, player, card)
        case e.CardsRevealed() | e.TurnPassed() | e.GameStarted():
            return game
        case e.RoundScored():
            return _scored(game, event)
        case e.PileShuffled(cards):
            return replace(game, pile_size=game.pile_size + len(cards))
        case e.CardsDealt(drawn):
            seats = {p: replace(s, hand=s.hand + drawn.get(p, ())) for p, s in game.seats.items()}
            pile_size = game.pile_size - sum(map(len, drawn.values()))
            so_far = sum(drawn.values(), game.drawn)
            return replace(game, seats=seats, pile_size=pile_size, dealt=True, drawn=so_far)
        case e.HandsPassed():
            hands = {game.turn.after(player): seat.hand for player, seat in game.seats.items()}
            return replace(
                game, seats={p: replace(s, hand=hands[p]) for p, s in game.seats.items()}
            )
        case e.RoundStarted():
            return replace(game, dealt=False)
        case e.ExplanationGiven(explanation=explanation):
            assert game.reveal is not None
            return replace(game, reveal=replace(game.reveal, explanation=explanation))
        case e.DeadlineSet(at=at):
            return replace(game, deadline=at)
        case e.DeadlinePassed():
            return _too_late(game, event)
        case e.PlayerJoined(player, name, key, adapter, ref):
            lowest = min((seat.score for seat in game.seats.values()), default=0)
            seat = SeatState(player, name, key, adapter, ref, bot=key is None)
            seat = replace(seat, score=lowest, new=game.phase != "lobby")
            return replace(_seat(game, seat), seats_ever=game.seats_ever + 1)
        case e.PlayerLeft():
            return _left(game, event, time)
        case e.PlayerReturned(player):
            seat = game.seats[player]
            ticket = seat.ticket if version_of(game.rules).offers_seats_in_use else None
            return _seat(game, replace(seat, away=None, missed=0, ticket=ticket))
        case e.SeatOffered(player, ticket):
            return _seat(game, replace(game.seats[player], ticket=ticket))
        case e.SeatTaken(player, name, key, adapter, ref):
            old = game.seats[player]
            game = replace(game, owner=key) if old.key and old.key == game.owner else game
            game = replace(game, removed=game.removed - {key})
            seat = SeatState(player, name, key, adapter, ref, score=old.score, hand=old.hand)
            return _seat(game, replace(seat, turns=old.turns, new=old.new))
        case e.SeatsArranged(players):
            return replace(game, seats={player: game.seats[player] for player in players})
        case e.OwnerChanged(player):
            return replace(game, owner=game.seats[player].key, owner_left=False, still_since=time)
        case e.RulesChanged(deck=deck, language=language):
            return replace(game, deck=deck, language=language, deadline=None)
        case e.GamePaused(reason):
            return replace(game, paused=reason, deadline=None, still_since=time)
        case e.GameResumed():
            return replace(game, paused=None, still_since=time)
        case e.LastRoundCalled():
            return replace(game, last_round_called=True)
        case e.GameEnded(reason, winners):
            return replace(game, ending=reason, ended=time, winners=winners, paused=None)
        case e.RematchCreated(rematch):
            return replace(game, rematch=rematch)
        case e.GameForked():
            return _forked(game, event)
        case e.NothingChanged():
            return game
        case e.GameCreated():
            raise ValueError("a game is created only once")
        case _:
            assert_never(event)


def _seat(game: Game, seat: SeatState) -> Game:
    adapters = game.adapters | {BOTS if seat.played_by_bot else seat.adapter}
    return replace(game, seats=game.seats | {seat.id: seat}, adapters=adapters)


def _moved(game: Game, player: PlayerId, by_bot: bool) -> Game:
    seat = game.seats[player]
    if by_bot and not seat.bot:
        return replace(game, stand_ins=game.stand_ins | {player})
    return _seat(game, replace(seat, missed=0)) if seat.missed else game


def _play(game: Game, player: PlayerId, card: CardId) -> Game:
    seat = game.seats[player]
    seat = replace(seat, hand=tuple([kept for kept in seat.hand if kept != card]))
    return replace(game, seats=game.seats | {player: seat})


def _scored(game: Game, event: e.RoundScored) -> Game:
    turn, owners = game.turn, game.turn.owners
    cards = tuple(
        TableCard(card, owners[card], tuple(p for p in game.seats if card in turn.votes.get(p, ())))
        for card in turn.table
    )
    stand_ins = tuple(player for player in game.seats if player in game.stand_ins)
    reveal = Reveal(
        event.round,
        turn.storyteller,
        turn.clue or "",
        turn.explanation,
        cards,
        event.awards,
        stand_ins,
        turn.red_card,
    )
    seats = {
        p: replace(seat, score=event.totals[p], new=p in turn.newcomers)
        for p, seat in game.seats.items()
    }
    return _turn_over(replace(game, seats=seats, reveal=reveal, stand_ins=frozenset()))


def _turn_over(game: Game) -> Game:
    teller = game.seats[game.turn.storyteller]
    seats = game.seats | {teller.id: replace(teller, turns=teller.turns + 1)}
    return replace(game, seats=seats, turns=game.turns + 1)


def _too_late(game: Game, event: e.DeadlinePassed) -> Game:
    for player in event.late:
        seat = game.seats[player]
        seat = replace(seat, missed=seat.missed + 1, late_for=(game.round, event.phase))
        game = _seat(game, replace(seat, timed_out=not event.forced))
    return replace(_turn_over(game) if event.phase == "clue" else game, deadline=None)


def _left(game: Game, event: e.PlayerLeft, time: datetime) -> Game:
    seat = game.seats[event.player]
    game = replace(game, last_to_leave=seat.name)
    if seat.key and seat.key == game.owner:
        game = replace(game, owner_left=True)
    if event.reason == "removed" and seat.key:
        game = replace(game, removed=game.removed | {seat.key})
        seat = replace(seat, key=None, ticket=None)
    if game.phase == "lobby":
        return replace(game, seats={p: s for p, s in game.seats.items() if p != seat.id})
    gone = seat.timed_out and seat.missed >= version_of(game.rules).misses_before_a_bot
    sent_away = time if event.reason == "absent" and not gone else None
    return _seat(game, replace(seat, away=event.reason, sent_away=sent_away))


def _forked(game: Game, event: e.GameForked) -> Game:
    """A fork belongs to no adapter or tournament of the original's."""
    seats = {
        player: replace(seat, key=event.keys.get(player), adapter=OPERATOR, ref=None, ticket=None)
        for player, seat in game.seats.items()
    }
    return replace(
        game,
        forked=True,
        owner_left=False,
        owner=event.owner,
        seats=seats,
        adapter=OPERATOR,
        ref=None,
        tournament=None,
        adapters=game.adapters & {BOTS} | {OPERATOR},
        deadline=None,
    )
