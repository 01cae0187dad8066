"""Opening a table, filling it and starting."""

from datetime import datetime

from msgspec.structs import replace

from dixit_game.rules.fold import begin, evolve
from dixit_game.rules.late_join import check_room
from dixit_game.rules.moves import Decision
from dixit_game.rules.state import Caller, Game
from dixit_game.rules.text import free_name
from dixit_rules.presets import complete, presets_for, renewed
from dixit_rules.shuffle import shuffled
from dixit_rules.versions import way_of
from dixit_schemas import events as e
from dixit_schemas import limits
from dixit_schemas.commands import ChangeRules, CreateGame, CreateTable
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import CardId, GameId, Key, PlayerId
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.rules import Rules
from dixit_schemas.subjects import BOTS, TOURNAMENT, WEB

_BOT_NAMES = (
    *("Moth", "Thimble", "Quill", "Bramble", "Marzipan", "Juniper"),
    *("Pebble", "Wick", "Saffron", "Fable", "Tock", "Nimbus"),
)
_STARTED = Refused(Reason.ALREADY_STARTED, "This game has started. You can still watch it.")


def create(caller: Caller, command: CreateGame, deck: DeckInfo, seed: str) -> Decision:
    rules = complete(command.rules)
    created = e.GameCreated(
        rules, deck, seed, caller.key, caller.adapter, command.ref, language=command.language
    )
    return _check_rules(rules, deck, rules.min_players) or [created]


def create_table(
    id: GameId, command: CreateTable, deck: DeckInfo, seed: str, now: datetime
) -> Decision:
    """A tournament's table has no owner, and bots play on whoever stays away."""
    rules = replace(complete(command.rules), pause_when_deserted=False, late_join=False)
    adapter = command.adapter or TOURNAMENT
    created = e.GameCreated(rules, deck, seed, None, adapter, command.ref, command.tournament)
    game = begin(id, created, now)
    events: list[e.GameEvent] = [created]
    for seat in command.seats:
        joined = join(game, seat.name, seat.key, seat.adapter or WEB, seat.ref, brought=True)
        if isinstance(joined, Refused):
            return joined
        events += joined
        game = evolve(game, joined[0], now)
    started = start(game)
    return started if isinstance(started, Refused) else events + started


def create_rematch(old: Game, caller: Caller, seed: str) -> list[e.GameEvent]:
    """People who had gone are not seated again. If the owner had, whoever asks is the owner."""
    seats = [seat for seat in old.seats.values() if seat.away is None or seat.key == caller.key]
    owners_seat = old.seat_with(old.owner)
    owner = old.owner if owners_seat in seats or not (owners_seat or old.owner_left) else caller.key
    rules, removed = renewed(old.rules), tuple(sorted(old.removed))
    created = e.GameCreated(rules, old.deck, seed, owner, old.adapter, old.ref, removed=removed)
    return [
        replace(created, language=old.language, seen=_seen_after(old)),
        *(
            e.PlayerJoined(f"p{place}", seat.name, seat.key, seat.adapter, seat.ref)
            for place, seat in enumerate(seats, 1)
        ),
    ]


def _seen_after(old: Game) -> tuple[CardId, ...]:
    """Once a group has been through its deck, only the last game counts."""
    if old.forked:
        # These would tell of the original's hands, which may still be in play.
        return ()
    seen = {*old.seen, *old.drawn}
    goes_on = set(old.seen).isdisjoint(old.drawn) and len(seen) <= limits.DECK_CARDS
    return tuple(sorted(seen if goes_on else set(old.drawn)))


def join(
    game: Game, typed: str, key: Key | None, adapter: str, ref: str | None, *, brought: bool = False
) -> Decision:
    if game.phase != "lobby" and not game.rules.late_join:
        return _STARTED
    if game.seat_with(key):
        return Refused(Reason.ALREADY_SEATED, "You already have a seat at this table.")
    if len(game.seats) >= game.rules.max_players:
        return Refused(Reason.TABLE_FULL, f"All {len(game.seats)} seats are taken. You can watch.")
    if game.phase != "lobby" and (refused := check_room(game)):
        return refused
    name = free_name(game, typed, brought=brought)
    if isinstance(name, Refused):
        return name
    return [e.PlayerJoined(f"p{game.seats_ever + 1}", name, key, adapter, ref)]


def add_bot(game: Game, name: str | None) -> Decision:
    free = (new for new in _BOT_NAMES if free_name(game, new) == new)
    return join(game, next(free, "Bot") if name is None else name, None, BOTS, None)


def arrange(game: Game, players: tuple[PlayerId, ...]) -> Decision:
    if game.phase != "lobby":
        return _STARTED
    if sorted(players) != sorted(game.seats):
        message = f"Name each of the {len(game.seats)} who are at the table now, once."
        return Refused(Reason.NO_SUCH_PLAYER, message)
    return [] if players == game.turn.players else [e.SeatsArranged(players)]


def change_rules(game: Game, command: ChangeRules, deck: DeckInfo) -> Decision:
    if game.phase != "lobby":
        return _STARTED
    rules = game.rules if command.rules is None else complete(command.rules)
    if len(game.seats) > rules.max_players:
        message = f"The {rules.preset} rules seat at most {rules.max_players} players."
        return Refused(Reason.TOO_MANY_PLAYERS, message + _what_would_work(len(game.seats)))
    players = max(len(game.seats), rules.min_players)
    changed = e.RulesChanged(rules, deck, command.language or game.language)
    return _check_rules(rules, deck, players) or [changed]


def start(game: Game) -> Decision:
    if game.phase != "lobby":
        return _STARTED
    if (missing := game.rules.min_players - len(game.seats)) > 0:
        message = (
            f"The {game.rules.preset} rules need {game.rules.min_players} players. "
            f"Invite {missing} more, or add bots."
        )
        return Refused(Reason.TOO_FEW_PLAYERS, message + _what_would_work(len(game.seats)))
    if (seated := len(game.seats)) not in game.rules.table_sizes:
        message = f"Teams need an even number, not {seated}. Add a player or a bot, or remove one."
        return Refused(Reason.UNEVEN_TEAMS, message + _what_would_work(seated))
    players = list(game.seats)
    if game.rules.random_first_storyteller:
        players = shuffled(players, game.rules, game.seed, "storyteller", 0)
    return _check_deck(game.rules, game.deck, len(players)) or [e.GameStarted(players[0])]


def _what_would_work(players: int) -> str:
    if not (presets := presets_for(players)):
        return ""
    *others, last = presets
    return f" These {players} can play {', '.join(others)}{' or ' * bool(others)}{last}."


def _check_rules(rules: Rules, deck: DeckInfo, players: int) -> Refused | None:
    if rules.late_join and rules.team_size > 1:
        return Refused(Reason.NO_LATE_JOIN, "Nobody can join teams late. Turn off late_join.")
    return _check_deck(rules, deck, players)


def _check_deck(rules: Rules, deck: DeckInfo, players: int) -> Refused | None:
    needed = way_of(rules).cards_needed(rules, players)
    if deck.size >= needed:
        return None
    message = f"{players} players need {needed} cards, and this deck has {deck.size}."
    return refuse(Reason.DECK_TOO_SMALL, message, players=players, needed=needed, size=deck.size)
