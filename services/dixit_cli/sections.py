"""A group whose help lists its subcommands under headings."""

from collections.abc import Mapping, Sequence
from typing import Any

import click


class Sections(click.Group):
    def __init__(self, sections: Mapping[str, Sequence[click.Command]], **rest: Any) -> None:
        super().__init__(commands=[x for section in sections.values() for x in section], **rest)
        self._sections = sections

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in self._sections.items():
            with formatter.section(title):
                formatter.write_dl([(f"{x.name:<14}", x.get_short_help_str(62)) for x in commands])
