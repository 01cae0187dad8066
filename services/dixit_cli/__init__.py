"""The dixit-host command."""

import sys
from pathlib import Path

# An installed host runs on its own copy of the client, whichever dixit-client is beside it.
if (_own := Path(__file__).parents[1] / "dixit_host_libraries").is_dir():
    sys.path.insert(0, str(_own))
