"""`procmine status`."""

from pathlib import Path

import click

from procmine_dagster.commands.options import home_option


@click.command("status")
@click.argument("names", nargs=-1, metavar="[CLIENT]...")
@home_option
def command(names: tuple[str, ...], home: Path) -> None:
    """List clients with their last run, gates and headline."""
    from procmine_dagster.orchestration.status import status_lines

    for line in status_lines(home, names):
        click.echo(line)
