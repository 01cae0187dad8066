"""Finding one's seat again, or a new one."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from dixit_cli.adapters import private
from dixit_cli.adapters.words import name_key
from dixit_client import Client, RefusedError, new_token
from dixit_schemas.commands import CreateGame, JoinGame
from dixit_schemas.ids import GameId, key_of
from dixit_schemas.replies import Reason

_MOST_RECENT = 20
_ONLY_WATCH = (Reason.ALREADY_STARTED, Reason.TABLE_FULL, Reason.GAME_OVER, Reason.REMOVED)


class Seat(Struct, frozen=True):
    """`url` is None for the host of this data folder."""

    game: GameId
    name: str
    token: str
    url: str | None


@dataclass(frozen=True)
class Seats:
    """A file for each seat, so that several people can play from one account."""

    folder: Path
    client: Client
    url: str | None

    def keep(self, seat: Seat) -> Seat:
        private.save(self._file(seat), seat)
        return seat

    def kept(self, game: GameId | None, name: str | None) -> list[Seat]:
        """The latest first."""
        files = sorted(self.folder.glob(f"{game or '*'}-*.json"), key=lambda f: -f.stat().st_mtime)
        return [
            seat
            for seat in filter(None, (private.load(file, Seat) for file in files))
            if (game or seat.url == self.url)
            and (name is None or name_key(name) == name_key(seat.name))
        ]

    async def unfinished(self, name: str | None) -> Seat | None:
        for seat in self.kept(None, name)[:_MOST_RECENT]:
            try:
                view = await self.client.view(seat.game, seat.token)
            except RefusedError as error:
                if error.code == Reason.NO_SUCH_GAME:
                    continue
                raise
            if view.you and not view.ending:
                return seat
        return None

    async def create(self, table: CreateGame, name: str) -> Seat:
        token = new_token()
        return self.keep(Seat((await self.client.create(table, token)).game, name, token, self.url))

    def new(self, game: GameId, name: str) -> Seat:
        return Seat(game, name, new_token(), self.url)

    async def sit(self, seat: Seat) -> str | None:
        """Returns why one can only watch, if so. The token is saved before it is sent."""
        view = await self.client.view(seat.game, seat.token)
        self.keep(seat)
        try:
            if view.you is None:
                await self.client.send(seat.game, JoinGame(seat.name), seat.token)
        except RefusedError as error:
            if not error.retryable and (not view.you_own or error.code not in _ONLY_WATCH):
                self._file(seat).unlink()
            if error.code not in _ONLY_WATCH:
                raise
            return str(error)
        return None

    def _file(self, seat: Seat) -> Path:
        return self.folder / f"{seat.game}-{key_of(seat.token)[:8]}.json"
