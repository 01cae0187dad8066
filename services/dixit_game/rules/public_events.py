"""The public twin of each event, built up from what anyone may know."""

import hashlib
from datetime import datetime
from typing import assert_never

from dixit_game.rules.state import Game
from dixit_rules.versions import way_of
from dixit_schemas import events as e
from dixit_schemas import public as p


def seed_hash(game: Game) -> str:
    return hashlib.sha256(bytes.fromhex(game.seed)).hexdigest()


def public_seed(game: Game) -> str | None:
    """A fork's seed is the original's, which may still be playing."""
    return game.seed if game.ending and not game.forked else None


def table_size(game: Game) -> int:
    return way_of(game.rules).table_size(game.rules, len(game.turn.players))


def rounds_left(game: Game) -> int | None:
    pile = 0 if game.ending else game.pile_size
    return way_of(game.rules).rounds_in(game.rules, len(game.turn.players), pile)


def public_event(game: Game, event: e.GameEvent, number: int, time: datetime) -> p.KnownEvent:
    """`game` is the state after the event."""
    at, turn = (number, time), game.turn
    match event:
        case e.CardSubmitted(player):
            return p.CardSubmitted(*at, turn.round, player, player not in turn.awaited, turn.tasks)
        case e.VoteCast(voter):
            return p.VoteCast(*at, turn.round, voter, turn.tasks)
        case e.ClueGiven(storyteller, clue=clue):
            return p.ClueGiven(*at, turn.round, storyteller, clue, turn.tasks)
        case e.ThemeGiven(storyteller, clue):
            return p.ThemeGiven(*at, turn.round, storyteller, clue, turn.tasks)
        case e.CardDrawn(player):
            return p.CardDrawn(*at, turn.round, player)
        case e.CardsRevealed(table):
            return p.CardsRevealed(*at, turn.round, table, turn.tasks)
        case e.RoundScored(round, totals=totals):
            assert game.reveal is not None
            return p.RoundScored(*at, round, game.reveal, totals)
        case e.PileShuffled():
            return p.PileShuffled(*at, game.pile_size)
        case e.CardsDealt():
            return p.CardsDealt(*at, game.pile_size, table_size(game), rounds_left(game))
        case e.HandsPassed():
            return p.HandsPassed(*at)
        case e.RoundStarted(round, storyteller):
            return p.RoundStarted(*at, round, storyteller, turn.tasks)
        case e.TurnPassed(storyteller):
            return p.TurnPassed(*at, turn.round, storyteller, turn.tasks)
        case e.ExplanationGiven(round, explanation):
            return p.ExplanationGiven(*at, round, explanation)
        case e.DeadlineSet(phase, deadline, grace):
            return p.DeadlineSet(*at, phase, deadline, grace)
        case e.DeadlinePassed(phase, late, forced):
            return p.DeadlinePassed(*at, phase, late, forced)
        case e.GameCreated(rules, deck):
            hashed = seed_hash(game)
            return p.GameCreated(*at, game.id, rules, deck, hashed, game.tournament, game.language)
        case e.RulesChanged(rules, deck):
            return p.RulesChanged(*at, rules, deck, game.language)
        case e.PlayerJoined(player, name, key):
            owns = bool(key) and key == game.owner
            return p.PlayerJoined(*at, player, name, not key, owns, game.seats[player].score)
        case e.PlayerLeft(player, reason):
            return p.PlayerLeft(*at, player, reason, game.last_to_leave)
        case e.PlayerReturned(player):
            return p.PlayerReturned(*at, player)
        case e.SeatOffered(player):
            return p.SeatOffered(*at, player)
        case e.SeatTaken(player, name, key):
            return p.SeatTaken(*at, player, name, key == game.owner)
        case e.SeatsArranged(players):
            return p.SeatsArranged(*at, players)
        case e.OwnerChanged(player):
            return p.OwnerChanged(*at, player)
        case e.GameStarted(storyteller):
            return p.GameStarted(*at, storyteller, turn.teams)
        case e.GamePaused(reason):
            return p.GamePaused(*at, reason)
        case e.GameResumed():
            return p.GameResumed(*at)
        case e.LastRoundCalled():
            return p.LastRoundCalled(*at)
        case e.GameEnded(reason, winners):
            return p.GameEnded(*at, reason, winners, public_seed(game))
        case e.RematchCreated(rematch):
            return p.RematchCreated(*at, rematch)
        case e.GameForked():
            return p.GameForked(*at)
        case e.NothingChanged():
            return p.NothingChanged(*at)
        case _:
            assert_never(event)
