"""Accuracy on the people of this project's own simulator. It shares our assumptions, so it only guards against loss."""

from collections.abc import Iterator

import click

from benchmarks.bench import RECOVERY_TARGET, Bench, Result, audit, categories, ranges
from benchmarks.knowledge_work import measure
from benchmarks.scoring import Score, read_labels, read_ledger
from benchmarks.simulator import NO_ROUTINE, STYLES, simulate, trade_names, write_team

RANGE_PROCESSES = 100


def _team(bench: Bench, label: str, trades: list[str]) -> tuple[dict[str, Score], list[str]]:
    """Analyze every trade in both styles as one team. Gives the score of each style, and the audit's faults."""
    folder = bench.home / "simulated" / label
    people = {
        f"{trade}-{style}-{seed}": (trade, seed, style) for trade in trades for style in STYLES for seed in bench.seeds
    }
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


def open_trades(bench: Bench) -> Iterator[Result]:
    return _trades(bench, held_out=False)


def held_out_trades(bench: Bench) -> Iterator[Result]:
    return _trades(bench, held_out=True)


def _trades(bench: Bench, held_out: bool) -> Iterator[Result]:
    label = "held-out" if held_out else "open"
    scores, faults = _team(bench, label, trade_names(held_out))
    for style, result in scores.items():
        yield Result(f"{label} trades, {style}", RECOVERY_TARGET, str(result), result.is_met)
    together = sum(scores.values(), Score([], []))
    yield categories(f"{label} trades", together)
    yield ranges(f"{label} trades", together, least_processes=1 if held_out else RANGE_PROCESSES)
    if bench.shared.is_dir():
        yield audit(f"{label} trades", faults)


def knowledge_ranges(bench: Bench) -> Iterator[Result]:
    yield ranges("knowledge work", measure(bench)[0], least_processes=1)


def no_routine(bench: Bench) -> Iterator[Result]:
    scores, _ = _team(bench, "no-routine", [NO_ROUTINE])
    false = sum(len(result.false) for result in scores.values())
    measured = f"{false} to automate in {len(bench.seeds) * len(STYLES)} captures"
    yield Result("a person with no routine", "nothing to automate", measured, not false)
