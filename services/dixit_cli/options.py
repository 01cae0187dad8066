"""The options that say which host a command is about, and how a gateway is reached."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import platformdirs

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.ports import check_port
from dixit_gateway.settings import ANY_ORIGIN, Settings

Callback = Callable[..., Any]

# In a data folder, for commands that need a running host and so never see the store's own mark.
RESTORING = "restoring"

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True)
_NATS_FILES = {
    "creds": "A NATS credentials file.",
    "ca": "The certificate authority that signed the NATS server's certificate.",
    "cert": "A client certificate for NATS.",
    "key": "That certificate's key.",
}


@dataclass(frozen=True)
class Target:
    """`given` is the operator's own NATS, if they named one."""

    folder: Folder
    given: Server | None
    fsync: bool = True

    @property
    def replicas(self) -> int:
        return self.given.replicas if self.given else 1

    def find(self) -> Server | None:
        if self.given:
            return self.given
        host = self.folder.running()
        return host.server if host else None

    def server(self) -> Server:
        if server := self.find():
            return server
        if (self.folder.path / RESTORING).exists():
            raise SetupError(
                f"Restoring a backup into {self.folder.path} has not finished. "
                "Run `dixit-host restore` again with that file."
            )
        raise SetupError(
            f"No host is running on the data folder {self.folder.path}. "
            "Start one with `dixit-host up`, or give --data or --nats."
        )


def environment_for(server: Server) -> dict[str, str]:
    """The same options for a child process, kept off its command line."""
    files = {f"DIXIT_NATS_{name.upper()}": getattr(server, name) or "" for name in _NATS_FILES}
    return {"DIXIT_NATS": server.url, "DIXIT_REPLICAS": str(server.replicas), **files}


def target_options(command: Callback) -> Callback:
    """Adds --data and the --nats options, and passes them on as `target`."""

    @functools.wraps(command)
    def with_target(data: Path, nats: str | None, replicas: int, **rest: Any) -> Any:
        files = {name: rest.pop(f"nats_{name}") for name in _NATS_FILES}
        given = Server(nats, replicas=replicas, **files) if nats else None
        return command(target=Target(Folder(data), given), **rest)

    return with_options(
        with_target,
        click.option(
            "--data",
            envvar="DIXIT_DATA",
            show_envvar=True,
            type=click.Path(path_type=Path),
            default=lambda: platformdirs.user_data_path("dixit-host"),
            metavar="FOLDER",
            help="The data folder; by default in your user data directory.",
        ),
        click.option(
            "--nats",
            envvar="DIXIT_NATS",
            show_envvar=True,
            metavar="URL",
            help="Your own NATS, such as tls://user:password@host:4222. "
            "The variable keeps a password off the command line.",
        ),
        *(
            click.option(
                f"--nats-{name}", envvar=f"DIXIT_NATS_{name.upper()}", type=_FILE, help=help
            )
            for name, help in _NATS_FILES.items()
        ),
        click.option(
            "--replicas",
            envvar="DIXIT_REPLICAS",
            type=click.IntRange(1, 5),
            default=1,
            help="Copies of each new stream, on a NATS cluster.",
        ),
    )


def fsync_option(command: Callback) -> Callback:
    """Goes below `target_options`, and adds --no-fsync to its `target`."""

    @functools.wraps(command)
    def with_fsync(target: Target, fsync: bool | None, **rest: Any) -> Any:
        choice = os.environ.get("DIXIT_FSYNC") or "always"
        if choice not in ("always", "off"):
            raise click.UsageError("DIXIT_FSYNC can be `always` or `off`. Mend or unset it.")
        fsync = choice == "always" if fsync is None else fsync
        return command(target=replace(target, fsync=fsync), **rest)

    return click.option(
        "--fsync/--no-fsync",
        default=None,
        help="By default each move is on the disk before it is accepted. --no-fsync, or "
        "DIXIT_FSYNC=off, is for throwaway hosts: a power cut can take the last two minutes.",
    )(with_fsync)


def gateway_options(command: Callback) -> Callback:
    """Adds the gateway's options, and passes them on as `settings`."""

    @functools.wraps(command)
    def with_settings(
        host: str,
        port: int,
        public_url: str | None,
        trusted_proxy: tuple[str, ...],
        allow_origin: tuple[str, ...],
        **rest: Any,
    ) -> Any:
        limited = os.environ.get("DIXIT_RATE_LIMIT", "").lower() != "off"
        settings = Settings(host, port, public_url, trusted_proxy, limited, allow_origin)
        return command(settings=settings, **rest)

    return with_options(
        with_settings,
        click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True),
        click.option(
            "--host",
            default="127.0.0.1",
            is_flag=False,
            flag_value="0.0.0.0",
            metavar="[ADDRESS]",
            help="Serve your network too, on every address or on this one.",
        ),
        click.option(
            "--public-url",
            type=origin,
            metavar="URL",
            help="The address that players use, when a proxy stands in front.",
        ),
        click.option(
            "--trusted-proxy",
            type=_network,
            multiple=True,
            metavar="ADDRESS",
            help="An address or network whose X-Forwarded-For counts. May be repeated.",
        ),
        click.option(
            "--allow-origin",
            type=lambda text: text if text == ANY_ORIGIN else origin(text),
            multiple=True,
            metavar="URL",
            help="Another site whose pages may use the HTTP interface, or another name of this "
            "host. May be repeated. '*' lets every site read the decks and open tables.",
        ),
    )


def metrics_options(command: Callback) -> Callback:
    """Adds the metrics port's options, and passes on an address and a port as `metrics`."""

    @functools.wraps(command)
    def with_metrics(metrics_host: str, metrics_port: int | None, **rest: Any) -> Any:
        if metrics_port:
            check_port(metrics_host, metrics_port, "--metrics-port")
        return command(metrics=(metrics_host, metrics_port) if metrics_port else None, **rest)

    return with_options(
        with_metrics,
        click.option(
            "--metrics-port",
            type=click.IntRange(1, 65535),
            help="Serve /metrics for Prometheus, and /healthz, on this port.",
        ),
        click.option(
            "--metrics-host",
            default="127.0.0.1",
            show_default=True,
            metavar="ADDRESS",
            help="The address for that port, which asks for no password.",
        ),
    )


def arguments_for(settings: Settings) -> list[str]:
    arguments = [f"--host={settings.host}", f"--port={settings.port}"]
    arguments += [f"--public-url={settings.public_url}"] if settings.public_url else []
    arguments += [f"--allow-origin={site}" for site in settings.allowed_origins]
    return arguments + [f"--trusted-proxy={proxy}" for proxy in settings.trusted_proxies]


def with_options(command: Callback, *options: Callable[[Callback], Callback]) -> Callback:
    for option in reversed(options):
        command = option(command)
    return command


def origin(text: str) -> str:
    url = urlsplit(text)
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/") or url.query:
        raise ValueError("give a scheme and a host with no path, such as https://dixit.example")
    # As a browser writes it.
    usual_port = ":443" if url.scheme == "https" else ":80"
    name = url.netloc.lower().removesuffix(usual_port).encode("idna").decode()
    return f"{url.scheme}://{name}"


def _network(text: str) -> str:
    return str(ip_network(text, strict=False))
