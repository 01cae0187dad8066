"""The docs' adapter, as a process of its own, against the least of an IRC server."""

import asyncio
import re
import sys
from pathlib import Path

from dixit_client import new_token
from tests.support.command import Command
from tests.support.hosts import environment
from tests.support.waiting import eventually

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = DOCS / "examples/irc.py"


def test_the_page_shows_all_of_it_in_under_fifty_lines():
    assert f"```python\n{EXAMPLE.read_text()}```" in (DOCS / "chat-adapters.md").read_text()
    assert len(EXAMPLE.read_text().splitlines()) < 50


async def test_it_plays_a_whole_game(host, tmp_path):
    heard, connections = [], []

    async def serve(reader, writer):
        connections.append(writer)
        while line := (await reader.readline()).decode():
            heard.append(line)
            if line.startswith("USER"):
                writer.write(b"PING :irc\r\n:irc 001 dixit :Welcome\r\n")

    def say(nick, to, text):
        connections[0].write(f":{nick}!u@h PRIVMSG {to} :{text}\r\n".encode())

    def sent(to, pattern):
        lines = (line for line in heard if line.startswith(f"PRIVMSG {to} :"))
        return re.search(pattern, "".join(lines))

    added = await Command(**host.variables).json("adapter", "add", "irc")
    variables = {"DIXIT_URL": host.url, "DIXIT_CREDENTIALS": added["credentials"]}
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        arguments = EXAMPLE, "127.0.0.1", str(server.sockets[0].getsockname()[1]), "#dixit"
        env = environment(**variables, DIXIT_SECRET=new_token())
        bot = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, env=env, cwd=tmp_path
        )
        try:
            await eventually(lambda: "JOIN #dixit\r\n" in heard)
            say("ann", "#dixit", "!new modern points=1")
            for nick, text in (("ben", "!join"), ("cy", "!join"), ("ann", "!start")):
                say(nick, "#dixit", text)
            await eventually(lambda: sent("ann", "!tell N"))
            say("ann", "dixit", "tell 1 far from home")
            for nick in ("ben", "cy"):
                await eventually(lambda nick=nick: sent(nick, "!play N N"))
                say(nick, "dixit", "play 1 2")
            for nick in ("ben", "cy"):
                own = await eventually(lambda nick=nick: sent(nick, r"You played: (\d) and (\d)"))
                say(nick, "dixit", f"vote {min(set('123') - set(own.groups()))}")
            await eventually(lambda: sent("#dixit", "The game is over: the target score"))
        finally:
            bot.kill()
            await bot.wait()
            connections[0].close()
    assert "PONG :irc\r\n" in heard
    assert not sent("#dixit", "cards for")
