"""Entrants and their links."""

from pathlib import Path
from typing import Any, BinaryIO

import click
from msgspec.structs import replace

from dixit_cli.commands.tournament.common import (
    AskFirst,
    Session,
    checked,
    force_option,
    format_of,
    read_entrants,
    save,
    subcommand,
    tournament_argument,
    url_option,
)
from dixit_cli.commands.tournament.creating import bots
from dixit_cli.confirming import will_ask, yes_option
from dixit_cli.options import Callback
from dixit_cli.output.amounts import counted
from dixit_schemas import tournament_commands as c
from dixit_schemas.names import name_key
from dixit_schemas.tournament_setup import MOST_ENTRANTS, Needs
from dixit_schemas.tournament_views import EntrantsPage, EntrantView, LinksPage
from dixit_tournament.errors import TournamentError
from dixit_tournament.files.exchange import entrant_link, links_file
from dixit_tournament.files.needs import is_about_seating
from dixit_tournament.files.revision import compare


def _needs_options(command: Callback) -> Callback:
    options = (
        click.option(
            "--apart", multiple=True, metavar="GROUP", help="Never with its others; '' for none."
        ),
        click.option("--fixed-table", type=int, metavar="N", help="Always this table; 0 for any."),
        click.option("--in-person/--online", default=None, help="Where they play."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _changed(
    needs: Needs | None, apart: tuple[str, ...], fixed_table: int | None, in_person: bool | None
) -> Needs | None:
    """None if no option was given."""
    changes: dict[str, Any] = {"apart": tuple(filter(None, apart))} if apart else {}
    changes |= {} if fixed_table is None else {"table": fixed_table or None}
    changes |= {} if in_person is None else {"in_person": in_person}
    return replace(needs or Needs(), **changes) if changes else None


async def _entrant(session: Session, id: str, name: str) -> EntrantView:
    page = await session.service.read(id, EntrantsPage, c.TournamentQuery(find=name, limit=1))
    if not page.rows or name_key(page.rows[0].name) != name_key(name):
        raise TournamentError(f"No entrant is called {name!r}.")
    return page.rows[0]


async def _link_of(session: Session, id: str, name: str, url: str) -> str:
    page = await session.service.read(id, LinksPage, c.TournamentQuery(find=name, limit=1))
    return entrant_link(url, id, page.rows[0].token or "")


@subcommand
@tournament_argument
@click.argument("names", nargs=-1)
@click.option(
    "--roster", type=click.File("rb"), help="Enter those in this file who are not in yet."
)
@click.option("--bots", "bot_count", type=click.IntRange(1, MOST_ENTRANTS), help="Bots to enter.")
@_needs_options
@url_option
async def add(
    session: Session,
    id: str,
    names: tuple[str, ...],
    roster: BinaryIO | None,
    bot_count: int | None,
    url: str | None,
    **wishes: Any,
) -> None:
    """Enter people or bots. Late entrants play from the next round.

    \b
    Examples:
      dixit-host tournament add ID "Ann Lee" Bob
      dixit-host tournament add ID --roster roster.csv
    """
    if not (names or roster or bot_count):
        raise click.UsageError("Give names, --roster or --bots.")
    service, listed = session.service, read_entrants(roster) if roster else {}
    more, differences = list[c.NewEntrant](), list[str]()
    if listed:
        entered = await service.read_all(id, LinksPage), await service.read_all(id, EntrantsPage)
        more, notes = compare(listed, *entered)
        differences = [note.message for note in notes]
    if bot_count:
        page = await service.read(id, EntrantsPage, c.TournamentQuery(limit=1))
        more += bots(bot_count, page.total + 1)
    named = tuple(c.NewEntrant(name, needs=_changed(None, **wishes)) for name in names)
    added = (await service.send(id, checked(c.AddEntrants(named)))).added
    added += (await service.enter(id, more)).added
    known = len(names) + len(listed) + (bot_count or 0) - added
    url = session.url(url) if names else ""
    links = {name: await _link_of(session, id, name, url) for name in names}
    session.show(
        {"added": added, "known": known, "differences": differences, "links": links},
        f"Added {counted(added, 'entrant')}." + (f" Passed over: {known:,}." if known else ""),
        *differences,
        *(f"{name}: {link}" for name, link in links.items()),
    )


@subcommand
@tournament_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@force_option
@url_option
async def links(session: Session, id: str, file: Path | None, force: bool, url: str | None) -> None:
    """Export entrants' private links, for a mail merge.

    FILE ends in .csv, .xlsx or .json; without it, CSV is printed. Every export has the same links.
    Whoever signed up by themselves has theirs already, and gets an empty cell.

    Example: dixit-host tournament links ID links.xlsx --url https://dixit.example
    """
    format = format_of(file) if file else "json" if session.as_json else "csv"
    page = await session.service.read_all(id, LinksPage)
    content = links_file(page, session.url(url), id, format)
    if file is None:
        return click.echo(content, nl=format == "json")
    save(file, content, force, private=True)
    done = f"Wrote {counted(page.total, 'link')} to {file}. Each is for its entrant alone."
    return session.show({"file": str(file), "rows": page.total}, done)


@subcommand
@tournament_argument
@click.argument("name")
@url_option
async def reissue(session: Session, id: str, name: str, url: str | None) -> None:
    """Print a new link for an entrant, and end the old one.

    Example: dixit-host tournament reissue ID "Ann Lee"
    """
    await session.service.send(id, c.ReissueLink(name))
    link = await _link_of(session, id, name, session.url(url))
    session.show({"name": name, "link": link}, link)


@subcommand
@tournament_argument
@click.argument("name")
async def check_in(session: Session, id: str, name: str) -> None:
    """Check an entrant in, or put one back who dropped out."""
    accepted = await session.service.send(id, c.CheckIn(name))
    table, stage = (await _entrant(session, id, name)).table, (await session.view(id)).next_stage
    coming = {None: "No round is left to seat.", "qualifying": "They play in the next round."}
    then = coming.get(stage, "They play in the next round only if their standing earns a seat.")
    session.show(accepted, f"{name} is in{f', at table {table}' if table else ''}. {then}")


@subcommand
@tournament_argument
@click.argument("name")
@click.option("--name", "new_name", help="Their new name.")
@click.option("--detail", multiple=True, metavar="HEADING=TEXT", help="No text removes it.")
@_needs_options
async def edit(
    session: Session,
    id: str,
    name: str,
    new_name: str | None,
    detail: tuple[str, ...],
    **wishes: Any,
) -> None:
    """Rename an entrant, or change their details or seating. Their link stays.

    Example: dixit-host tournament edit ID Dve --name Dev --detail Mail=dev@example.org
    """
    needs = _changed((await _entrant(session, id, name)).needs, **wishes)
    if (new_name is None and not (detail or needs)) or not all("=" in x[1:] for x in detail):
        raise click.UsageError("Give --name, --detail as HEADING=TEXT, or how to seat them.")
    if any(
        is_about_seating(heading) for heading, _, text in (x.partition("=") for x in detail) if text
    ):
        raise click.UsageError("For seating, use --apart, --fixed-table, --in-person or --online.")
    page = await session.service.read(id, LinksPage, c.TournamentQuery(find=name, limit=1))
    details = next((x.details for x in page.rows if name_key(x.name) == name_key(name)), {})
    for heading, _, text in (each.partition("=") for each in detail):
        details[next((x for x in details if name_key(x) == name_key(heading)), heading)] = text
    kept = {heading: text for heading, text in details.items() if text} if detail else None
    await session.do(id, c.EditEntrant(name, new_name, kept, needs), "It is changed.")


@subcommand
@tournament_argument
@click.argument("name")
async def admit(session: Session, id: str, name: str) -> None:
    """Approve a sign-up, or let in someone who waits.

    `entrants` shows who is pending or waiting. To turn someone down, use `drop`.
    """
    accepted = await session.service.send(id, c.Admit(name))
    place = (await _entrant(session, id, name)).place
    waits = f"{name} is approved, and number {place} on the waiting list."
    session.show(accepted, waits if place else f"{name} is in.")


@subcommand
@tournament_argument
@click.argument("name")
@yes_option
async def clear(session: Session, id: str, name: str, yes: bool) -> None:
    """Strike out a sign-up and all later ones from its address.

    `entrants` shows how many there are. Those who have played are only taken out.
    """
    count = (await _entrant(session, id, name)).same_address
    sign_ups = counted(count, "sign-up")
    if count and will_ask(yes):
        raise AskFirst(f"{sign_ups}, from {name} on, will be struck out.")
    await session.do(id, c.ClearSignUps(name), f"Cleared {sign_ups}.")


@subcommand
@tournament_argument
@click.argument("name")
async def drop(session: Session, id: str, name: str) -> None:
    """Take an entrant out. A bot finishes their game."""
    await session.do(id, c.Withdraw(name), f"{name} is out. Their results so far stand.")
