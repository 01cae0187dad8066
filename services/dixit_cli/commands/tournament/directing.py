"""Running rounds, and ruling on results."""

import re

import click

from dixit_cli.commands.tournament.common import AskFirst, Session, subcommand, tournament_argument
from dixit_cli.confirming import will_ask, yes_option
from dixit_cli.output.amounts import counted, read_seconds
from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as c
from dixit_schemas.names import name_key
from dixit_schemas.tournament_views import TablesPage

_reason = click.option("--reason", required=True, help="The entrant sees it.")


def _points(text: str) -> int | float:
    if not re.fullmatch(r"[+-]?\d{1,9}(\.\d+)?", text):
        raise ValueError("give a number, such as 25 or 33.33")
    return float(text) if "." in text else int(text)


@subcommand
@tournament_argument
async def pause(session: Session, id: str) -> None:
    """Stop every table and every clock."""
    await session.do(id, c.PauseTournament(), "The tournament is paused.")


@subcommand
@tournament_argument
async def resume(session: Session, id: str) -> None:
    """Go on after a pause."""
    await session.do(id, c.ResumeTournament(), "The tournament goes on.")


@subcommand
@tournament_argument
@click.argument("text", required=False)
@click.option("--withdraw", type=int, metavar="NUMBER", help="Take one down; `status` lists them.")
async def announce(session: Session, id: str, text: str | None, withdraw: int | None) -> None:
    """Show a message to every entrant, and on the projector.

    Example: dixit-host tournament announce ID "Lunch until two"
    """
    if (text is None) == (withdraw is None):
        raise click.UsageError("Give either a text or --withdraw.")
    if text is not None:
        return await session.do(id, c.Announce(text), "Announced.")
    for said in (await session.view(id)).announcements:
        if said.number == withdraw:
            return await session.do(id, c.WithdrawAnnouncement(said.number), "It is taken down.")
    raise click.ClickException(f"No announcement has the number {withdraw}. `status` lists them.")


@subcommand
@tournament_argument
@click.argument("time", type=read_seconds)
async def extend(session: Session, id: str, time: int) -> None:
    """Give the round more time.

    Example: dixit-host tournament extend ID 5m
    """
    await session.do(id, c.ExtendRound(time), "The time limit is moved.")


@subcommand
@tournament_argument
async def call_time(session: Session, id: str) -> None:
    """Have every table finish its turn and stop."""
    await session.do(id, c.CallTime(), "Every table is in its last turn.")


@subcommand
@tournament_argument
@click.argument("number", type=int)
@click.argument(
    "action", type=click.Choice(["end-wait", "away", "last-turn", "pause", "resume", "stop"])
)
@click.argument("name", required=False)
@yes_option
async def table(
    session: Session, id: str, number: int, action: str, name: str | None, yes: bool
) -> None:
    """Direct one table of the present round.

    \b
    end-wait   go on without those who are awaited
    away NAME  let a bot play for them until they return
    last-turn  finish the turn, then end the game
    stop       end the game now; it counts as it stands

    Example: dixit-host tournament table ID 12 away "Ann Lee"
    """
    page = await session.service.read_all(id, TablesPage, c.TournamentQuery(find=str(number)))
    found = next((row for row in page.rows if row.table == number), None)
    if found is None:
        raise click.ClickException(f"Round {page.round} has no table {number}.")
    seat = next((s.player for s in found.seats if name_key(s.name) == name_key(name or "")), "")
    if action == "away" and not seat:
        names = ", ".join(seat.name for seat in found.seats)
        raise click.UsageError(f"Name someone at table {number}: {names}.")
    if action == "stop" and will_ask(yes):
        points = ", ".join(f"{seat.name} {seat.points}" for seat in found.seats)
        raise AskFirst(f"Table {number} will end for good, and count as it stands: {points}.")
    teller = next((s.player for s in found.seats if s.awaited and found.phase == "clue"), None)
    commands: dict[str, c.TableCommand] = {
        "end-wait": game.EndWait(found.turn, found.phase, storyteller=teller),
        "away": game.MarkAway(seat),
        "last-turn": game.CallLastRound(),
        "pause": game.PauseGame(),
        "resume": game.ResumeGame(),
        "stop": game.AbandonGame(),
    }
    await session.do(id, c.DirectTable(page.round, number, commands[action]), "Done.")


@subcommand
@tournament_argument
@click.argument("name")
@click.option("--points", type=_points, required=True, help="A negative number gives points back.")
@_reason
async def penalise(session: Session, id: str, name: str, points: float, reason: str) -> None:
    """Take placement points from an entrant.

    Example: dixit-host tournament penalise ID Bob --points 25 --reason "Showed his hand"
    """
    await session.do(id, c.Penalise(name, points, reason), "The penalty is recorded.")


@subcommand
@tournament_argument
@click.argument("name")
@click.option("--round", type=int, required=True)
@click.option("--points", type=int, help="Their game points in that round.")
@click.option("--no-show", is_flag=True, help="Place them last, with nothing.")
@_reason
async def correct(
    session: Session, id: str, name: str, round: int, points: int | None, no_show: bool, reason: str
) -> None:
    """Replace an entrant's result in one round.

    Example: dixit-host tournament correct ID Ann --round 2 --points 21 --reason "Lost vote"
    """
    if points is None and not no_show:
        raise click.UsageError("Give --points or --no-show.")
    now = "counts as a no-show" if no_show else f"has {counted(points or 0, 'game point')}"
    done = f"{name} {now} in round {round}, and the table is placed again."
    await session.do(id, c.CorrectResult(name, round, points or 0, reason, no_show), done)


@subcommand
@tournament_argument
@click.argument("name")
@_reason
async def disqualify(session: Session, id: str, name: str, reason: str) -> None:
    """Take an entrant out, and rank them last.

    Example: dixit-host tournament disqualify ID Bob --reason "Signalled his card"
    """
    await session.do(id, c.Disqualify(name, reason), f"{name} is disqualified.")


@subcommand
@tournament_argument
@click.argument("name")
@_reason
async def reinstate(session: Session, id: str, name: str, reason: str) -> None:
    """Let a disqualified entrant's results count again."""
    done = f"The results of {name} count again. To let them play on, use `check-in`."
    await session.do(id, c.Reinstate(name, reason), done)


@subcommand
@tournament_argument
@click.confirmation_option(prompt="Stop every game, and play no more rounds?")
async def end(session: Session, id: str) -> None:
    """End early. Running games count as they stand."""
    await session.do(id, c.EndTournament(), "The tournament is ending.")
