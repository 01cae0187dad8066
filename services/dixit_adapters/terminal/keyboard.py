"""Reading lines while the game goes on above them."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.patch_stdout import patch_stdout

from dixit_adapters.terminal.typed_commands import HELP


class Watched(Protocol):
    def moment(self) -> object:
        """Differs whenever the same number would mean another move."""

    def status(self) -> str: ...


@dataclass(frozen=True)
class Line:
    """`moment` is the game's when the first key was pressed."""

    text: str
    moment: object


Keyboard = Callable[[Watched], AsyncIterator[Line]]


@contextmanager
def keyboard() -> Iterator[Keyboard]:
    if sys.stdin.isatty() and sys.stdout.isatty():
        with patch_stdout(raw=True):
            yield _edited
    else:
        yield _piped


async def _edited(game: Watched) -> AsyncIterator[Line]:
    words = [usage.split()[0] for usage in HELP if usage.startswith("/")]
    session = PromptSession[str](
        "> ",
        bottom_toolbar=game.status,
        refresh_interval=0.5,
        completer=WordCompleter(words, sentence=True),
        complete_while_typing=False,
        reserve_space_for_menu=0,
    )
    began: list[object] = []

    def note_start(buffer: Buffer) -> None:
        began[:] = (began or [game.moment()]) if buffer.text else []

    session.default_buffer.on_text_changed += note_start
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            began.clear()
            text = await session.prompt_async(handle_sigint=False)
            yield Line(text, began[0] if began else game.moment())


async def _piped(game: Watched) -> AsyncIterator[Line]:
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def read() -> None:
        # Unbuffered, because Python cannot exit while a thread holds a buffer's lock.
        with open(0, "rb", buffering=0, closefd=False) as piped, suppress(RuntimeError):
            for line in piped:
                loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace"))
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (text := await lines.get()) is not None:
        yield Line(text, game.moment())
