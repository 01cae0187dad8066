"""How many requests may wait at once: in all, from one adapter, and for one game."""

from dixit_schemas.subjects import WEB

IN_ALL = 4_000
FOR_ONE_GAME = 300
FROM_ONE_ADAPTER = 1_000
# The gateway speaks for everyone who has no credentials, and limits each of them itself.
FROM_THE_WEB = 3_000


class Backpressure:
    """Nobody can take every place, so a flood is refused while other tables play on."""

    def __init__(self) -> None:
        self._in_all = 0
        self._from: dict[str, int] = {}
        self._for: dict[str, int] = {}

    def enter(self, adapter: str, game: str | None) -> bool:
        sent = self._from.get(adapter, 0)
        if self._in_all >= IN_ALL or sent >= (FROM_THE_WEB if adapter == WEB else FROM_ONE_ADAPTER):
            return False
        if game:
            if (waiting := self._for.get(game, 0)) >= FOR_ONE_GAME:
                return False
            self._for[game] = waiting + 1
        self._from[adapter] = sent + 1
        self._in_all += 1
        return True

    def leave(self, adapter: str, game: str | None) -> None:
        self._in_all -= 1
        if sent := self._from.pop(adapter) - 1:
            self._from[adapter] = sent
        if game and (waiting := self._for.pop(game) - 1):
            self._for[game] = waiting
