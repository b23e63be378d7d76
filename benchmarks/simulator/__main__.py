"""The simulator's command line."""

from itertools import cycle, islice
from pathlib import Path

import click

from benchmarks.simulator import NO_ROUTINE, STYLES, simulate, trade_names, write_person, write_team
from benchmarks.simulator.files import write_activities

OPEN = "open"


@click.command()
@click.argument("trade", type=click.Choice([OPEN, *trade_names(), NO_ROUTINE, *trade_names(held_out=True)]))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--days", default=25, type=click.IntRange(1), show_default=True, help="Weekdays, days off included.")
@click.option("--style", default="memorylane", type=click.Choice(list(STYLES)), show_default=True)
@click.option("--hours", default=6.0, type=click.FloatRange(1, 10), show_default=True, help="Screen time a day.")
@click.option("--rows", type=click.IntRange(100), help="Work quicker or slower, to get about this many rows each.")
@click.option("--people", type=click.IntRange(1), help="Write a team to OUT/captures, and its truth to OUT/truth.")
@click.option("--database", is_flag=True, help="Write a MemoryLane database, with screen text and patterns.")
@click.option("--capture-only", is_flag=True, help="For one person, write activities.csv and nothing else.")
def main(
    trade: str,
    out: Path,
    seed: int,
    days: int,
    style: str,
    hours: float,
    rows: int | None,
    people: int | None,
    database: bool,
    capture_only: bool,
) -> None:
    """Write a simulated capture of TRADE to the folder OUT. The trade "open" is a team of all the open trades."""
    if people or trade == OPEN:
        trades = trade_names() if trade == OPEN else [trade]
        team = enumerate(islice(cycle(trades), people or len(trades)), seed)
        write_team(((f"{name}-{n}", simulate(name, n, days, style, rows, hours)) for n, name in team), out, database)
    elif capture_only:
        write_activities(simulate(trade, seed, days, style, rows, hours), out)
    else:
        write_person(simulate(trade, seed, days, style, rows, hours), out, database)


if __name__ == "__main__":
    main()
