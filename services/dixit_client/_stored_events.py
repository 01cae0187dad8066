"""Events that an adapter stored from release 0.1, which did not say what is awaited.

That release had one way of playing, so this file stays as it is when others are added.
"""

from collections.abc import Iterable

from msgspec import UNSET
from msgspec.structs import replace

from dixit_client._wire import Event
from dixit_schemas import public as p
from dixit_schemas.ids import PlayerId
from dixit_schemas.tasks import Task
from dixit_schemas.views import View


def completed(view: View, event: Event) -> Event:
    """The event as a host sends it today. `view` is the one before it."""
    if getattr(event, "tasks", None) is UNSET:
        return replace(event, tasks=_tasks_after(view, event))
    if isinstance(event, p.CardsDealt) and event.table_size is UNSET:
        size = 1 + (len(view.players) - 1) * view.rules.decoys_for(len(view.players))
        rounds_left = None if view.rules.reshuffle else -(-event.pile_size // size)
        return replace(event, table_size=size, rounds_left=rounds_left)
    return event


def _tasks_after(view: View, event: Event) -> tuple[Task, ...]:
    others = [player.id for player in view.players if player.id != view.storyteller]
    decoys = view.rules.decoys_for(len(view.players))
    second = int(view.rules.second_vote_for(len(view.players)))
    match event:
        case p.RoundStarted(storyteller=teller) | p.TurnPassed(storyteller=teller):
            return _grouped("GiveClue", [(teller, 1)])
        case p.ClueGiven():
            return _grouped("SubmitCard", [(player, decoys) for player in others])
        case p.CardSubmitted(player=mover, done=done):
            owing = [player for player in view.awaited if player != mover or not done]
            laid = view.laid | {mover: view.laid.get(mover, 0) + 1}
            return _grouped("SubmitCard", [(x, decoys - laid.get(x, 0)) for x in owing])
        case p.VoteCast(voter=voter):
            return _grouped("CastVote", [(x, 1) for x in view.awaited if x != voter], second)
        case _:
            return _grouped("CastVote", [(player, 1) for player in others], second)


def _grouped(
    move: str, owed: Iterable[tuple[PlayerId, int]], optional: int = 0
) -> tuple[Task, ...]:
    alike: dict[int, list[PlayerId]] = {}
    for player, cards in owed:
        alike.setdefault(cards, []).append(player)
    return tuple(Task(move, cards, optional, tuple(players)) for cards, players in alike.items())
