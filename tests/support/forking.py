"""Services as real processes, forked from one that has imported the libraries already.

Importing is most of a service's start, and the tests start hundreds.
"""

import multiprocessing
import os
import sys
from multiprocessing.reduction import DupFd

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["__main__", __name__, "tests.support.preloaded"])


class _Descriptor:
    def __init__(self, number):
        self._number = number

    def __reduce__(self):
        return _detach, (DupFd(self._number),)


def _detach(shared):
    return shared.detach()


def _main(arguments, variables, streams):
    from dixit_cli.main import main

    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    os.environ.clear()
    os.environ.update(variables)
    main(arguments, prog_name="dixit-host")


class Forked(_CONTEXT.Process):
    """`dixit-host ARGUMENTS`, started at once."""

    def __init__(self, arguments, variables, stderr=2, stdout=1, stdin=0):
        streams = [_Descriptor(number) for number in (stdin, stdout, stderr)]
        super().__init__(target=_main, args=([*map(str, arguments)], variables, streams))
        self.start()

    def poll(self):
        return self.exitcode

    def send_signal(self, number):
        if self.exitcode is None:
            os.kill(self.pid, number)

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode
