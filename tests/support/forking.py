"""Services as real processes, forked from one that has imported the libraries already.

Importing is most of a service's start, and the tests start hundreds.
"""

import multiprocessing
import os
import sys
from multiprocessing.reduction import DupFd

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    ["__main__", __name__, "aiohttp.web", "dixit_bus.runtime.process", "dixit_cli.commands.serve"]
)


class _Descriptor:
    def __init__(self, number):
        self._number = number

    def __reduce__(self):
        return _detach, (DupFd(self._number),)


def _detach(shared):
    return shared.detach()


def _main(arguments, variables, stderr):
    from dixit_cli.main import main

    os.dup2(stderr, sys.stderr.fileno())
    os.environ.clear()
    os.environ.update(variables)
    main(arguments, prog_name="dixit-host")


class Forked(_CONTEXT.Process):
    """`dixit-host ARGUMENTS`, started at once."""

    def __init__(self, arguments, variables, stderr=2):
        super().__init__(target=_main, args=(arguments, variables, _Descriptor(stderr)))
        self.start()

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode
