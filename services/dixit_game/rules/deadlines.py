"""How long a table waits, and what happens then."""

from datetime import datetime, timedelta

from dixit_game.rules.fold import evolve, evolve_all
from dixit_game.rules.seats import after_comings_and_goings
from dixit_game.rules.state import Game
from dixit_game.rules.turns import pass_turn
from dixit_rules.versions import version_of
from dixit_schemas import events as e


def present_wait(game: Game) -> tuple[e.Wait, int | None] | None:
    """What the table is waiting for people to do, and the seconds that the rules allow."""
    match game.phase:
        case _ if game.paused:
            return None
        case "lobby":
            return "lobby", game.rules.lobby_seconds
        case "clue":
            return "clue", game.rules.clue_seconds
        case "submit":
            return "submit", game.rules.submit_seconds
        case "vote":
            return "vote", game.rules.vote_seconds
        case _:
            return None


def watch_clock(
    game: Game, now: datetime, back_since: datetime, to_look: int = 0
) -> list[e.GameEvent]:
    """`back_since` is when the host last came up: nobody loses a turn to an outage.

    `to_look` is extra time for a wait that begins while people are looking at the reveal.
    """
    wait, seconds = present_wait(game) or (None, None)
    if wait is None or seconds is None:
        return []
    if game.deadline is None:
        return [e.DeadlineSet(wait, now + timedelta(seconds=seconds + to_look))]
    if now < game.deadline:
        return []
    longest = version_of(game.rules).longest_grace_seconds
    grace = back_since + timedelta(seconds=min(seconds, longest))
    if now < grace:
        return [e.DeadlineSet(wait, grace, grace=True)]
    return end_wait(game, wait, now, forced=False)


def move_deadline(game: Game, at: datetime) -> list[e.GameEvent]:
    """After the clock was set back: `at` is the present deadline, as the clock now reads."""
    wait = present_wait(game)
    earlier = game.deadline is not None and at < game.deadline
    return [e.DeadlineSet(wait[0], at, moved=True)] if wait and earlier else []


def end_wait(game: Game, wait: e.Wait, now: datetime, forced: bool) -> list[e.GameEvent]:
    passed = e.DeadlinePassed(wait, game.awaited, forced)
    if wait == "lobby":
        return [passed, e.GameEnded("expired", ())]
    late = evolve(game, passed, now)
    events: list[e.GameEvent] = [pass_turn(late)] if wait == "clue" else []
    events[:0] = [
        e.PlayerLeft(seat.id, "absent")
        for seat in late.people
        if seat.id in passed.late and seat.missed >= version_of(game.rules).misses_before_a_bot
    ]
    after = evolve_all(late, events, now)
    events += after_comings_and_goings(game, after)
    if _nobody_plays(after):
        events.append(e.GamePaused("deserted"))
    return [passed, *events]


def _nobody_plays(game: Game) -> bool:
    """With the bots down, a table of bots would pass the turn round for ever."""
    most = version_of(game.rules).misses_before_a_pause
    idle = all(game.seats[player].missed >= most for player in game.turn.players)
    return idle and game.phase != "ended" and game.rules.pause_when_deserted
