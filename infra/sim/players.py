"""People at a few tables and in one tournament.

They see the game through the checker's model, not by asking the host, so that nothing that they do
wakes a service that has missed something.
"""

import asyncio
import itertools
import json
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any, cast

import nats.errors

from dixit_bus.jetstream.requests import request
from infra.sim.checker import SECRET, Checker, key_of
from infra.sim.model import Game, Json, Tournament
from infra.sim.network import Connection

_TABLES = 4
_ENTRANTS = 6
_SECONDS_TO_MOVE = 4


class Players:
    """While `unruly`, they also stall, race, pause, and send old commands again."""

    def __init__(self, checker: Checker, chance: Random) -> None:
        self.unruly = True
        self._checker, self._chance = checker, chance
        self._ids = itertools.count()
        self._tokens: dict[str, str] = {}
        self._busy: dict[object, asyncio.Task[object]] = {}
        self._accepted: list[tuple[str, Json]] = []
        self._tables = [self._new_table() for _ in range(_TABLES)]
        self._organiser = self._token()

    @property
    def are_seated(self) -> bool:
        owners = {game.created["owner"] for game in self._checker.games.values()}
        wanted = {key_of(token) for token, _ in self._tables}
        return wanted <= owners and bool(self._checker.tournaments)

    async def play(self, connection: Connection) -> None:
        self._connection = connection
        while True:
            await asyncio.sleep(self._chance.uniform(0.05, 0.3))
            games = {
                game.created["owner"] or game.id: game for game in self._checker.games.values()
            }
            if self.unruly and sum(g.ended for g in games.values()) + _TABLES > len(self._tables):
                self._tables.append(self._new_table())
            for token, create in self._tables:
                if key_of(token) not in games:
                    self._do(token, partial(self._send, "create", token, create))
            for game in games.values():
                self._act(game)
            self._organise(next(iter(self._checker.tournaments.values()), None))
            if self._now_and_then(0.15) and self._accepted:
                self._do(next(self._ids), self._send_again)

    def _new_table(self) -> tuple[str, Json]:
        seconds = self._chance.choice([None, _SECONDS_TO_MOVE])
        preset = self._chance.choice(["modern", "modern", "party", "team"])
        rules = {"preset": preset, "target_score": self._chance.randint(6, 16)}
        rules["late_join"] = preset != "team" and self._chance.random() < 0.5
        rules |= dict.fromkeys(("clue_seconds", "submit_seconds", "vote_seconds"), seconds)
        return self._token(), {"type": "CreateGame", "rules": rules, "id": self._id()}

    def _act(self, game: Game) -> None:
        owner = self._tokens.get(game.created["owner"])
        if game.ended or (game.id, "nap") in self._busy:
            return
        if self._now_and_then(0.015):
            self._do((game.id, "nap"), lambda: asyncio.sleep(self._chance.uniform(2, 12)))
        elif game.phase == "lobby":
            self._fill_lobby(game, cast(str, owner))
        elif owner and (game.paused or self._now_and_then(0.02)):
            self._command(game, owner, {"type": "ResumeGame" if game.paused else "PauseGame"})
        elif owner and self._now_and_then(0.02):
            self._command(
                game, self._token(f"{game.id}-late"), {"type": "JoinGame", "name": "Late"}
            )
        for player, key in game.keys.items():
            token = self._tokens[key]
            if player in game.away or self._now_and_then(0.01):
                # For a player who is there, joining again changes nothing.
                self._command(game, token, {"type": "JoinGame", "name": game.names[player]})
            elif self._stays_silent(game, player):
                continue
            elif (moves := game.moves(player)) and self._chance.random() < 0.6:
                said = {"round": game.round} | ({"clue": "a clue"} if game.phase == "clue" else {})
                self._command(game, token, self._chance.choice(moves) | said)
                if self._now_and_then(0.1):
                    self._command(game, token, moves[0] | said, device=2)
            elif self._now_and_then(0.05):
                self._do(next(self._ids), partial(self._ask, f"view.{game.id}", {"token": token}))

    def _stays_silent(self, game: Game, player: str) -> bool:
        """Every other round, a timed table can go on only if its deadline fires."""
        timed = game.created["rules"]["vote_seconds"] == _SECONDS_TO_MOVE
        return timed and game.phase == "vote" and player == "p2" and game.round % 2 == 1

    def _fill_lobby(self, game: Game, owner: str) -> None:
        sizes = {"modern": (3, 4, 5), "party": (6, 7), "team": (6, 8)}[
            game.created["rules"]["preset"]
        ]
        wanted = sizes[ord(game.id[0]) % len(sizes)]
        # A restore can put someone who came late into the lobby. In Team they need a partner.
        late = key_of(self._token(f"{game.id}-late")) in game.keys.values()
        wanted += late * (2 if game.created["rules"]["preset"] == "team" else 1)
        for seat in range(wanted - late):
            token = self._token(f"{game.id}-{seat}")
            if key_of(token) not in game.keys.values() or self._now_and_then(0.1):
                self._command(game, token, {"type": "JoinGame", "name": f"Player {seat}"})
        if len(game.keys) == wanted and self._now_and_then(0.3):
            order = self._chance.sample(list(game.keys), wanted)
            self._command(game, owner, {"type": "ArrangeSeats", "players": order})
        elif len(game.keys) == wanted:
            self._command(game, owner, {"type": "StartGame"})

    def _organise(self, t: Tournament | None) -> None:
        command: Json
        if t is None:
            setup = {"preset": "modern", "table_size": 3, "turns_each": 1, "rounds": 1}
            setup |= {"auto_start": True, "break_seconds": 4, "round_seconds": 30}
            command = {"type": "CreateTournament", "name": "Open", "setup": setup}
            command["id"] = f"{SECRET}open"
        elif not t.entrants:
            entrants = [{"name": f"E{n}", "token": self._token(f"e{n}")} for n in range(_ENTRANTS)]
            command = {"type": "AddEntrants", "entrants": entrants}
        elif not t.round:
            command = {"type": "StartRound", "round": 1}
        elif not t.ended and (t.paused or self._now_and_then(0.02)):
            resume = t.paused or self._chance.random() < 0.6
            command = {"type": "ResumeTournament" if resume else "PauseTournament"}
        else:
            return
        what = f"tournament.command.{t.id}" if t else "tournament.create"
        self._do(self._organiser, lambda: self._send(what, self._organiser, command))

    def _command(self, game: Game, token: str, command: Json, device: int = 1) -> None:
        self._do((game.id, token, device), lambda: self._send(f"command.{game.id}", token, command))

    async def _send(self, what: str, token: str, command: Json) -> None:
        body = {"token": token, "command": {"id": self._id()} | command}
        if (await self._ask(what, body))["type"] != "Refused":
            self._accepted.append((what, body))

    async def _send_again(self) -> None:
        what, body = self._chance.choice(self._accepted)
        if what.startswith("command") and self._chance.random() < 0.2:
            # Its id on another command. A stranger's is refused even if the first has been lost.
            body = body | {
                "command": {"type": "MarkAway", "player": "p0", "id": body["command"]["id"]}
            }
        await self._ask(what, body)

    async def _ask(self, what: str, body: Json) -> Json:
        subject, data = f"dixit.api.web.{what}", json.dumps(body).encode()
        while True:
            with suppress(nats.errors.Error):
                answer: Json = json.loads(
                    await request(cast(Any, self._connection), subject, data, 3.5)
                )
                if "retry_after" not in answer:
                    return answer
            await asyncio.sleep(0.3)

    def _do(self, who: object, work: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Each does one thing at a time."""
        if who not in self._busy:
            self._busy[who] = asyncio.create_task(work())
            self._busy[who].add_done_callback(lambda _: self._busy.pop(who))

    def _now_and_then(self, likelihood: float) -> bool:
        return self.unruly and self._chance.random() < likelihood

    def _token(self, name: str | None = None) -> str:
        token = f"{SECRET}token-of-a-player-{name or next(self._ids)}"
        self._tokens[key_of(token)] = token
        return token

    def _id(self) -> str:
        return f"{SECRET}{next(self._ids)}"
