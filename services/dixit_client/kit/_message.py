"""What the kit gives an adapter to show."""

from datetime import datetime
from typing import Self

from msgspec import Struct
from msgspec.structs import replace


class Heading(Struct, frozen=True):
    text: str


class Bullets(Struct, frozen=True):
    items: tuple[str, ...]


class Picture(Struct, frozen=True):
    """Numbered cards as one JPEG. `description` is its alt text, and `captions` the same as a list.

    The address holds no token, but that of a hand names its cards.
    """

    url: str
    title: str
    description: str
    captions: Bullets


class Option(Struct, frozen=True):
    """A card or a player: people know it by `number`, and `Kit.choose` takes its `value`."""

    number: int
    value: str
    label: str


class Choice(Struct, frozen=True):
    """Something to do: a button, or a menu of `fewest` to `most` of the `options`.

    `id` is short, holds no secret, and still works after a restart. With `text`, ask for a text
    under that label too. With `red_card`, ask for a second option under that label, which may be
    the same as the first. Labels are in no markup.
    """

    id: str
    action: str
    label: str
    options: tuple[Option, ...] = ()
    fewest: int = 0
    most: int = 0
    text: str | None = None
    red_card: str | None = None


Block = str | Heading | Bullets | Picture


class Message(Struct, frozen=True):
    """A `Markup` turns it into text.

    `kind` is `lobby`, `clue`, `submit`, `vote`, `ended`, `result`, `news` or `roster` for a post,
    and `hand`, `link`, `moved`, `done`, `help` or `refusal` for one person. `key` has 24 characters
    and is the same whenever this message is made again. A post was not sent before its `time`.
    `awaited` are the channel's users whose move it is.
    """

    kind: str
    blocks: tuple[Block, ...]
    choices: tuple[Choice, ...] = ()
    awaited: tuple[str, ...] = ()
    key: str = ""
    time: datetime | None = None

    @classmethod
    def of(cls, kind: str, *blocks: Block | None) -> Self:
        return cls(kind, ()).plus(*blocks)

    def plus(self, *blocks: Block | None) -> Self:
        return replace(self, blocks=(*self.blocks, *filter(None, blocks)))

    @property
    def picture(self) -> Picture | None:
        return next((block for block in self.blocks if isinstance(block, Picture)), None)

    @property
    def secret(self) -> bool:
        """Whether nobody but its one reader may see it."""
        return self.kind in ("hand", "link", "moved")
