"""Text files as lines."""

from collections.abc import Iterator
from pathlib import Path

import chardet

from procmine_dagster.sources import limits
from procmine_dagster.sources.faults import overlong_row

# Fewer candidates make fewer wrong guesses: these are what spreadsheets and shells write.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]


def encoding_of(data: bytes) -> str:
    return chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their endings. U+2028 and the like end no line, and the NULs that a crash leaves are dropped."""
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        while line := file.readline(limits.ROW_LENGTH + 1):
            if len(line) > limits.ROW_LENGTH:
                raise overlong_row(limits.ROW_LENGTH)
            yield line.replace("\0", "").lstrip("\ufeff") or "\n"
