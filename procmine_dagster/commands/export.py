"""`procmine export`."""

from pathlib import Path

import click

from procmine_dagster.commands.options import home_option


@click.command("export")
@click.argument("name", metavar="CLIENT")
@click.argument("kind", type=click.Choice(["assignments"], case_sensitive=False))
@click.option("--out", required=True, type=click.Path(path_type=Path), help="Where to write it.")
@home_option
def command(name: str, kind: str, out: Path, home: Path) -> None:
    """Write a client's analysis in another format."""
    from procmine_dagster import markup
    from procmine_dagster.home import Client, write_files
    from procmine_dagster.pipeline import queries, warehouse

    with warehouse.connect(Client(home, name)) as connection:
        rows = connection.execute(queries.query("reports/assignments")).df()
    write_files({out: rows.map(markup.spreadsheet_cell).to_csv(index=False)})
