"""After the server's `-ERR`, nats-py never reconnects."""

import signal
from contextlib import closing

from tests.support.hosts import Stack
from tests.support.nats import LocalNats
from tests.support.waiting import PATIENCE


def test_services_whose_credentials_end_exit_so_that_they_are_restarted(tmp_path, capfd):
    config = tmp_path / "nats.conf"
    config.write_text("authorization { users: [{user: host, password: first}] }")
    with closing(LocalNats(tmp_path / "nats", "-c", config)) as nats:
        url = nats.url.replace("//", "//host:first@")
        with closing(Stack(nats, tmp_path, DIXIT_NATS=url)) as host:
            host.wait_until_ready()
            config.write_text("authorization { users: [{user: host, password: second}] }")
            nats.process.send_signal(signal.SIGHUP)
            assert [process.wait(PATIENCE) for process in host.processes.values()] == [1] * 4
    assert capfd.readouterr().err.count("NATS has closed the connection") == 4
