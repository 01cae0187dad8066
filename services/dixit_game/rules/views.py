"""What one caller may know, built up field by field."""

from dixit_game.rules.state import Caller, Game
from dixit_game.rules.twins import public_seed, seed_hash
from dixit_schemas.ids import PlayerId
from dixit_schemas.subjects import WEB
from dixit_schemas.views import Player, View


def view_for(game: Game, number: int, caller: Caller) -> View:
    seat = game.seat_of(caller)
    owner = game.seat_with(game.owner)
    ref, seat_refs = refs_of(game, caller.adapter)
    return View(
        game=game.id,
        number=number,
        rules=game.rules,
        deck=game.deck.id,
        deck_info=game.deck,
        seed_hash=seed_hash(game),
        tournament=game.tournament,
        phase=game.phase,
        paused=game.paused,
        players=tuple(Player(s.id, s.name, s.score, s.bot, s.away) for s in game.seats.values()),
        owner=owner.id if owner else None,
        round=game.round,
        storyteller=game.turn.storyteller or None,
        clue=game.turn.clue,
        table=game.turn.table,
        awaited=game.awaited,
        deadline=game.deadline,
        pile_size=game.pile_size,
        rounds_left=_rounds_left(game),
        last_round_called=game.last_round_called,
        reveal=game.reveal,
        ending=game.ending,
        winners=game.winners,
        seed=public_seed(game),
        rematch=game.rematch,
        you=seat.id if seat else None,
        you_own=game.is_owner(caller),
        hand=seat.hand if seat else (),
        played=game.turn.played.get(seat.id, ()) if seat else (),
        voted=game.turn.votes.get(seat.id, ()) if seat else (),
        ref=ref,
        seat_refs=seat_refs,
    )


def refs_of(game: Game, adapter: str) -> tuple[str | None, dict[PlayerId, str]]:
    """An adapter's own references. Strangers share the name `web`, so it sees none."""
    if adapter == WEB:
        return None, {}
    seats = {s.id: s.ref for s in game.seats.values() if s.ref and s.adapter == adapter}
    return (game.ref if game.adapter == adapter else None), seats


def _rounds_left(game: Game) -> int | None:
    """Unknown until the cards are dealt."""
    if not any(seat.hand for seat in game.seats.values()):
        return None
    return game.rules.rounds_in(0 if game.ending else game.pile_size, len(game.seats))
