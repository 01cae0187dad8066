"""The published HTTP routes. After adding one, run `make schemas`."""

from datetime import datetime

from msgspec import Struct

from dixit_gateway.specs.club_routes import CLUB_ROUTES
from dixit_gateway.specs.deck_routes import UPLOAD_ROUTES
from dixit_gateway.specs.published import Page
from dixit_gateway.specs.route import Query, Route
from dixit_gateway.specs.tournament_routes import TOURNAMENT_ROUTES
from dixit_schemas.adapters import Adapter, Present
from dixit_schemas.chat import ChatMessage, ChatPage
from dixit_schemas.commands import CreateGame, GameCommand
from dixit_schemas.decks import Deck, Decks
from dixit_schemas.listing import GamesPage
from dixit_schemas.replies import Accepted
from dixit_schemas.requests import Count, EmptyRequest, SayRequest
from dixit_schemas.views import View


class Ready(Struct):
    """Games can be played."""

    ready: bool


class Bots(Struct):
    """What the host's bots can do."""

    see_pictures: bool


PATH_PARAMETERS = {
    "game": "A game's id, in any letter case and with any dashes.",
    "deck": "A deck's id or name.",
    "card": "A card's id.",
    "draft": "The `draft` of the uploader's allowance.",
    "tournament": "A tournament's id, in any letter case and with any dashes.",
    "club": "A club's id, in any letter case and with any dashes.",
    "member": "A member's id or name.",
    "format": "`csv`, `xlsx` or `json`.",
}

_JSON = ("application/json",)

ROUTES = (
    Route("ready", "GET /readyz", "Whether games can be played", Ready),
    Route("getBots", "GET /api/bots", "Whether bots can play a deck with no captions", Bots),
    Route("createGame", "POST /api/games", "Open a table", Accepted, CreateGame, caller="token"),
    Route(
        "sendCommand",
        "POST /api/games/{game}/commands",
        "Send a command",
        Accepted,
        GameCommand,
        caller="token",
    ),
    Route(
        "getView",
        "GET /api/games/{game}",
        "The view of the token's seat, or a spectator's",
        View,
        caller="token",
    ),
    Route(
        "getEvents",
        "GET /api/games/{game}/events",
        "A page of a game's public events",
        Page,
        query=(Query("after", Count, "The last event number that the caller has."),),
    ),
    Route(
        "getRecord",
        "GET /api/games/{game}/record",
        "A finished game's public record, for `dixit-host verify`",
        ("application/jsonl",),
    ),
    Route(
        "getChat",
        "GET /api/games/{game}/chat",
        "A page of the chat",
        ChatPage,
        query=(Query("after", Count, "The last message's number."),),
    ),
    Route("say", "POST /api/games/{game}/chat", "Chat", ChatMessage, SayRequest, caller="token"),
    Route("listDecks", "GET /api/decks", "The host's and one's own decks", Decks, caller="token"),
    Route(
        "getDeck",
        "GET /api/decks/{deck}",
        "A deck with all its cards",
        Deck,
        query=(Query("language", str, "Of the built-in cards' captions. By default English."),),
    ),
    Route("getPicture", "GET /api/decks/{deck}/cards/{card}", "A card's picture", ("image/webp",)),
    Route(
        "getSheet",
        "GET /api/decks/{deck}/sheet",
        "Numbered cards as one picture",
        ("image/jpeg",),
        query=(
            Query("cards", str, "1 to 12 card ids, with commas between them.", required=True),
            Query("numbers", str, "The number on each card, likewise. By default from 1."),
            Query("votes", str, "How many votes to show on each card, likewise."),
            Query("told", int, "The number of the card to mark as the storyteller's."),
            Query("red", int, "The number of the card to mark as red."),
        ),
    ),
    Route("getAdapter", "GET /api/adapter", "Who the host takes the caller for", Adapter),
    Route(
        "sayPresent",
        "POST /api/adapter/present",
        "Say, each second, that the adapter is there",
        Present,
        EmptyRequest,
        caller="adapter",
    ),
    Route(
        "listGames",
        "GET /api/games",
        "A page of the adapter's unfinished games",
        GamesPage,
        query=(
            Query("ended_since", datetime, "Also list the games that ended since this time."),
            Query("cursor", str, "From the page before. Its form may change."),
            Query("all_games", bool, "Every game on the host. This needs the operator's grant."),
        ),
        caller="adapter",
    ),
    *UPLOAD_ROUTES,
    *TOURNAMENT_ROUTES,
    *CLUB_ROUTES,
    Route("getOpenApi", "GET /api/openapi.json", "This document", _JSON),
    Route("getAsyncApi", "GET /api/asyncapi.json", "NATS and the WebSockets", _JSON),
    Route("getSchema", "GET /api/messages.schema.json", "Every message, as JSON Schema", _JSON),
)
