"""Bad, foreign and oversized files."""

import gzip
import io
import json
import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procmine_dagster.errors import InputError
from procmine_dagster.sources import is_capture, limits
from tests.sources.builders import (
    bucket,
    event,
    kept,
    read,
    some_rows,
    table_of,
    write_activitywatch,
    write_csv,
    write_database,
    write_json,
    write_memorylane,
)

ROWS = some_rows(40)


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    header, *body = table_of(ROWS)
    book = openpyxl.Workbook()
    for record in [header, *body]:
        book.active.append(record)
    book.save(folder / "xlsx")
    write_memorylane(folder / "db", ROWS)
    write_csv(folder / "csv", ROWS)
    write_json(folder / "json", [dict(zip(header, record, strict=True)) for record in body])
    write_activitywatch(folder / "buckets", bucket("window", [event(n, 1, app="Mail", title="A") for n in range(9)]))
    found = {path.name: path.read_bytes() for path in folder.iterdir()}
    return found | {"gz": gzip.compress(found["db"], mtime=0), "zip": zipped({"memorylane.db": found["db"]})}


def refusal(folder, data):
    (path := folder / "sent.bin").write_bytes(data)
    with pytest.raises(InputError) as raised:
        read(path)
    message = str(raised.value)
    assert message.startswith("sent.bin ") and "\n" not in message and "secret" not in message
    return message


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path, cause in [(tmp_path / "gone.db", "gone.db does not exist"), (tmp_path, "is not a file")]:
        assert not is_capture(path)
        with pytest.raises(InputError, match=cause):
            read(path)


@pytest.mark.parametrize("kind", ["db", "zip", "gz", "json", "buckets", "xlsx"])
@pytest.mark.parametrize("share", [0.5, 0.999])
def test_a_truncated_file_is_noticed_and_refused(tmp_path, samples, kind, share):
    assert "truncated" in refusal(tmp_path, samples[kind][: int(len(samples[kind]) * share)])
    assert is_capture(tmp_path / "sent.bin")


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b" \r\n",
        b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        b"secret,amount\n1,2\n",
        b"The secret columns are id,start,end,app,title and more.",
        b'{"secret": 1}',
        b"[1, 2]",
        b'{"type": "user", "timestamp": "2026-03-16T09:00:00Z", "message": "secret"}\n' * 2,
        b"\xd0\xcf\x11\xe0" + bytes(600),
        zipped({"conversations.json": '[{"title": "secret", "create_time": 1, "mapping": {}}]'}),
        gzip.compress(b"secret"),
    ],
    ids=range(11),
)
def test_an_empty_or_foreign_file_is_refused(tmp_path, data):
    assert ("is empty" if not data.strip() else "Give a capture from") in refusal(tmp_path, data)
    assert not is_capture(tmp_path / "sent.bin")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("start,app\nsecret,Mail\n", "no usable row"),
        ("start,app\n2026-03-16,secret\n", "without a time of day"),
        ("start,app\n09:00,secret\n", "without dates"),
        ("start,app\n1.77367E+12,secret\n", "rounded"),
        ("start,app,App\n1773666330,secret,b\n", "two columns"),
        ("start,app,user\n1773666330,a,secret\n1773666331,a,other\n", "several people"),
        ('start,app\n1773666330,"secret', "inside a quoted cell"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, text, cause):
    assert cause in refusal(tmp_path, text.encode())


def test_a_view_is_never_run(tmp_path):
    path = write_database(tmp_path / "m.db", {"notes(text)": []})
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(
            "create view activities(id, start_timestamp, end_timestamp, app_name) as "
            "with recursive endless(n) as (select 1 union all select n + 1 from endless) select n, n, n, n from endless"
        )
    assert not is_capture(path)
    assert "some other program" in refusal(tmp_path, path.read_bytes())


def test_archive_entries_stay_inside_a_folder_that_is_removed(tmp_path, samples, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    path = tmp_path / "a.zip"
    path.write_bytes(zipped({"../../out.db": samples["db"], str(tmp_path / "absolute.csv"): samples["csv"]}))
    assert kept(read(path)) == ROWS
    assert sorted(tmp_path.rglob("*")) == [path, scratch]


def test_a_damaged_capture_inside_an_archive_is_not_skipped(tmp_path, samples):
    message = refusal(tmp_path, zipped({"a.csv": samples["csv"], "b.db": samples["db"][:5_000]}))
    assert "holds b.db, which is a truncated" in message


@pytest.mark.parametrize(
    ("limit", "value", "kinds"),
    [
        ("FILE_BYTES", 100, "db zip csv"),
        ("TEXT_FILE_BYTES", 100, "csv json xlsx"),
        ("UNPACKED_BYTES", 100, "zip gz xlsx"),
        ("ARCHIVE_ENTRIES", 0, "zip"),
        ("ROWS", 8, "db csv json xlsx buckets"),
        ("TEXT_BYTES", 100, "db csv json xlsx buckets"),
        ("JSON_VALUES", 20, "json buckets"),
        ("ROW_LENGTH", 100, "db csv json xlsx"),
    ],
)
def test_each_limit_holds(tmp_path, samples, monkeypatch, limit, value, kinds):
    monkeypatch.setattr(limits, limit, value)
    for kind in kinds.split():
        assert "over the limit" in refusal(tmp_path, samples[kind])


def test_bombs_and_deep_nesting_are_refused(tmp_path, samples, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_RATIO_FROM_BYTES", 100_000)
    assert "times its own size" in refusal(tmp_path, gzip.compress(bytes(3_000_000)))
    assert "times its own size" in refusal(tmp_path, zipped({"a": bytes(3_000_000)}))
    assert "inside one another" in refusal(tmp_path, gzip.compress(zipped({"a": samples["gz"]})))
    for depth in (100, 100_000):
        assert "nesting" in refusal(tmp_path, b"[" * depth + b"]" * depth)


def test_a_huge_value_in_a_database_is_refused(tmp_path):
    path = write_memorylane(tmp_path / "m.db", [ROWS[0]._replace(screen_text=bytes(2_000_000))])
    assert "in one row" in refusal(tmp_path, path.read_bytes())


@pytest.mark.parametrize("kind", ["db", "zip", "gz", "csv", "json", "buckets", "xlsx"])
@settings(max_examples=12)
@given(st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=4))
def test_damage_anywhere_gives_rows_or_a_message(tmp_path_factory, samples, kind, changes):
    data = bytearray(samples[kind])
    for place, byte in changes:
        data[int(place * len(data))] = byte
    (path := tmp_path_factory.mktemp("damage") / "a").write_bytes(data)
    assert is_capture(path) in (True, False)
    with suppress(InputError):
        assert all(row.end is None or row.end >= row.start for row in kept(read(path)))


@given(
    st.recursive(
        st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["currentwindow", "1773666330", ""]),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(
                st.sampled_from(["buckets", "events", "type", "data", "timestamp", "duration", "app", "procmine_pull"]),
                inner,
            )
        ),
    )
)
def test_any_json_gives_rows_or_a_message(tmp_path_factory, document):
    (path := tmp_path_factory.mktemp("json") / "a").write_text(json.dumps(document))
    assert is_capture(path) in (True, False)
    with suppress(InputError):
        capture = read(path)
        assert len(capture.rows) == sum(source.rows_read for source in capture.sources)
