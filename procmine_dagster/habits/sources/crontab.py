"""Crontabs, read only to learn what already runs by itself."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from procmine_dagster.habits.sources.model import DAMAGED, Event
from procmine_dagster.habits.sources.shells import decoded

_NAMES = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat"
JOB = re.compile(
    rf"\s*(?:@(?:reboot|yearly|annually|monthly|weekly|daily|midnight|hourly)\s+"
    rf"|(?:[\d*,/~-]+\s+){{3}}(?:(?:[\d*,/~-]|{_NAMES})+\s+){{2}})(?=\S)",
    re.IGNORECASE,
)
NOT_A_JOB = re.compile(r"\s*(?:#|$|\w+\s*=)")


def read(lines: Iterable[bytes], set_aside: Counter[str]) -> Iterator[Event]:
    """Each job's command. A system crontab's user name stays in front, since only the file's place tells it apart."""
    for number, line in decoded(lines, set_aside):
        if job := JOB.match(line):
            command = re.split(r"(?<!\\)%", line[job.end() :])[0].replace("\\%", "%")
            yield Event("crontab", "scheduled", number, command.strip())
        elif not NOT_A_JOB.match(line):
            set_aside[DAMAGED] += 1
