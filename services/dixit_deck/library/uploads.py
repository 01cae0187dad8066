"""Taking one owner's pictures and decks into the store, within the quotas."""

from collections.abc import Iterable, Mapping

from msgspec import json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.connection import Connection
from dixit_bus.store.objects import Objects
from dixit_deck.library.errors import DeckError
from dixit_deck.library.owners import Owned, Owners, Upload
from dixit_deck.library.packing import Words, deck_of
from dixit_schemas import limits
from dixit_schemas.decks import Deck, DeckInfo
from dixit_schemas.ids import CardId, content_id
from dixit_schemas.policy import Policy
from dixit_schemas.replies import Reason

MOST_DECKS = 20
# Each card has its source beside it, and some have been turned.
_MOST_IN_DRAFT = 3 * limits.DECK_CARDS


class Uploads:
    """A picture is claimed first and then always written, so that no purge can take it away."""

    def __init__(self, nc: Connection, owner: str, policy: Policy) -> None:
        self._objects, self._owners = Objects(nc), Owners(nc)
        self._owner, self._policy = owner, policy
        self._added: set[CardId] = set()

    async def check_room(self, size: int = 1) -> None:
        most = self._policy.max_deck_bytes
        if most is not None and (await self._objects.stream.state()).bytes + size > most:
            message = "This host has no room for more pictures. Tell its operator."
            raise DeckError(message, "no_room_for_pictures", Reason.HOST_FULL)

    async def add(self, pictures: Iterable[bytes]) -> None:
        by_id = {content_id(picture): picture for picture in pictures}
        sizes = {id: len(picture) for id, picture in by_id.items()}

        def claim(owned: Owned) -> Owned:
            self._added |= sizes.keys() - owned.draft.keys()
            owned = replace(owned, draft=owned.draft | sizes, drafted=now())
            most = self._policy.max_upload_bytes
            if (most is not None and owned.size > most) or len(owned.draft) > _MOST_IN_DRAFT:
                raise _over_quota("You have uploaded as many pictures as this host allows.")
            return owned

        if by_id:
            await self.check_room(sum(sizes.values()))
            await self._owners.change(self._owner, claim)
        for id, picture in by_id.items():
            await self._objects.put(f"picture/{id}", picture)

    async def take_back(self) -> None:
        """What was added through this object counts against the owner no longer."""

        def without(owned: Owned) -> Owned:
            return replace(
                owned, draft={i: n for i, n in owned.draft.items() if i not in self._added}
            )

        await self._owners.change(self._owner, without)

    async def picture(self, id: str) -> bytes | None:
        """One of the draft."""
        claimed = id in (await self._owners.get(self._owner)).draft
        return await self._objects.get(f"picture/{id}") if claimed else None

    async def make(self, name: str, cards: Mapping[CardId, Words], last: bool) -> DeckInfo:
        """The cards leave the draft and, if they are the `last` that are wanted, so do the rest."""
        deck = deck_of(name, cards, self._owner)
        stored = await self._objects.get(f"deck/{deck.info.id}")
        if stored and json.decode(stored, type=Deck).info.taken_down:
            raise DeckError("The operator has taken this deck down.", code=Reason.FORBIDDEN)

        def with_it(owned: Owned) -> Owned:
            if again := next((d for d in owned.decks if d.info.id == deck.info.id), None):
                size = again.size
            elif len(owned.decks) >= MOST_DECKS:
                raise _over_quota(f"An owner has up to {MOST_DECKS} decks.")
            elif cards.keys() <= owned.draft.keys():
                size = sum(owned.draft[card] for card in cards)
            else:
                message = "Some of these cards are no longer on the host. Upload them again."
                raise DeckError(message, "draft_expired", Reason.NO_SUCH_CARD)
            decks = (Upload(deck.info, size, now()), *owned.without(deck.info.id).decks)
            draft = {id: n for id, n in owned.draft.items() if not (last or id in cards)}
            return Owned(decks, draft, owned.drafted)

        # So that a refused deck is not stored, and a listed one is whole.
        with_it(await self._owners.get(self._owner))
        await self.check_room(len(listed := json.encode(deck)))
        await self._objects.put(f"deck/{deck.info.id}", listed)
        await self._owners.change(self._owner, with_it)
        return deck.info


def _over_quota(limit: str) -> DeckError:
    return DeckError(f"{limit} Delete one of your decks first.", "over_quota", Reason.TOO_LARGE)
