"""Runs procmine through its command line on captures whose truth is known, and prints a table of the targets.

docs/accuracy.md describes the method. Details of every process go to standard error with --verbose.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import shared_sets, simulated_sets
from benchmarks.bench import SHARED, Bench

SHARED_PARTS = {
    "real": shared_sets.real_sets,
    "layouts": shared_sets.other_layouts,
    "planted": shared_sets.planted_sets,
    "cases": shared_sets.small_cases,
    "rough": shared_sets.roughened_payables,
    "rough-trades": shared_sets.roughened_trades,
}
SIMULATED_PARTS = {
    "no-routine": simulated_sets.no_routine,
    "open": simulated_sets.open_trades,
    "knowledge": simulated_sets.knowledge_ranges,
}
PARTS = [*SHARED_PARTS, *SIMULATED_PARTS]


@click.command()
@click.option("--only", type=click.Choice([*PARTS, "held-out"]), multiple=True, help="Run only this part.")
@click.option("--held-out", is_flag=True, help="Also run the held-out trades. Never tune on what this shows.")
@click.option("--seed", default=101, show_default=True, help="The first seed of the simulated people.")
@click.option("--seeds", default=2, type=click.IntRange(1), show_default=True, help="People per trade and style.")
@click.option("--shared", default=SHARED, type=click.Path(path_type=Path), help="The folder with data/ and tools/.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the captures and reports in this new folder.")
@click.option("--verbose", "-v", is_flag=True, help="List every process found or missed, and every fault.")
def main(
    only: tuple[str, ...], held_out: bool, seed: int, seeds: int, shared: Path, keep: Path | None, verbose: bool
) -> None:
    """Print the accuracy table. Exits 1 if a target is missed."""
    if keep and keep.exists():
        raise click.UsageError(f"{keep} exists already, and an earlier analysis could affect the result")
    chosen = {*(only or PARTS), *["held-out"] * held_out}
    if not chosen.isdisjoint(SHARED_PARTS) and not shared.is_dir():
        click.echo(f"{shared} is missing, so its data sets and checks are left out", err=True)
        chosen -= SHARED_PARTS.keys()
    parts = SHARED_PARTS | SIMULATED_PARTS | {"held-out": simulated_sets.held_out_trades}
    verdicts = []
    click.echo("| Set | Target | Measured | |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        bench = Bench((keep or Path(scratch)).resolve(), shared.resolve(), verbose, range(seed, seed + seeds))
        for result in (result for name, part in parts.items() if name in chosen for result in part(bench)):
            click.echo(result)
            verdicts.append(result.is_met)
    sys.exit(not verdicts or not all(verdicts))


if __name__ == "__main__":
    main()
