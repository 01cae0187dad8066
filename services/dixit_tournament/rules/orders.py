"""What a table's game must be told, so that it agrees with the tournament.

Each order's id says why it is given. The game takes an id once, so a restart or a second instance
can give every order again and change nothing.
"""

import hmac
from collections.abc import Iterator

from dixit_schemas import commands as c
from dixit_schemas.tournament_setup import MOST_ANNOUNCEMENTS
from dixit_schemas.tournament_views import Announcement
from dixit_schemas.views import View
from dixit_tournament.rules.state import Entrant, SeatedTable, Tournament


def opening(t: Tournament, table: SeatedTable) -> c.CreateTable:
    """The seats are part of the id because a restored log may seat a round a second time."""
    seats = [f"{id}={seat.key}" for id, seat in zip(table.entrants, table.seats, strict=True)]
    which = " ".join([str(table.round), str(table.number), *seats])
    # A round that was taken back has left games behind, with the same seats.
    which += f" again {t.taken_back}" if t.taken_back else ""
    id = hmac.digest(t.secret.encode(), which.encode(), "sha256").hex()
    return c.CreateTable(t.id, table.seats, table.rules, t.deck.id, t.adapter, t.ref, id=id)


def must_stop(t: Tournament, table: SeatedTable) -> bool:
    return table.stopped or t.end_called or t.rounds[-1].taking_back


def orders(t: Tournament, table: SeatedTable, view: View) -> Iterator[c.OwnerCommand]:
    if must_stop(t, table):
        yield c.AbandonGame(id="stop")
        return
    pause = bool(t.paused_at or table.paused)
    if table.switched_at and pause != (view.paused is not None):
        yield (c.PauseGame if pause else c.ResumeGame)(id=f"switch-{table.switched_at}")
    if t.rounds[table.round - 1].time_called and not view.last_round_called:
        yield c.CallLastRound(id="time")
    for id, player in zip(table.entrants, view.players, strict=False):
        entrant = t.entrants[id]
        if entrant.key is None:
            continue
        if order := key_order(t, table, entrant):
            yield order
        # Version 1 of a game's rules brings back whoever gets a new key.
        left = f"left-{id}-{entrant.gone_at}-{entrant.keyed_at}"
        if entrant.gone == "removed":
            yield c.RemovePlayer(player.id, id=left)
        elif entrant.gone:
            yield c.MarkAway(player.id, id=left)


def key_order(t: Tournament, table: SeatedTable, entrant: Entrant) -> c.AssignSeat | None:
    """For someone who has a new key, or has been put back in, since the table was seated."""
    if entrant.key is None or entrant.keyed_at < t.rounds[table.round - 1].seated_at:
        return None
    if entrant.gone == "removed" and table.scores is None:
        return None
    player = f"p{table.entrants.index(entrant.id) + 1}"
    return c.AssignSeat(player, entrant.key, id=f"key-{entrant.id}-{entrant.keyed_at}")


def to_announce(t: Tournament, table: SeatedTable) -> list[Announcement]:
    """Those since the round before. A table's chat takes them to the adapters that play there."""
    since = t.rounds[table.round - 2].closed_at if table.round > 1 else 0
    return [said for said in t.announcements[-MOST_ANNOUNCEMENTS:] if said.number > since]
