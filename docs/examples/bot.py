"""A bot that joins a lobby and plays to the end: python bot.py http://localhost:8000 GAME Robin"""

import asyncio
import random
import sys
from contextlib import suppress

from dixit_client import Client, NotNowError


async def play(url: str, game: str, name: str) -> None:
    async with Client.http(url) as client:
        seat = await client.join(game, name)
        async for view in seat.turns():
            cards = random.sample(view.choices, view.task.cards)
            clue = random.choice(["Almost home", "A small miracle", "Too late"])
            # A deadline may pass while a move is on its way.
            with suppress(NotNowError):
                await seat.play(cards, clue)
        for player in (await seat.view()).players:
            print(f"{player.name}: {player.score}")


if __name__ == "__main__":
    asyncio.run(play(*sys.argv[1:]))
