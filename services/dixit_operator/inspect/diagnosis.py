"""What a game is waiting for, and whether it can come."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct

from dixit_bus.errors import FromLaterRelease, Unreadable
from dixit_game.index_entries import OVERDUE, state_of
from dixit_game.rules.seats import is_deserted
from dixit_game.rules.state import Game
from dixit_operator.inspect.history import History
from dixit_operator.inspect.timeline import listed, span
from dixit_operator.monitoring.instances import Instances, is_alive
from dixit_schemas.endings import ENDINGS
from dixit_schemas.ids import GameId, PlayerId
from dixit_schemas.subjects import RESERVED, WEB
from dixit_schemas.tasks import MOVES


class Awaited(Struct, frozen=True, omit_defaults=True):
    """A person or a service, and what it is `to` do. `alive` is known only of a service."""

    kind: Literal["player", "owner", "service"]
    name: str
    to: str
    player: PlayerId | None = None
    alive: bool | None = None


class Explanation(Struct, frozen=True, kw_only=True):
    """A game is `stuck` when it has `problems`: things that no player can mend."""

    game: GameId
    number: int
    state: str
    phase: str | None = None
    round: int = 0
    summary: str
    awaited: tuple[Awaited, ...] = ()
    since: datetime | None = None
    deadline: datetime | None = None
    stuck: bool
    problems: tuple[str, ...] = ()
    advice: str | None = None


def explain(history: History, instances: Instances, has_deck: bool, now: datetime) -> Explanation:
    id = history.game
    try:
        game, since = _present_wait(history)
    except FromLaterRelease as error:
        return _halted(history, "unreadable", str(error), "It goes on once the host is upgraded.")
    except Unreadable as error:
        advice = f"`dixit-host repair {id}` removes a foreign message; `export` keeps a copy."
        return _halted(history, "unreadable", str(error), advice)
    if history.half_copied:
        advice = f"If none is running, import the file again, or run `dixit-host delete {id}`."
        return _halted(history, "copying", "An import or fork has not finished.", advice)
    awaited = tuple(_awaited(game, instances))
    problems = (
        () if game.ending else tuple(_problems(game, awaited, instances, has_deck, since, now))
    )
    return Explanation(
        game=id,
        number=history.latest,
        state=state_of(game),
        phase=game.phase,
        round=game.round,
        summary=_summary(game, awaited),
        awaited=awaited,
        since=since,
        deadline=game.deadline,
        stuck=bool(problems),
        problems=problems,
        advice=_advice(game, problems),
    )


def _halted(history: History, state: str, problem: str, advice: str) -> Explanation:
    return Explanation(
        game=history.game,
        number=history.latest,
        state=state,
        summary="The services leave this game alone.",
        stuck=True,
        problems=(problem,),
        advice=advice,
    )


def _present_wait(history: History) -> tuple[Game, datetime]:
    wait = None
    for step in history.steps():
        game = step.game
        if wait != (wait := (game.phase, game.turns, game.dealt, game.paused)):
            since = step.commit.time
    return game, since


def _awaited(game: Game, instances: Instances) -> Iterator[Awaited]:
    def service(name: str, to: str, player: PlayerId | None = None) -> Awaited:
        return Awaited("service", name, to, player, is_alive(instances, name))

    match game.phase:
        case "dealing" if game.dealt:
            yield service("game", "begin the next round or end the game")
        case "dealing":
            yield service("deck", "deal")
        case "revealing":
            yield service("deck", "lay out the cards")
        case "scoring":
            yield service("scoring", f"score round {game.round}")
        case "lobby":
            yield Awaited("owner", "the owner", "start the game")
        case _ if game.paused == "owner":
            yield Awaited("owner", "the owner", "resume the game")
        case _ if game.paused:
            yield Awaited("player", "any of its players", "come back")
        case _:
            to = {p: MOVES.get(t.move, t.move) for t in game.turn.tasks for p in t.players}
            for seat in (game.seats[player] for player in game.awaited):
                if seat.played_by_bot:
                    yield service("bots", f"{to[seat.id]} for {seat.name}", seat.id)
                else:
                    yield Awaited("player", seat.name, to[seat.id], seat.id)


def _problems(
    game: Game,
    awaited: tuple[Awaited, ...],
    instances: Instances,
    has_deck: bool,
    since: datetime,
    now: datetime,
) -> Iterator[str]:
    working = [one.name for one in awaited if one.kind == "service"]
    on_the_web = any(seat.adapter == WEB for seat in game.people) or game.adapter == WEB
    needed = [*working, "game", *(["gateway"] if on_the_web else [])]
    if not any(instances.values()):
        yield "The host is stopped: no service answers."
        return
    for name in dict.fromkeys(needed):
        if not instances.get(name):
            yield f"The {name} service does not answer."
        elif not is_alive(instances, name):
            yield f"The {name} service is running, but has stopped following the log."
        elif name in working and now - since > OVERDUE:
            waited = span((now - since).total_seconds())
            yield f"The {name} service is alive, but has not acted for {waited}: see its log."
    if game.deadline and now - game.deadline > OVERDUE and is_alive(instances, "game"):
        adapters = {seat.adapter for seat in game.people if seat.id in game.awaited} - RESERVED
        down = f"see whether the adapter {listed(sorted(adapters))} is down" if adapters else None
        advice = down or "see its log"
        yield f"The deadline has passed, and the game service has not acted: {advice}."
    if not has_deck:
        yield f"This host lacks the game's deck, “{game.deck.name}” ({game.deck.id})."


def _summary(game: Game, awaited: tuple[Awaited, ...]) -> str:
    if game.ending:
        return f"It is over: {ENDINGS[game.ending]}."
    tasks: dict[str, list[str]] = {}
    for one in awaited:
        who = f"the {one.name} service" if one.kind == "service" else one.name
        tasks.setdefault(one.to, []).append(who)
    waits = "; and for ".join(f"{listed(who)} to {to}" for to, who in tasks.items())
    return f"It is waiting for {waits}."


def _advice(game: Game, problems: tuple[str, ...]) -> str | None:
    direct = f"dixit-host direct {game.id}"
    if problems:
        return "It goes on by itself once that is mended. `dixit-host status` shows every service."
    if game.paused and is_deserted(game):
        return f"It goes on when a player comes back. `{direct} abandon` ends it."
    if game.paused:
        return f"`{direct} resume` lets it go on, and `{direct} abandon` ends it."
    if game.awaited:
        return f"`{direct} end-wait` goes on without them; `reseat PLAYER` replaces a lost link."
    return None
