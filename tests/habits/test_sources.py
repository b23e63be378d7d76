import json
import sqlite3
import zipfile
from contextlib import closing

import pyarrow
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from procmine_dagster.errors import InputError
from procmine_dagster.habits.sources import is_history, read_histories
from tests.habits.histories import MONDAY, jsonl, said


@pytest.fixture
def read(tmp_path):
    def read(*contents, name="history.jsonl"):
        paths = []
        for number, content in enumerate(contents):
            (tmp_path / str(number)).mkdir(exist_ok=True)
            paths.append(tmp_path / str(number) / name)
            paths[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
            assert is_history(paths[-1])
        return read_histories(paths)

    return read


def typed(history):
    return [(event.kind, event.text) for event in history.events]


def texts(history):
    return [event.text for event in history.events]


def test_only_what_a_person_typed_is_a_request(read):
    records = [
        said([{"type": "tool_result", "content": "output"}]),
        said("Warmup", isSidechain=True),
        said("from a teammate", teamName="a"),
        said("Caveat", isMeta=True),
        said("Summary so far", isCompactSummary=True),
        said("A task ended", origin={"kind": "task-notification"}),
        said("<local-command-stdout>ok</local-command-stdout>"),
        said("[Request interrupted by user]"),
        said("<command-message>x</command-message><command-name>/review</command-name><command-args>7</command-args>"),
        said("<bash-input> make test</bash-input>"),
        said([{"type": "text", "text": "<ide_selection>a</ide_selection>"}, {"type": "text", "text": "Rename it"}]),
        said("<system-reminder>x</system-reminder>\nWhat does <bash-input> mean?"),
        {"type": "queue-operation", "operation": "enqueue", "content": "Rename it"},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And the docs"}},
        {"type": "queue-operation", "operation": "remove", "content": "And the docs"},
    ]
    assert typed(read(jsonl(records))) == [
        ("slash", "/review 7"),
        ("command", "make test"),
        ("request", "Rename it"),
        ("request", "What does <bash-input> mean?"),
        ("request", "And the docs"),
    ]


def test_a_branched_conversation_counts_once(read):
    def reply(tool_id):
        block = {"type": "tool_use", "id": tool_id, "name": "Bash", "input": {"command": tool_id}}
        return said([block], MONDAY + 20, kind="assistant") | {"message": {"id": "m", "content": [block]}}

    branch = jsonl([said("Deploy it", uuid="u"), reply("a"), reply("b")])
    fork = jsonl([said("Deploy it", uuid="new", forkedFrom={"messageUuid": "u"})])
    history = read(branch, branch, branch, fork)
    assert typed(history) == [("request", "Deploy it"), ("tool", "a"), ("tool", "b")]
    assert history.events[0].seconds == 20


def test_a_line_separator_inside_a_record_is_not_a_line_end(read):
    history = read(jsonl([said("one\u2028two"), said("three")]))
    assert [(event.line, event.text) for event in history.events] == [(1, "one\u2028two"), (2, "three")]
    assert not history.set_aside


def test_damage_after_a_crash_is_skipped_and_counted(read):
    good = jsonl([said("first")]), json.dumps(said("second"))
    history = read(f'{good[0]}{{"type": "user", "mess\n{good[1]}{chr(0) * 9000}\n{chr(0) * 50}')
    assert texts(history) == ["first", "second"]
    assert history.set_aside == {"damaged": 2}


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "text", "tool_use", "\ud800"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["type", "text", "content", "name"]), inner),
    max_leaves=6,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["message", "timestamp", "origin", "uuid", "sessionId"]), json_values, st.booleans())
def test_a_record_of_any_shape_costs_only_itself(read, field, value, is_reply):
    odd = json.dumps(said("odd", kind="assistant" if is_reply else "user") | {field: value})
    assert texts(read(f"{odd}\n{jsonl([said('kept', MONDAY + 5)])}"))[-1] == "kept"


def test_codex_takes_each_prompt_once_and_the_log_fills_gaps(read):
    def line(kind, **payload):
        return {"timestamp": "2025-03-03T09:00:00Z", "type": kind, "payload": payload}

    def model_input(text):
        return line("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])

    rollout = [
        line("session_meta", id="a", source="cli"),
        model_input("<environment_context>x</environment_context>"),
        model_input("List the files"),
        line("event_msg", type="user_message", message="Open tabs\n## My request for Codex:\nList the files"),
        line("response_item", type="function_call", name="shell", arguments='{"command": ["bash", "-lc", "ls -a"]}'),
    ]
    log = [{"session_id": "a", "ts": MONDAY, "text": text} for text in ("List the files", "Only in the log")]
    subagent = [line("session_meta", id="b", source={"subagent": {}}), model_input("Explore")]
    old = [line("session_meta", id="c"), model_input("# AGENTS.md instructions for x"), model_input("Old style")]
    history = read(*map(jsonl, (log, rollout, subagent, old)))
    assert texts(history) == ["Only in the log", "List the files", "ls -a", "Old style"]


def test_a_compressed_rollout_is_read(tmp_path):
    with pyarrow.output_stream(tmp_path / "a.jsonl.zst", compression="zstd") as file:
        file.write(jsonl([{"session_id": "a", "ts": MONDAY, "text": "Hello"}]).encode())
    assert texts(read_histories([tmp_path / "a.jsonl.zst"])) == ["Hello"]


def chatgpt(prompt, name="c"):
    def node(parent, parts, kind="text"):
        message = {"author": {"role": "user"}, "content": {"content_type": kind, "parts": parts}}
        return {"parent": parent, "message": message}

    mapping = {
        "root": {"parent": None, "message": None},
        "context": node("root", ["My instructions"], "user_editable_context"),
        "first": node("context", ["A draft"]),
        "second": node("context", [{"content_type": "image_asset_pointer"}, prompt], "multimodal_text"),
    }
    return {"id": name, "title": None, "mapping": mapping, "current_node": "second"}


def test_a_split_chatgpt_export_gives_the_visible_thread_and_no_invented_time(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("user.json", "not even JSON")
        archive.writestr("conversations-000.json", json.dumps([chatgpt("One", "a")]))
        archive.writestr("conversations-001.json", json.dumps([chatgpt("Two", "b")]))
    history = read_histories([tmp_path / "export.zip"])
    assert [(event.text, event.at) for event in history.events] == [("One", None), ("Two", None)]
    assert history.events[1].file == "export.zip/conversations-001.json"


@pytest.mark.parametrize("wrap", [lambda c: [c], lambda c: {"conversations": [c]}, lambda c: c])
@pytest.mark.parametrize("current", ["second", "gone"])
def test_every_wrapping_of_a_chatgpt_export_gives_the_same(read, wrap, current):
    export = json.dumps(wrap(chatgpt("Héllo") | {"current_node": current}), indent=1, ensure_ascii=False)
    assert texts(read("\ufeff" + export, name="chats.json")) == ["Héllo"]


def test_an_export_keeps_the_conversations_around_bad_text_and_before_a_cut(read):
    export = json.dumps(
        [chatgpt("half \ud83d an emoji", "a"), chatgpt("low \udc00", "b"), chatgpt("Next", "c"), chatgpt("Cut")]
    )
    history = read(export[:-40], name="conversations.json")
    assert len(history.events) == 3
    assert (history.events[2].text, history.set_aside) == ("Next", {"damaged": 1})


def test_a_conversation_with_an_unknown_role_is_counted_not_dropped_silently(read):
    history = read(json.dumps([chatgpt("Hello")]).replace('"user"', '"USER"'), name="conversations.json")
    assert (history.events, history.set_aside) == ([], {"damaged": 1})


def test_claude_ai_takes_blocks_or_text_and_the_latest_edit(read):
    def message(name, parent, minute, sender="human", **fields):
        at = f"2025-03-03T09:0{minute}:00Z"
        return {"uuid": name, "parent_message_uuid": parent, "sender": sender, "created_at": at, **fields}

    messages = [
        message("a", "root", 0, text="Both", content=[{"type": "text", "text": "Both"}]),
        message("b", "a", 2, "assistant", text="Answer"),
        message("c", "b", 3, text="Typo"),
        message("d", "b", 4, text="Edited", content=[]),
    ]
    history = read(json.dumps([{"uuid": "x", "chat_messages": messages}]), name="conversations.json")
    assert [(event.text, event.seconds) for event in history.events] == [("Both", 120), ("Edited", None)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("h", b": 1740992400:3;for i in 1 2; do\\\necho $i\\\ndone\n", [("for i in 1 2; do\necho $i\ndone", MONDAY)]),
        ("h", b": 1740992400:0;echo \xe6\x83\xb7\xa5 \\\\ \nls\n", [("echo 日 \\\\", MONDAY), ("ls", None)]),
        ("h", b"#1740992400\ncat <<EOF\nhi\nEOF\n\n", [("cat <<EOF\nhi\nEOF", MONDAY)]),
        ("h", b"old\n#1740992400\nmake\nunstamped\n", [("old", None), ("make", MONDAY), ("unstamped", None)]),
        ("h", b"- cmd: printf 'a\\\\nb: #c'\\nend\n  when: 1740992400\n", [("printf 'a\\nb: #c'\nend", MONDAY)]),
        ("h.txt", b"   17  ls\n   18  git pull\n", [("ls", None), ("git pull", None)]),
        ("h", b"2025-03-03 09:00:05 make\n2025-03-03 09:00:00 ls\n", [("ls", MONDAY), ("make", MONDAY + 5)]),
        ("ConsoleHost_history.txt", b"Get-Item `\r\n  -Path a\r\n", [("Get-Item \n  -Path a", None)]),
        (".bash_history", b"frobnicate --all\n\n", [("frobnicate --all", None)]),
        ("jobs", b"MAILTO=x\n# note\n0 9 * * Mon date +\\%F%input\n@daily b\n", [("date +%F", None), ("b", None)]),
    ],
)
def test_shell_formats(read, name, content, expected):
    assert [(event.text, event.at) for event in read(content, name=name).events] == expected


def test_a_backup_of_a_history_adds_nothing_but_repeats_within_it_stay(read):
    assert texts(read("make\nmake\n", "make\nmake\nls\n", name=".bash_history")) == ["make", "make", "ls"]


def test_atuin_leaves_out_agents_deletions_and_invented_times(tmp_path):
    second = 10**9
    rows = [(MONDAY * second + n * 10**6, -1, f"imported {n}", "unknown", None, None) for n in range(3)]
    rows += [
        ((MONDAY + 50) * second, 2 * second, "make", "/a", None, 1),
        ((MONDAY + 60) * second, 1, "by an agent", "/a", None, 2),
        ((MONDAY + 70) * second, 1, "deleted", "/a", 1, 1),
    ]
    with closing(sqlite3.connect(tmp_path / "history.db")) as database, database:
        database.execute("create table history (timestamp, duration, command, cwd, deleted_at, author_kind)")
        database.executemany("insert into history values (?, ?, ?, ?, ?, ?)", rows)
    events = read_histories([tmp_path / "history.db"]).events
    assert [(event.at, event.seconds) for event in events] == [(None, None)] * 3 + [(MONDAY + 50, 2)]


@pytest.mark.parametrize(
    "content",
    [
        b"timestamp,app,title\n2025-03-03 09:00:00,Excel,Budget\n",
        b'{"buckets": {}}',
        b'{"app": "Excel", "timestamp": 1}\n',
        b"Notes from Monday\nWe met and talked.\n",
        b"#!/bin/sh\ncd /tmp\nls\n",
        b"\x89PNG\r\n\x1a\n\0\0\0",
        b"PK\x03\x04 cut short",
        b"SQLite format 3\0 cut short",
        "app,title\nExcel,Budget\n".encode("utf-16"),
        b"",
    ],
)
def test_anything_else_is_refused_by_name(tmp_path, content):
    (tmp_path / "other.txt").write_bytes(content)
    assert not is_history(tmp_path / "other.txt")
    with pytest.raises(InputError, match=r"other\.txt"):
        read_histories([tmp_path / "other.txt"])


def test_a_history_redirected_by_powershell_is_read(tmp_path):
    (tmp_path / "saved.txt").write_bytes("Get-ChildItem Café\r\ngit pull\r\n".encode("utf-16"))
    assert [event.text for event in read_histories([tmp_path / "saved.txt"]).events] == [
        "Get-ChildItem Café",
        "git pull",
    ]


def test_a_claude_ai_conversation_with_an_unknown_sender_is_counted(tmp_path):
    export = [{"chat_messages": [{"sender": sender, "text": "Hello"}]} for sender in ("human", "visitor")]
    (tmp_path / "conversations.json").write_text(json.dumps(export))
    history = read_histories([tmp_path / "conversations.json"])
    assert (len(history.events), history.set_aside) == (1, {"damaged": 1})


def test_a_missing_file_or_a_folder_is_no_history(tmp_path):
    assert not is_history(tmp_path)
    assert not is_history(tmp_path / "gone")
