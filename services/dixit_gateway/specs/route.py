"""How an HTTP route is described."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Query:
    name: str
    kind: Any
    description: str
    required: bool = False


@dataclass(frozen=True)
class Route:
    """`answer` and `body` are each a type, or the media types of a file.

    `caller` is `anyone`, `token` (one counts, if given), `organiser` or `adapter`.
    """

    name: str
    method_and_path: str
    summary: str
    answer: Any
    body: Any = None
    query: tuple[Query, ...] = ()
    caller: Literal["anyone", "token", "organiser", "adapter"] = "anyone"
