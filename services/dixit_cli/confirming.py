"""Asking before something is lost."""

import sys

import click

from dixit_adapters.plain_text import plain

yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


def will_ask(yes: bool) -> bool:
    """A script has nobody to ask, and means what it says."""
    return not yes and sys.stdin.isatty()


def confirm(loss: str) -> None:
    click.confirm(f"{plain(loss)} Go on?", abort=True, err=True)
