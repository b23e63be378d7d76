"""Reading a text in passages is only quicker: it finds what reading the whole text finds."""

import re
from pathlib import Path

import pytest

from procmine_dagster.privacy.names import find_names, may_start_name
from procmine_dagster.privacy.passages import Passages
from procmine_dagster.privacy.tokens import Tokens

LABELLED = Path(__file__).parents[2] / "benchmarks/privacy/tuning.txt"
TITLES = re.sub(r"\{[nipk]:(.+?)\}", r"\1", LABELLED.read_text(encoding="utf-8")).splitlines()


@pytest.mark.parametrize("frame", ["{}", "Viewed {} again, then left.", "Sent a note about {} - Mail | Inbox"])
def test_passages_hold_the_names_of_the_whole_text(frame):
    passages = Passages(may_start_name, lambda tokens: list(find_names(tokens)))
    for text in map(frame.format, TITLES):
        found = [(one.start + shift, one.end + shift, one.belief) for shift, one in passages.search(text.split(" "))]
        assert found == [(one.start, one.end, one.belief) for one in find_names(Tokens(text))], text


def test_a_passage_is_read_once_whatever_stands_around_it():
    read = []
    passages = Passages(may_start_name, lambda tokens: read.append(tokens.text) or [])
    for text in ("Opened the folder Anna Novak kept", "Closed one file Anna Novak made early", "Nothing was saved"):
        passages.search(text.split(" "))
    assert len(read) == 1
    assert not any("folder" in passage or "saved" in passage for passage in read)
