"""Text files as lines."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet

from procmine_dagster.sources import limits
from procmine_dagster.sources.faults import overlong_row

# Fewer candidates make fewer wrong guesses: these are what spreadsheets and shells write.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]


def encoding_of(data: bytes) -> str:
    guess = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    return _single_byte_page(data) if codecs.lookup(guess).name in ("cp1251", "cp1252") else guess


def _single_byte_page(data: bytes) -> str:
    """Letter statistics fail on a table that is mostly times and English, so go by where the other letters stand."""
    runs = [match[0] for match in islice(re.finditer(rb"[\x80-\xff]+", data), 100_000)]
    high = b"".join(runs)
    if 2 * sum(len(run) for run in runs if len(run) > 3) > len(high):  # whole words of them
        return "cp1251"

    def count(letters: str) -> int:
        return sum(map(high.count, letters.encode("cp1250")))

    # Read as Western, ř and ě are ø and ì, which no language there uses beside á, í, ý or ú; ł is ³.
    central = count("šžťľą") + min(count("řě"), count("áíýú")) + min(count("ł"), count("óęż"))
    return "cp1250" if 10 * central > len(high) + 5 else "cp1252"


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their endings. U+2028 and the like end no line, and the NULs that a crash leaves are dropped."""
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        while line := file.readline(limits.ROW_LENGTH + 1):
            if len(line) > limits.ROW_LENGTH:
                raise overlong_row(limits.ROW_LENGTH)
            yield line.replace("\0", "").lstrip("\ufeff") or "\n"
