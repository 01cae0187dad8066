"""dixit-host in this process, which is far cheaper than in one of its own."""

import asyncio
import json

from click.testing import CliRunner

from dixit_cli.main import main


class Command:
    def __init__(self, **variables):
        self.variables = {name: value and str(value) for name, value in variables.items()}

    async def __call__(self, *arguments, input=None, code=0):
        """In a thread, because a command runs an event loop of its own."""
        result = await asyncio.to_thread(
            CliRunner().invoke,
            main,
            list(map(str, arguments)),
            input=input,
            env=self.variables,
            catch_exceptions=False,
        )
        assert code in (None, result.exit_code), result.output
        return result

    async def json(self, *arguments, **options):
        return json.loads((await self(*arguments, "--json", **options)).stdout)

    async def error(self, *arguments, **options):
        return (await self(*arguments, code=1, **options)).stderr
