"""Times as people remember them: "around 21:00 last night", "friday", "2030-05-18 7pm"."""

import re
from datetime import date, datetime, time, timedelta, tzinfo

AROUND = timedelta(minutes=30)

_DAY = timedelta(days=1)
_EVENING, _DAWN = time(18), time(6)
_WEEKDAYS = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
_DAYS_AGO = {"today": 0, "yesterday": 1}
_NIGHTS_AGO = _DAYS_AGO | {"tonight": 0, "this": 0, "last": 1}
_DATE = re.compile(r"\b(?:19|2[0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}(?:t(?=[0-9])|\b)")
_CLOCK = re.compile(r"\b([0-9]{1,2})(?:[:.h]([0-9]{2})(?::[0-9]{2})?)? ?(am|pm)?\b")
_NAMED_TIMES = {"noon": "12:00", "midnight": "00:00"}
_FILLERS = {"around", "about", "at", "on"}
_HOW = 'give a time, a day or both, as in "21:00 last night", "friday" or "2030-05-18 19:00"'


def period(typed: str, now: datetime, zone: tzinfo | None) -> tuple[datetime, datetime]:
    """The hour round a time, or a whole day or night. No `zone` means the system's own.

    Without a day, a time is the latest such. A night goes on into the next morning.
    """
    today = now.astimezone(zone).date()
    try:
        day, night, clock = _read(typed.lower(), today)
    except (ValueError, LookupError) as error:
        raise ValueError(_HOW) from error

    def on(day: date, clock: time, fold: int = 0) -> datetime:
        # In UTC, since sums within a zone ignore that its clocks change.
        return datetime.combine(day, clock.replace(fold=fold), zone).astimezone(now.tzinfo)

    if clock is None:
        if day is None:
            raise ValueError(_HOW)
        start, end = (_EVENING, _DAWN) if night else (time(), time())
        return on(day, start), on(day + _DAY, end)
    if day is None:
        day = today if on(today, clock) - AROUND <= now else today - _DAY
    elif night and clock < time(12):
        day += _DAY
    # When the clocks go back, a time comes twice.
    meant = on(day, clock), on(day, clock, fold=1)
    return min(meant) - AROUND, max(meant) + AROUND


def local(moment: datetime, zone: tzinfo | None) -> datetime:
    """An imported log may name a year that the zone cannot hold."""
    try:
        return moment.astimezone(zone)
    except (OverflowError, ValueError):
        return moment


def _read(text: str, today: date) -> tuple[date | None, bool, time | None]:
    day = clock = None
    if found := _DATE.search(text):
        day, text = date.fromisoformat(found[0][:10]), text.replace(found[0], " ", 1)
    words = [_NAMED_TIMES.get(word, word) for word in text.replace(",", " ").split()]
    text = " ".join(word for word in words if word not in _FILLERS)
    if found := _CLOCK.search(text):
        text = text.replace(found[0], " ", 1)
    words = text.split()
    night = words[-1:] in (["night"], ["evening"], ["tonight"])
    if found:
        clock = _clock(int(found[1]), int(found[2] or 0), found[3], night)
    if named := " ".join(words[:-1] if night and words != ["tonight"] else words):
        if day:
            raise ValueError("two days")
        day = today - _DAY * _days_ago(named, night, today)
    elif night and not day:
        raise ValueError("no night is named")
    return day, night, clock


def _clock(hour: int, minute: int, half: str | None, night: bool) -> time:
    if half and not 1 <= hour <= 12:
        raise ValueError("no such hour")
    if half:
        return time(hour % 12 + 12 * (half == "pm"), minute)
    # Nine last night was 21:00, and twelve was midnight.
    return time((hour + 12) % 24 if night and _DAWN.hour <= hour <= 12 else hour, minute)


def _days_ago(named: str, night: bool, today: date) -> int:
    if (weekday := named.removeprefix("last ")) in _WEEKDAYS:
        days = (today.weekday() - _WEEKDAYS.index(weekday)) % 7
        return days if days or named == weekday else 7
    return (_NIGHTS_AGO if night else _DAYS_AGO)[named]
