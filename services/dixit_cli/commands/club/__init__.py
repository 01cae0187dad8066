"""`dixit-host club`."""

import click

from dixit_cli.commands.club import evenings, founding, members, seasons
from dixit_cli.sections import Sections

_SECTIONS = {
    "The club": (
        *(founding.create, founding.status, founding.rename),
        *(founding.link, founding.organiser_link),
    ),
    "Members": (
        *(members.add, members.members, members.member, members.rename_member, members.remove),
        *(members.questions, members.merge, members.confirm, members.unmerge),
    ),
    "Evenings": (
        *(evenings.add_evening, evenings.enter, evenings.seed, evenings.evenings),
        *(evenings.evening, evenings.games, evenings.match, evenings.remove_evening),
    ),
    "Seasons": (seasons.season, seasons.start_season, seasons.set_season, seasons.move_evening),
    "The host": (founding.list_, founding.delete),
}


@click.group(cls=Sections, sections=_SECTIONS)
def club() -> None:
    """Keep a club's members, seasons and ratings.

    \b
    With a host running:
      dixit-host club create "Tuesday Dixit" members.csv
      dixit-host tournament create "March" tonight.csv
      dixit-host club add-evening CLUB TOURNAMENT
      dixit-host club season CLUB season.xlsx

    An organiser can also do all this in a browser, from /c/new.
    """
