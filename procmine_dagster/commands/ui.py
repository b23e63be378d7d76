"""`procmine ui`."""

from pathlib import Path

import click

from procmine_dagster.commands.options import home_option


@click.command("ui")
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True, help="The port, on loopback.")
@home_option
def command(port: int, home: Path) -> None:
    """Start Dagster's UI, and analyse whatever is dropped into the inbox.

    It listens on this machine only and has no login. Stop it with Ctrl-C.
    """
    from procmine_dagster.orchestration.server import serve

    click.echo("Starting Dagster...", err=True)
    serve(home, port, lambda url: click.echo(f"procmine is at {url}\nDrop captures into {home / 'inbox'}"))
