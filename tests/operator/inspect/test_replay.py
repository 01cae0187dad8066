"""`replay` and `verify` on files, with no server at all."""

import re

import pytest

from dixit_operator.inspect import game_file
from dixit_schemas import events as e
from tests.operator.tables import eventful, exported, history_of, voting
from tests.support.table import CHRIS, DAN, GAME, RUBY

RUNNING, FINISHED = voting(), eventful()
RECORD = game_file.record(history_of(FINISHED))
COMMANDS = "games explain status replay tail export import fork verify direct token"


def cards_in(text):
    return set(re.findall(r"card\d{4}", text))


@pytest.mark.parametrize("name", COMMANDS.split())
async def test_every_command_has_json_and_an_example(offline, name):
    help = " ".join((await offline(name, "--help")).stdout.split())
    assert "--json" in help
    assert re.search(f"Example.*dixit-host {name}", help)


@pytest.mark.parametrize("file", [exported(FINISHED), RECORD], ids=["export", "record"])
async def test_a_timeline_tells_every_event_with_its_service_and_command(offline, tmp_path, file):
    (tmp_path / "game.jsonl").write_bytes(file)
    told = await offline.json("replay", tmp_path / "game.jsonl")
    assert [x["type"] for x in told["events"]] == [type(x).__name__ for x in FINISHED.events]
    assert told["table"]["view"]["winners"] == list(FINISHED.game.winners)
    lines = (await offline("replay", tmp_path / "game.jsonl")).stdout
    number = FINISHED.number_of(e.VoteCast)
    assert re.search(rf"{number}  12:0.:00  game +CastVote via \w+ +Ruby votes\. \[Ruby", lines)
    assert re.search(r"scoring +Round 1 is scored: Dan \+3, Ruby \+4\.", lines)


async def test_until_and_round_show_the_state_at_that_point(offline):
    number = FINISHED.number_of(e.VoteCast)
    until = await offline.json("replay", "-", "--until", number, input=RECORD)
    assert len(until["events"]) == until["table"]["view"]["number"] == number
    assert until["table"]["view"]["awaited"] == ["p3", "p4", "p5"]
    round = await offline.json("replay", "-", "--round", 2, input=RECORD)
    assert {event["round"] for event in round["events"]} == {2}
    assert round["table"]["view"]["number"] == FINISHED.number_of(e.RoundScored, 1)
    assert "in round 2" in await offline.error("replay", "-", "--round", 3, input=RECORD)


@pytest.mark.parametrize("form", [[], ["--json"]])
async def test_a_running_games_secrets_show_only_when_asked_for(offline, form):
    async def replay(*options):
        return (await offline("replay", "-", *form, *options, input=exported(RUNNING))).stdout

    laid_out = {card for event in RUNNING.all(e.CardsRevealed) for card in event.table}
    public, everything = await replay(), await replay("--secrets")
    assert cards_in(public) <= laid_out
    for secret in ("a secret reason", "command-", RUNNING.hand(CHRIS)[0]):
        assert secret in everything
        assert secret not in public
    dans = await replay("--as", "dan", "--secrets")
    assert cards_in(dans) - laid_out == set(RUNNING.hand(DAN))
    assert "a secret reason" not in dans
    assert "a secret reason" in await replay("--as", RUBY, "--secrets")


async def test_a_seat_is_shown_just_as_the_host_showed_it(offline):
    file = exported(RUNNING)
    seen = (await offline.json("replay", "-", "--as", "Dan", "--secrets", input=file))["table"]
    own = RUNNING.view(DAN)
    assert list(seen["seats"]) == [DAN]
    assert all(seen["seats"][DAN][x] == list(getattr(own, x)) for x in ("hand", "played", "voted"))
    assert "--secrets" in await offline.error("replay", "-", "--as", "Dan", input=file)
    assert "Ruby (p2)" in await offline.error("replay", "-", "--as", "Nemo", input=file)


async def test_a_clue_has_no_power_over_the_terminal(offline):
    told = (await offline("replay", "-", input=exported(RUNNING))).stdout
    assert told.count("the sea \ufffd[2J [bold] é") == 2


async def test_a_cut_off_file_is_told_as_far_as_it_goes_and_fails(offline):
    result = await offline("replay", "-", input=RECORD[:-400], code=1)
    assert "Round 1 is scored" in result.stdout
    assert "cut off" in result.stderr
    assert "cut off" in (await offline("verify", "-", input=RECORD[:-400], code=1)).stdout


async def test_a_record_is_verified_against_the_hash_that_players_were_shown(offline):
    shown = FINISHED.view().seed_hash
    verdict = await offline.json("verify", "-", "--seed-hash", shown.upper(), input=RECORD)
    assert (verdict["verified"], verdict["game"], verdict["seed_hash"]) == (True, GAME, shown)
    other = game_file.record(history_of(eventful(seed=2)))
    verdict = await offline.json("verify", "-", "--seed-hash", shown, input=other, code=1)
    assert verdict["fault"]["number"] == 1
    reseeded = RECORD.replace(FINISHED.game.seed.encode(), b"ab" * 32)
    assert "Event 1 " in (await offline("verify", "-", input=reseeded, code=1)).stdout


async def test_a_doctored_score_is_named_and_its_cards_stay_secret_unless_asked_for(offline):
    file = exported(RUNNING).replace(b'"totals":{"p1":0', b'"totals":{"p1":9')
    said = (await offline("verify", "-", input=file, code=1)).stdout
    assert f"Event {RUNNING.number_of(e.RoundScored)} (RoundScored)" in said
    assert "Expected" not in said
    fault = (await offline.json("verify", "-", "--secrets", input=file, code=1))["fault"]
    assert (fault["found"]["totals"][DAN], fault["expected"]["totals"][DAN]) == (9, 0)


async def test_what_is_neither_a_game_nor_a_file_gets_a_clear_error(offline, tmp_path):
    assert "no game's id" in await offline.error("replay", tmp_path / "missing.jsonl")
    assert "no game's id" in await offline.error("verify", tmp_path)
    assert "No host has kept games" in await offline.error("verify", GAME)
    assert not (tmp_path / "data").exists()
