"""The client's own wheel: small, whole, and no threat to the host's."""

import os
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
CLIENT = ROOT / "services/dixit_client"
IMPORT_ALL = """
import pkgutil, dixit_client, dixit_schemas
for package in (dixit_client, dixit_schemas):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        __import__(module.name)
"""


def build(project, target, into):
    command = [sys.executable, "-P", "-m", "hatchling", "build", "-t", target, "-d", into]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    [built] = into.iterdir()
    return built


def files_of(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def host_wheel(tmp_path_factory):
    return build(ROOT, "wheel", tmp_path_factory.mktemp("host"))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(CLIENT, "wheel", tmp_path_factory.mktemp("wheel"))


def needed_by(package):
    for requirement in map(Requirement, package.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield (library := distribution(requirement.name))
            yield from needed_by(library)


def test_it_runs_on_its_own_dependencies_and_takes_under_25_mb_with_them(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    for library in needed_by(Distribution.at(next(tmp_path.glob("*.dist-info")))):
        for name in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            if not (tmp_path / name).exists():
                (tmp_path / name).symlink_to(library.locate_file(name))
    # Without `site`, it sees this folder alone.
    subprocess.run([sys.executable, "-S", "-c", IMPORT_ALL], cwd=tmp_path, check=True)
    walk = os.walk(tmp_path, followlinks=True)
    size = sum(Path(folder, name).stat().st_size for folder, _, names in walk for name in names)
    assert 5e6 < size < 25e6


def test_its_sdist_makes_the_same_wheel(wheel, tmp_path):
    with tarfile.open(build(CLIENT, "sdist", tmp_path / "sdist")) as archive:
        archive.extractall(tmp_path / "source", filter="data")
    [source] = (tmp_path / "source").iterdir()
    assert files_of(build(source, "wheel", tmp_path / "wheel")).keys() == files_of(wheel).keys()


def test_the_host_has_the_same_code_in_other_files_so_either_can_be_removed(wheel, host_wheel):
    host, client = files_of(host_wheel), files_of(wheel)
    assert not {name.split("/")[0] for name in host} & {name.split("/")[0] for name in client}
    own = host["dixit_host_libraries.pth"].decode().strip() + "/"
    assert {name.removeprefix(own): host[name] for name in host if name.startswith(own)} == {
        name: content for name, content in client.items() if ".dist-info/" not in name
    }


def test_the_hosts_wheel_holds_both_decks_in_under_25_mb(host_wheel):
    cards = [name for name in files_of(host_wheel) if name.startswith("dixit_deck/")]
    assert sum(name.endswith(".webp") for name in cards) == 2 * 84
    assert host_wheel.stat().st_size < 25_000_000


def test_it_asks_for_the_versions_that_the_host_is_tested_with():
    host, client = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, CLIENT)
    )
    assert host["version"] == client["version"]
    assert set(client["dependencies"]) <= {
        requirement.replace("[nkeys]", "") for requirement in host["dependencies"]
    }
