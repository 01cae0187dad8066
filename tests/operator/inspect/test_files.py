import json
import re
from typing import get_args

import pytest
from msgspec.structs import replace

from dixit_bus.errors import Unreadable
from dixit_operator.inspect import game_file
from dixit_operator.inspect.history import from_messages
from dixit_operator.inspect.public_record import public_commits
from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from dixit_schemas import events as e
from tests.operator.tables import (
    TICKET,
    Logged,
    eventful,
    exported,
    history_of,
    party_round,
    voting,
)
from tests.support.table import DAN, GAME, OWNER, RUBY

TABLE = voting()
FILE = exported(TABLE)
TEXT = FILE.decode()


def spread(text):
    lines = text.strip().split("\n")
    return "\n".join(json.dumps(json.loads(x), indent=2, ensure_ascii=False) for x in lines)


SAVED = {
    "as written": FILE,
    "by Notepad": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "by PowerShell": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "with old Mac line ends": FILE.replace(b"\n", b"\r"),
    "with no last line end": FILE.rstrip(),
    "with empty lines and spaces": b"\n" + FILE.replace(b"\n", b"  \n\n\t"),
}


@pytest.mark.parametrize("way", SAVED)
def test_an_export_keeps_every_byte_of_its_commits_however_it_is_saved(way):
    assert game_file.read(SAVED[way]) == history_of(TABLE)


def test_an_export_that_an_editor_has_formatted_reads_the_same():
    read = game_file.read(spread(TEXT).encode())
    assert (read.commits, read.damage) == (TABLE.commits, None)
    assert not any(b"\n" in message for message in read.messages)


def test_a_file_cut_off_anywhere_says_so():
    heading = FILE.index(b"\n")
    line_ends = [found.end() for found in re.finditer(b"\n", FILE)][:-1]
    inside_a_letter = FILE.index("é".encode()) + 1
    for cut in [*range(heading, len(FILE) - 1, 37), *line_ends, inside_a_letter, len(FILE) - 2]:
        assert "cut off" in game_file.read(FILE[:cut]).damage


def test_a_garbled_line_is_named():
    lines = FILE.split(b"\n")
    for junk in (b"not json", b'{"format":1}', b'{"a":"unclosed'):
        read = game_file.read(b"\n".join([*lines[:5], junk, *lines[5:]]))
        assert read.damage.startswith("Line 6 ")
        assert read.commits == TABLE.commits[:4]


def test_a_file_saved_in_a_legacy_encoding_is_not_misread():
    assert "UTF-8" in game_file.read(TEXT.encode("cp1252", "replace")).damage


@pytest.mark.parametrize(
    "foreign",
    [b"", b"name,score\nDan,3\n", b"\x89PNG\r\n\x1a\n\x00", b"[]", b"[" * 100_000, FILE[20:]],
    ids=range(6),
)
def test_a_foreign_file_is_refused(foreign):
    with pytest.raises(Unreadable, match="not a game's export"):
        game_file.read(foreign)


def test_a_heading_that_was_changed_or_pushed_down_is_named():
    with pytest.raises(Unreadable, match=r"first line .*got `str` - at `\$.format`"):
        game_file.read(FILE.replace(b'"format":1', b'"format":"1"', 1))
    with pytest.raises(Unreadable, match=r"first line .*not JSON"):
        game_file.read(b"```json\n" + FILE)


def test_a_later_format_and_an_id_that_is_no_id_are_refused():
    with pytest.raises(Unreadable, match="later release"):
        game_file.read(FILE.replace(b'"format":1', b'"format":2', 1))
    with pytest.raises(Unreadable, match="game's id"):
        game_file.read(FILE.replace(GAME.encode(), b"*", 1))


def test_an_export_keeps_a_damaged_message_on_a_line_that_can_be_deleted():
    messages = list(history_of(TABLE).messages)
    messages.insert(3, b"\xff\nnonsense")
    lines = game_file.export(from_messages(GAME, (("A", m) for m in messages))).split(b"\n")
    assert json.loads(lines.pop(4)) == {"unreadable_base64": "/wpub25zZW5zZQ=="}
    assert b"\n".join(lines) == FILE


def test_a_public_record_holds_no_command_id_key_ticket_or_reference():
    table = eventful()
    record = game_file.record(history_of(table)).decode()
    assert set(re.findall("[0-9a-f]{64}", record)) == {table.game.seed, table.view().seed_hash}
    for secret in ("command-", "digest", "secret-ref", TICKET, '"tests"'):
        assert secret not in record
    read = game_file.read(record.encode())
    assert read.seed_hash == table.view().seed_hash
    assert verify(GAME, read.commits, seed_hash=read.seed_hash, public=True) is None


def test_a_round_that_was_never_scored_keeps_its_secrets():
    table = voting()
    table.do(OWNER, c.AbandonGame())
    record = game_file.record(history_of(table))
    turn = game_file.read(record).state().turn
    assert b"a secret reason" not in record
    assert turn.votes == {DAN: ()}

    table = Logged(4)
    table.tell()
    table.submit(RUBY)
    table.do(OWNER, c.AbandonGame())
    read = game_file.read(game_file.record(history_of(table)))
    assert read.state().turn.played == {DAN: ("",), RUBY: ("",)}
    assert verify(GAME, read.commits, public=True) is None


def test_a_running_game_and_a_fork_have_no_public_record():
    table = voting()
    assert game_file.record(history_of(table)).code == "wrong_phase"
    table.fork()
    table.do("new owner", c.AbandonGame())
    assert game_file.record(history_of(table)).code == "forbidden"


def test_events_go_into_a_record_unchanged_only_while_all_their_fields_are_known_to_be_public():
    table = eventful()
    rare = e.NothingChanged(), e.GameForked(GAME, "k", {})
    table.commits.append(replace(table.commits[-1], events=rare))
    commits = party_round().commits + table.commits
    pairs = zip(commits, public_commits(commits), strict=True)
    events = [x for a, b in pairs for x in zip(a.events, b.events, strict=True)]
    assert {type(logged) for logged, _ in events} == set(get_args(e.GameEvent))
    fields = {field for a, b in events if a is b for field in a.__struct_fields__}
    assert fields == {
        *("rules", "deck", "player", "reason", "storyteller", "cards", "round", "card", "table"),
        *("awards", "totals", "explanation", "phase", "at", "grace", "late", "forced"),
        *("winners", "game", "moved", "players", "language"),
    }
