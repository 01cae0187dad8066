"""What the person at the keyboard can get wrong."""

import click

from dixit_adapters.plain_text import plain


class MistakeError(click.ClickException):
    """The message says what to do instead."""

    def __init__(self, message: str) -> None:
        super().__init__(plain(message))
