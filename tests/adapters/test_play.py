import asyncio
import os
import pty
import re
import subprocess
import termios
import threading
from contextlib import ExitStack, closing, suppress

import pytest

from dixit_client import new_token
from dixit_schemas import commands as c
from infra.bench.rig import DIXIT_HOST
from tests.deck.making import command
from tests.support.going_back import go_back
from tests.support.hosts import environment
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually

ESCAPES = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z]|\].*?\x1b\\)")


class Terminal:
    """`dixit-host play` on a real pseudo-terminal."""

    def __init__(self, arguments, variables):
        self._keys, inside = pty.openpty()
        termios.tcsetwinsize(inside, (50, 200))
        self.process = subprocess.Popen(
            [*DIXIT_HOST, "play", *arguments],
            **dict.fromkeys(("stdin", "stdout", "stderr"), inside),
            env=environment(**variables, TERM="xterm", PROMPT_TOOLKIT_NO_CPR=1),
        )
        os.close(inside)
        self.raw, self._read = b"", 0
        self._reader = threading.Thread(target=self._listen)
        self._reader.start()

    def _listen(self):
        with suppress(OSError):
            while more := os.read(self._keys, 65536):
                self.raw += more

    async def shows(self, pattern):
        """Waits for it, after whatever was last waited for."""

        def search():
            text = ESCAPES.sub("", self.raw.decode(errors="ignore"))
            return re.compile(pattern).search(text, self._read)

        found = await eventually(search, pattern)
        self._read = found.end()
        return found

    async def type(self, keys):
        # Between two prompts the terminal would handle the keys itself.
        await eventually(lambda: not termios.tcgetattr(self._keys)[3] & termios.ICANON, "a prompt")
        os.write(self._keys, keys.encode())

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        os.close(self._keys)


@pytest.fixture
def play(host, tmp_path):
    variables = host.variables | {"DIXIT_DATA": tmp_path}
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(closing(Terminal(arguments, variables)))


async def test_a_game_is_played_through_ctrl_c_to_a_rematch(play, client):
    ann = play("--name", "Ann", "--preset", "modern", "--target-score", "1")
    party = Party(client, (await ann.shows(r"Game (\w{12})"))[1], None)
    await ann.type("/say half")
    for name in ("Ben", "[red]Cy"):
        token = new_token()
        party.tokens[(await client.send(party.game, c.JoinGame(name), token)).player] = token
    await client.say(party.game, "hi \x1b[5m", token)
    await ann.shows(r"<\[red\]Cy> hi")
    assert b"\x1b[5m" not in ann.raw
    await ann.type(" a line\r")
    await ann.shows("<Ann> half a line")
    await ann.type("/start\r")
    hand = (await ann.shows(r"cards=(\S+)\s"))[1]
    await ann.type("\x03")
    await ann.shows("To come back")
    assert await asyncio.to_thread(ann.process.wait, PATIENCE) == 0

    ann = play()
    assert (await ann.shows(r"cards=(\S+)\s"))[1] == hand
    await ann.type("home is card 2\r")
    await ann.shows("Type a card's number and then your clue")
    await ann.type("2 far from home // I miss it\r")
    await party.reach("submit")
    await party.finish()
    await ann.shows("I miss it")
    await ann.shows("is over")
    reveal = (await party.view()).reveal
    told = next(card.card for card in reveal.cards if card.owner == reveal.storyteller)
    assert (reveal.clue, told) == ("far from home", hand.split(",")[1])
    assert [said.text for said in await client.chat(party.game)][1:] == ["half a line"]
    await ann.type("/rematch\r")
    assert (await ann.shows(r"Game (\w{12}). You are Ann"))[1] == (await party.view()).rematch


async def test_a_number_typed_for_one_wait_is_not_sent_in_the_next(play, host, client):
    party = await Party.seat(client, 2, start=False, preset="modern")
    cy = play(f"{host.url}/g/{party.game.lower()}", "--name", "Cy")
    await cy.shows("You are Cy")
    await party.direct(c.StartGame())
    await party.reach("clue")
    await party.move("p1")
    hand = (await cy.shows(r"cards=(\S+)\s"))[1].split(",")
    await cy.type("1\r")
    await cy.shows("Choose 1 card that fits")
    await cy.type("1\r")
    await cy.shows("no card 1 in the hand. Choose from 2, 3, 4, 5, 6, 7")
    await cy.type("2,")
    await cy.shows("2,")
    await party.direct(c.EndWait())
    table = (await party.reach("vote")).table
    assert hand[0] in table
    await cy.shows("Which is the storyteller")
    await cy.type("\x7f\r")
    await cy.shows("moved on while you typed")
    await cy.type(f"{table.index(hand[0]) + 1}\r")
    await cy.shows("your own card")
    assert "p3" in (await party.view()).awaited


async def test_lines_may_come_from_a_pipe(host, client, tmp_path):
    arguments = ("play", "--name", "Ann", "--preset", "odyssey", "--bots", 5, "--deadline", "1h")
    lines = "/bot Hal\n/nonsense\n/start\n"
    done = await asyncio.to_thread(host.run, *arguments, input=lines, DIXIT_DATA=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "There is no /nonsense" in done.stdout
    view = await client.view(re.search(r"Game (\w{12})", done.stdout)[1])
    assert (len(view.players), view.round, view.rules.vote_seconds) == (7, 1, 3600)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonsense"], "neither a game's id nor an invitation link"),
        (["0000-0000-0000"], "no game with that id"),
        (["000000000000", "--bots", 2], "for a new table"),
        (["--deadline", "soon"], "such as 90s"),
        (["--url", "dixit"], "give a scheme"),
    ],
)
def test_a_wrong_start_says_what_is_wrong(host, arguments, cause):
    result = command("play", *arguments, **host.variables)
    assert (result.exit_code > 0, cause in result.stderr) == (True, True)


async def test_a_player_is_told_that_the_game_went_back_and_moves_again(play, client, nc):
    ann = play("--name", "Ann")
    party = Party(client, (await ann.shows(r"Game (\w{12})"))[1], None)
    for name in ("Ben", "Cy", "Di"):
        await client.send(party.game, c.JoinGame(name))
    await ann.shows("Di")
    await ann.type("/start\r")
    backup = await party.reach("clue")
    await ann.shows("cards=")
    await ann.type("1 Lost\r")
    await ann.shows("Lost")
    await party.reach("submit")
    await go_back(nc, party, backup)
    await ann.shows("goes on from an earlier point")
    await ann.shows("cards=")
    await ann.type("2 Found\r")
    assert (await party.reach("submit")).clue == "Found"


async def test_a_party_storyteller_gives_a_theme_and_marks_the_red_card(play, client):
    ann = play("--name", "Ann", "--preset", "party")
    party = Party(client, (await ann.shows(r"Game (\w{12})"))[1], None)
    for name in ("Ben", "Cy", "Dev", "Eve", "Fay"):
        token = new_token()
        party.tokens[(await client.send(party.game, c.JoinGame(name), token)).player] = token
    await ann.type("/rules\r")
    await ann.shows("marked red")
    await ann.type("/start\r")
    await ann.shows("then you will see your cards")
    await ann.type("3 wishes\r")
    await ann.shows("Your clue: “3 wishes”(?s:.*)Choose 1 card")
    await ann.type("1\r")
    await asyncio.gather(*map(party.move, party.tokens))
    await ann.shows("then the red card")
    await ann.type("1 1\r")
    await asyncio.gather(*map(party.move, party.tokens))
    await ann.shows(r"1 \(red\)(?s:.*)voted for the red card")
