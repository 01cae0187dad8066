"""The dixit-host command. Each subcommand is imported only when it is needed."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any, cast

import click

from dixit_adapters.plain_text import plain
from dixit_bus.errors import SetupError, Unavailable, Unreadable
from dixit_cli import commands
from dixit_cli.importing import import_without

# A trailing underscore sets a name such as `import_` apart from Python's own.
_MODULES = {found.name.rstrip("_"): found.name for found in iter_modules(commands.__path__)}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := _MODULES.get(cmd_name):
            # Our logs have plain tracebacks.
            import_without("structlog", "rich")
            return cast(
                click.Command, getattr(import_module(f"{commands.__name__}.{module}"), module)
            )
        return None

    def invoke(self, ctx: click.Context) -> Any:
        from dixit_client import RefusedError

        try:
            return super().invoke(ctx)
        except (SetupError, RefusedError, Unreadable) as error:
            raise click.ClickException(plain(str(error))) from error
        except Unavailable as error:
            raise click.ClickException(f"{error}. Try again in a moment.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dixit-host")
def main() -> None:
    """Host Dixit, the picture-and-clue card game. Begin with: dixit-host up"""
