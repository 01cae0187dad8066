"""dixit-host with the append guard off, to prove that the checker can fail. Never host with it."""

from dixit_bus.jetstream.stream import Stream
from dixit_cli.main import main

_guarded = Stream.append


async def _unguarded(self: Stream, subject: str, data: bytes, after: int | None = None) -> int:
    return await _guarded(self, subject, data)


if __name__ == "__main__":
    Stream.append = _unguarded  # type: ignore[method-assign]
    main()
