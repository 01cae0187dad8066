"""Discord's HTTP API and gateway on loopback, as far as the bot uses them.

It is written from Discord's documentation. Whatever it refuses is listed in `breaches`.
"""

import asyncio
import itertools
import json
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from aiohttp import web

from tests.adapters.discord_stand_in import limits
from tests.adapters.discord_stand_in.limits import EPHEMERAL, InvalidBodyError, need

TOKEN = "stand-in.bot.token"
APPLICATION, GUILD = "900", "800"
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15
ANSWER_SECONDS, TOKEN_SECONDS, NONCE_SECONDS = 3, 15 * 60, 120
# Discord's window is about five seconds, which would make a game take minutes.
WRITES_IN_A_WINDOW, WINDOW_SECONDS = 5, 0.2
_DISCORD_EPOCH_MS = 1_420_070_400_000


def user(id, name):
    return {"id": id, "username": name, "discriminator": "0", "avatar": None, "global_name": name}


BOT = user(APPLICATION, "Dixit") | {"bot": True}


@dataclass
class Interaction:
    """`original` is the message that its token can edit, and `done` says that the bot has."""

    payload: dict
    began: float
    answered: bool = False
    original: dict | None = None
    dialog: dict | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event)


def answer(body, status=200):
    # discord.py reads JSON only under exactly this type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class Discord:
    def __init__(self):
        self.channels, self.interactions = defaultdict(list), {}
        self.breaches, self.commands, self.sockets = [], [], []
        self.skipped_seconds = 0
        # So many of the next writes meet a limit that others have used up.
        self.crowded = 0
        # Set `losing` to store the next post and never answer, as when the bot dies just then.
        self.losing, self.lost = False, asyncio.Event()
        self._writes, self._count = defaultdict(list), itertools.count(1)

    def now(self):
        return time.monotonic() + self.skipped_seconds

    def snowflake(self):
        return str((int(time.time() * 1000) - _DISCORD_EPOCH_MS << 22) + next(self._count))

    @asynccontextmanager
    async def serving(self):
        app = web.Application(middlewares=[self._guard], client_max_size=2 * limits.UPLOAD_BYTES)
        original = "/api/webhooks/{application}/{token}/messages/@original"
        app.add_routes(
            [
                web.get("/", self._gateway),
                web.get("/api/users/@me", self._me),
                web.get("/api/oauth2/applications/@me", self._application),
                web.put("/api/applications/{application}/commands", self._register),
                web.get("/api/channels/{channel}/messages", self._history),
                web.post("/api/channels/{channel}/messages", self._post),
                web.patch("/api/channels/{channel}/messages/{message}", self._edit),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.patch(original, self._edit_original),
                web.delete(original, self._edit_original),
            ]
        )
        runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield self
        finally:
            await runner.cleanup()

    async def interact(self, payload):
        id = self.snowflake()
        payload |= {"id": id, "token": f"token-{id}", "application_id": APPLICATION, "version": 1}
        interaction = self.interactions[payload["token"]] = Interaction(payload, self.now())
        await self._dispatch(self.sockets[-1], "INTERACTION_CREATE", shown(payload))
        return interaction

    @web.middleware
    async def _guard(self, request, handler):
        needs_login = request.path != "/" and "token" not in request.match_info
        if needs_login and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return answer({"code": 0, "message": "401: Unauthorized"}, 401)
        if (channel := request.match_info.get("channel")) and request.method != "GET":
            now = time.monotonic()
            recent = [at for at in self._writes[channel] if now - at < WINDOW_SECONDS]
            if self.crowded or len(recent) >= WRITES_IN_A_WINDOW:
                self.crowded = max(self.crowded - 1, 0)
                wait = min([*recent, now]) + WINDOW_SECONDS - now
                return answer({"message": "Slow down", "retry_after": wait, "global": False}, 429)
            self._writes[channel] = [*recent, now]
        try:
            return await handler(request)
        except (InvalidBodyError, KeyError, web.HTTPNotFound) as error:
            self.breaches.append(f"{request.method} {request.path}: {error!r}")
            return answer({"code": 50035, "message": "Invalid Form Body"}, 400)

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            message = json.loads(frame.data)
            if message["op"] == 1:
                await socket.send_json({"op": 11})
            elif message["op"] == 2 and message["d"]["token"] != TOKEN:
                await socket.close(code=4004)
            elif message["op"] == 2 and message["d"]["intents"] & PRIVILEGED_INTENTS:
                await socket.close(code=4014)
            elif message["op"] == 2:
                session = {"session_id": "s", "resume_gateway_url": f"ws://{self.address}/"}
                await self._dispatch(socket, "READY", {"user": BOT, "guilds": [], **session})
                self.sockets.append(socket)
        return socket

    async def _dispatch(self, socket, event, data):
        await socket.send_json({"op": 0, "t": event, "s": next(self._count), "d": data})

    async def _me(self, _):
        return answer(BOT)

    async def _application(self, _):
        named = {"id": APPLICATION, "name": "Dixit", "description": "", "icon": None}
        rest = {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}
        return answer(named | rest | {"owner": user("1", "owner")})

    async def _register(self, request):
        self.commands = await request.json()
        for command in self.commands:
            limits.check_command(command)
        ids = {"id": "700", "application_id": APPLICATION}
        return answer([command | ids for command in self.commands])

    async def _history(self, request):
        after, limit = int(request.query.get("after", 0)), int(request.query["limit"])
        need(1 <= limit <= 100, "1 to 100 messages")
        later = [m for m in self.channels[request.match_info["channel"]] if int(m["id"]) > after]
        page = later[:limit] if after else later[-limit:]
        return answer([shown(message) for message in reversed(page)])

    async def _post(self, request):
        channel, content = request.match_info["channel"], await self._content(request)
        for old in self.channels[channel] if content.get("enforce_nonce") else ():
            if old.get("nonce") == content["nonce"] and self.now() - old["_at"] < NONCE_SECONDS:
                return answer(shown(old))
        self.channels[channel].append(message := self._message(channel) | content)
        if self.losing:
            self.losing = False
            self.lost.set()
            await asyncio.Future()
        return answer(shown(message))

    async def _edit(self, request):
        messages = {each["id"]: each for each in self.channels[request.match_info["channel"]]}
        message = messages[request.match_info["message"]]
        message |= await self._content(request) | {"_pinged": message["_pinged"]}
        return answer(shown(message))

    async def _callback(self, request):
        interaction, body = self.interactions[request.match_info["token"]], await request.json()
        payload = interaction.payload
        need(self.now() - interaction.began <= ANSWER_SECONDS, "no answer within three seconds")
        need(not interaction.answered, "answered already")
        interaction.answered = True
        if body["type"] == 5:
            flags = body.get("data", {}).get("flags", 0)
            need(flags in (0, EPHEMERAL), "a deferred answer can only be ephemeral")
            interaction.original = self._message(payload["channel_id"]) | {"flags": flags}
            if not flags:
                self.channels[payload["channel_id"]].append(interaction.original)
        elif body["type"] == 6:
            interaction.original = payload["_message"]
        else:
            need(body["type"] == 9 and payload["type"] != 5, "a dialog cannot answer a dialog")
            limits.check_dialog(body["data"])
            interaction.dialog = body["data"]
            interaction.done.set()
        return answer({"interaction": {"id": payload["id"], "type": payload["type"]}})

    async def _edit_original(self, request):
        interaction = self.interactions[request.match_info["token"]]
        need(self.now() - interaction.began <= TOKEN_SECONDS, "the token has expired")
        need(interaction.original, "there is no answer to edit")
        if request.method == "DELETE":
            need(interaction.original["flags"] & EPHEMERAL, "the bot deleted a post")
            interaction.original = None
            interaction.done.set()
            return web.Response(status=204)
        content, message = await self._content(request), interaction.original
        message |= content | {"flags": content["flags"] | message["flags"]}
        interaction.done.set()
        return answer(shown(message))

    async def _content(self, request):
        if request.content_type == "application/json":
            body, files = await request.json(), {}
        else:
            form = await request.post()
            body = json.loads(form["payload_json"])
            files = {
                f.filename: f.file.read() for name, f in form.items() if name != "payload_json"
            }
        limits.check_message(body, files)
        return body | {"attachments": [], "_files": files, "_pinged": limits.pinged(body)}

    def _message(self, channel):
        empty = dict.fromkeys(
            ("attachments", "embeds", "mentions", "mention_roles", "components"), ()
        )
        return empty | {
            "id": self.snowflake(),
            "channel_id": channel,
            "author": BOT,
            "content": "",
            "timestamp": datetime.now(UTC).isoformat(),
            "type": 0,
            "_at": self.now(),
        }


def shown(message):
    """Fields that begin with an underscore are for the tests alone."""
    return {name: value for name, value in message.items() if not name.startswith("_")}
