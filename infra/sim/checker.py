"""The invariants, held against what is stored and what passes on the wire.

Like the model, it shares no code with the services.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from infra.sim.model import Broken, Game, Json, Log, Tournament

_CARD = re.compile(r'"([0-9a-f]{16})"')
# Tokens and command ids are given this prefix, so that they can be looked for.
SECRET = "secret-"
_NEVER_TRUE = ("internal", "unreadable", "malformed")


def key_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@dataclass
class _Request:
    """`log` is what it is about, and the rest is how that stood when it was sent."""

    what: str
    body: Json
    key: str
    log: Log | None
    number: int
    stored: tuple[str, int] | None
    legal: bool
    read_stale: bool = False


class Checker:
    def __init__(self, violated: Callable[[str], None], note: Callable[[str], None]) -> None:
        self.games: dict[str, Game] = {}
        self.tournaments: dict[str, Tournament] = {}
        self.gateway_is_out: Callable[[], bool] = lambda: False
        self._violated, self._note = violated, note
        self._open: dict[str, _Request] = {}
        self._answers: dict[tuple[str, str], Json] = {}
        # For each game, the cards that a key or (under "") anyone has been shown in any history.
        self._known: dict[str, dict[str, set[str]]] = {}
        # Likewise the cards that a key has played, or marked red.
        self._did: dict[tuple[str, str], set[tuple[str, str]]] = {}
        self._ever_ended: set[str] = set()

    def appended(self, subject: str, data: bytes) -> None:
        if not subject.startswith("dixit.log."):
            return
        commit, id = json.loads(data), subject.rpartition(".")[2]
        types = [event["type"] for event in commit["events"]]
        self._note(f"{commit['service']} stores {id} {commit['number']}: {' '.join(types)}")
        if SECRET + "token" in data.decode():
            self._violated(f"secret: the log of {id} holds a token")
        if isinstance(game := self._add(subject, commit), Game):
            on_the_web = game.created["adapter"] == "web"
            if types[0] == "DeadlinePassed" and on_the_web and self.gateway_is_out():
                self._violated(f"outage: a turn was lost in {id} while the gateway was out")
            for asked in self._open.values():
                if asked.legal and asked.log is game:
                    asked.legal = game.allows(asked.key, asked.body["command"])

    def restored(self, messages: Iterable[tuple[str, bytes]]) -> None:
        """What was promised about the lost history no longer binds."""
        for kept in (self.games, self.tournaments, self._open, self._answers):
            kept.clear()
        for subject, data in messages:
            self._add(subject, json.loads(data))

    def read_stale(self, subject: str) -> None:
        """An instance that has heard nothing newer cannot tell such a read from a true one."""
        for asked in self._open.values():
            asked.read_stale |= asked.log is not None and subject.endswith(asked.log.id)

    def overhear(self, subject: str, reply: str, data: bytes) -> None:
        if subject.startswith("dixit.feed."):
            self._check_secrets(subject.rpartition(".")[2], "", data)
        elif subject.startswith("dixit.api.web."):
            self._asked(subject, reply, json.loads(data))
        elif asked := self._open.get(subject):
            answer = json.loads(data)
            if "retry_after" not in answer:
                self._answered(asked, answer, data)
            del self._open[subject]

    def unfinished(self) -> list[Log]:
        return [log for log in (*self.games.values(), *self.tournaments.values()) if not log.ended]

    def check_results(self) -> None:
        for tournament in self.tournaments.values():
            for place, scores in tournament.results.items():
                game = self.games.get(tournament.tables[place])
                reported = [score.get("points", 0) for score in scores]
                if not (game and game.ended and reported == list(game.scores.values())):
                    self._violated(f"results: table {place} reported {reported}, unlike its game")

    def _add(self, subject: str, commit: Json) -> Log:
        id = subject.rpartition(".")[2]
        log: Log
        if ".tournament." in subject:
            log = self.tournaments.setdefault(id, Tournament(id))
        else:
            log = self.games.setdefault(id, Game(id))
        try:
            log.add(commit)
        except Broken as broken:
            self._violated(f"log: in {id}, {broken}")
        if isinstance(log, Game):
            known = self._known.setdefault(id, {})
            known.setdefault("", set()).update(log.now.table)
            for player, key in log.keys.items():
                known.setdefault(key, set()).update(log.may_see(player))
                did = self._did.setdefault((id, key), set())
                did.update(("played", card) for card in log.now.played.get(player, ()))
                if log.now.red_card and player == log.now.storyteller:
                    did.add(("red_card", log.now.red_card))
            self._ever_ended |= {id} if log.ended else set()
        return log

    def _log(self, id: str) -> Log | None:
        return self.games.get(id) or self.tournaments.get(id)

    def _asked(self, subject: str, reply: str, body: Json) -> None:
        *_, what, id = subject.split(".")
        key, command = key_of(body.get("token", "")), body.get("command", {})
        log = self._log(id)
        self._open[reply] = _Request(
            what,
            body,
            key,
            log,
            number=len(log.events) if log else 0,
            stored=log.receipts.get((key, command.get("id"))) if log else None,
            legal=isinstance(log, Game) and bool(command) and log.allows(key, command),
        )

    def _answered(self, asked: _Request, answer: Json, data: bytes) -> None:
        if answer.get("code") in _NEVER_TRUE:
            self._violated(f"failed: {asked.body} got {answer}")
        elif command := asked.body.get("command"):
            self._check_answer(asked, command, answer)
        elif asked.log:
            self._check_secrets(asked.log.id, asked.key, data)
            self._check_own_part(asked.log.id, asked.key, answer)
            shown = answer.get("number", answer.get("latest", 0))
            if shown < asked.number and not asked.read_stale:
                self._violated(f"behind: {asked.log.id} was shown at {shown}, after {asked.number}")

    def _check_answer(self, asked: _Request, command: Json, answer: Json) -> None:
        receipt, said = (asked.key, command["id"]), f"{command['type']} {command['id']}"
        self._note(f"{said} is answered {answer.get('code') or answer['number']}")
        if answer["type"] != "Refused":
            log = self._log(answer.get("game") or answer["tournament"])
            if log is None or log.receipts.get(receipt) != (command["type"], answer["number"]):
                self._violated(
                    f"lost: {said} was accepted as {answer['number']}, but is not stored"
                )
            if (first := self._answers.setdefault(receipt, answer)) != answer:
                self._violated(f"retry: {said} got {answer}, after {first}")
        elif asked.read_stale:
            return
        elif asked.stored:
            if asked.stored[0] == command["type"] or answer["code"] != "id_reused":
                self._violated(f"retry: {said} has a receipt, yet got {answer['code']}")
        elif asked.legal:
            self._violated(f"refused: {said} was legal, yet got {answer['code']}")

    def _check_own_part(self, id: str, key: str, view: Json) -> None:
        """The cards on the table are no secret, but what was done with them is."""
        shown = {("played", card) for card in view.get("played", ())}
        shown |= {("red_card", red)} if (red := view.get("red_card")) else set()
        for field, _ in sorted(shown - self._did.get((id, key), set())):
            self._violated(f"secret: a view of {id} shows another's card in `{field}`")

    def _check_secrets(self, id: str, key: str, data: bytes) -> None:
        if (game := self.games.get(id)) is None:
            return
        text, known = data.decode(), self._known[id]
        if set(_CARD.findall(text)).intersection(game.deck) - known[""] - known.get(key, set()):
            self._violated(f"secret: a card of {id} was shown too soon")
        if SECRET in text or (game.created["seed"] in text and id not in self._ever_ended):
            self._violated(f"secret: the seed, a token or a command id of {id} was shown")
