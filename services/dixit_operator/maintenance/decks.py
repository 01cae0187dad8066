"""Expiring uploads, purging pictures that nothing needs, and taking a deck down."""

import re
from collections import Counter
from datetime import datetime, timedelta
from functools import partial

from msgspec import DecodeError, Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unreadable
from dixit_bus.jetstream.pull import id_in
from dixit_bus.store.game_log import unpacked
from dixit_bus.store.objects import Version
from dixit_bus.store.policy import read_policy
from dixit_deck.library.names import Shelf
from dixit_deck.library.owners import Owned, Owners
from dixit_deck.library.packing import built_ins
from dixit_deck.library.stock import delete, mark_taken_down, take_stock
from dixit_operator.backup.locations import places
from dixit_operator.backup.walk import damaged, walk
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import CONTENT_ID, CardId, DeckId

_ANY_ID = re.compile(CONTENT_ID.pattern.encode())


class _Named(Struct):
    id: DeckId


class _Event(Struct):
    deck: _Named | None = None


class _Commit(Struct):
    events: list[_Event]


_decode = json.Decoder(_Commit).decode


async def expire(nc: Nats, time: datetime) -> list[Version]:
    """The janitor's part. A deck that the operator added is left for the operator to purge."""
    seconds, owners = (await read_policy(nc)).keep_uploads_seconds, Owners(nc)
    keep = None if seconds is None else timedelta(seconds=seconds)
    async for owner, _ in owners.all():
        await owners.change(owner, partial(Owned.unexpired, time=time, keep=keep))
    if found := await unneeded(nc, time, only_uploads=True):
        await delete(nc, found)
    return found


async def unneeded(nc: Nats, time: datetime, only_uploads: bool = False) -> list[Version]:
    """What no game, tournament, named deck or owner has. Games are read only if they matter."""

    def may_go(deck: DeckInfo) -> bool:
        return deck.private or not only_uploads

    # Before and after, since a draft may become a deck meanwhile.
    listed, drafts = await _listed(nc)
    stock = await take_stock(nc)
    if not stock.unneeded(listed, drafts, time, may_go):
        return []
    played = await _played(nc)
    listed_now, drafts_now = await _listed(nc)
    return stock.unneeded(listed | played | listed_now, drafts | drafts_now, time, may_go)


async def take_down(nc: Nats, id: DeckId, time: datetime) -> tuple[list[Version], list[DeckInfo]]:
    """Even from the games that have it. Returns what went, and the decks that kept the rest."""
    await mark_taken_down(nc, await take_stock(nc, pictures=False), id)
    await disown(nc, id)
    await Shelf(nc).remove(id)
    stock = await take_stock(nc)
    its, spare = set(stock.cards[id]), stock.unneeded(stock.decks, (), time)
    await delete(nc, found := [v for v in spare if v.name.removeprefix("picture/") in its])
    sharing = (stock.decks[other] for other, cards in stock.cards.items() if its & set(cards))
    return found, [deck for deck in sharing if not deck.taken_down]


async def disown(nc: Nats, id: DeckId) -> None:
    owners = Owners(nc)
    async for owner, _ in owners.all():
        await owners.change(owner, partial(Owned.without, deck=id))


async def _listed(nc: Nats) -> tuple[set[DeckId], set[CardId]]:
    decks = {pack.deck.info.id for pack in built_ins()} | {d.id for d in await Shelf(nc).decks()}
    drafts = set[CardId]()
    async for _, owned in Owners(nc).all():
        decks.update(info.id for info in owned.infos)
        drafts.update(owned.draft)
    return decks, drafts


async def _played(nc: Nats) -> set[DeckId]:
    """The archive comes last, since a game enters it before it leaves the log."""
    decks, place = set[DeckId](), places(nc)
    for store in place["tournament"], place["commit"], place["archived"]:
        before, read = await store.stream.state(), Counter[str]()
        async for stored in walk(store.stream, store.pattern, before.last_seq):
            read[stored.subject] += 1
            is_archived = store is place["archived"]
            for commit in unpacked(stored.data).splitlines() if is_archived else [stored.data]:
                decks.update(_decks_in(commit))
        if read.total() < before.messages:
            async for subject in damaged(store.stream, store.pattern, read):
                raise Unreadable(f"{id_in(subject)} is damaged, so its deck is not known")
    return decks


def _decks_in(commit: bytes) -> list[DeckId]:
    try:
        return [event.deck.id for event in _decode(commit).events if event.deck]
    except (DecodeError, UnicodeError):
        # It may yet be repaired, so whatever looks like an id is kept.
        return [id.decode() for id in _ANY_ID.findall(commit)]
