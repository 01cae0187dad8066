import json
import re
import shutil
import tarfile

import aiohttp
import pytest

from tests.browser.conftest import browser  # noqa: F401
from tests.contract import npm
from tests.contract.documents import ROOT, Http
from tests.support.hosts import Up, environment


@pytest.fixture(scope="session")
def up(tmp_path_factory):
    """Only the embedded server holds adapters to their credentials."""
    with Up(tmp_path_factory.mktemp("up"), DIXIT_BOT_PACE="0") as host:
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
def packed(tmp_path_factory):
    """A project with the TypeScript client from `npm pack`, and our programs built on it."""
    client, project = ROOT / "services/typescript_client", tmp_path_factory.mktemp("typescript")
    example, modules = ROOT / "docs/examples/typescript", project / "node_modules"
    with npm.installed(client):
        npm.run(client, "npm", "pack", "--pack-destination", project)
    with tarfile.open(next(project.glob("*.tgz"))) as archive:
        archive.extractall(modules, filter="data")
    (modules / "package").rename(modules / "dixit-client")
    for name in ("ws", "@types", "undici-types"):
        (modules / name).symlink_to(client / "node_modules" / name)
    shutil.copytree(example / "src", project / "src")
    for name in ("package.json", "tsconfig.json"):
        shutil.copy(example / name, project)
    shutil.copy(ROOT / "tests/contract/following.ts", project / "src")
    [readme] = re.findall(r"```ts\n(.*?)```", (client / "README.md").read_text(), re.DOTALL)
    (project / "src/readme.ts").write_text(readme)
    npm.run(project, client / "node_modules/.bin/tsc")
    return project


@pytest.fixture(scope="session")
def example(packed, up, add_adapter):
    """The command and environment that run the TypeScript example."""
    credentials = add_adapter("typescript")["credentials"]
    variables = environment(DIXIT_URL=up.url, DIXIT_CREDENTIALS=credentials)
    return ["node", packed / "dist/main.js"], variables
