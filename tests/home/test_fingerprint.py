import os
import time

import pytest

from procmine_dagster.home import fingerprint
from procmine_dagster.home.fingerprint import content_digest


@pytest.fixture
def reads(monkeypatch):
    read, digest = [], fingerprint._digest
    monkeypatch.setattr(fingerprint, "_digest", lambda path: read.append(path) or digest(path))
    return read


def test_a_file_that_has_just_changed_is_read_every_time(tmp_path, reads):
    path = tmp_path / "capture.csv"
    digests = set()
    for text in "abc":
        path.write_text(text)
        digests |= {content_digest(path), content_digest(path)}

    assert (len(digests), len(reads)) == (3, 6)


def test_a_settled_file_is_read_once_until_it_changes(tmp_path, reads, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 2**63)
    path = tmp_path / "capture.csv"
    path.write_text("a")
    first = content_digest(path)
    assert (content_digest(path), len(reads)) == (first, 1)

    path.write_text("b")
    os.utime(path, (1, 1))

    assert content_digest(path) != first
