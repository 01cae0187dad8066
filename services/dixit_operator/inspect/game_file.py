"""One game as JSON Lines: an operator's export, or a finished game's public record."""

import json as standard_json
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import DecodeError, Raw, json
from msgspec.structs import replace

from dixit_bus.errors import Unreadable
from dixit_bus.store.game_log import GAME_COMMITS
from dixit_bus.store.log import decode_commit
from dixit_game.rules.public_events import public_seed, seed_hash
from dixit_operator.inspect.history import History, from_messages, showing
from dixit_operator.inspect.public_record import public_commits
from dixit_schemas.commit import FORMAT
from dixit_schemas.game_files import GameExport, GameRecord
from dixit_schemas.ids import GAME_ID
from dixit_schemas.replies import Reason, Refused

MOST_BYTES = 128 * 2**20

_COPY_MARK = b',"incomplete":true}'
_VALUE_BEGINS = re.compile(r"\S")
_HEADING_TAG = re.compile('"Game(Export|Record)"')
_FOREIGN = (
    "This is not a game's export or record: those begin with a line such as "
    '{"type":"GameExport",…}.'
)


def marked(commit: bytes) -> bytes:
    """The commit with `incomplete` set, and no other byte changed."""
    return commit.rstrip()[:-1] + _COPY_MARK


def unmarked(commit: bytes) -> bytes:
    """The mark belongs to one act of copying, so a game exports alike from every host."""
    return commit.removesuffix(_COPY_MARK) + b"}" if commit.endswith(_COPY_MARK) else commit


def export(history: History) -> bytes:
    """A message that is no commit is kept too, wrapped so that it stays on one line."""
    lines, latest = [], 0
    for message in history.messages:
        try:
            latest = max(latest, decode_commit(GAME_COMMITS, message).last_number)
        except Unreadable:
            message = _as_line(message)
        lines.append(unmarked(message).replace(b"\n", b" "))
    return b"\n".join([json.encode(GameExport(FORMAT, history.game, latest)), *lines, b""])


def record(history: History) -> bytes | Refused:
    game = history.state()
    if not game.ending or history.half_copied:
        return Refused(Reason.WRONG_PHASE, "A game has a public record once it is over.")
    if public_seed(game) is None:
        message = "A fork has no public record: it would give away the cards of its original."
        return Refused(Reason.FORBIDDEN, message)
    with showing(1):
        heading = GameRecord(FORMAT, game.id, history.latest, seed_hash(game))
    return json.Encoder().encode_lines([heading, *public_commits(history.commits)])


def read(data: bytes) -> History:
    """Raises `Unreadable` for a foreign file. One that is cut off or garbled has `damage`."""
    if len(data) > MOST_BYTES:
        raise Unreadable(f"A game's file is at most {MOST_BYTES // 2**20} MB.")
    # A cut may fall inside a character, and that must be told as a cut.
    text = data.decode(standard_json.detect_encoding(data), "replace")
    placed: list[tuple[str, bytes]] = []
    damage = None
    try:
        placed.extend(_values(text))
    except Unreadable as error:
        damage = str(error)
    heading = _heading(placed[0][1] if placed else b"", text)
    history = from_messages(heading.game, placed[1:])
    damage = history.damage or damage or _misread(data) or _shortfall(history, heading.events)
    shown = heading.seed_hash if isinstance(heading, GameRecord) else None
    return replace(history, damage=damage, seed_hash=shown)


def _heading(line: bytes, text: str) -> GameExport | GameRecord:
    try:
        heading: GameExport | GameRecord = json.decode(line, type=GameExport | GameRecord)
    except (DecodeError, RecursionError) as error:
        if not _HEADING_TAG.search(text[:1_000]):
            raise Unreadable(_FOREIGN) from error
        cause = error if line else "it is not JSON"
        raise Unreadable(
            f"The first line is not the heading as it was written: {cause}."
        ) from error
    if heading.format > FORMAT:
        raise Unreadable(f"This file has format {heading.format}, which needs a later release.")
    if not GAME_ID.fullmatch(heading.game):
        raise Unreadable("The file's first line does not hold a game's id.")
    return heading


def _values(text: str) -> Iterator[tuple[str, bytes]]:
    """Each JSON value on one line, even if an editor has spread it over many."""
    decoder, end, line = standard_json.JSONDecoder(), 0, 1
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    while begins := _VALUE_BEGINS.search(text, end):
        line += text.count("\n", end, begins.start())
        try:
            _, end = decoder.raw_decode(text, begins.start())
        except (ValueError, RecursionError) as error:
            stopped = getattr(error, "pos", begins.start())
            if "\n" in text[stopped:].strip():
                raise Unreadable(
                    f"Line {text.count(chr(10), 0, stopped) + 1} is not JSON."
                ) from error
            raise Unreadable(f"The file is cut off, or garbled, in line {line}.") from error
        value = text[begins.start() : end]
        yield f"Line {line}", re.sub(r"\n\s*", "", value).encode()
        line += value.count("\n")


def _misread(data: bytes) -> str | None:
    try:
        data.decode(standard_json.detect_encoding(data))
    except UnicodeError:
        return "The file was saved in an encoding that is not Unicode. Save it as UTF-8."
    return None


def _shortfall(history: History, promised: int) -> str | None:
    if history.latest < max(promised, 1):
        return f"The file is cut off: it ends at event {history.latest} of {promised}."
    if history.latest > promised:
        return f"The file goes on to event {history.latest}, but its first line says {promised}."
    return None


def _as_line(message: bytes) -> bytes:
    with suppress(DecodeError, UnicodeError, RecursionError):
        json.decode(message.decode(), type=Raw)
        return message
    return json.encode({"unreadable_base64": message})
