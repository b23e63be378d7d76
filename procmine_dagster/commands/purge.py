"""`procmine purge`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from procmine_dagster.commands.options import home_option
from procmine_dagster.errors import InputError
from procmine_dagster.wording import counted

if TYPE_CHECKING:
    from procmine_dagster.home.client import Client


@click.command("purge")
@click.argument("name", metavar="CLIENT")
@click.option("--person", metavar="NAME_OR_ROLE", help="Remove only this person of a team, and analyse the rest again.")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
@home_option
def command(name: str, person: str | None, yes: bool, home: Path) -> None:
    """Remove everything held on a client, or on one of its people, for good.

    That is its inbox, warehouse, reports and Dagster history. Files outside the home are not touched.
    """
    from procmine_dagster.home.client import Client
    from procmine_dagster.operations import client_files, locks
    from procmine_dagster.orchestration import purge

    client = Client(home, name)
    if person is not None and client_files.held_paths(client):
        _purge_person(client, person, yes)
        return
    held = [str(path) for path in client_files.held_paths(client)]
    if (count := purge.run_count(client)) is not None:
        held.append(f"its partition and {counted(count, 'run')} in Dagster's history")
    if not held or person is not None:
        raise InputError(f"There is no client {name} in this home. Check the name and --home.")
    listed = "".join(f"\n  {item}" for item in held)
    if not yes:
        click.confirm(f"This removes, for good:{listed}\nPurge {name}?", abort=True, err=True)
    if locks.is_in_use(client):
        click.echo(f"Waiting for the run of {name} to end...", err=True)
    purge.purge(client)
    click.echo(f"Purged {name}:{listed}")


def _purge_person(client: "Client", wanted: str, is_confirmed: bool) -> None:
    from procmine_dagster.operations import person_purge
    from procmine_dagster.operations.summary import outcome
    from procmine_dagster.orchestration import purge
    from procmine_dagster.orchestration.launch import launch

    leaver = person_purge.find(client, wanted)
    held = [
        *map(str, leaver.paths),
        "their rows, settings, decisions and reports, earlier ones too",
        "the roll-ups and exports that count them",
        f"all of {client.name}'s runs in Dagster's history",
    ]
    listed, who = "".join(f"\n  {item}" for item in held), leaver.role or leaver.name
    if not is_confirmed:
        click.confirm(f"This removes, for good:{listed}\nPurge {who} from {client.name}?", abort=True, err=True)
    purge.purge_person(client, wanted)
    click.echo(f"Purged {who} from {client.name}:{listed}", err=bool(leaver.colleagues))
    if leaver.colleagues:
        launch("analyze", client)
        click.echo(outcome(client))
