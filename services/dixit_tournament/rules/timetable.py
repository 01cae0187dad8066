"""The rounds' set times, in the organiser's time zone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.tournament_setup import Setup, Starts

_FURTHEST = timedelta(days=5 * 366)
_FAULTS = {
    "time_needs_zone": "The time of round {round} needs a time zone.",
    "time_is_unclear": "The clocks change at the time of round {round}. Choose another time.",
    "time_is_past": "The time of round {round} has passed.",
    "time_is_far": "The time of round {round} is more than five years away.",
    "time_out_of_order": "Round {round} must start after the round before it.",
}


def zone_named(name: str) -> ZoneInfo | Refused:
    try:
        return ZoneInfo(name)
    # The name is looked up as a path, and then as a module.
    except (KeyError, ValueError, OSError, TypeError):
        message = f"There is no time zone {name!r}. Name one such as Europe/Paris."
        return Refused(Reason.MALFORMED, message, detail="no_such_zone")


def with_times(setup: Setup, before: Starts, seated: int, now: datetime) -> Setup | Refused:
    """Each time gets its zone's offset. A time that was set `before` may have passed since."""
    zone = None if setup.time_zone is None else zone_named(setup.time_zone)
    if isinstance(zone, Refused):
        return zone
    starts: list[datetime | None] = []
    for round, time in enumerate(setup.starts, 1):
        if time is None:
            starts.append(None)
            continue
        if abs(time.replace(tzinfo=UTC) - now) > _FURTHEST:
            return _refused("time_is_past" if time.year < now.year else "time_is_far", round)
        if time.tzinfo is None:
            if zone is None:
                return _refused("time_needs_zone", round)
            time = time.replace(tzinfo=zone)
            # Such an hour is skipped, or comes twice.
            if time.utcoffset() != time.replace(fold=1).utcoffset():
                return _refused("time_is_unclear", round)
        time = datetime.fromisoformat((time.astimezone(zone) if zone else time).isoformat())
        if round > seated and time <= now and before[round - 1 : round] != (time,):
            return _refused("time_is_past", round)
        if any(earlier and earlier >= time for earlier in starts[seated:]):
            return _refused("time_out_of_order", round)
        starts.append(time)
    while starts and starts[-1] is None:
        starts.pop()
    return replace(setup, starts=tuple(starts))


def _refused(fault: str, round: int) -> Refused:
    return refuse(Reason.MALFORMED, _FAULTS[fault].format(round=round), fault, round=round)
