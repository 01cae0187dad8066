"""Keeps the files under schemas/. Run it from the repository's root: python -m infra.contract"""

import click

from infra.contract import files
from infra.contract.compatibility import breaks


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
def write() -> None:
    """Generate the documents from the Structs."""
    for path in files.write(files.PUBLISHED, files.generate()):
        click.echo(f"Wrote {path}")


@main.command()
def check() -> None:
    """Fail if the documents are stale, or if the code breaks what was released."""
    stale = [f"{name} is stale. Run: python -m infra.contract write" for name in files.stale()]
    _fail_on(stale + breaks(files.released(), files.generate()))
    click.echo("The documents are current, and nothing that was released is broken.")


@main.command()
@click.option("--breaking", is_flag=True, help="Go ahead although released clients or logs break.")
def baseline(breaking: bool) -> None:
    """At a release: keep today's contract as the one that later changes must honour."""
    documents = files.generate()
    if not breaking:
        _fail_on(breaks(files.released(), documents))
    for path in files.write(files.PUBLISHED, documents) + files.release(documents):
        click.echo(f"Wrote {path}")


def _fail_on(faults: list[str]) -> None:
    if faults:
        raise click.ClickException("\n".join(["", *faults]))


if __name__ == "__main__":
    main()
