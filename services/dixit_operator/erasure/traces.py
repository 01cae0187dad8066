"""Where people appear in the logs, and which of those appearances are one person's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import DecodeError, json

from dixit_schemas.names import name_key

Json = dict[str, Any]
Role = Literal["player", "speaker", "entrant", "helper", "member"]


@dataclass
class Trace:
    """Someone in one game, tournament or club. Traces that share a link are the same person's.

    `who` is an entrant's or member's id, or else the name's key. `about` helps to tell namesakes
    apart. `tables` are the games to which a tournament passes its announcements on.
    """

    place: str
    role: Role
    who: str
    names: set[str] = field(default_factory=set)
    links: set[tuple[str, ...]] = field(default_factory=set)
    about: str = ""
    tables: Sequence[str] = ()

    @property
    def id(self) -> str:
        return f"{self.place} {self.role} {self.who}"

    @property
    def name_keys(self) -> set[str]:
        return set(map(name_key, self.names))


Person = list[Trace]


def names_in(traces: Iterable[Trace]) -> set[str]:
    return {name for trace in traces for name in trace.names}


def read_commit(data: bytes) -> Json | None:
    """As plain JSON, so that a commit is written again with the very fields that it had."""
    try:
        commit = json.decode(data, type=Json)
    except (DecodeError, UnicodeError, RecursionError):
        return None
    events = commit.get("events")
    is_commit = isinstance(events, list) and all(isinstance(event, dict) for event in events)
    return commit if is_commit else None


def in_game(id: str, commits: Sequence[Json]) -> list[Trace]:
    """A token that comes back to another table under another name may be a shared device's."""
    traces: dict[str, Trace] = {}
    for event in _events(commits):
        match event:
            case {"type": "PlayerJoined" | "SeatTaken", "name": str(name), "key": str(key)}:
                who = name_key(name)
                trace = traces.setdefault(who, Trace(id, "player", who))
                trace.names.add(name)
                trace.links |= {("token", key, who), ("seat", id, key), ("table", id, who)}
    for trace in traces.values():
        others = ", ".join(min(other.names) for other in traces.values() if other is not trace)
        trace.about = _day(commits) + (f", with {others}" if others else "")
    return list(traces.values())


def in_chat(game: str, name: str, day: str) -> Trace:
    return Trace(game, "speaker", name_key(name), {name}, {("table", game, name_key(name))}, day)


def in_tournament(id: str, commits: Sequence[Json]) -> list[Trace]:
    traces: dict[tuple[Role, str], Trace] = {}
    keys: dict[str, set[str]] = defaultdict(set)
    title, tables = _day(commits), list[str]()
    for event in _events(commits):
        match event:
            case {"type": "TournamentCreated", "name": name}:
                title += f", {name}"
            case {"type": "TableOpened", "game": game}:
                tables.append(game)
            case {"type": "HelperAdded", "name": name}:
                who = name_key(name)
                traces["helper", who] = Trace(id, "helper", who, {name}, set(), title)
            case {"type": "EntrantAdded", "entrant": who, "key": str()}:
                links: set[tuple[str, ...]] = {("entrant", id, who)}
                traces["entrant", who] = Trace(id, "entrant", who, set(), links, title)
        if trace := traces.get(("entrant", event.get("entrant", ""))):
            if "name" in event:
                trace.names.add(event["name"])
                trace.about = ", ".join([title, *filter(None, event.get("details", {}).values())])
            if key := event.get("key"):
                keys[trace.who].add(key)
    for trace in traces.values():
        trace.tables = tables
        trace.links |= {("token", key, name) for key in keys[trace.who] for name in trace.name_keys}
    return list(traces.values())


def in_club(id: str, commits: Sequence[Json]) -> list[Trace]:
    """Only the matches and merges that stand count: one that was undone was a mistake."""
    members: dict[str, Trace] = {}
    matches: dict[tuple[str, str], str] = {}
    entered_as: dict[tuple[str, str], set[str]] = defaultdict(set)
    merges: dict[str, str] = {}
    title = ""
    for event in _events(commits):
        match event:
            case {"type": "ClubCreated", "name": title}:
                pass
            case {"type": "MemberAdded" | "MemberRenamed", "member": who, "name": name}:
                trace = members.setdefault(who, Trace(id, "member", who, about=title))
                trace.names |= {name, event.get("alias") or name}
                trace.links.add(("member", id, who))
            case {"type": "EntrantMatched", "tournament": evening, "entrant": entrant}:
                matches[evening, entrant] = event["member"]
                entered_as[evening, entrant].add(event["name"])
            case {"type": "MembersMerged", "member": who, "into": into}:
                merges[who] = into
            case {"type": "MergeUndone", "member": who}:
                merges.pop(who, None)
    for entry, who in matches.items():
        if who in members:
            members[who].names |= entered_as[entry]
            members[who].links.add(("entrant", *entry))
    for who in merges.keys() & members.keys():
        members[who].links.add(("member", id, merges[who]))
    return list(members.values())


def people_called(name: str, traces: Iterable[Trace]) -> list[Person]:
    """Each has that name somewhere, and is followed by their links to wherever else they were."""
    linked: dict[tuple[str, ...], list[Trace]] = defaultdict(list)
    wanted, called = name_key(name), []
    for trace in traces:
        for link in trace.links:
            linked[link].append(trace)
        if wanted in trace.name_keys:
            called.append(trace)
    people, seen = [], set[str]()
    for first in called:
        person, waiting = [], [first]
        while waiting:
            if (trace := waiting.pop()).id not in seen:
                seen.add(trace.id)
                person.append(trace)
                waiting += [other for link in trace.links for other in linked.pop(link, ())]
        if person:
            people.append(sorted(person, key=lambda trace: (trace.about, trace.id)))
    return people


def _events(commits: Iterable[Json]) -> Iterable[Json]:
    return (event for commit in commits for event in commit["events"])


def _day(commits: Sequence[Json]) -> str:
    return str(commits[0].get("time", ""))[:10] if commits else ""
