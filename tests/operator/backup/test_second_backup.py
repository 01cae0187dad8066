"""A backup of version 2. Never remake it: every later release must restore it.

Its host was restored from the first release's backup, and then gained an adapter, saved seats, and
a game with chat and a repeated `JoinGame`. The built-in deck's pictures were left out.
"""

from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from dixit_adapters import token_files
from dixit_adapters.forum.state import State
from dixit_adapters.terminal.saved_seats import SavedSeat
from dixit_client import Client
from tests.operator.backup.test_first_backup import ARCHIVED, PLAYING, rejoin
from tests.operator.hosts import cli, cli_json
from tests.support.hosts import Stack
from tests.support.waiting import PATIENCE

FILE = Path(__file__).parents[2] / "fixtures" / "backups" / "version-2.gz"
GAME = "HXAXZ6MDP9TH"


async def test_its_games_chat_seats_and_adapter_come_back_and_play_on(store, on_store, tmp_path):
    restored = await cli_json("restore", FILE, *on_store)
    counts = {"games": 7, "tournaments": 2, "clubs": 0, "decks": 1, "chat_messages": 2}
    assert restored.items() >= (counts | {"unreadable": {}, "adapters": ["discord"]}).items()
    _, url, _, folder = on_store
    assert token_files.load(folder / "forum.json", State).game == GAME
    seat = token_files.load(folder / "seats" / f"{GAME}-1.json", SavedSeat)

    client = Client.on(store, "tests", patience=PATIENCE)
    with closing(Stack(SimpleNamespace(url=url), tmp_path, ("game", "deck", "scoring"))):
        assert [p.score for p in (await client.view(ARCHIVED)).players] == [3, 5, 0, 0]
        view = await client.view(GAME, seat.token)
        assert (view.you, view.phase, view.number) == ("p1", "vote", 16)
        assert [(m.number, m.text) for m in await client.chat(PLAYING)] == [(1, "Back in a minute")]
        again = await client.say(GAME, "À demain 🌙", seat.token, id="goodnight")
        assert await client.chat(GAME) == [again] and again.number == 1798590479218
        assert (await (await rejoin(client, GAME)).finish()).winners
    assert (await cli("verify", GAME, *on_store)).exit_code == 0
