"""Creating a tournament, changing its setup, and its organisers' link."""

from collections.abc import Callable
from typing import Any, BinaryIO, cast

import click

from dixit_cli.commands.tournament.common import (
    AskFirst,
    Session,
    checked,
    duration,
    read_entrants,
    subcommand,
    tournament_argument,
    url_option,
)
from dixit_cli.commands.tournament.timing import with_set_times
from dixit_cli.confirming import will_ask, yes_option
from dixit_cli.options import Callback
from dixit_cli.output.amounts import counted
from dixit_client import RefusedError, new_token
from dixit_rules.presets import SOLO_PRESETS
from dixit_schemas import tournament_commands as c
from dixit_schemas.replies import Reason
from dixit_schemas.tournament_setup import MOST_ENTRANTS, HelperRole, Setup
from dixit_tournament.seating.tables import usual_size

_MAY_BE_OFF = ("clue_seconds", "submit_seconds", "vote_seconds", "round_seconds", "cap")


def _choice(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


def _time(flag: str, field: str, help: str) -> Callable[[Callback], Callback]:
    return click.option(flag, field, type=duration, metavar="TIME", help=help)


def _switch(name: str, help: str) -> Callable[[Callback], Callback]:
    return click.option(f"--{name}/--no-{name}", default=None, help=help)


def _cap(text: str) -> int:
    return 0 if text.lower() == "off" else int(text)


def _changeable_options(command: Callback) -> Callback:
    options = (
        click.option("--rounds", type=int, help="Qualifying rounds; by default 3."),
        click.option(
            "--finish",
            type=_choice("none", "final", "semifinals"),
            help="What follows them; by default a final.",
        ),
        _time("--clue-time", "clue_seconds", "For a clue, such as 90s, or off; by default 2m."),
        _time("--submit-time", "submit_seconds", "For choosing a card; by default 1m."),
        _time("--vote-time", "vote_seconds", "For a vote; by default 1m."),
        _time(
            "--round-time", "round_seconds", "Then tables finish the turn and stop; by default off."
        ),
        _switch("auto-start", "Start each round but the first after a break."),
        _time("--break", "break_seconds", "That break; by default 5m."),
        _switch("sign-up", "Let people enter by a link."),
        _switch("check-in", "Seat only those who have checked in."),
        click.option("--cap", type=_cap, metavar="N", help="Sign-up stops at so many, or off."),
        _switch("waiting-list", "Past the cap, sign-ups wait for a place."),
        _switch("approval", "Each sign-up needs `admit`."),
        click.option("--in-person/--online", default=None, help="Play with real boxes, in a room."),
        click.option(
            "--start-at",
            "starts",
            multiple=True,
            metavar="WHEN",
            help="Once for each round to come: '2030-05-18 19:00', then 20:15; or off.",
        ),
        click.option(
            "--time-zone", metavar="ZONE", help="Such as Europe/Paris; by default this machine's."
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _chosen(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: (value or None) if name in _MAY_BE_OFF else value
        for name, value in options.items()
        if value not in (None, ())
    }


def bots(count: int, first: int = 1) -> list[c.NewEntrant]:
    return [c.NewEntrant(f"Bot {number}", bot=True) for number in range(first, first + count)]


def _organiser_link(url: str, id: str, token: str) -> str:
    return f"{url}/t/{id}/organise#token={token}"


@subcommand
@click.argument("name")
@click.argument("roster", type=click.File("rb"), required=False)
@click.option("--format", type=_choice("mixer", "swiss"), help="How to seat; by default mixer.")
@click.option("--table-size", type=int, help="Preferred players at a table: 5, or 6 in party.")
@_changeable_options
@click.option("--preset", type=_choice(*SOLO_PRESETS), help="By default classic.")
@click.option("--turns-each", type=int, help="How often each tells; by default to fit 12 turns.")
@click.option("--target-score", type=int, help="Play to this score, and not equal turns.")
@click.option("--placement", type=_choice("linear", "top_heavy", "winner"), help="Places' points.")
@click.option("--bye", type=_choice("average", "par", "nothing"), help="What a bye is worth.")
@click.option("--seed", help="Seat a mixer as `plan` does with this seed; by default drawn.")
@click.option("--deck", help="A deck's name or id.")
@click.option("--bots", "bot_count", type=click.IntRange(0, MOST_ENTRANTS), help="Bots to enter.")
@url_option
async def create(
    session: Session,
    name: str,
    roster: BinaryIO | None,
    deck: str | None,
    bot_count: int | None,
    url: str | None,
    **options: Any,
) -> None:
    """Create a tournament, and print its links.

    ROSTER is a CSV file or a workbook with a "name" column. It may also have the columns "Apart"
    (those with the same value never share a table), "Fixed table" and "In person" (yes or no).

    \b
    Examples:
      dixit-host tournament create "Spring Open" roster.xlsx --check-in
      dixit-host tournament create "Games night" --sign-up --rounds 2 --round-time 30m
      dixit-host tournament create "Club night" roster.csv --in-person --round-time 40m
      dixit-host tournament create Trial --bots 20 --auto-start --break 0
    """
    entrants = [*(read_entrants(roster).values() if roster else ()), *bots(bot_count or 0)]
    if len(entrants) > MOST_ENTRANTS:
        raise click.UsageError(f"A tournament holds up to {MOST_ENTRANTS:,} entrants.")
    chosen = {"table_size": usual_size(options["preset"] or "classic")} | _chosen(options)
    setup, token = Setup(**with_set_times(chosen, Setup())), new_token()
    command = checked(c.CreateTournament(name, setup, deck))
    id = (await session.service.create(command, token)).tournament
    added = (await session.service.enter(id, entrants)).added
    url = session.url(url)
    links = {"organiser": _organiser_link(url, id, token), "standings": f"{url}/t/{id}"}
    links |= {"sign_up": f"{url}/t/{id}/join"} if setup.sign_up else {}
    in_room = setup.in_person or any(x.needs and x.needs.in_person for x in entrants)
    links |= {"print": f"{url}/t/{id}/print#token={token}"} if in_room else {}
    session.show(
        {"tournament": id, "entrants": added, "token": token, "links": links},
        f"Created {name} as {id}, with {counted(added, 'entrant')}.",
        "",
        f"  Dashboard (keep it secret)  {links['organiser']}",
        f"  Standings, for a projector  {links['standings']}",
        *([f"  Sign-up                     {links['sign_up']}"] if setup.sign_up else []),
        *([f"  Signs and slips (secret)    {links['print']}"] if in_room else []),
        "",
        *([f"Entrants' links: dixit-host tournament links {id} links.csv"] if roster else []),
        *([f"To show where to sit: dixit-host tournament seat {id}"] if in_room else []),
        f"To begin: dixit-host tournament start {id}",
    )


@subcommand
@tournament_argument
@_changeable_options
@yes_option
async def set_(session: Session, id: str, yes: bool, **options: Any) -> None:
    """Change the setup. A round that has begun keeps its times.

    Example: dixit-host tournament set ID --no-sign-up --rounds 4
    """
    if not (changes := _chosen(options)):
        raise click.UsageError("Name something to change.")
    if "starts" in changes:
        view = await session.view(id)
        changes = with_set_times(changes, view.setup, view.round)
    try:
        command = c.ChangeSetup(**changes, ask_first=will_ask(yes))
        await session.do(id, command, "The setup is changed.")
    except RefusedError as error:
        if error.code == Reason.ASK_FIRST:
            raise AskFirst(str(error)) from error
        raise


@subcommand
@tournament_argument
@url_option
async def organiser_link(session: Session, id: str, url: str | None) -> None:
    """Print a new link to the dashboard, and end the old one."""
    token = new_token()
    await session.service.send(id, c.ReplaceOrganiser(token))
    link = _organiser_link(session.url(url), id, token)
    session.show({"tournament": id, "token": token, "link": link}, link)


@subcommand
@tournament_argument
@click.argument("name", required=False)
@click.option("--scorekeeper", is_flag=True, help="They can enter results, and nothing else.")
@click.option("--remove", is_flag=True, help="End their link.")
@url_option
async def helper(
    session: Session, id: str, name: str | None, scorekeeper: bool, remove: bool, url: str | None
) -> None:
    """Print a co-organiser's or scorekeeper's own link.

    A second link for a name ends the first. With no NAME, list the helpers.

    Example: dixit-host tournament helper ID Sam --scorekeeper
    """
    if name is None:
        helpers = (await session.view(id)).helpers
        lines = [f"{x.name}: {x.role}" for x in helpers]
        return session.show(helpers, *(lines or ["There are no helpers."]))
    if remove:
        return await session.do(id, c.RemoveHelper(name), f"The link of {name} has ended.")
    token, role = new_token(), "scorekeeper" if scorekeeper else "co-organiser"
    await session.service.send(id, c.AddHelper(name, cast(HelperRole, role), token))
    link = f"{session.url(url)}/t/{id}/{'score' if scorekeeper else 'organise'}#token={token}"
    return session.show({"name": name, "role": role, "token": token, "link": link}, link)
