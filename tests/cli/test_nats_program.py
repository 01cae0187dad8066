"""Which server is embedded. The makers' site is a stand-in on loopback, and apt is left out."""

import hashlib
import io
import re
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dixit_bus.errors import SetupError
from dixit_cli.supervisor import nats_download, nats_program
from dixit_cli.supervisor.nats_program import find_program


def says(version):
    return f"#!/bin/sh\necho nats-server: v{version}\n".encode()


def install(folder, version):
    folder.mkdir(exist_ok=True)
    (program := folder / "nats-server").write_bytes(says(version))
    program.chmod(0o755)
    return str(program)


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.asked.append(self.path)
        if site.down:
            return self.send_error(503)
        if found := re.fullmatch(r"/download/v([\d.]+)/(nats-server-v\1-.*)\.tar\.gz", self.path):
            packed, program = io.BytesIO(), says(found[1])
            with tarfile.open(fileobj=packed, mode="w:gz") as tar:
                member = tarfile.TarInfo(f"{found[2]}/nats-server")
                member.size = len(program)
                tar.addfile(member, io.BytesIO(program))
            site.sums = f"{hashlib.sha256(packed.getvalue()).hexdigest()}  {found[2]}.tar.gz\n"
            body = packed.getvalue() + site.damage
        else:
            body = site.sums.encode()
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """A machine whose only server is 2.9.10."""
    install(tmp_path / "sbin", "2.9.10")
    monkeypatch.delenv("DIXIT_NATS_SERVER", raising=False)
    monkeypatch.setenv("PATH", f"{tmp_path / 'first'}:{tmp_path / 'second'}")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(nats_program, "_SYSTEM", str(tmp_path / "sbin"))
    monkeypatch.setattr(nats_program, "_kept", lambda: tmp_path / "cache" / "nats-server")
    monkeypatch.setattr(nats_download, "_DEBIAN", tmp_path / "not-debian")
    with ThreadingHTTPServer(("127.0.0.1", 0), Releases) as site:
        site.asked, site.damage, site.down = [], b"", False
        monkeypatch.setattr(nats_download, "RELEASES", f"http://127.0.0.1:{site.server_port}")
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield site
        site.shutdown()


def test_the_first_server_that_is_new_enough_is_taken(tmp_path, site):
    install(tmp_path / "first", "2.14.5")
    assert install(tmp_path / "second", "2.15.0") == find_program().path
    assert not site.asked


def test_hosts_that_start_together_download_once_say_so_and_keep_it(tmp_path, site, capsys):
    with ThreadPoolExecutor(4) as pool:
        (program,) = set(pool.map(lambda _: find_program(), range(4)))
    assert program == (str(tmp_path / "cache" / "nats-server"), nats_download.RELEASE)
    assert find_program() == program
    assert len(site.asked) == 2
    assert program.path in capsys.readouterr().err


def test_a_folder_from_a_later_server_gets_that_server():
    assert find_program().version == nats_download.RELEASE
    assert find_program(folder_needs=(2, 99, 3)).version == (2, 99, 3)


def test_a_download_that_fails_its_checksum_is_not_kept(tmp_path, site):
    site.damage = b"\0"
    with pytest.raises(SetupError, match="does not match its checksum"):
        find_program()
    assert [left.name for left in (tmp_path / "cache").iterdir()] == ["nats-server.lock"]


def test_with_no_download_one_line_says_what_to_install(site):
    site.down = True
    with pytest.raises(SetupError, match=r"^Install nats-server 2\.15\.0 or later .*\.$"):
        find_program()


def test_a_named_server_must_sync_and_be_no_older_than_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DIXIT_NATS_SERVER", install(tmp_path / "named", "2.10.27"))
    assert find_program().version == (2, 10, 27)
    with pytest.raises(SetupError, match=r"last wrote this data folder.* 2\.15\.1 or later"):
        find_program(folder_needs=(2, 15, 1))
    install(tmp_path / "named", "2.9.10")
    with pytest.raises(SetupError, match="cannot sync"):
        find_program()
