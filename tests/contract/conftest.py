import json

import aiohttp
import pytest

from tests.browser.conftest import browser  # noqa: F401
from tests.contract import npm
from tests.contract.documents import ROOT, Http
from tests.support.hosts import Up, environment


@pytest.fixture(scope="session")
def up(tmp_path_factory):
    """Only the embedded server holds adapters to their credentials."""
    with Up(tmp_path_factory.mktemp("up")) as host:
        yield host


@pytest.fixture(scope="session")
def add_adapter(up):
    def add(name):
        added = up.run("adapter", "add", name, "--json")
        assert added.returncode == 0, added.stderr
        return json.loads(added.stdout)

    return add


@pytest.fixture(scope="session")
def python_adapter(add_adapter):
    return add_adapter("python")


@pytest.fixture
async def http(up):
    async with aiohttp.ClientSession() as session:
        yield Http(session, up.url)


@pytest.fixture(scope="session")
def example(add_adapter, tmp_path_factory):
    """The command and environment that run the TypeScript example, freshly built."""
    project, built = ROOT / "docs/examples/typescript", tmp_path_factory.mktemp("example")
    # Each worker runs a copy, which another's build cannot overwrite.
    with npm.installed(project):
        npm.run(project, "npm", "run", "build", "--", "--outDir", built)
    for name in ("node_modules", "package.json"):
        (built / name).symlink_to(project / name)
    adapter = add_adapter("typescript")
    url = adapter["nats"].replace("://", f"://{adapter['credentials']}@")
    return ["node", built / "main.js"], environment(NATS_URL=url)
