"""Whether a client's file has changed: known by its content, with the file system's stamp as a shortcut."""

import hashlib
import os
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from procmine_dagster.errors import InputError
from procmine_dagster.sources.limits import FILE_BYTES

_COARSEST_CLOCK_NS = 2 * 10**9  # of a file system: a change this soon after another may leave the stamp as it was


class Stamp(NamedTuple):
    """What can be known without opening a file. A copy can fake the time of modification, but not that of change."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, stat: os.stat_result) -> "Stamp":
        return cls(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)


class Fingerprint(NamedTuple):
    size: int
    times: str
    digest: str  # of the content; empty for a file that is too large to be read at all


def fingerprint(path: Path, known: Fingerprint | None = None) -> Fingerprint:
    """The file is read unless its stamp is still that of the `known` fingerprint."""
    stamp = Stamp.of(path.stat())
    times = f"{stamp.modified_ns} {stamp.changed_ns}"
    if known and (known.size, known.times) == (stamp.size, times):
        return known
    if stamp.size > FILE_BYTES:
        return Fingerprint(stamp.size, times, "")
    is_settled = time.time_ns() - stamp.changed_ns > _COARSEST_CLOCK_NS
    try:
        return Fingerprint(stamp.size, times, _remembered_digest(path, stamp) if is_settled else _digest(path))
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}. Check the file.") from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


@lru_cache(maxsize=4096)
def _remembered_digest(path: Path, _stamp: Stamp) -> str:
    """A run asks for each file's fingerprint several times."""
    return _digest(path)


def with_log(path: Path) -> list[Path]:
    """A file and, for a database in use, the write-ahead log that holds its newest rows."""
    log = Path(f"{path}-wal")
    return [path, log] if log.is_file() and log.stat().st_size else [path]


def content_digest(path: Path) -> str:
    """Touching, moving or copying a capture leaves this as it is."""
    return "".join(fingerprint(part).digest for part in with_log(path))
