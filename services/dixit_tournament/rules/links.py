"""Entrants' tokens, derived so that they can be exported again though the log has only keys.

The host's secret is kept apart from the log, which therefore gives nobody a seat.
"""

import hmac

from dixit_schemas.ids import key_of
from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.rules.state import Entrant, Tournament


def make_token(host_secret: str, t: Tournament, entrant: EntrantId, issue: int) -> str:
    digest = hmac.digest(host_secret.encode(), f"{t.secret}:{entrant}:{issue}".encode(), "sha256")
    # Hex, since mail programs leave a closing dash or underscore out of a link.
    return digest[:16].hex()


def token_of(host_secret: str, t: Tournament, entrant: Entrant) -> str | None:
    """None if the entrant or an adapter made the token up."""
    token = make_token(host_secret, t, entrant.id, entrant.issue)
    return token if key_of(token) == entrant.key else None
