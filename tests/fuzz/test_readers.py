"""Whatever a file or a player says, a command answers in words. `command` lets a traceback out."""

import asyncio
import gzip
import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.jetstream.server import Server, connected
from dixit_operator.backup import restore
from dixit_operator.backup.file import Reader, Writer
from dixit_operator.inspect import game_file, inspector
from tests.deck.making import command
from tests.fuzz.damage import ODD_TEXTS, as_lines, doctored, examples, garbled, lines_of
from tests.operator.tables import eventful, exported

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXPORT = exported(eventful())
RECORD = game_file.record(game_file.read(EXPORT))
BACKUP = (FIXTURES / "backups" / "version-1.gz").read_bytes()
RECORDS = list(Reader(BytesIO(BACKUP)))


def spoiled(file):
    return st.one_of(*[doctored(lines_of(file)).map(as_lines)] * 4, garbled(file))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@given(data=st.data())
@examples(30)
@pytest.mark.parametrize("whole", [EXPORT, RECORD], ids=["export", "public record"])
def test_a_spoiled_game_is_verified_and_told_or_else_refused(file, whole, data):
    file.write_bytes(data.draw(spoiled(whole)))
    for arguments in (["verify", "--secrets"], ["replay", "--secrets"]):
        result = command(*arguments, file)
        assert result.exit_code in (0, 1) and result.output
    with suppress(Unreadable):
        history = game_file.read(file.read_bytes())
        inspector.inspect(history, 0, operator=False)
        game_file.record(history)


@pytest.mark.parametrize(
    ("field", "value"),
    [("seed", "no seed"), ("time", "0001-01-01T00:00:00+14:00")],
)
def test_an_event_that_can_be_folded_but_not_shown_is_named(file, field, value):
    file.write_text(re.sub(f'"{field}":"[^"]*"', f'"{field}":"{value}"', EXPORT.decode(), count=1))
    result = command("replay", file)
    assert result.exit_code == 1 and "makes no sense here" in result.output


@given(garbled(BACKUP) | garbled(gzip.decompress(BACKUP)).map(lambda x: gzip.compress(x, 1)))
@examples(60)
def test_a_garbled_backup_is_read_to_its_end_or_else_refused(backup):
    try:
        assert restore.check_file(BytesIO(backup)).census.contents.games
    except SetupError as error:
        assert "Nothing was changed" in str(error)


@st.composite
def backups_with_a_spoiled_record(draw):
    kind = draw(st.sampled_from(sorted({record.kind for record in RECORDS})))
    # A picture is no JSON.
    among = [r for r in RECORDS if r.kind == kind and r.data[:1] in (b"{", b"[")]
    chosen = draw(st.sampled_from(among or RECORDS))
    data = draw(spoiled(chosen.data) if among else garbled(chosen.data)).strip()
    writer = Writer(file := BytesIO(), "0" * 16, datetime(2026, 1, 1, tzinfo=UTC))
    for record in RECORDS:
        writer.add(record._replace(data=data) if record is chosen else record)
    writer.finish()
    return file.getvalue()


@given(backups_with_a_spoiled_record())
@examples(4)
def test_one_spoiled_record_stops_no_command_with_a_traceback(nats, file, backup):
    async def empty():
        async with connected(Server(nats.url)) as nc:
            for stream in await nc.jetstream().streams_info():
                await nc.jetstream().delete_stream(stream.config.name)

    asyncio.run(empty())
    file.write_bytes(backup)
    for arguments in (["restore", file], ["games"], ["policy"], ["deck", "list"]):
        result = command(*arguments, DIXIT_NATS=nats.url, DIXIT_DATA=file.with_name("data"))
        assert result.exit_code in (0, 1) and result.output


@pytest.fixture(scope="module")
def forum(host, tmp_path_factory):
    path = tmp_path_factory.mktemp("forum") / "game.json"

    def forum(*arguments):
        return command("forum", *arguments, **host.variables, DIXIT_FORUM=path)

    assert forum("new", "Ann", "Ben", "Cem", "Dee").exit_code == forum("start").exit_code == 0
    forum.file = path
    return forum


words = st.sampled_from(("\udcff", *ODD_TEXTS[:3], *ODD_TEXTS[4:10], "--", "-x")) | st.text()
names = st.sampled_from(("Ann", "Ben", "Cem", "Dee")) | words
numbers = st.integers(-1, 8) | st.just(10**30)
messages = st.one_of(
    st.tuples(st.just("clue"), names, numbers, words, st.just("--why"), words),
    st.tuples(st.sampled_from(("submit", "vote")), names, numbers, st.just("--round"), numbers),
    st.tuples(st.sampled_from(("explain", "replace")), names, words),
    st.tuples(st.sampled_from(("hand", "add", "back")), names),
    st.tuples(st.just("post"), st.just("--round"), numbers),
)


@given(messages)
@example(("replace", "Ann", "\udcff"))
@examples(60)
def test_any_message_to_a_forums_moderator_is_taken_or_refused(forum, message):
    result = forum(*message)
    assert result.exit_code in (0, 1, 2) and "failed on this request" not in result.output


@given(data=st.data())
@examples(30)
def test_a_spoiled_forum_file_is_used_or_refused(forum, data):
    whole = forum.file.read_bytes()
    try:
        forum.file.write_bytes(data.draw(spoiled(json.dumps(json.loads(whole)).encode())))
        result = forum("hand")
        assert result.exit_code in (0, 1) and result.output
    finally:
        forum.file.write_bytes(whole)
