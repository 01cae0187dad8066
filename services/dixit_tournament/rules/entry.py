"""Entering, checking in and dropping out."""

from msgspec.structs import replace

from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.ids import Key
from dixit_schemas.names import name_key
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.subjects import RESERVED
from dixit_schemas.tournament_setup import (
    DETAILS_CHARACTERS,
    MOST_ENTRANTS,
    SIGN_UPS_AN_ADDRESS,
)
from dixit_text.names import appearances
from dixit_tournament.errors import RosterError
from dixit_tournament.rules import admission
from dixit_tournament.rules.links import TOKEN_IN_USE, is_in_use, make_token, read_token, source_of
from dixit_tournament.rules.names import clean_name
from dixit_tournament.rules.rounds import stages_to_come
from dixit_tournament.rules.state import Caller, Decision, Entrant, Tournament

_TOO_LATE = Refused(Reason.ALREADY_STARTED, "No qualifying round is left to enter.")
_FULL = refuse(
    Reason.TABLE_FULL,
    f"A tournament holds up to {MOST_ENTRANTS:,} entrants.",
    "tournament_full",
    count=MOST_ENTRANTS,
)
_CROWDED = refuse(
    Reason.TABLE_FULL,
    f"{SIGN_UPS_AN_ADDRESS} people have signed up from this network, which is the limit. "
    "Use another, such as mobile data, or ask the organiser to enter you.",
    "network_full",
    count=SIGN_UPS_AN_ADDRESS,
)


def is_open(t: Tournament) -> bool:
    return "qualifying" in stages_to_come(t)


def sign_up(t: Tournament, caller: Caller, command: c.SignUp, host_secret: str) -> Decision:
    assert caller.key is not None
    if (known := t.by_key.get(caller.key)) and known is t.named(command.name):
        return []
    if not t.setup.sign_up:
        return refuse(
            Reason.FORBIDDEN, "Sign-up is closed. Ask the organiser to enter you.", "sign_up_closed"
        )
    if not is_open(t):
        return _TOO_LATE
    if is_in_use(t, caller.key):
        return TOKEN_IN_USE
    if len(t.entrants) >= MOST_ENTRANTS:
        return _FULL
    source = source_of(host_secret, t, caller.origin.address) if caller.origin else None
    limited = caller.origin and caller.origin.limited
    if limited and len(t.by_source.get(source or "", ())) >= SIGN_UPS_AN_ADDRESS:
        return _CROWDED
    name = checked_name(command.name)
    if isinstance(name, Refused):
        return name
    if namesake := t.named(name):
        return _entered_already(namesake)
    if refused := _look_alike(name, t.by_appearance):
        return refused
    held = admission.hold(t, approved=False)
    if isinstance(held, Refused):
        return held
    # Whoever comes once play has begun is plainly there.
    here = bool(t.rounds)
    seater = _seater(caller, command.ref)
    added = e.EntrantAdded(_id(t, 0), name, caller.key, {}, *seater, here, True, source)
    return [replace(added, held=held)]


def add(t: Tournament, caller: Caller, command: c.AddEntrants, host_secret: str) -> Decision:
    if not is_open(t):
        return _TOO_LATE
    events: list[e.TournamentEvent] = []
    names: set[str] = set()
    seen = dict(t.by_appearance)
    keys: set[Key] = set()
    for new in command.entrants:
        name = checked_name(new.name)
        if isinstance(name, Refused):
            return name
        if t.named(name) and command.skip_known:
            continue
        if t.named(name) or name_key(name) in names:
            return _taken(name)
        if refused := _look_alike(name, seen) or check_details(name, new.details):
            return refused
        id = _id(t, len(events))
        key = read_token(new.token or make_token(host_secret, t, id, 1))
        if isinstance(key, Refused):
            return key
        if is_in_use(t, key) or key in keys:
            return TOKEN_IN_USE
        names.add(name_key(name))
        seen.update(dict.fromkeys(appearances(name), name))
        keys.add(key)
        if new.bot:
            added = e.EntrantAdded(id, name, None, new.details, checked_in=True)
        else:
            seater, own = _seater(caller, new.ref), new.token is not None
            added = e.EntrantAdded(id, name, key, new.details, *seater, bool(t.rounds), own)
        events.append(replace(added, needs=new.needs, member=new.member))
    return _FULL if len(t.entrants) + len(events) > MOST_ENTRANTS else events


def check_details(name: str, details: dict[str, str]) -> Refused | None:
    if sum(map(len, (*details, *details.values()))) <= DETAILS_CHARACTERS:
        return None
    message = (
        f"The details of {name!r}, with their headings, pass {DETAILS_CHARACTERS:,} characters."
    )
    return refuse(Reason.TOO_LONG, message, "long_details", name=name, count=DETAILS_CHARACTERS)


def check_in(t: Tournament, caller: Caller, entrant: Entrant, ref: str | None) -> Decision:
    if entrant.disqualified:
        message = f"{entrant.name} is disqualified. An organiser must reinstate them first."
        return refuse(Reason.REMOVED, message, "disqualified", name=entrant.name)
    if entrant.gone == "removed" and not t.is_organiser(caller):
        return Refused(Reason.REMOVED, "The organiser took you out. Ask them to put you back in.")
    if entrant.gone and not t.is_organiser(caller) and (held := admission.come_back(t, entrant)):
        return held
    old = entrant.adapter, entrant.ref
    new = (
        _seater(caller, ref)
        if caller.key == entrant.key and caller.adapter not in RESERVED
        else old
    )
    if entrant.checked_in and not entrant.gone and new == old:
        return []
    return [e.EntrantCheckedIn(entrant.id, *new)]


def withdraw(t: Tournament, caller: Caller, entrant: Entrant) -> Decision:
    by_organiser = t.is_organiser(caller)
    if entrant.gone == "removed" or (entrant.gone == "withdrawn" and not by_organiser):
        return []
    return [e.EntrantWithdrew(entrant.id, by_organiser)]


def edit(t: Tournament, entrant: Entrant, command: c.EditEntrant) -> Decision:
    name = entrant.name if command.name is None else checked_name(command.name)
    if isinstance(name, Refused):
        return name
    if t.named(name) not in (None, entrant):
        return _taken(name)
    if name != entrant.name and (refused := _look_alike(name, t.by_appearance, entrant.name)):
        return refused
    details = entrant.details if command.details is None else command.details
    events: list[e.TournamentEvent] = []
    if (name, details) != (entrant.name, entrant.details):
        events.append(e.EntrantEdited(entrant.id, name, details))
    if command.needs is not None and command.needs != entrant.needs:
        events.append(e.NeedsChanged(entrant.id, command.needs))
    return check_details(name, details) or events


def clear(t: Tournament, first: Entrant) -> Decision:
    """Whoever is in the results already can only be taken out."""
    if not (ids := t.signed_up_since(first)):
        return Refused(Reason.FORBIDDEN, f"{first.name} did not sign up in a browser.")
    ruled = {entrant.id for entrant, _ in t.rulings}
    kept = {id: x for id in ids if (x := t.entrants[id]).has_played or id in ruled}
    struck = tuple(id for id in ids if id not in kept)
    return [
        *([e.EntrantsCleared(struck)] if struck else []),
        *(e.EntrantWithdrew(id, True) for id, x in kept.items() if x.gone != "removed"),
    ]


def _id(t: Tournament, before: int) -> str:
    return f"e{t.entered + before + 1}"


def _seater(caller: Caller, ref: str | None) -> tuple[str | None, str | None]:
    return (None, None) if caller.adapter in RESERVED else (caller.adapter, ref)


def checked_name(typed: str) -> str | Refused:
    try:
        return clean_name(typed)
    except RosterError as error:
        return error.refused(Reason.BAD_NAME)


def _look_alike(name: str, by_appearance: dict[str, str], own: str = "") -> Refused | None:
    for look in appearances(name):
        if (other := by_appearance.get(look, own)) != own:
            message = f"{name!r} looks just like {other!r}, who has entered. Add an initial."
            return refuse(Reason.NAME_TAKEN, message, "like_entrant", name=name, other=other)
    return None


def _entered_already(namesake: Entrant) -> Refused:
    if namesake.key is None:
        return _taken(namesake.name)
    way = (
        "open the link that the organiser sent you, or ask them for it"
        if namesake.link
        else "go on from the device that you signed up on, or ask the organiser for a link"
    )
    message = f"{namesake.name} is entered already. If that is you, {way}. If not, add an initial."
    return refuse(
        Reason.NAME_TAKEN,
        message,
        "entered_by_organiser" if namesake.link else "signed_up",
        name=namesake.name,
    )


def _taken(name: str) -> Refused:
    return refuse(
        Reason.NAME_TAKEN, f"Someone called {name!r} has entered. Add an initial.", name=name
    )
