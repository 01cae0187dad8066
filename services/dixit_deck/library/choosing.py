"""Which decks a table may have, and the one deck that they make together."""

from itertools import chain

from dixit_bus.clock import now
from dixit_deck.library.mixing import mixture
from dixit_deck.library.names import among
from dixit_deck.library.owners import owner_id
from dixit_deck.library.store import Library, keep_mixture
from dixit_schemas import limits
from dixit_schemas.decks import Choice, Deck
from dixit_schemas.replies import Reason, Refused, refuse

NO_SUCH_DECK = Refused(Reason.NO_SUCH_DECK, "This host has no deck with that name or id.")
_GONE = Refused(Reason.NO_SUCH_DECK, "That deck has been removed or replaced.")


async def choose(library: Library, choice: Choice) -> Deck | Refused:
    """The answer lists no cards."""
    if not choice.decks:
        return Deck(library.default, ())
    own = {id: (await library.owners.get(id)).infos for id in map(owner_id, choice.keys)}
    allowed = [*await library.offered(), *chain(*own.values())]
    parts: dict[str, Deck] = {}
    for name in choice.decks:
        known = among(allowed, name)
        deck = await library.content(known.id if known else name)
        if deck is None:
            return NO_SUCH_DECK
        if not (known or choice.begun or name in choice.held):
            return NO_SUCH_DECK if deck.info.private else _GONE
        for id in deck.info.parts or (deck.info.id,):
            part = await library.content(id)
            if part is None or (part.info.taken_down and not choice.begun):
                return _GONE
            parts[id] = Deck(among(allowed, id) or part.info, part.cards)
    chosen = mixture(list(parts.values()))
    if chosen.info.size > limits.DECK_CARDS or len(parts) > limits.MIXED_DECKS:
        message = f"A table mixes up to {limits.MIXED_DECKS} decks, of {limits.DECK_CARDS:,} cards."
        return refuse(Reason.TOO_LARGE, message, "mixture_too_large", most=limits.DECK_CARDS)
    if chosen.info.parts:
        await keep_mixture(library.objects, chosen.info)
    for owner, infos in own.items():
        if any(info.id in parts for info in infos):
            await library.owners.change(owner, lambda owned: owned.after_use(set(parts), now()))
    return Deck(chosen.info, ())
