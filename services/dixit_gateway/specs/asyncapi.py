"""The NATS subjects and the WebSockets, as AsyncAPI 3. The application described is the host."""

import re
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from dixit_gateway.specs import published
from dixit_gateway.specs.published import FromFeed, FromSocket, Page, ToFeed, ToSocket
from dixit_gateway.specs.shapes import Json, Shapes, description_of
from dixit_schemas import club_commands as cc
from dixit_schemas import club_views as cv
from dixit_schemas import requests as r
from dixit_schemas import tournament_commands as tc
from dixit_schemas import tournament_views as tv
from dixit_schemas.adapters import Present
from dixit_schemas.chat import ChatMessage, ChatPage
from dixit_schemas.decks import Deck, Decks, Picture
from dixit_schemas.listing import GameDeleted, GamesPage, Health
from dixit_schemas.replies import Accepted, Refused
from dixit_schemas.subjects import ask_game, ask_host, chat_feed, deletion_feed, feed, health
from dixit_schemas.views import View


@dataclass(frozen=True)
class Channel:
    """On NATS, a channel that both `takes` and `sends` is a request and its reply."""

    name: str
    address: str
    summary: str
    takes: Any
    sends: Any


_A, _G, _T = "{adapter}", "{game}", "{tournament}"
_TOURNAMENT_PAGES: dict[tc.AboutTournament, type] = {
    "view": tv.TournamentView,
    "standings": tv.StandingsPage,
    "tables": tv.TablesPage,
    "entrants": tv.EntrantsPage,
    "links": tv.LinksPage,
    "history": tv.HistoryPage,
}

REQUESTS = (
    Channel("create", ask_host(_A, "create"), "Open a table", r.CreateRequest, Accepted),
    Channel("command", ask_game(_A, "command", _G), "Send a command", r.CommandRequest, Accepted),
    Channel("view", ask_game(_A, "view", _G), "Read a view", r.ViewRequest, View),
    Channel("events", ask_game(_A, "events", _G), "Read history", r.EventsRequest, Page),
    Channel("games", ask_host(_A, "games"), "List the adapter's games", r.GamesRequest, GamesPage),
    Channel("say", ask_game(_A, "say", _G), "Chat", r.SayRequest, ChatMessage),
    Channel("chat", ask_game(_A, "chat", _G), "Read the chat", r.ChatRequest, ChatPage),
    Channel("decks", ask_host(_A, "decks"), "List the decks", r.EmptyRequest, Decks),
    Channel("deck", ask_host(_A, "deck"), "List a deck's cards", r.DeckRequest, Deck),
    Channel("picture", ask_host(_A, "picture"), "Fetch a picture", r.PictureRequest, Picture),
    Channel(
        "present",
        ask_host(_A, "present"),
        "Say, each second, that the adapter is there",
        r.EmptyRequest,
        Present,
    ),
    Channel("health", health(_A, "{service}"), "Ask a service's health", r.EmptyRequest, Health),
    Channel(
        "tournamentCreate",
        tc.create_subject(_A),
        "Open a tournament",
        tc.CreateTournamentRequest,
        tv.TournamentAccepted,
    ),
    Channel(
        "tournamentCommand",
        tc.subject(_A, "command", _T),
        "Send a command to a tournament",
        tc.TournamentCommandRequest,
        tv.TournamentAccepted,
    ),
    *(
        Channel(
            f"tournament{what.title()}",
            tc.subject(_A, what, _T),
            f"Read a tournament's {what}",
            tc.TournamentQuery,
            page,
        )
        for what, page in _TOURNAMENT_PAGES.items()
    ),
    Channel(
        "clubCreate", cc.create_subject(_A), "Found a club", cc.CreateClubRequest, cv.ClubAccepted
    ),
    Channel(
        "clubCommand",
        cc.subject(_A, "command", "{club}"),
        "Send a command to a club",
        cc.ClubCommandRequest,
        cv.ClubAccepted,
    ),
    *(
        Channel(
            f"club{what.title()}",
            cc.subject(_A, what, "{club}"),
            f"Read a club's {what}",
            cc.ClubQuery,
            page,
        )
        for what, page in cv.ANSWERS.items()
    ),
)
FEEDS = (
    Channel("eventFeed", feed(_A, _G), "New public events of the adapter's games", None, Page),
    Channel("chatFeed", chat_feed(_A, _G), "New chat in the adapter's games", None, ChatMessage),
    Channel("deletionFeed", deletion_feed(_A, _G), "A game was deleted", None, GameDeleted),
)
SOCKETS = (
    Channel("gameSocket", f"/api/games/{_G}/socket", "Play or watch a game", ToSocket, FromSocket),
    Channel("feedSocket", "/api/feed", "Follow all of an adapter's games", ToFeed, FromFeed),
)

_PARAMETERS = {
    "adapter": "The name in the adapter's credentials, or `all` under the grant of all games.",
    "game": "A game's id.",
    "tournament": "A tournament's id.",
    "club": "A club's id.",
    "service": "`game`, `deck` or `scoring`.",
}
_SERVERS = {
    "nats": {
        "host": "{address}",
        "protocol": "nats",
        "description": "`dixit-host adapter add NAME` gives the address and the credentials.",
        "variables": {"address": {"default": "127.0.0.1:4222"}},
        "security": [{"type": "userPassword"}],
    },
    "gateway": {
        "host": "{address}",
        "protocol": "ws",
        "description": "The gateway that serves this document.",
        "variables": {"address": {"default": "127.0.0.1:8000"}},
    },
}


def document() -> Json:
    shapes = published.shapes("#/components/schemas/")
    channels: Json = {}
    operations: Json = {}
    for channel in REQUESTS:
        name, reply = channel.name, f"{channel.name}Reply"
        channels[name] = _channel("nats", channel.address, _taken(shapes, channel.takes))
        channels[reply] = _channel("nats", None, _sent(shapes, channel.sends | Refused))
        operations[name] = _operation("receive", channel, channels[name]["messages"])
        operations[name]["reply"] = {"channel": {"$ref": f"#/channels/{reply}"}}
    for channel in FEEDS:
        news = _sent(shapes, channel.sends)
        channels[channel.name] = _channel("nats", channel.address, news)
        operations[channel.name] = _operation("send", channel, news)
    for channel in SOCKETS:
        taken, sent = _taken(shapes, channel.takes), _sent(shapes, channel.sends)
        channels[channel.name] = _channel("gateway", channel.address, taken | sent)
        operations[f"{channel.name}In"] = _operation("receive", channel, taken)
        operations[f"{channel.name}Out"] = _operation("send", channel, sent)
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Dixit host: NATS and WebSocket",
            "version": published.VERSION,
            "description": "Ordering, retries and limits are in docs/contract.md. Readers must "
            "ignore fields, events and messages that they do not know.",
        },
        "defaultContentType": "application/json",
        "servers": _SERVERS,
        "channels": channels,
        "operations": operations,
        "components": {"schemas": shapes.definitions},
    }


def _taken(shapes: Shapes, kind: Any) -> Json:
    return {_cls(one).__name__: _message(one, shapes.taken(one)) for one in _members(kind)}


def _sent(shapes: Shapes, kind: Any) -> Json:
    messages = {_cls(one).__name__: _message(one, shapes.sent(one)) for one in _members(kind)}
    return messages | {
        name: {"summary": "A message from a later release.", "payload": payload}
        for name, payload in shapes.room_in(kind).items()
    }


def _members(kind: Any) -> tuple[Any, ...]:
    return (kind,) if hasattr(_cls(kind), "__struct_fields__") else get_args(kind)


def _cls(kind: Any) -> Any:
    return get_origin(kind) or kind


def _message(kind: Any, payload: Json) -> Json:
    return {"summary": description_of(_cls(kind)).partition("\n")[0], "payload": payload}


def _channel(server: str, address: str | None, messages: Json) -> Json:
    names = re.findall("{(.*?)}", address or "")
    parameters = {name: {"description": _PARAMETERS[name]} for name in names}
    return {
        "address": address,
        **({} if address else {"description": "The request's reply subject."}),
        "servers": [{"$ref": f"#/servers/{server}"}],
        **({"parameters": parameters} if parameters else {}),
        "messages": messages,
    }


def _operation(action: str, channel: Channel, messages: Json) -> Json:
    path = f"#/channels/{channel.name}"
    return {
        "action": action,
        "summary": channel.summary,
        "channel": {"$ref": path},
        "messages": [{"$ref": f"{path}/messages/{name}"} for name in messages],
    }
