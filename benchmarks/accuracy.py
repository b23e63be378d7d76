"""Runs procmine through its command line on captures whose truth is known, and prints a table of the targets.

docs/accuracy.md describes the method. Details of every process go to standard error with --verbose.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.scoring import Score, read_labels, read_ledger, score
from benchmarks.simulator import NO_ROUTINE, STYLES, simulate, trade_names, write_team

SHARED = Path(__file__).resolve().parents[2] / "shared"
PLANTED_SETS = {"payables": "memorylane.db", "marketing": "memorylane.db", "payables-titles": "activities.csv"}
CATEGORY_SETS = ("payables", "marketing")
LABELLED_SETS = {
    "awt": ("Europe/Amsterdam", {"case_b3_f1": 0.82, "process_b3_f1": 0.55}),
    "leno": ("UTC", {"process_ari": 0.90, "case_start_f1": 0.90}),
}
RECOVERY_TARGET = "all found, none false, runs and minutes within 10%"
CATEGORY_SHARE = 10 / 13
RANGE_SHARE, RANGE_PROCESSES = 0.8, 100


class Result(NamedTuple):
    subject: str
    target: str
    measured: str
    is_met: bool


@dataclass(frozen=True)
class Bench:
    home: Path
    shared: Path
    verbose: bool

    def analyze(self, client: str, capture: Path, *options: str) -> tuple[list[Path], Path]:
        """The reports, and the file of assignments."""
        click.echo(f"analyzing {client}", err=True)
        assignments = self.home / f"{client}.csv"
        self._procmine("analyze", capture, "--client", client, *options)
        self._procmine("export", client, "assignments", "--out", assignments)
        return sorted((self.home / "reports" / client).glob("process-analysis*.md")), assignments

    def _procmine(self, *arguments: str | Path) -> None:
        command = [sys.executable, "-m", "procmine_dagster", *arguments, "--home", self.home]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise click.ClickException(f"procmine {arguments[0]} failed:\n{done.stderr[-2000:]}")

    def tool(self, name: str, *arguments: str | Path) -> tuple[list[str], bool]:
        """The lines that an outside check printed, and whether it passed."""
        command = [sys.executable, "-B", self.shared / "tools" / name, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        if not done.stdout:
            raise click.ClickException(f"{name} failed:\n{done.stderr[-2000:]}")
        return done.stdout.splitlines(), done.returncode == 0

    def faults(self, report: Path, truth: Path) -> list[str]:
        faults = self.tool("check_ledger.py", report, "--capture", truth)[0][:-1]
        self.tell(truth.name, [f"FAULT  {fault}" for fault in faults])
        return faults

    def tell(self, subject: str, lines: list[str]) -> None:
        for line in lines if self.verbose else []:
            click.echo(f"  {subject}: {line}", err=True)

    def score(self, truth: Path, processes: list[dict], assigned: dict[str, str]) -> Score:
        result = score(truth, processes, assigned)
        self.tell(truth.name, [*map(str, result.matches), *(f"FALSE  {name!r}" for name in result.false)])
        return result


def shared_sets(bench: Bench) -> Iterator[Result]:
    faults, for_categories = [], Score([], [])
    for name, file in PLANTED_SETS.items():
        folder = bench.shared / "data" / name
        zone = json.loads((folder / "planted.json").read_text(encoding="utf-8"))["timezone"]
        (report,), assignments = bench.analyze(name, folder / file, "--timezone", zone)
        lines, passed = bench.tool("recover.py", folder, report, assignments)
        yield Result(name, RECOVERY_TARGET, lines[-1], passed)
        faults += bench.faults(report, folder)
        result = bench.score(folder, read_ledger(report)["processes"], read_labels(assignments))
        if name in CATEGORY_SETS:
            for_categories += result
    for name, (zone, targets) in LABELLED_SETS.items():
        folder = bench.shared / "data" / name
        (report,), assignments = bench.analyze(name, folder / "activities.csv", "--timezone", zone)
        lines, _ = bench.tool("score.py", folder / "truth.csv", folder / "activities.csv", assignments)
        measured = {metric: float(value) for metric, value in map(str.split, lines)}
        for metric, least in targets.items():
            yield Result(
                f"{name} (real)", f"{metric} ≥ {least:.2f}", f"{measured[metric]:.3f}", measured[metric] >= least
            )
        faults += bench.faults(report, folder)
    yield categories(" and ".join(CATEGORY_SETS), for_categories)
    yield audit("all five sets", faults)


def simulated_team(bench: Bench, label: str, trades: list[str], seeds: range) -> tuple[dict[str, Score], list[str]]:
    """Analyze every trade in both styles as one team. Gives the score of each style, and the audit's faults."""
    folder = bench.home / "simulated" / label
    people = {f"{trade}-{style}-{seed}": (trade, seed, style) for trade in trades for style in STYLES for seed in seeds}
    write_team(((name, simulate(t, seed, style=style)) for name, (t, seed, style) in people.items()), folder, True)
    reports, assignments = bench.analyze(label, folder / "captures")
    if len(reports) != len(people):
        raise click.ClickException(f"{len(people)} people gave {len(reports)} reports")
    assigned = read_labels(assignments)
    # Reports name people by role only, so each is traced to its person through a row that it cites.
    owners = {row: name for name in people for row in read_labels(folder / "truth" / name / "truth.csv")}
    listed, faults = {}, []
    for report in reports:
        ledger = read_ledger(report)
        cited = [row for process in ledger["processes"] for row in process["frequency"]["evidence"]]
        cited += [row for entry in ledger["reasoning_log"] for row in entry["evidence"]]
        if cited:
            listed[owners[cited[0]]] = ledger["processes"]
        if cited and bench.shared.is_dir():
            faults += bench.faults(report, folder / "truth" / owners[cited[0]])
    scores = dict.fromkeys(STYLES, Score([], []))
    for name, (_, _, style) in people.items():
        scores[style] += bench.score(folder / "truth" / name, listed.get(name, []), assigned)
    return scores, faults


def simulated_trades(bench: Bench, seeds: range, held_out: bool) -> Iterator[Result]:
    label = "held-out" if held_out else "open"
    scores, faults = simulated_team(bench, label, trade_names(held_out), seeds)
    for style, result in scores.items():
        yield Result(f"{label} trades, {style}", RECOVERY_TARGET, str(result), result.is_met)
    together = sum(scores.values(), Score([], []))
    yield categories(f"{label} trades", together)
    yield ranges(f"{label} trades", together, least_processes=1 if held_out else RANGE_PROCESSES)
    if bench.shared.is_dir():
        yield audit(f"{label} trades", faults)


def no_routine(bench: Bench, seeds: range) -> Iterator[Result]:
    scores, _ = simulated_team(bench, "no-routine", [NO_ROUTINE], seeds)
    false = sum(len(result.false) for result in scores.values())
    measured = f"{false} to automate in {len(seeds) * len(STYLES)} captures"
    yield Result("a person with no routine", "nothing to automate", measured, not false)


def categories(subject: str, result: Score) -> Result:
    right, planted = sum(match.has_category for match in result.matches), len(result.matches)
    target = f"planted category for ≥ {CATEGORY_SHARE:.0%}"
    return Result(subject, target, f"{right} of {planted}", right / planted >= CATEGORY_SHARE)


def ranges(subject: str, result: Score, least_processes: int) -> Result:
    """A missed process has no range: it is left out here, and counts against recovery."""
    ranged = [match for match in result.matches if match.hours]
    inside = sum(match.is_in_range for match in ranged)
    share = inside / max(1, len(ranged))
    width = median([(m.hours["high"] - m.hours["low"]) / m.planted["yearly_hours"] for m in ranged] or [0])
    target = f"true yearly hours in range for ≥ {RANGE_SHARE:.0%}"
    target += f" of {least_processes} or more" if least_processes > 1 else ""
    measured = f"{inside} of {len(ranged)} ({share:.0%}), median width {width:.0%} of the true hours"
    return Result(subject, target, measured, share >= RANGE_SHARE and len(ranged) >= least_processes)


def audit(subject: str, faults: list[str]) -> Result:
    return Result(subject, "no faults in `check_ledger.py`", f"{len(faults)} faults", not faults)


@click.command()
@click.option("--only", type=click.Choice(["shared", "open", "no-routine"]), multiple=True, help="Run only this part.")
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
    parts = set(only or ("shared", "open", "no-routine"))
    if "shared" in parts and not shared.is_dir():
        click.echo(f"{shared} is missing, so its data sets and checks are left out", err=True)
        parts.remove("shared")
    chosen = range(seed, seed + seeds)
    with TemporaryDirectory() as scratch:
        bench = Bench((keep or Path(scratch)).resolve(), shared.resolve(), verbose)
        results = [
            *(shared_sets(bench) if "shared" in parts else ()),
            *(no_routine(bench, chosen) if "no-routine" in parts else ()),
            *(simulated_trades(bench, chosen, held_out=False) if "open" in parts else ()),
            *(simulated_trades(bench, chosen, held_out=True) if held_out else ()),
        ]
    click.echo("| Set | Target | Measured | |\n|---|---|---|---|")
    for result in results:
        click.echo(
            f"| {result.subject} | {result.target} | {result.measured} | {'met' if result.is_met else 'missed'} |"
        )
    sys.exit(not results or not all(result.is_met for result in results))


if __name__ == "__main__":
    main()
