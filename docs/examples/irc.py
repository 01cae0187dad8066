"""Dixit on IRC: python irc.py localhost 6667 '#dixit'"""

import asyncio
import os
import re
import sys
import textwrap
from pathlib import Path

from dixit_client import Client
from dixit_client.kit import PLAIN, Chat, Kit, Message, Sender


class Irc(Chat):
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.send = lambda line: writer.write(f"{line}\r\n".encode())

    async def post(self, channel: str, message: Message) -> None:
        for paragraph in PLAIN.render(message).splitlines():
            width = 400 if paragraph.isascii() else 100  # A line has 512 bytes.
            for line in textwrap.wrap(paragraph, width, break_on_hyphens=False):
                self.send(f"PRIVMSG {channel} :{line}")

    async def whisper(self, user: str, message: Message) -> None:
        await self.post(user, message)


async def main(server: str, port: str, channel: str) -> None:
    url, secret = os.environ["DIXIT_URL"], os.environ["DIXIT_SECRET"]
    reader, writer = await asyncio.open_connection(server, int(port))
    irc = Irc(writer)
    irc.send("NICK dixit\r\nUSER dixit 0 * :Dixit")
    async with Client.http(url, os.environ["DIXIT_CREDENTIALS"]) as client:
        kit = Kit(client, irc, secret=secret, url=url, progress=Path("progress.json"))
        async with asyncio.TaskGroup() as tasks:
            while line := (await reader.readline()).decode(errors="replace").rstrip():
                if line.startswith("PING"):
                    irc.send(line.replace("PING", "PONG", 1))
                elif re.match(r":\S+ 001 ", line):
                    irc.send(f"JOIN {channel}")
                    tasks.create_task(kit.run())
                elif said := re.match(r":([^!]+)!\S+ PRIVMSG (\S+) :(.*)", line):
                    nick, to, text = said.groups()
                    await kit.hear(Sender(nick, nick, None if to == "dixit" else to), text)
            raise ConnectionError("The IRC server has hung up.")


asyncio.run(main(*sys.argv[1:]))
