"""The subjects that adapters use. Each holds the adapter's name, which NATS permissions enforce."""

from typing import Literal

from dixit_schemas.ids import GameId

# The host's own callers. No adapter may take one of these names.
WEB = "web"
BOTS = "bots"
TOURNAMENT = "tournament"
OPERATOR = "operator"
ALL = "all"
RESERVED = frozenset({WEB, BOTS, TOURNAMENT, OPERATOR, ALL})
# Rates are kept by address, or by this and an adapter's name. No address begins like this.
ADAPTER = "adapter "

AboutHost = Literal["create", "games", "decks", "deck", "picture", "present"]
AboutLibrary = Literal["choose", "forget"]
AboutGame = Literal["command", "view", "events", "say", "chat"]


def ask_host(adapter: str, what: AboutHost) -> str:
    return f"dixit.api.{adapter}.{what}"


def ask_library(what: AboutLibrary) -> str:
    """Only the host itself may."""
    return f"dixit.api.{OPERATOR}.{what}"


def ask_game(adapter: str, what: AboutGame, game: GameId) -> str:
    return f"dixit.api.{adapter}.{what}.{game}"


def health(adapter: str, service: str) -> str:
    return f"dixit.api.{adapter}.health.{service}"


def feed(adapter: str, game: GameId = "*") -> str:
    """Public events of the adapter's games. The feed of `ALL` is a grant from the operator."""
    return f"dixit.feed.{adapter}.events.{game}"


def chat_feed(adapter: str, game: GameId = "*") -> str:
    return f"dixit.feed.{adapter}.chat.{game}"


def deletion_feed(adapter: str, game: GameId = "*") -> str:
    return f"dixit.feed.{adapter}.deleted.{game}"


def whole_feed(adapter: str, game: GameId = "*") -> str:
    """Events and chat, and whatever kinds of news a later release adds."""
    return f"dixit.feed.{adapter}.*.{game}"
