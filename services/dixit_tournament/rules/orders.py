"""What a table's game must be told, so that it agrees with the tournament.

Each order's id says why it is given. The game takes an id once, so a restart or a second instance
can give every order again and change nothing.
"""

import hmac
from collections.abc import Iterator

from dixit_schemas import commands as c
from dixit_schemas.views import View
from dixit_tournament.rules.state import SeatedTable, Tournament


def opening(t: Tournament, table: SeatedTable) -> c.CreateTable:
    """The seats are part of the id because a restored log may seat a round a second time."""
    seats = [f"{id}={seat.key}" for id, seat in zip(table.entrants, table.seats, strict=True)]
    which = " ".join([str(table.round), str(table.number), *seats])
    id = hmac.digest(t.secret.encode(), which.encode(), "sha256").hex()
    return c.CreateTable(t.id, table.seats, table.rules, t.deck.id, id=id)


def must_stop(t: Tournament, table: SeatedTable) -> bool:
    return table.stopped or t.end_called


def orders(t: Tournament, table: SeatedTable, view: View) -> Iterator[c.OwnerCommand]:
    if must_stop(t, table):
        yield c.AbandonGame(id="stop")
        return
    pause = bool(t.paused_at or table.paused)
    if table.switched_at and pause != (view.paused is not None):
        yield (c.PauseGame if pause else c.ResumeGame)(id=f"switch-{table.switched_at}")
    if t.rounds[table.round - 1].time_called and not view.last_round_called:
        yield c.CallLastRound(id="time")
    for id, seat, player in zip(table.entrants, table.seats, view.players, strict=False):
        entrant = t.entrants[id]
        if entrant.key is None:
            continue
        # A new key brings its player back, so whoever has left must be sent away after it.
        left = f"left-{id}-{entrant.gone_at}-{entrant.issue}"
        if entrant.key != seat.key and entrant.gone != "removed":
            yield c.AssignSeat(player.id, entrant.key, id=f"link-{id}-{entrant.issue}")
        if entrant.gone == "removed":
            yield c.RemovePlayer(player.id, id=left)
        elif entrant.gone:
            yield c.MarkAway(player.id, id=left)
