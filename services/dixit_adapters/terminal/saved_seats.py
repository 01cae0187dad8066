"""Finding one's seat again, or a new one."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from dixit_adapters import token_files
from dixit_client import Client, RefusedError, new_token
from dixit_schemas.commands import CreateGame, JoinGame
from dixit_schemas.ids import GameId, key_of
from dixit_schemas.names import name_key
from dixit_schemas.replies import Reason

_MOST_RECENT = 20
_ONLY_WATCH = (Reason.ALREADY_STARTED, Reason.TABLE_FULL, Reason.GAME_OVER, Reason.REMOVED)


class SavedSeat(Struct, frozen=True):
    """`url` is None for the host of this data folder."""

    game: GameId
    name: str
    token: str
    url: str | None


@dataclass(frozen=True)
class Seats:
    """A file for each seat, so that several people can play from one account."""

    folder: Path
    url: str | None

    def kept(self, game: GameId | None, name: str | None) -> list[SavedSeat]:
        """The latest first. A token goes only to the host that it was made for."""
        files = sorted(self.folder.glob(f"{game or '*'}-*.json"), key=lambda f: -f.stat().st_mtime)
        return [
            seat
            for seat in filter(None, (token_files.load(file, SavedSeat) for file in files))
            if seat.url == self.url and (name is None or name_key(name) == name_key(seat.name))
        ]

    async def unfinished(self, client: Client, name: str | None) -> SavedSeat | None:
        for seat in self.kept(None, name)[:_MOST_RECENT]:
            try:
                view = await client.view(seat.game, seat.token)
            except RefusedError as error:
                if error.code == Reason.NO_SUCH_GAME:
                    continue
                raise
            if view.you and not view.ending:
                return seat
        return None

    async def create(self, client: Client, table: CreateGame, name: str) -> SavedSeat:
        token = new_token()
        return SavedSeat((await client.create(table, token)).game, name, token, self.url)

    def at(self, game: GameId, name: str) -> SavedSeat:
        return next(iter(self.kept(game, name)), None) or SavedSeat(
            game, name, new_token(), self.url
        )

    async def sit(self, client: Client, seat: SavedSeat) -> str | None:
        """Returns why one can only watch, if so. The token is saved before it is sent."""
        view = await client.view(seat.game, seat.token)
        file = self.folder / f"{seat.game}-{key_of(seat.token)[:8]}.json"
        token_files.save(file, seat)
        try:
            if view.you is None:
                await client.send(seat.game, JoinGame(seat.name), seat.token)
        except RefusedError as error:
            if not (error.retryable or view.you_own):
                file.unlink()
            if error.code not in _ONLY_WATCH:
                raise
            return str(error)
        return None
