"""Measure what an operator waits for: an idle sensor tick over many clients, and a dropped capture's report.

Run `python -m benchmarks.operations`. It exits with status 1 if a target is missed.
"""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import dagster as dg

from benchmarks.simulator import simulate
from benchmarks.simulator.files import write_database
from procmine_dagster.home import REPORT_NAME, Client
from procmine_dagster.operations import attempts
from procmine_dagster.orchestration.instance import open_instance
from procmine_dagster.orchestration.project import project

TICK_TARGET = 5  # times the cost of listing
REPORT_TARGET_SECONDS = 90
_CAPTURE = "start,end,app,title\n2026-03-02T09:00:00Z,2026-03-02T09:05:00Z,Excel,Budget.xlsx\n"


def list_and_stat(folder: str) -> None:
    for entry in os.scandir(folder):
        if entry.is_dir():
            list_and_stat(entry.path)
        else:
            entry.stat()


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def idle_tick(home: Path, client_count: int, repeats: int = 15) -> tuple[float, float]:
    """Median CPU seconds of a tick with nothing to do, and of listing the same files, measured in turns."""
    for number in range(client_count):
        client = Client(home, f"client-{number}")
        client.inbox.mkdir(parents=True)
        for name, text in (("capture.csv", _CAPTURE), ("client.toml", 'role = "Clerk"\n')):
            (client.inbox / name).write_text(text, encoding="utf-8")
        attempts.record(client, "captures")
    definitions = project(home)
    sensor = definitions.resolve_sensor_def("inbox")
    with open_instance(home) as instance:

        def tick() -> str | None:
            with dg.build_sensor_context(instance=instance, definitions=definitions) as context:
                result = sensor.evaluate_tick(context)
            if result.run_requests:
                raise RuntimeError("The tick was not idle.")
            return result.cursor

        while tick() != "{}":  # after a start, the sensor first reads every client's record
            pass
        pairs = [(cpu_seconds(tick), cpu_seconds(lambda: list_and_stat(str(home / "inbox")))) for _ in range(repeats)]
    ticks, listings = zip(*pairs, strict=True)
    return statistics.median(ticks), statistics.median(listings)


def drop_to_report(folder: Path) -> tuple[float, int]:
    """Wall seconds from dropping a month's MemoryLane database under `procmine ui` to its report, and its rows."""
    month = simulate("claims_handler", seed=1, days=22, style="titles", rows=10_000)
    write_database(month, folder / "capture")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client = Client(folder / "home", "month")
    command = [sys.executable, "-m", "procmine_dagster", "ui", "--home", str(client.home), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            if not (server.stdout and server.stdout.readline()):
                raise RuntimeError("procmine ui did not start.")
            started = time.monotonic()
            shutil.copyfile(folder / "capture" / "memorylane.db", client.home / "inbox" / "month.db")
            while not (client.reports / REPORT_NAME).exists():
                if time.monotonic() - started > 10 * REPORT_TARGET_SECONDS:
                    raise RuntimeError("No report was written.")
                time.sleep(0.2)
            return time.monotonic() - started, len(month.rows)
        finally:
            server.terminate()


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(["tick", "report"]), help="Measure just one of the two.")
@click.option("--clients", default=1000, show_default=True, help="Clients in the idle inbox.")
def main(only: str | None, clients: int) -> None:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        if only != "report":
            tick, listing = idle_tick(Path(folder, "idle"), clients)
            results.append(tick <= TICK_TARGET * listing)
            click.echo(
                f"Idle tick, {clients:,} clients: {tick * 1000:.0f} ms beside {listing * 1000:.0f} ms to list their "
                f"files, {tick / listing:.1f}x (target: at most {TICK_TARGET}x)"
            )
        if only != "tick":
            seconds, rows = drop_to_report(Path(folder))
            results.append(seconds <= REPORT_TARGET_SECONDS)
            click.echo(f"Drop to report, {rows:,} rows: {seconds:.0f} s (target: at most {REPORT_TARGET_SECONDS} s)")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
