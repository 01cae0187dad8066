"""Entrants' links: making, claiming and replacing them.

A link's token is derived, so that it can be exported again though the log has only keys. The host's
secret is kept apart from the log, which therefore gives nobody a seat. Organisers can read every
link, so the first device to open one swaps it for a token of its own.
"""

import hmac
import re

from dixit_schemas import limits
from dixit_schemas import tournament_events as e
from dixit_schemas.ids import Key, key_of
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.subjects import ADAPTER, RESERVED
from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.rules.state import Caller, Decision, Entrant, Tournament

MOST_CLAIMS = 20
NOT_ENTERED = Refused(Reason.NOT_SEATED, "This link is not, or is no longer, an entrant's.")
TOKEN_IN_USE = Refused(Reason.ALREADY_SEATED, "That token is already in use in this tournament.")
_TOKEN = re.compile(f"[!-~]{{{limits.SHORTEST_TOKEN},{limits.LONGEST_TOKEN}}}")


def read_token(token: str) -> Key | Refused:
    if _TOKEN.fullmatch(token):
        return key_of(token)
    return Refused(Reason.BAD_TOKEN, "That link is incomplete. Copy the whole of it.")


def is_in_use(t: Tournament, key: Key) -> bool:
    return key in t.by_key or key in t.by_link or key == t.organiser or key in t.helpers


def make_token(host_secret: str, t: Tournament, entrant: EntrantId, issue: int) -> str:
    # Hex, since mail programs leave a closing dash or underscore out of a link.
    return _derived(host_secret, f"{t.secret}:{entrant}:{issue}")[:32]


def source_of(host_secret: str, t: Tournament, address: str) -> str:
    """The same for every sign-up from that address, which the log thus never holds."""
    return _derived(host_secret, f"{t.secret}:from:{address}")[:12]


def starter_of(host_secret: str, caller: Caller) -> str | None:
    """Whose rate a round's tables count towards: an address is the same in every tournament."""
    if caller.adapter not in RESERVED:
        return ADAPTER + caller.adapter
    origin = caller.origin
    return _derived(host_secret, f"from:{origin.address}")[:12] if origin else None


def slip_code(host_secret: str, t: Tournament, round: int, table: int) -> str:
    """Printed on a table's score slip, so that its players can report without their links."""
    return _derived(host_secret, f"{t.secret}:slip:{round}:{table}")[:20]


def token_of(host_secret: str, t: Tournament, entrant: Entrant) -> str | None:
    """None if the entrant or an adapter made the token up."""
    token = make_token(host_secret, t, entrant.id, entrant.issue)
    return token if key_of(token) == entrant.link else None


def claim(t: Tournament, caller: Caller, token: str) -> Decision:
    """A token that has lost the seat to a later claim can claim it back."""
    if (entrant := t.by_link.get(caller.key or "")) is None:
        return NOT_ENTERED
    if isinstance(key := read_token(token), Refused):
        return key
    if is_in_use(t, key) and key not in dict(entrant.claims):
        return TOKEN_IN_USE
    if key == entrant.key:
        return []
    if len(entrant.claims) >= MOST_CLAIMS:
        message = f"This link has been opened {MOST_CLAIMS} times. Ask the organiser for a new one."
        return refuse(Reason.FORBIDDEN, message, "link_worn_out", count=MOST_CLAIMS)
    return [e.LinkClaimed(entrant.id, key)]


def reissue(t: Tournament, entrant: Entrant, host_secret: str) -> Decision:
    if entrant.key is None:
        return Refused(Reason.FORBIDDEN, f"{entrant.name} is a bot, and has no link.")
    token = make_token(host_secret, t, entrant.id, entrant.issue + 1)
    return [e.LinkReissued(entrant.id, key_of(token))]


def _derived(host_secret: str, about: str) -> str:
    return hmac.digest(host_secret.encode(), about.encode(), "sha256").hex()
