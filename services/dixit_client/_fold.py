"""From public events to the host's view."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from dixit_client._stored_events import completed
from dixit_client._wire import Event
from dixit_schemas import public as p
from dixit_schemas.ids import PlayerId
from dixit_schemas.tasks import Task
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
            language=event.language,
        )
    if event.number <= view.number:
        return view
    if event.number != view.number + 1:
        raise ValueError(f"events {view.number + 1} to {event.number - 1} are missing")
    return replace(view, number=event.number, **_changes(view, completed(view, event)))


def changes_private_part(view: View, event: Event) -> bool:
    """Whether the event can change what only this caller sees, which must then be asked for."""
    asked = any(view.you in task.players for task in getattr(event, "tasks", None) or ())
    same_wait = isinstance(event, p.CardSubmitted | p.VoteCast) and view.you in view.awaited
    if asked and not same_wait:
        return True
    match event:
        case _ if isinstance(event, p.Move):
            return p.mover(event) == view.you
        case p.CardDrawn(player=late):
            return late == view.you
        # A way of playing may hide or show a hand when a turn begins or ends.
        case p.RoundStarted() | p.TurnPassed() | p.RoundScored() | p.GameEnded():
            return view.you is not None
        case p.CardsDealt() | p.HandsPassed():
            return view.you is not None
        case p.PlayerJoined():
            return view.you is None
        case p.PlayerLeft() | p.PlayerReturned() | p.SeatTaken() | p.OwnerChanged():
            return True
        case _:
            return isinstance(event, p.GameForked | p.UnknownEvent)


def _changes(view: View, event: Event) -> dict[str, Any]:
    match event:
        case p.CardSubmitted(player=player, tasks=tuple(tasks)):
            return _lay(view, player) | (_await(view, tasks) if tasks else _enter("revealing"))
        case p.VoteCast(tasks=tuple(tasks)):
            return _await(view, tasks) if tasks else _enter("scoring")
        case p.ClueGiven(storyteller=teller, clue=clue, tasks=tuple(tasks)):
            return _enter("submit") | _await(view, tasks) | _lay(view, teller) | {"clue": clue}
        case p.ThemeGiven(clue=clue, tasks=tasks):
            return _enter("submit") | _await(view, tasks) | {"clue": clue}
        case p.CardDrawn(player=player):
            return _lay(view, player)
        case p.CardsRevealed(table=table, tasks=tuple(tasks)):
            return _enter("vote") | _await(view, tasks) | {"table": table}
        case p.RoundScored(reveal=reveal, totals=totals):
            players = tuple(replace(player, score=totals[player.id]) for player in view.players)
            cleared: dict[str, Any] = {
                "clue": None,
                "table": (),
                "laid": {},
                "played": (),
                "voted": (),
            }
            return _enter("dealing") | cleared | {"reveal": reveal, "players": players}
        case p.PileShuffled(pile_size=size):
            return {"pile_size": size}
        case p.CardsDealt(pile_size=size, table_size=table_size, rounds_left=rounds_left):
            sizes = {"pile_size": size, "table_size": table_size, "rounds_left": rounds_left}
            return sizes | {"players": tuple(replace(x, waiting=False) for x in view.players)}
        case (
            p.RoundStarted(round=round, storyteller=teller, tasks=tuple(tasks))
            | p.TurnPassed(round=round, storyteller=teller, tasks=tuple(tasks))
        ):
            return _enter("clue") | _await(view, tasks) | {"round": round, "storyteller": teller}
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
        case p.RulesChanged(rules=rules, deck=deck, language=language):
            chosen = {"rules": rules, "deck": deck.id, "deck_info": deck, "language": language}
            return chosen | {"deadline": None}
        case p.GameStarted(storyteller=teller, teams=teams):
            players = tuple(replace(player, team=teams.get(player.id)) for player in view.players)
            return _enter("dealing") | {"round": 1, "storyteller": teller, "players": players}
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
        case p.PlayerJoined(player=id, name=name, bot=bot, owner=owns, score=score):
            players = (*view.players, Player(id, name, score, bot, waiting=view.phase != "lobby"))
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
        case p.SeatsArranged(players=order):
            return {"players": tuple(sorted(view.players, key=lambda seat: order.index(seat.id)))}
        case p.OwnerChanged(player=id):
            return {"owner": id}
        case _:
            return {}


def _enter(phase: Phase) -> dict[str, Any]:
    return {"phase": phase, "deadline": None, "tasks": (), "awaited": (), "choices": ()}


def _await(view: View, tasks: tuple[Task, ...]) -> dict[str, Any]:
    asked = {player for task in tasks for player in task.players}
    awaited = tuple([player.id for player in view.players if player.id in asked])
    choices = view.choices if view.you in asked else ()
    return {"tasks": tasks, "awaited": awaited, "choices": choices}


def _lay(view: View, player: PlayerId) -> dict[str, Any]:
    return {"laid": view.laid | {player: view.laid.get(player, 0) + 1}}


def _seat(view: View, id: PlayerId, **changes: Any) -> dict[str, Any]:
    return {"players": tuple(replace(s, **changes) if s.id == id else s for s in view.players)}
