"""How many requests may wait at once: in all, from one adapter, and for one game."""

from collections import Counter

from dixit_schemas.subjects import WEB

IN_ALL = 4_000
FOR_ONE_GAME = 300
FROM_ONE_ADAPTER = 1_000
# The gateway speaks for everyone who has no credentials, and limits each of them itself.
FROM_THE_WEB = 3_000


class Fairness:
    """Nobody can take every place, so a flood is refused while other tables play on."""

    def __init__(self) -> None:
        self._in_all = 0
        self._waiting = Counter[str]()

    def enter(self, adapter: str, game: str | None) -> bool:
        share = FROM_THE_WEB if adapter == WEB else FROM_ONE_ADAPTER
        if self._in_all >= IN_ALL or self._waiting[adapter] >= share:
            return False
        if game and self._waiting[f".{game}"] >= FOR_ONE_GAME:
            return False
        self._count(adapter, game, 1)
        return True

    def leave(self, adapter: str, game: str | None) -> None:
        self._count(adapter, game, -1)

    def _count(self, adapter: str, game: str | None, change: int) -> None:
        self._in_all += change
        for name in (adapter, f".{game}") if game else (adapter,):
            if count := self._waiting[name] + change:
                self._waiting[name] = count
            else:
                del self._waiting[name]
