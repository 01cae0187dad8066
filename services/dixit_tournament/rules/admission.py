"""The cap on sign-ups, the waiting list and approval. An organiser's own entries pass all three."""

from dixit_schemas import tournament_events as e
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_tournament.rules.state import Decision, Entrant, Tournament

_FULL = Refused(Reason.TABLE_FULL, "Every place is taken.", detail="cap_reached")
_NOT_IN = Refused(Reason.FORBIDDEN, "You have no place yet.", detail="not_admitted")


def is_full(t: Tournament) -> bool:
    """A place that has just come free is for those who wait."""
    return t.setup.cap is not None and t.staying + len(t.waiting) >= t.setup.cap


def hold(t: Tournament, *, approved: bool) -> e.Held | Refused | None:
    """None if they may come straight in."""
    if is_full(t) and not t.setup.waiting_list:
        return _FULL
    if t.setup.approval and not approved:
        return "pending"
    return "waiting" if is_full(t) else None


def come_back(t: Tournament, entrant: Entrant) -> Decision:
    """Dropping out and coming back is no way round the cap or approval."""
    if entrant.gone != "withdrawn":
        return _NOT_IN
    held = hold(t, approved=entrant.approved)
    return held if isinstance(held, Refused) else [e.EntrantHeld(entrant.id, held)] if held else []


def admit(t: Tournament, entrant: Entrant) -> Decision:
    if entrant.gone == "pending" and is_full(t) and t.setup.waiting_list:
        return [e.EntrantHeld(entrant.id, "waiting")]
    if entrant.gone in ("pending", "waiting"):
        return [e.EntrantAdmitted(entrant.id)]
    if entrant.gone:
        message = f"{entrant.name} has left. Check them in to put them back."
        return refuse(Reason.REMOVED, message, "has_left", name=entrant.name)
    return []
