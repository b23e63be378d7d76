"""JSON and JSON Lines: a tracker's own document, or any list of records."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from pydantic_core import from_json

from procmine_dagster.sources import activitywatch, limits, memorylane_json
from procmine_dagster.sources.faults import Damaged, NotACapture, OverLimit, overlong_row
from procmine_dagster.sources.headers import Header, find_header
from procmine_dagster.sources.model import ReadOptions
from procmine_dagster.sources.reading import Reading
from procmine_dagster.sources.table import BrokenRecord, as_text, read_table

_RECORDS_SAMPLED = 1_000
_LIST_NAMES = ("activities", "entries", "events", "rows", "records", "items", "data", "results")
_NESTED_FIELDS = ("data", "content", "window", "activity", "fields", "properties")


def is_json(head: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*([\[\]{"\d]|$)|\{\s*$)', head)) and not re.match(r"\s*\[\d.*\] *\w", head)


def is_json_lines(head: str) -> bool:
    """Whether the second line opens a record of its own."""
    return bool(re.match(r"\s*\{[^\r\n]*[^\s,\[:{]\s*[\r\n]\s*\{", head.replace("\0", "")))


def starts_like_capture(head: str) -> bool:
    if is_json_lines(head):
        return _keys([_parse_line(line) for line in re.split(r"[\r\n]", head)]) is not None
    try:
        document = from_json(re.sub(r"(?i)\\ud[89a-f]", "", head), allow_partial=True)  # it rejects half an emoji
    except ValueError:
        return find_header(list(dict.fromkeys(re.findall(r'"(\w{1,40})"\s*:', head)))) is not None
    return _is_tracker_document(document) or _keys(_find_records(document) or []) is not None


def read_json_lines(lines: Iterable[str], options: ReadOptions) -> Reading:
    return _read_records((_parse_line(line) for line in lines if line.strip()), "JSON Lines", options)


def read_json(text: str, options: ReadOptions) -> Reading:
    try:
        document = _parse(text)
    except ValueError as error:
        line = f" (the fault is on line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise Damaged(f"JSON file{line}") from None
    del text
    if activitywatch.is_export(document):
        return activitywatch.read_export(document)
    if memorylane_json.is_pattern_list(document):
        return memorylane_json.read_patterns(document)
    records = _find_records(document)
    if records is None:
        raise NotACapture("is JSON without a list of activities")
    reading = _read_records(iter(records), "JSON", memorylane_json.with_pull_zone(document, options))
    return memorylane_json.describe(reading, document, records)


def _is_tracker_document(document: Any) -> bool:
    tests = (activitywatch.is_export, memorylane_json.is_pattern_list, memorylane_json.is_timeline)
    return any(test(document) for test in tests)


def _parse(text: str) -> Any:
    openings = text.count("[") + text.count("{")
    if text.count(",") + 2 * openings > limits.JSON_VALUES:  # a list or an object takes the memory of several values
        raise OverLimit(limits.JSON_VALUES, "values in one JSON document", "Export a shorter period, or the database.")
    too_deep = OverLimit(limits.JSON_DEPTH, "levels of nesting", "Export it as a plain list of records.")
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    level = [document] if openings > limits.JSON_DEPTH and isinstance(document, dict | list) else []
    for _ in range(limits.JSON_DEPTH):
        if not level:
            break
        values = chain.from_iterable(item.values() if isinstance(item, dict) else item for item in level)
        level = [value for value in values if type(value) in (dict, list)]
    if level:
        raise too_deep
    return document


def _parse_line(line: str) -> Any:
    try:
        return _parse(line)
    except ValueError:
        return None


def _find_records(document: Any, depth: int = 2) -> list[Any] | None:
    """The document itself, a list that it wraps, or a single record."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or depth < 0:
        return None
    for name in sorted(document, key=lambda name: (name.lower() not in _LIST_NAMES, name)):
        value = document[name]
        records = _find_records(value, depth - 1) if isinstance(value, list) or name.lower() in _LIST_NAMES else None
        if records is not None and (_keys(records) or (records == [] and name.lower() in _LIST_NAMES)):
            return records
    return [document] if _keys([document]) else None


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    for name in _NESTED_FIELDS:
        if isinstance(record.get(name), dict):
            record = record[name] | {key: value for key, value in record.items() if key != name}
    return record


def _keys(records: Sequence[Any]) -> list[str] | None:
    """The keys of the first records, if together they describe a capture."""
    sample = (_flat(record) for record in records[:_RECORDS_SAMPLED] if isinstance(record, dict))
    keys = list(islice(dict.fromkeys(chain.from_iterable(sample)), 1_000))
    return keys if find_header(keys) else None


def _read_records(records: Iterator[Any], kind: str, options: ReadOptions) -> Reading:
    sample = list(islice(records, _RECORDS_SAMPLED))
    keys = _keys(sample) if sample else ["start", "app"]
    if keys is None:
        raise NotACapture("is JSON whose records have no start time with an app or title")
    if sample and isinstance(sample[0], dict) and sample[0].keys() == {"id", "timestamp", "duration", "data"}:
        keys.remove("id")  # events from ActivityWatch's API, whose ids are local row numbers
    reading = read_table(_as_table(chain(sample, records), keys), kind, options)
    is_memorylane = {"startTimestamp", "endTimestamp", "appName"} <= set(keys)
    return replace(reading, format="MemoryLane command-line JSON") if is_memorylane else reading


def _as_table(records: Iterable[Any], keys: list[str]) -> Iterator[Sequence[str]]:
    """Records as rows under a header. Records may spell a key in different ways, or add one later in the file."""
    header = find_header(keys)
    assert header is not None
    columns = {role: keys[place] for role, place in header.places.items()}
    if not header.activitywatch_bucket:
        columns = {role: role for role in ("activity_id", "title", "url", "summary", "screen_text")} | columns

    @lru_cache(maxsize=_RECORDS_SAMPLED)
    def layout(names: tuple[str, ...]) -> list[str]:
        own = find_header(names) or Header(names, {}, {}, ())
        same = (role for role in own.places if own.units.get(role, "") == header.units.get(role, ""))
        spelt = {role: names[own.places[role]] for role in same}
        return [key if key in names else spelt.get(role, key) for role, key in columns.items()]

    yield list(columns.values())
    for record in records:
        if not isinstance(record, dict):
            yield BrokenRecord([], "unreadable record")
            continue
        record = _flat(record)
        cells = [value if type(value) is str else as_text(value) for value in map(record.get, layout(tuple(record)))]
        if sum(map(len, cells)) > limits.ROW_LENGTH:
            raise overlong_row(limits.ROW_LENGTH)
        yield cells
