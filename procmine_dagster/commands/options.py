"""Options that several commands share."""

from pathlib import Path

import click

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    envvar="PROCMINE_HOME",
    default="data",
    help="Folder of the inbox, warehouses and reports. Default: PROCMINE_HOME, else ./data.",
)
