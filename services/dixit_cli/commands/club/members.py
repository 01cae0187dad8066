"""A club's members: adding them, looking at them, and telling them apart."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from dixit_cli.commands.club.common import (
    club_argument,
    clubs,
    do,
    file_argument,
    find_option,
    questions_left,
    read_all,
    show_or_save,
)
from dixit_cli.commands.tournament.common import Session, checked, subcommand
from dixit_cli.output.amounts import counted
from dixit_club.files import people_in
from dixit_schemas import club_commands as c
from dixit_schemas import club_views as v
from dixit_tournament.files.roster import MAX_ROSTER_BYTES


def read_people(roster: BinaryIO | None) -> list[c.Person]:
    return people_in(roster.read(MAX_ROSTER_BYTES + 1)) if roster else []


@subcommand
@club_argument
@click.argument("roster", type=click.File("rb"), required=False)
@click.option("--name", "names", multiple=True, help="One person. Give it as often as needed.")
async def add(session: Session, club: str, roster: BinaryIO | None, names: tuple[str, ...]) -> None:
    """Match a roster to the members, and add the rest."""
    if not (people := [*read_people(roster), *map(c.Person, names)]):
        raise click.UsageError("Give a ROSTER or a --name.")
    accepted = await clubs(session).add(club, people)
    known = len(people) - accepted.added
    done = f"Recognised {known:,} and added {counted(accepted.added, 'member')}."
    session.show(accepted, done, *questions_left(club, accepted.doubtful))


@subcommand
@club_argument
@file_argument
@find_option
@click.option("--by-name", is_flag=True, help="In alphabetical order.")
async def members(
    session: Session, club: str, file: Path | None, force: bool, find: str, by_name: bool
) -> None:
    """Show the ratings, or write them to a .csv, .xlsx or .json."""
    query = c.ClubQuery(find=find, by_name=by_name)
    await show_or_save(session, club, "members", query, file, force)


@subcommand
@club_argument
@click.argument("name")
async def member(session: Session, club: str, name: str) -> None:
    """Show one member, and who understands their clues."""
    view = await clubs(session).read(club, v.MemberView, checked(c.ClubQuery(member=name)))
    session.show(view, *_described(view))


def _described(view: v.MemberView) -> Iterator[str]:
    x = view.member
    yield f"{x.name}: rated {x.rating} ± {x.uncertainty}{f', rank {x.rank}' if x.rank else ''}."
    yield f"{counted(x.games, 'game')} on {counted(view.evenings, 'evening')}, {view.wins} won."
    for title, rows in ("Understood by", view.understood_by), ("Understands", view.understands):
        if rows:
            yield f"{title}: {', '.join(f'{r.name} ({r.found} of {r.clues})' for r in rows)}."
    if view.merged:
        yield f"Merged in: {', '.join(other.name for other in view.merged)}."


@subcommand
@club_argument
@click.argument("name")
@click.argument("new_name")
async def rename_member(session: Session, club: str, name: str, new_name: str) -> None:
    """Rename a member. Rosters may go on using the old name."""
    await do(session, club, c.RenameMember(name, new_name), "Renamed.")


@subcommand
@club_argument
@click.argument("name")
async def remove(session: Session, club: str, name: str) -> None:
    """Remove a member who has played no game."""
    await do(session, club, c.RemoveMember(name), f"Removed {name}.")


@subcommand
@club_argument
async def questions(session: Session, club: str) -> None:
    """List the members who may be in the club twice."""
    page: v.QuestionsPage = await read_all(session, club, "questions", c.ClubQuery())

    def described(x: v.RatedMember) -> str:
        return f"{x.name} ({counted(x.games, 'game')})"

    asked = [
        f"Is {described(x.member)} the same as {' or '.join(map(described, x.maybe))}?"
        for x in page.rows
    ]
    answers = (
        f"Yes: dixit-host club merge {club} NAME OTHER",
        f"No:  dixit-host club confirm {club} NAME",
    )
    session.show(page, *([*asked, *answers] if asked else ["There are no questions."]))


@subcommand
@club_argument
@click.argument("name")
@click.argument("into")
async def merge(session: Session, club: str, name: str, into: str) -> None:
    """Make two members one, under the name of INTO."""
    await do(session, club, c.MergeMembers(name, into), f"{name} is now {into}.")


@subcommand
@club_argument
@click.argument("name")
async def confirm(session: Session, club: str, name: str) -> None:
    """Answer a question: this member is someone new."""
    await do(session, club, c.ConfirmMember(name), f"{name} is a member of their own.")


@subcommand
@club_argument
@click.argument("name")
async def unmerge(session: Session, club: str, name: str) -> None:
    """Undo the merging of NAME into another member."""
    await do(session, club, c.UndoMerge(name), f"{name} is a member of their own again.")
