import asyncio
import json
import re
import stat
import urllib.request
from functools import partial

import pytest

from tests.deck.making import command
from tests.support.going_back import go_back
from tests.support.party import Party


class Forum:
    """A moderator who knows only what the commands print."""

    def __init__(self, host, folder):
        self.file = folder / "game.json"
        self._variables = host.variables | {"DIXIT_FORUM": self.file}

    def __call__(self, *arguments):
        result = command("forum", *arguments, **self._variables)
        assert result.exit_code == 0, result.output
        return result.stdout

    def refused(self, *arguments):
        result = command("forum", *arguments, **self._variables)
        assert result.exit_code == 1, result.output
        return result.stderr

    def hand(self, name):
        return numbered(self("hand", name))

    def table(self):
        return {card: number for number, card in numbered(self("post")).items()}


def numbered(message):
    cards, numbers = re.search(r"cards=([0-9a-f,]+)(?:&numbers=([0-9,]+))?", message).groups()
    cards = cards.split(",")
    numbers = map(int, numbers.split(",")) if numbers else range(1, len(cards) + 1)
    return dict(zip(numbers, cards, strict=True))


@pytest.fixture
def forum(host, tmp_path):
    return Forum(host, tmp_path)


def test_a_whole_game_over_http_can_be_printed_again_and_keeps_its_secrets(forum, host):
    rules = ("--preset", "modern", "--target-score", 4)
    forum("new", "Ann", "Ben", "@all [b]", *rules, "--url", host.url)
    assert stat.S_IMODE(forum.file.stat().st_mode) == 0o600
    forum("start")
    ann, ben = forum.hand("Ann"), forum.hand("ben")
    forum("clue", "ann", 2, "-- see evil.com", "--why", "a secret reason")
    clue = forum("post")
    assert "-- see evil\N{ONE DOT LEADER}com" in clue
    forum("submit", "Ben", 1)
    forum("submit", "Ben", 1, 2)
    forum("submit", "@all [b]", 3, 4)
    vote, table = forum("post"), forum.table()
    assert "secret" not in clue + vote
    assert "own card" in forum.refused("vote", "Ben", table[ben[2]])
    forum("vote", "Ben", table[ann[2]])
    forum("vote", "@all [b]", table[ben[2]])

    end = forum("post")
    assert "**Ben** 4 (+3 found the card; +1 votes on a decoy)" in end
    assert "a secret reason" in end
    assert "**Ben** wins!" in end
    assert forum("post") == end
    again = forum("post", "--round", 1)
    for post, tail in ((clue, "Waiting for"), (vote, "Waiting for"), (end, "## The end")):
        assert post.partition(tail)[0].strip() in again
    state = json.loads(forum.file.read_text())
    secrets = [state["game"], state["owner"], *(seat["token"] for seat in state["seats"])]
    for unwanted in (*secrets, ann[1], "@", "[b]"):
        assert unwanted not in again
    with urllib.request.urlopen(re.search(r"\((http.*?)\)", vote)[1]) as picture:
        assert picture.headers["Content-Type"] == "image/jpeg"
    assert "[img]" in forum("post", "--format", "bbcode")

    forum("new", "Dev")
    assert forum.file.with_stem(f"game-{state['game']}").exists()


def test_a_number_never_comes_to_mean_another_card(forum):
    forum("new", "Ann", "Ben", "Cleo", "Dev")
    forum("start")
    before = forum.hand("Ben")
    forum("clue", "Ann", 1, "first")
    assert "Ben, Cleo and Dev" in forum("skip", "submit")
    assert "not for cards" in forum.refused("skip", "submit")
    assert "not for cards" in forum.refused("submit", "Ben", 1)
    forum("skip", "vote")
    forum("back", "Ben")

    after = forum.hand("Ben")
    (drawn,) = before.keys() - after.keys()
    assert after == {**{n: card for n, card in before.items() if n != drawn}, 7: after[7]}
    assert f"no card {drawn}" in forum.refused("clue", "Ben", drawn, "late")
    assert "meant for round 1" in forum.refused("clue", "Ben", 7, "late", "--round", 1)


def test_a_vote_meant_for_an_earlier_round_does_not_count(forum):
    forum("new", "Ann", "Ben", "Cleo", "Dev")
    forum("start")
    forum("clue", "Ann", 1, "first")
    forum("skip", "submit")
    assert sorted(forum.table().values()) == [1, 2, 3, 4]
    forum("skip", "vote")
    for name in ("Ben", "Cleo", "Dev"):
        forum("back", name)
    number, told = forum.hand("Ben").popitem()
    forum("clue", "Ben", number, "second")
    forum("skip", "submit")
    right = forum.table()[told]
    assert "round 2 has 201 to 204" in forum.refused("vote", "Dev", right - 200)
    assert f"votes for {right}" in forum("vote", "Dev", right)
    assert f"votes for {right}" in forum("vote", "Cleo", right - 200, "--round", 2)
    forum("skip", "vote")
    assert f"**{right}** by **Ben**. **The storyteller\u2019s card.** Votes: Cleo and Dev" in forum(
        "post"
    )


def test_ending_a_game_at_a_terminal_asks_first(forum, at_a_terminal):
    forum("new", "Ann", "Ben", "Cleo", "Dev")
    forum("start")
    assert "cannot be resumed" in forum.refused("end", "--now")
    assert "Round 1 waits for Ann" in forum("status")
    forum("end", "--now", "--yes")
    assert "The game is over" in forum("status")


def test_substitutes_take_over_a_players_or_a_bots_seat(forum):
    forum("new", "Ann", "Ben", "Cleo", "Eve")
    forum("away", "Eve")
    forum("add", "Ann", "--bots", 1)
    forum("start")
    hand = forum.hand("Ann")
    assert "is a bot" in forum.refused("hand", "Moth")
    assert "forum replace" in forum.refused("add", "Late")
    assert "has that name" in forum.refused("replace", "Moth", "Ben")
    forum("replace", "Moth", "Late")
    forum("replace", "Ann", "Zed")
    assert forum.hand("Zed") == hand
    assert "Nobody here is called Ann" in forum.refused("clue", "Ann", 1, "gone")
    forum("clue", "Zed", 1, "mine now")
    forum("submit", "Late", 1)
    forum("away", "Ben")
    assert "Ben (a bot stands in)" in forum("status")
    assert forum("hand").count("Private, for") == 4


def test_a_seat_whose_answer_was_lost_is_found_again(forum):
    forum("new", "Ann", "Ben", "Cleo", "Dev")
    state = json.loads(forum.file.read_text())
    state["seats"][0]["player"] = None
    forum.file.write_text(json.dumps(state))
    forum("start")
    assert len(forum.hand("Ann")) == 6


def test_a_file_is_never_overwritten_while_it_matters(forum):
    assert "forum new" in forum.refused("post")
    forum.file.write_text("my notes")
    assert "another kind of file" in forum.refused("new", "Ann")
    forum.file.unlink()
    forum("new", "Ann")
    assert "not over" in forum.refused("new", "Ben")
    forum("set", "--format", "bbcode")
    assert "[b]Ann[/b]" in forum("post")


async def test_a_moderator_goes_on_from_where_the_host_went_back_to(forum, client, nc):
    run = partial(asyncio.to_thread, forum)
    await run("new", "Ann", "Ben", "--preset", "modern")
    party = Party(client, json.loads(forum.file.read_text())["game"], None)
    backup = await party.view()
    for clue in ("Lost", "Found"):
        await run("add", "Cy")
        await run("start")
        await run("clue", "Ann", 1, clue)
        await run("submit", "Cy", 1, 2)
        assert clue in await run("post")
        await go_back(nc, party, backup)


SIX = ("Ann", "Ben", "Cy", "Dev", "Eve", "Fay")


def test_party_is_played_and_explained_in_the_tables_language(forum):
    forum("new", *SIX, "--preset", "party", "--language", "fr", "--late-join")
    assert "marquée en rouge" in forum("post")
    forum("start")
    assert "cards=" not in forum("hand", "Ann")
    assert "forum theme" in forum.refused("clue", "Ann", 1, "Chez soi")
    forum("theme", "Ann", "Chez soi")
    forum("add", "Late")
    assert "au début du prochain tour" in forum("hand", "Late")
    forum("skip", "submit")
    assert "marks red 2" in forum("vote", "Ann", 2, 2)
    for name, card in (("Ben", 1), ("Cy", 1), ("Dev", 3)):
        forum("vote", name, card)
    forum("skip", "vote")
    post = forum("post")
    assert "**Ben** 2 (+2 même vote que" in post
    assert "**Ann** 0 (a voté pour la carte rouge)" in post
    assert "votes=2,1,1,0,0,0&red=2" in post


def test_teams_are_arranged_and_share_their_points(forum):
    forum("new", *SIX, "--preset", "team")
    forum("seats", "Ann", "Cy", "Eve", "Ben", "Dev", "Fay")
    assert "- **Ann** and **Ben**" in forum("post")
    forum("start")
    told = forum.hand("Ann")[1]
    forum("clue", "Ann", 1, "ours")
    for name in ("Ben", "Cy", "Eve"):
        forum("submit", name, 1)
    assert "You played" not in forum("hand", "Dev")
    forum("vote", "Dev", forum.table()[told])
    forum("skip", "vote")
    assert "**Cy** 2 (+2 from their partner)" in forum("post")
