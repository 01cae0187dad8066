"""Packs this folder as `dixit_client`, with the schemas, which only an sdist holds inside it."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def client_files(here: Path) -> dict[str, str]:
    """Where each file or folder goes in a wheel."""
    in_sdist = (here / "PKG-INFO").exists()
    schemas = here / "dixit_schemas" if in_sdist else here.parents[1] / "schemas/dixit_schemas"
    packages = (found.parent for found in here.glob("*/__init__.py"))
    parts = {*here.glob("*.py"), here / "py.typed", *packages} - {here / "hatch_build.py", schemas}
    return {str(part): f"dixit_client/{part.name}" for part in parts} | {str(schemas): schemas.name}


class WithSchemas(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("To edit the client in place, install all of dixit-host with -e.")
        files = client_files(Path(self.root))
        if self.target_name == "sdist":
            files = {source: place for source, place in files.items() if place == "dixit_schemas"}
        build_data["force_include"] |= files
