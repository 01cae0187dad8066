"""Gives the host's wheel a copy of the client and the schemas that is its own.

dixit-client puts those packages in site-packages. Were these the same files, installing either
would overwrite the other's, and removing either would break the other. So the host's lie in a
folder of their own: `dixit_cli` looks there first, and every other program last.
"""

from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OWN = "dixit_host_libraries"


class OwnClient(BuildHookInterface):
    def initialize(self, version, build_data):
        self._scratch = TemporaryDirectory()
        if version == "editable":
            return
        path_file = Path(self._scratch.name, f"{OWN}.pth")
        path_file.write_text(f"{OWN}\n")
        build_data["force_include"][str(path_file)] = path_file.name
        client = Path(self.root, "services/dixit_client")
        files = run_path(client / "hatch_build.py")["client_files"](client)
        build_data["force_include"] |= {source: f"{OWN}/{place}" for source, place in files.items()}

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
