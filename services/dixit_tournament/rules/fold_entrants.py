"""The part of the fold that keeps entrants, their keys and their counts."""

from collections.abc import Iterator
from contextlib import contextmanager

from dixit_schemas import tournament_events as e
from dixit_schemas.ids import Key
from dixit_schemas.names import name_key
from dixit_schemas.tournament_results import EntrantId
from dixit_text.names import appearances
from dixit_tournament.rules.state import Entrant, Tournament


def _count(t: Tournament, entrant: Entrant, sign: int) -> None:
    if not entrant.gone:
        t.staying += sign
        t.checked_in += sign * entrant.checked_in
    elif entrant.gone == "pending":
        t.pending += sign
    elif entrant.gone == "waiting":
        (t.waiting.append if sign > 0 else t.waiting.remove)(entrant.id)


@contextmanager
def recounted(t: Tournament, entrant: Entrant) -> Iterator[Entrant]:
    _count(t, entrant, -1)
    yield entrant
    _count(t, entrant, 1)


def added(t: Tournament, new: e.EntrantAdded) -> None:
    known_as, link = name_key(new.name), None if new.own_token else new.key
    entered = new.name, known_as, new.key, new.details, new.adapter, new.ref, new.checked_in
    entrant = t.entrants[new.entrant] = Entrant(new.entrant, *entered, known_as, link, new.source)
    entrant.needs, entrant.member = new.needs or entrant.needs, new.member
    entrant.gone, entrant.approved = new.held, new.held != "pending"
    list_name(t, entrant)
    if new.key:
        t.by_key[new.key] = entrant
    if link:
        t.by_link[link] = entrant
    if new.source:
        t.by_source.setdefault(new.source, []).append(entrant.id)
    t.entered += 1
    _count(t, entrant, 1)


def cleared(t: Tournament, ids: tuple[EntrantId, ...]) -> None:
    if t.draw and not t.draw.seating.field.isdisjoint(ids):
        t.draw = None
    for id in ids:
        entrant = t.entrants.pop(id)
        _count(t, entrant, -1)
        unlist_name(t, entrant)
        end_link(t, entrant)
        del t.by_key[entrant.key or ""]
        t.by_source[entrant.source or ""].remove(id)


def list_name(t: Tournament, entrant: Entrant) -> None:
    t.by_name[entrant.name_key] = entrant
    t.by_appearance.update(dict.fromkeys(appearances(entrant.name), entrant.name))


def unlist_name(t: Tournament, entrant: Entrant) -> None:
    del t.by_name[entrant.name_key]
    for look in appearances(entrant.name):
        t.by_appearance.pop(look, None)


def end_link(t: Tournament, entrant: Entrant) -> None:
    for key in (entrant.link, *(key for key, _ in entrant.claims)):
        t.by_link.pop(key or "", None)


def keyed(t: Tournament, entrant: Entrant, key: Key) -> None:
    del t.by_key[entrant.key or ""]
    t.by_key[key] = t.by_link[key] = entrant
    entrant.key = key
    give_seat(t, entrant)


def give_seat(t: Tournament, entrant: Entrant) -> None:
    """Thousands may claim their links as a round begins, so only their own table is woken."""
    entrant.keyed_at = t.number
    if t.playing and (table := t.playing.table_of.get(entrant.id)):
        table.keyed_at = t.directed = t.number


def players_checked_in(t: Tournament) -> None:
    round = t.rounds[-1]
    absent = {score.entrant for x in round.tables for score in t.result(x) if score.no_show}
    for id in round.seating.field - absent:
        with recounted(t, t.entrants[id]) as entrant:
            entrant.checked_in = True
