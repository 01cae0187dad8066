"""From public events to the host's view."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from dixit_client._wire import Event
from dixit_schemas import public as p
from dixit_schemas.ids import PlayerId
from dixit_schemas.views import Phase, Player, View


def fold(events: Iterable[Event], view: View | None = None) -> View:
    """A spectator's view from a game's events, from number 1 or from where `view` stands."""
    for event in events:
        view = apply(view, event)
    if view is None:
        raise ValueError("a view needs at least the first event")
    return view


def apply(view: View | None, event: Event) -> View:
    """The view after one more event. An event seen before changes nothing; a gap is an error.

    The first event starts afresh, since that is how a game that went back is delivered.
    """
    if view is None or event.number == 1:
        if not isinstance(event, p.GameCreated):
            raise ValueError(f"events 1 to {event.number - 1} are missing")
        return View(
            game=event.game,
            number=event.number,
            rules=event.rules,
            deck=event.deck.id,
            deck_info=event.deck,
            seed_hash=event.seed_hash,
            tournament=event.tournament,
        )
    if event.number <= view.number:
        return view
    if event.number != view.number + 1:
        raise ValueError(f"events {view.number + 1} to {event.number - 1} are missing")
    return replace(view, number=event.number, **_changes(view, event))


def changes_private_part(view: View, event: Event) -> bool:
    """Whether the event can change what only this caller sees, which must then be asked for."""
    match event:
        case p.CardSubmitted(player=mover) | p.VoteCast(voter=mover) | p.CardDrawn(player=mover):
            return mover == view.you
        case p.ClueGiven(storyteller=mover):
            return mover == view.you
        case p.CardsDealt():
            return view.you is not None
        case p.PlayerJoined():
            return view.you is None
        case p.PlayerLeft() | p.PlayerReturned() | p.SeatTaken() | p.OwnerChanged():
            return True
        case _:
            return isinstance(event, p.GameForked | p.UnknownEvent)


def _changes(view: View, event: Event) -> dict[str, Any]:
    match event:
        case p.CardSubmitted(player=player, done=done):
            return _acted(view, player, "revealing") if done else {}
        case p.VoteCast(voter=voter):
            return _acted(view, voter, "scoring")
        case p.ClueGiven(clue=clue):
            return _enter("submit", _others(view)) | {"clue": clue}
        case p.CardsRevealed(table=table):
            return _enter("vote", _others(view)) | {"table": table}
        case p.RoundScored(reveal=reveal, totals=totals):
            players = tuple(replace(player, score=totals[player.id]) for player in view.players)
            cleared = {"clue": None, "table": (), "played": (), "voted": ()}
            return _enter("dealing") | cleared | {"reveal": reveal, "players": players}
        case p.PileShuffled(pile_size=size):
            return {"pile_size": size}
        case p.CardsDealt(pile_size=size):
            return {"pile_size": size, "rounds_left": view.rules.rounds_in(size, len(view.players))}
        case (
            p.RoundStarted(round=round, storyteller=teller)
            | p.TurnPassed(round=round, storyteller=teller)
        ):
            return _enter("clue", (teller,)) | {"round": round, "storyteller": teller}
        case p.ExplanationGiven(explanation=explanation) if view.reveal:
            return {"reveal": replace(view.reveal, explanation=explanation)}
        case p.DeadlineSet(at=at):
            return {"deadline": at}
        case p.DeadlinePassed(phase="submit"):
            return _enter("revealing")
        case p.DeadlinePassed(phase="vote"):
            return _enter("scoring")
        case p.DeadlinePassed():
            return {"deadline": None}
        case p.RulesChanged(rules=rules, deck=deck):
            return {"rules": rules, "deck": deck.id, "deck_info": deck, "deadline": None}
        case p.GameStarted(storyteller=teller):
            return _enter("dealing") | {"round": 1, "storyteller": teller}
        case p.GamePaused(reason=reason):
            return {"paused": reason, "deadline": None}
        case p.GameResumed():
            return {"paused": None}
        case p.LastRoundCalled():
            return {"last_round_called": True}
        case p.GameEnded(reason=reason, winners=winners, seed=seed):
            rounds_left = None if view.rounds_left is None else 0
            ended = {"ending": reason, "winners": winners, "seed": seed, "paused": None}
            return _enter("ended") | ended | {"rounds_left": rounds_left}
        case p.RematchCreated(game=game):
            return {"rematch": game}
        case p.GameForked():
            return {"tournament": None, "owner": None, "deadline": None}
        case _:
            return _seating(view, event)


def _seating(view: View, event: Event) -> dict[str, Any]:
    match event:
        case p.PlayerJoined(player=id, name=name, bot=bot, owner=owns):
            players = (*view.players, Player(id, name, bot=bot))
            return {"players": players, "owner": id if owns else view.owner}
        case p.PlayerLeft(player=id) if view.phase == "lobby":
            players = tuple(player for player in view.players if player.id != id)
            return {"players": players, "owner": None if view.owner == id else view.owner}
        case p.PlayerLeft(player=id, reason=reason):
            return _seat(view, id, away=reason)
        case p.PlayerReturned(player=id):
            return _seat(view, id, away=None)
        case p.SeatTaken(player=id, name=name, owner=owns):
            taken = _seat(view, id, name=name, bot=False, away=None)
            return taken | {"owner": id if owns else view.owner}
        case p.OwnerChanged(player=id):
            return {"owner": id}
        case _:
            return {}


def _enter(phase: Phase, awaited: tuple[PlayerId, ...] = ()) -> dict[str, Any]:
    return {"phase": phase, "awaited": awaited, "deadline": None}


def _others(view: View) -> tuple[PlayerId, ...]:
    return tuple(player.id for player in view.players if player.id != view.storyteller)


def _acted(view: View, player: PlayerId, then: Phase) -> dict[str, Any]:
    awaited = tuple(other for other in view.awaited if other != player)
    return {"awaited": awaited} if awaited else _enter(then)


def _seat(view: View, id: PlayerId, **changes: Any) -> dict[str, Any]:
    return {"players": tuple(replace(s, **changes) if s.id == id else s for s in view.players)}
