"""A log's commits without a person. No event comes or goes, and no number, time or card changes."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import json
from msgspec.structs import replace

from dixit_bus.store.chat_log import StoredMessage
from dixit_operator.erasure.traces import Json, Role, Trace, read_commit
from dixit_operator.erasure.wording import ERASED, Mentions, StandIns
from dixit_schemas.names import name_key
from dixit_schemas.subjects import TOURNAMENT

# Any other command may hold a name or a text, and a guess could be tried against its digest.
_WORDLESS = "SubmitCard", "CastVote"
_TITLED = "TournamentCreated", "ClubCreated", "ClubRenamed", "SeasonSet", "EveningAdded"


class Rewriter:
    """For one game, tournament or club. `here` are the person's traces in it."""

    def __init__(self, here: Sequence[Trace], stand_in: StandIns, mentions: Mentions) -> None:
        self._here, self._stand_in = here, stand_in
        self._names = self._who("player", "speaker")
        self._mentions = mentions
        self._refs: set[str] = set()

    def game(self, messages: Sequence[bytes]) -> list[bytes]:
        """A seat's words are those of whoever held it at the time."""
        seats: set[str] = set()
        keys: set[str] = set()
        # Whether the latest clue was theirs, and that of the round that was scored last.
        told = scored = False

        def rewrite(event: Json, cause: Json) -> None:
            nonlocal told, scored
            match event:
                case {"type": "PlayerJoined" | "SeatTaken", "player": seat, "name": name}:
                    seats.discard(seat)
                    if event.get("key") and name_key(name) in self._names:
                        seats.add(seat)
                        keys.add(event["key"])
                        self._unname(event)
                case {"type": "GameForked", "keys": given}:
                    keys.update(given[seat] for seat in seats if seat in given)
                case {"type": "ClueGiven" | "ThemeGiven", "storyteller": seat}:
                    told = seat in seats and not event.get("by_bot")
                    self._cut(event, "clue", "explanation", whole=told)
                case {"type": "RoundScored"}:
                    scored = told
                case {"type": "ExplanationGiven"}:
                    theirs = cause["key"] in keys if "key" in cause else scored
                    self._cut(event, "explanation", whole=theirs)

        return self._rewritten(messages, rewrite)

    def tournament(self, messages: Sequence[bytes]) -> list[bytes]:
        entrants, helpers = self._who("entrant"), self._who("helper")

        def rewrite(event: Json, _: Json) -> None:
            theirs = event.get("entrant", event.get("score", {}).get("entrant")) in entrants
            is_helper = event["type"] in ("HelperAdded", "HelperRemoved")
            if theirs or (is_helper and name_key(event["name"]) in helpers):
                self._unname(event)
                event.pop("source", None)
            if "details" in event:
                details = {} if theirs else event["details"]
                event["details"] = {k: self._mentions.cut_from(v) for k, v in details.items()}
            if apart := (event.get("needs") or {}).get("apart"):
                apart[:] = map(self._mentions.cut_from, apart)
            self._cut(event, "reason", whole=theirs)
            self._cut(event, "text", "doubt")

        return self._rewritten(messages, rewrite)

    def club(self, messages: Sequence[bytes]) -> list[bytes]:
        members, links = self._who("member"), {x for trace in self._here for x in trace.links}

        def rewrite(event: Json, _: Json) -> None:
            if event["type"] == "EntrantMatched":
                if ("entrant", event["tournament"], event["entrant"]) in links:
                    self._unname(event)
            elif event.get("member") in members:
                self._unname(event)
                event.pop("alias", None)
                if "emails" in event:
                    event["emails"] = []

        return self._rewritten(messages, rewrite)

    def chat(self, message: StoredMessage) -> StoredMessage | None:
        if name_key(message.name) in self._names:
            return None
        text = self._mentions.cut_from(message.text)
        return message if text == message.text else replace(message, text=text, receipt=None)

    def foreign(self, data: bytes) -> bytes:
        """What cannot be read as a message is searched as text."""
        text = data.decode(errors="surrogateescape")
        return self._mentions.cut_from(text).encode(errors="surrogateescape")

    def _rewritten(
        self, messages: Sequence[bytes], rewrite: Callable[[Json, Json], None]
    ) -> list[bytes]:
        commits = [read_commit(data) for data in messages]
        for commit in filter(None, commits):
            for event in commit["events"]:
                rewrite(event, commit.get("cause") or {})
                if event["type"] in _TITLED:
                    self._cut(event, "name")
        if not self._here and commits == [read_commit(data) for data in messages]:
            return list(messages)
        self._tidy(filter(None, commits))
        pairs = zip(messages, commits, strict=True)
        return [json.encode(commit) if commit else self.foreign(data) for data, commit in pairs]

    def _tidy(self, commits: Iterable[Json]) -> None:
        refs = Mentions(self._refs)
        for commit in commits:
            cause = commit.get("cause") or {}
            if cause.get("command") not in _WORDLESS:
                cause.pop("digest", None)
            # An adapter may build its ids from a user. The tournament relies on its own.
            id = cause.get("id") or "" if cause.get("adapter") != TOURNAMENT else ""
            if self._mentions.are_in(id) or refs.are_in(id):
                del cause["id"]
                cause.pop("digest", None)
            for event in commit["events"]:
                if event.get("ref") in self._refs:
                    del event["ref"]
                if event["type"] == "GameCreated":
                    event["erasures"] = event.get("erasures", 0) + 1

    def _unname(self, event: Json) -> None:
        if "name" in event:
            event["name"] = self._stand_in(event["name"])
        if ref := event.pop("ref", None):
            self._refs.add(ref)

    def _cut(self, event: Json, *fields: str, whole: bool = False) -> None:
        for field in fields:
            if text := event.get(field):
                event[field] = ERASED if whole else self._mentions.cut_from(text)

    def _who(self, *roles: Role) -> set[str]:
        return {trace.who for trace in self._here if trace.role in roles}
