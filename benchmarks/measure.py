"""Time a whole command, with its peak memory and the time of each stage."""

import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

_STAGE = re.compile(r"\[ ?\d+/\d+\] (\w+)")


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # resident memory of the command and its children together, sampled five times a second
    stages: dict[str, float]  # from one progress line to the next, so each includes Dagster's bookkeeping

    def slowest_stages(self) -> str:
        ranked = sorted(self.stages.items(), key=lambda stage: -stage[1])
        return ", ".join(f"{name} {seconds:.1f}" for name, seconds in ranked)


def run(module: str, *arguments: object) -> Timing:
    marks, lines, peak = [("start-up", time.perf_counter())], [], [0]
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:

        def follow() -> None:
            for line in process.stderr:
                lines.append(line)
                if stage := _STAGE.match(line):
                    marks.append((stage[1], time.perf_counter()))

        reader = threading.Thread(target=follow)
        reader.start()
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                root = psutil.Process(process.pid)
                peak.append(sum(each.memory_info().rss for each in (root, *root.children(recursive=True))))
                process.wait(0.2)
        end = time.perf_counter()
        reader.join()
    if process.returncode:
        raise click.ClickException(f"{module} failed:\n{''.join(lines[-20:])}")
    ends = [moment for _, moment in marks[1:]] + [end]
    stages = {name: until - since for (name, since), until in zip(marks, ends, strict=True)}
    return Timing(end - marks[0][1], max(peak) / 1e6, stages)


def analyze(captures: Path, home: Path, *options: object) -> Timing:
    return run("procmine_dagster", "analyze", captures, "--client", "bench", "--home", home, *options)
