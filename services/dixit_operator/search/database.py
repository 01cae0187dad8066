"""The search's tables.

Names and clues are scanned, not indexed. That finds any part of a word, in scripts without spaces
too, and a deleted game leaves nothing behind in an index.
"""

import sqlite3
import zlib
from collections.abc import Iterable
from pathlib import Path

from msgspec import DecodeError, Struct, json

from dixit_bus.projection.checkpoint import Checkpoint
from dixit_operator.search.figures import figures_of
from dixit_operator.search.summary import Summary, rows_of
from dixit_schemas.ids import GameId
from dixit_text.searching import search_key

FILE = "games.sqlite3"

_SETTINGS = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
PRAGMA temp_store = MEMORY;
"""
_TABLES = """
BEGIN;
CREATE TABLE progress (json BLOB NOT NULL);
-- `archived` is the game's sequence in the archive. Names and clues are one to a line.
CREATE TABLE games (
    id INTEGER PRIMARY KEY, game TEXT NOT NULL UNIQUE, archived INTEGER, state TEXT NOT NULL,
    created REAL NOT NULL, updated REAL NOT NULL, tournament TEXT, adapters BLOB NOT NULL,
    names BLOB NOT NULL, clues BLOB NOT NULL
);
CREATE INDEX latest ON games (updated, created, state, tournament, adapters, names);
CREATE INDEX in_archive ON games (archived);
CREATE TABLE details (
    id INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    figures BLOB NOT NULL, listing BLOB NOT NULL, play BLOB NOT NULL
);
-- The games that are not archived. `messages` is null for one that is damaged.
CREATE TABLE followed (game TEXT PRIMARY KEY, messages INTEGER, json BLOB NOT NULL);
-- A name is null until it has been looked up.
CREATE TABLE tournaments (tournament TEXT PRIMARY KEY, name TEXT, key BLOB);
CREATE INDEX unnamed ON tournaments (tournament) WHERE name IS NULL;
COMMIT;
"""


class Progress(Struct, frozen=True):
    """`removed` counts what each stream had lost when the rows were last checked against it."""

    checkpoint: Checkpoint
    removed: dict[str, int] = {}


class Followed(Struct):
    """A game in the log, which may go on from its message at `sequence`."""

    summary: Summary | None = None
    sequence: int = 0
    messages: int = 0
    damaged: bool = False


def key(text: str) -> bytes:
    return search_key(text).encode(errors="replace")


def remove(folder: Path) -> None:
    for suffix in "-wal", "-shm", "":
        (folder / f"{FILE}{suffix}").unlink(missing_ok=True)


class Database:
    """Writes take effect together, with the next `save`."""

    def __init__(self, folder: Path) -> None:
        # SQLite gives its other files the mode of this one.
        if not (folder / FILE).exists():
            (folder / FILE).touch(mode=0o600)
        self.sql = sqlite3.connect(folder / FILE)
        try:
            self.sql.executescript(_SETTINGS)
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self.sql.close()

    def create(self, progress: Progress) -> None:
        self.sql.executescript(_TABLES)
        self.save(progress)

    def progress(self) -> Progress | None:
        """None if the file is new, or another release's."""
        try:
            row = self.sql.execute("SELECT json FROM progress").fetchone()
            return json.decode(row[0], type=Progress) if row else None
        except (sqlite3.OperationalError, DecodeError):
            return None

    def save(self, progress: Progress) -> None:
        self.sql.execute(
            "REPLACE INTO progress (rowid, json) VALUES (1, ?)", [json.encode(progress)]
        )
        self.sql.commit()

    def followed(self, game: GameId) -> Followed:
        row = self.sql.execute("SELECT json FROM followed WHERE game = ?", [game]).fetchone()
        return json.decode(row[0], type=Followed) if row else Followed()

    def all_followed(self) -> dict[GameId, int | None]:
        """Each with its number of messages, unless it is damaged."""
        return dict(self.sql.execute("SELECT game, messages FROM followed"))

    def follow(self, game: GameId, followed: Followed) -> None:
        self.put(game, followed.summary)
        row = game, None if followed.damaged else followed.messages, json.encode(followed)
        self.sql.execute("INSERT INTO followed VALUES (?, ?, ?)", row)

    def put(self, game: GameId, summary: Summary | None, archived: int | None = None) -> None:
        """In place of all that was kept of the game."""
        self.sql.execute("DELETE FROM followed WHERE game = ?", [game])
        self.sql.execute("DELETE FROM games WHERE game = ?", [game])
        if summary is None or summary.incomplete:
            return
        listing, play = rows_of(summary)
        row = listing.game
        id = self.sql.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(game, archived, row.state, row.created.timestamp(), row.updated.timestamp()),
                row.tournament,
                _lines(["", *sorted(summary.adapters), ""]),
                _lines(summary.names),
                _lines(clue.text for clue in summary.clues),
            ),
        ).lastrowid
        packed = (zlib.compress(json.encode(part), 1) for part in (listing, play))
        details = id, json.encode(figures_of(row, play)), *packed
        self.sql.execute("INSERT INTO details VALUES (?, ?, ?, ?)", details)
        if row.tournament:
            self.sql.execute(
                "INSERT OR IGNORE INTO tournaments (tournament) VALUES (?)", [row.tournament]
            )

    def drop_archived(self, before: int, sequences: Iterable[int]) -> None:
        self.sql.execute("DELETE FROM games WHERE archived < ?", [before])
        self.sql.executemany("DELETE FROM games WHERE archived = ?", zip(sequences))

    def forget_tournament_names(self) -> None:
        self.sql.execute("UPDATE tournaments SET name = NULL, key = NULL")

    def unnamed_tournaments(self) -> list[str]:
        rows = self.sql.execute("SELECT tournament FROM tournaments WHERE name IS NULL")
        return [tournament for (tournament,) in rows]

    def name_tournament(self, tournament: str, name: str) -> None:
        self.sql.execute("REPLACE INTO tournaments VALUES (?, ?, ?)", (tournament, name, key(name)))


def _lines(texts: Iterable[str]) -> bytes:
    return b"\n".join(map(key, texts))
