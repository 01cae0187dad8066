"""What every forked process has imported already."""

import gc

from dixit_cli.commands.serve import SERVICES, import_services
from dixit_cli.main import main

import_services(SERVICES)
for name in main.list_commands(None):
    main.get_command(None, name)
gc.freeze()
