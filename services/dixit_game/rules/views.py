"""What one caller may know, built up field by field."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from dixit_game.rules.moves import choices
from dixit_game.rules.public_events import public_seed, rounds_left, seed_hash, table_size
from dixit_game.rules.state import Caller, Game, SeatState
from dixit_rules.versions import way_of
from dixit_schemas.ids import CardId, Key, PlayerId
from dixit_schemas.subjects import WEB
from dixit_schemas.views import Player, View


class Own(Struct, frozen=True):
    """The fields of a view that are one token's alone."""

    you: PlayerId | None = None
    you_own: bool = False
    hand: tuple[CardId, ...] = ()
    played: tuple[CardId, ...] = ()
    voted: tuple[CardId, ...] = ()
    red_card: CardId | None = None
    choices: tuple[CardId, ...] = ()


class Refs(Struct, frozen=True):
    """The fields of a view that are one adapter's alone."""

    ref: str | None = None
    seat_refs: dict[PlayerId, str] = {}


def view_for(game: Game, number: int, caller: Caller) -> View:
    seat = game.seat_of(caller)
    own = replace(own_part(game, seat) if seat else Own(), you_own=game.is_owner(caller))
    refs = refs_of(game, caller.adapter)
    return replace(spectators_view(game, number), **asdict(own), **asdict(refs))


def spectators_view(game: Game, number: int) -> View:
    owner, turn = game.seat_with(game.owner), game.turn
    dealt = any(seat.hand for seat in game.seats.values())
    return View(
        game=game.id,
        number=number,
        rules=turn.rules,
        deck=game.deck.id,
        deck_info=game.deck,
        seed_hash=seed_hash(game),
        tournament=game.tournament,
        language=game.language,
        phase=turn.phase,
        paused=game.paused,
        players=_players(game),
        owner=owner.id if owner else None,
        round=turn.round,
        storyteller=turn.storyteller or None,
        clue=turn.clue,
        table=turn.table,
        table_size=table_size(game) if dealt else 0,
        laid={player: len(cards) for player, cards in turn.played.items()},
        awaited=turn.awaited,
        tasks=turn.tasks,
        deadline=game.deadline,
        pile_size=game.pile_size,
        rounds_left=rounds_left(game) if dealt else None,
        last_round_called=game.last_round_called,
        reveal=game.reveal,
        ending=game.ending,
        winners=game.winners,
        seed=public_seed(game),
        rematch=game.rematch,
    )


def _players(game: Game) -> tuple[Player, ...]:
    teams, waiting = game.turn.teams, game.turn.newcomers
    return tuple(
        [
            Player(id, seat.name, seat.score, seat.bot, seat.away, teams.get(id), id in waiting)
            for id, seat in game.seats.items()
        ]
    )


def own_parts(game: Game) -> dict[Key, Own]:
    """For each key that has a seat or owns the table."""
    parts = {game.owner: Own(you_own=True)} if game.owner else {}
    for seat in game.seats.values():
        if seat.key:
            parts[seat.key] = own_part(game, seat)
    return parts


def refs_of(game: Game, adapter: str) -> Refs:
    """Strangers share the name `web`, so it sees none."""
    if adapter == WEB:
        return Refs()
    seats = {s.id: s.ref for s in game.seats.values() if s.ref and s.adapter == adapter}
    return Refs(game.ref if game.adapter == adapter else None, seats)


def own_part(game: Game, seat: SeatState) -> Own:
    owns = seat.key is not None and seat.key == game.owner
    turn = game.turn
    hand = seat.hand if way_of(turn.rules).sees_hand(turn, seat.id) else ()
    played, voted = turn.played.get(seat.id, ()), turn.votes.get(seat.id, ())
    red_card = turn.red_card if seat.id == turn.storyteller else None
    return Own(seat.id, owns, hand, played, voted, red_card, choices(game, seat))
