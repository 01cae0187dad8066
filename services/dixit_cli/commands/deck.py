"""dixit-host deck"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console
from rich.filesize import decimal
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_bus.connection import Connection
from dixit_bus.store.objects import Version
from dixit_cli.confirming import confirm, will_ask, yes_option
from dixit_cli.game_arguments import json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_deck.library.captions import captions_among, read_captions
from dixit_deck.library.errors import DeckError
from dixit_deck.library.names import Shelf, among, tidy_name
from dixit_deck.library.packing import BUILT_IN_FOLDERS, Pack, Words, built_ins, pack
from dixit_deck.library.sources import File, files_in
from dixit_deck.library.stock import delete, take_stock
from dixit_deck.library.store import Library
from dixit_operator.maintenance.decks import disown, take_down, unneeded
from dixit_rules.presets import PRESETS
from dixit_rules.versions import way_of
from dixit_schemas.decks import DeckInfo, Decks

T = TypeVar("T")

_WIDEST = PRESETS["odyssey"]
_CARDS_FOR = {
    players: way_of(_WIDEST).cards_needed(_WIDEST, players)
    for players in range(_WIDEST.min_players, _WIDEST.max_players + 1)
}


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DeckError as error:
            raise click.ClickException(_shown(str(error))) from error


@click.group(cls=_Group)
def deck() -> None:
    """Play with your own pictures. The host may be running or stopped."""


@deck.command()
@click.argument("source", metavar="FOLDER_OR_ZIP", type=click.Path(exists=True, path_type=Path))
@click.option("--name", help="What players see; by default the name of the folder or ZIP.")
@click.option(
    "--captions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV file or workbook with the columns file, caption, themes and clues; "
    "by default captions.csv or captions.xlsx among the pictures.",
)
@click.option("--crop", is_flag=True, help="Cut wide pictures to fill the card.")
@yes_option
@target_options
def add(
    source: Path, name: str | None, captions: Path | None, crop: bool, yes: bool, target: Target
) -> None:
    """Make a deck from photographs, scans or drawings, or replace the one with that name.

    An upright picture of about 2:3, such as a phone's 3:4, is trimmed to fill the card. Any other
    shape is shown whole on a blur of itself, unless you give --crop. CMYK, 16-bit grey, colour
    profiles and Adobe RGB are converted, and transparency becomes white. An animation gives its
    first frame or, if that is nearly blank, the one that shows most. A TIFF or HEIC file of several
    pages gives one card, and is named. Extensions may be in any case.

    These are named and skipped: exact copies (not resized or recompressed ones), damaged or
    oversized pictures, cameras' raw files, PDFs and other files, hidden files and folders, links to
    folders, and files behind a ZIP's password. System files such as .DS_Store, __MACOSX and
    Thumbs.db are ignored.

    At a terminal, it asks before replacing a deck.

    Example: dixit-host deck add ~/Pictures/lisbon --name "Lisbon 2024"
    """
    if name is None:
        name = source.resolve().name if source.is_dir() else source.stem
    name = tidy_name(name)
    if will_ask(yes) and (taken := among(_with_library(target, Library.offered), name)):
        confirm(
            f"“{taken.name}” ({taken.size:,} cards) will be replaced, and no longer offered. "
            "To keep both, give --name."
        )
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    quiet = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=quiet) as progress:
        with files_in(source) as files:
            table = File.at(captions, source) if captions else captions_among(files)
            made = pack(name, _cards(files, table, crop, progress))
        _check_size(made.deck.info.size)
        old = _with_library(target, partial(_store, made, progress))

    info, captioned = made.deck.info, sum(bool(card.caption) for card in made.deck.cards)
    click.echo(
        f"Added “{name}” ({info.id}): {info.size:,} cards, {captioned:,} with captions, "
        f"for up to {_most_players(info)} players."
    )
    if old and old.id != info.id:
        click.echo(f"It replaces {old.id}, which the games that have it will keep.")


@deck.command("list")
@click.option("--all", "everything", is_flag=True, help="Also those that are no longer offered.")
@json_option
@target_options
def list_(everything: bool, as_json: bool, target: Target) -> None:
    """Show the host's own decks, and those that people have uploaded."""
    decks = _with_host(target, partial(_listing, everything))
    if as_json:
        print_json(Decks(tuple(decks)))
        return
    table = Table("Name", "Cards", "Players", "Captions", box=None, pad_edge=False)
    table.add_column("Id", no_wrap=True)
    table.add_column("For")
    for info, whose in decks.items():
        facts = (
            f"{info.size:,}",
            f"up to {most}" if (most := _most_players(info)) else "mix it",
            "yes" if info.captioned else "no",
        )
        table.add_row(Text(plain(info.name)), *facts, info.id, whose)
    Console().print(table)


@deck.command()
@click.argument("name", metavar="NAME_OR_ID")
@target_options
def remove(name: str, target: Target) -> None:
    """Stop offering a deck, to everyone or to its uploader. The games that have it keep it."""

    async def work(nc: Connection) -> DeckInfo:
        info = among(await Shelf(nc).decks(), name) or _one_of(await _listing(False, nc), name)
        await (disown(nc, info.id) if info.private else Shelf(nc).remove(name))
        return info

    old = _with_host(target, work)
    click.echo(f"Removed “{plain(old.name)}”. The games that have it keep their pictures.")


@deck.command("take-down")
@click.argument("name", metavar="NAME_OR_ID")
@yes_option
@target_options
def take_down_(name: str, yes: bool, target: Target) -> None:
    """Delete a deck's pictures and words now, even from games that are being played.

    Those games go on, and still verify, but show no pictures for its cards.
    At a terminal, it asks first.
    """
    info = _one_of(_with_host(target, partial(_listing, True)), name)
    if will_ask(yes):
        confirm(f"“{plain(info.name)}” ({info.size:,} cards) will be deleted for good.")

    deleted, others = _with_host(target, lambda nc: take_down(nc, info.id, now()))
    click.echo(f"Took down “{plain(info.name)}”, and deleted {_amount(deleted)}.")
    for other in others:
        click.echo(f"“{plain(other.name)}” ({other.id}) has some of them too, and keeps them.")


@deck.command()
@click.option("--dry-run", is_flag=True, help="Only say what would be deleted.")
@yes_option
@target_options
def purge(dry_run: bool, yes: bool, target: Target) -> None:
    """Delete the decks and pictures that nothing needs.

    A deck is needed while it is offered or its uploader has it, and while any game or tournament
    on this host names it, archived ones included. An exported game does not count. Pictures of the
    last hour that are in no deck are left, since theirs may be on its way. At a terminal, it asks.
    """
    if dry_run or will_ask(yes):
        found = _with_host(target, lambda nc: unneeded(nc, now()))
        if dry_run:
            click.echo(f"It would delete {_amount(found)}.")
            return
        if found:
            confirm(f"This deletes {_amount(found)} for good.")

    async def work(nc: Connection) -> list[Version]:
        await delete(nc, found := await unneeded(nc, now()))
        return found

    click.echo(f"Deleted {_amount(_with_host(target, work))}.")


async def _listing(everything: bool, nc: Connection) -> dict[DeckInfo, str]:
    """Each deck, and whom it is for."""
    library = Library(nc, built_ins())
    decks = dict.fromkeys(await library.offered(), "everyone")
    async for owner, owned in library.owners.all():
        for upload in owned.decks:
            decks[upload.info] = f"owner {owner[:6]}, used {upload.used:%Y-%m-%d}"
    if everything:
        listed, stock = {info.id for info in decks}, await take_stock(nc, pictures=False)
        others = (info for info in stock.decks.values() if info.id not in listed)
        decks |= {info: "nobody" if info.taken_down else "its games" for info in others}
    return decks


def _one_of(decks: Iterable[DeckInfo], name: str) -> DeckInfo:
    found = [info for info in decks if among([info], name)]
    if not found:
        raise DeckError(f"No own deck is called “{name}”. See `dixit-host deck list`.")
    if len(ids := {info.id for info in found}) > 1:
        raise DeckError(f"Several decks are called “{name}”. Give an id: {', '.join(sorted(ids))}.")
    if found[0].name in BUILT_IN_FOLDERS:
        raise DeckError("A built-in deck cannot be removed.")
    return found[0]


def _amount(versions: Sequence[Version]) -> str:
    pictures = sum(each.name.startswith("picture/") for each in versions)
    size = decimal(sum(each.size for each in versions))
    return f"{pictures:,} picture{'s' * (pictures != 1)} ({size})"


def _cards(
    files: Sequence[File], table: File | None, crop: bool, progress: Progress
) -> dict[bytes, Words]:
    # Pillow is slow to import, and only `add` needs it.
    from dixit_deck.library.gathering import gather

    def note(text: str) -> None:
        progress.console.print(Text(_shown(text), "yellow"), soft_wrap=True)

    words = {}
    if table:
        files = [file for file in files if file.path != table.path]
        read = read_captions(table, [file.path for file in files if file.is_picture])
        words = read.words
        for row, name in read.strays.items():
            note(f"Skipped row {row} of {table.path}: No picture is called “{name[:100]}”.")
    bar = progress.add_task("Reading", total=len(files))

    def done(file: File, problem: str | None) -> None:
        progress.advance(bar)
        if problem:
            note(problem)

    return gather(files, words, crop, done)


def _check_size(cards: int) -> None:
    if cards < (fewest := min(_CARDS_FOR.values())):
        raise DeckError(
            f"The smallest game needs {fewest} different pictures, and there are {cards} here. "
            "Nothing was added."
        )


def _most_players(info: DeckInfo) -> int:
    return max((players for players, cards in _CARDS_FOR.items() if cards <= info.size), default=0)


async def _store(made: Pack, progress: Progress, library: Library) -> DeckInfo | None:
    bar = progress.add_task("Storing", total=made.deck.info.size)
    await library.keep(made, partial(progress.advance, bar))
    return await library.shelf.put(made.deck.info)


def _with_library(target: Target, work: Callable[[Library], Awaitable[T]]) -> T:
    return _with_host(target, lambda nc: work(Library(nc, built_ins(), target.replicas)))


def _with_host(target: Target, work: Callable[[Connection], Awaitable[T]]) -> T:
    async def opened() -> T:
        async with reach(target, create=True) as nc:
            return await work(nc)

    return run(opened())


def _shown(text: str) -> str:
    """A file's name need not be valid UTF-8."""
    return plain(click.format_filename(text))
