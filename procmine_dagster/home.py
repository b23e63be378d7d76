"""Where things live in a procmine home, and how files get there safely."""

import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from procmine_dagster.errors import InputError

CLIENT_NAME = re.compile(r"[^\W_](?:[\w.& -]{0,62}\w)?")
REPORT_NAME = "process-analysis.md"


@dataclass(frozen=True)
class Client:
    """One client's folders. The name becomes a file name and a partition key, so it is checked here."""

    home: Path
    name: str

    def __post_init__(self) -> None:
        if not CLIENT_NAME.fullmatch(self.name) or ".." in self.name:
            raise InputError(
                f"{self.name[:80]!r} is not a valid client name. Use up to 64 letters, digits, spaces, dots, hyphens "
                "and underscores, with a letter or digit at each end."
            )

    @property
    def inbox(self) -> Path:
        return self.home / "inbox" / self.name

    @property
    def warehouse_folder(self) -> Path:
        return self.home / "warehouses" / self.name

    @property
    def warehouse(self) -> Path:
        return self.warehouse_folder / "warehouse.duckdb"

    @property
    def reports(self) -> Path:
        return self.home / "reports" / self.name

    def lock(self) -> BaseFileLock:
        """The lock that gives one process the client at a time. It is re-entrant and dies with its holder."""
        return FileLock(private_folder(self.warehouse_folder) / "lock", mode=0o600, is_singleton=True)

    def pseudonym_key(self) -> bytes:
        """The client's secret for pseudonyms, made on first use."""
        path = self.warehouse_folder / "pseudonym.key"
        if not path.exists():
            write_files({path: os.urandom(32).hex()})
        return bytes.fromhex(path.read_text(encoding="ascii"))


def private_folder(path: Path) -> Path:
    """Make a folder that only its owner can enter."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_files(contents: Mapping[Path, str]) -> None:
    """Replace files, each atomically and none before all are on disk, so a kill or a full disk leaves them whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in contents.items():
            private_folder(path.parent)
            handle, name = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
            drafts[path] = Path(name)
            with os.fdopen(handle, "w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
