"""Who may read a club, and how e-mail addresses are kept out of it."""

import hmac
import re
from collections.abc import Iterable

from dixit_club.rules.state import Club
from dixit_schemas.club_commands import MOST_EMAILS
from dixit_schemas.club_events import Fingerprint
from dixit_schemas.subjects import OPERATOR
from dixit_tournament.rules.state import Caller

_DOMAIN = r"[@\uff20][\w-]{1,63}(?:\.[\w-]{1,63})+"
_EMAIL = re.compile(rf"[\w.+'-]{{1,64}}{_DOMAIN}")
_BESIDE_A_NAME = re.compile(rf"\s*[<(\[]?{_EMAIL.pattern}[>)\]]?")


def is_organiser(club: Club, caller: Caller) -> bool:
    return caller.adapter == OPERATOR or caller.key == club.organiser


def may_read(club: Club, caller: Caller) -> bool:
    return is_organiser(club, caller) or caller.key == club.link


def link_token(host_secret: str, secret: str, issue: int) -> str:
    """It is derived, so that organisers can see it again though the log has only its key."""
    return _derived(host_secret, f"club:{secret}:{issue}")[:32]


def emails_in(texts: Iterable[str]) -> tuple[str, ...]:
    found = (address for text in texts if "@" in text for address in _EMAIL.findall(text))
    return tuple(dict.fromkeys(address for address in found if len(address) < 255))[:MOST_EMAILS]


def fingerprints(club: Club, emails: Iterable[str]) -> tuple[Fingerprint, ...]:
    addresses = filter(None, (email.strip().casefold() for email in emails))
    return tuple(dict.fromkeys(_derived(club.secret, address)[:16] for address in addresses))


def without_address(name: str) -> str:
    """For a name that was typed as `Ana <ana@example.org>`, or as the address alone."""
    if not _EMAIL.search(name):
        return name
    return _BESIDE_A_NAME.sub("", name).strip(" ,;:-") or re.sub(_DOMAIN, "", name)


def _derived(secret: str, about: str) -> str:
    return hmac.digest(secret.encode(), about.encode(), "sha256").hex()
