"""Codex CLI rollouts and prompt logs. A rollout stores each prompt in up to three forms, of which one is taken."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from procmine_dagster.habits.sources.model import Event, instant
from procmine_dagster.habits.sources.records import Record, events_of, json_lines, texts

SOURCE = "codex"
_ENVELOPES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
_INJECTED = re.compile(
    r"<(?:environment_context|user_instructions|skill|turn_aborted|subagent_notification|user_shell_command"
    r"|user_action|/?image)\b|# AGENTS\.md instructions"
)
_IDE_REQUEST = "## My request for Codex:"
_SHELLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell")


def recognises(record: Record) -> bool:
    return (
        (record.get("type") in _ENVELOPES and "payload" in record)
        or {"session_id", "ts", "text"} <= record.keys()
        or (record.get("type") == "message" and {"role", "content"} <= record.keys())
    )


def read(lines: Iterable[bytes], set_aside: Counter[str]) -> Iterator[Event]:
    rollout = _Rollout()
    events = list(events_of(json_lines(lines, set_aside), rollout.events, set_aside))
    if rollout.is_subagent:
        return
    # Model input is a last resort, since it mixes prompts with whatever the program injects.
    has_prompt_events = any(event.kind == "request" and event.echo < 2 for event in events)
    yield from (event for event in events if not (has_prompt_events and event.echo == 2))


@dataclass
class _Rollout:
    session: str = ""
    is_subagent: bool = False

    def events(self, line: int, record: Record) -> Iterator[Event]:
        if "ts" in record and "text" in record:
            logged = Event(SOURCE, "request", line, "", instant(record["ts"]), str(record.get("session_id")), echo=3)
            yield from _typed(logged, record["text"])
            return
        item = record.get("payload", record)
        event = Event(SOURCE, "request", line, "", instant(record.get("timestamp")), self.session)
        if record.get("type") == "session_meta" and not self.session:
            self.session = str(item.get("id") or "")
            self.is_subagent = isinstance(item.get("source"), dict)
        match item.get("type"):
            case "user_message":
                yield from _typed(event, item["message"])
            case "item_completed" if item["item"].get("type") == "UserMessage":
                yield from _typed(event._replace(echo=1), item["item"]["content"])
            case "message" if item.get("role") == "user":
                yield from _typed(event._replace(echo=2), item["content"])
            case "message" if item.get("role") == "assistant":
                yield event._replace(kind="reply")
            case "agent_message" | "task_complete":
                yield event._replace(kind="reply")
            case "function_call" | "custom_tool_call" | "local_shell_call":
                name = item.get("name", "local_shell").strip()
                command = _command(item) if name in _SHELLS else ""
                yield event._replace(kind="tool", tool=name, text=command, key=str(item.get("call_id") or ""))


def _typed(event: Event, content: object) -> Iterator[Event]:
    typed = [text.rpartition(_IDE_REQUEST)[2].strip() for text in texts(content) if not _INJECTED.match(text)]
    if any(typed):
        yield event._replace(text="\n\n".join(typed))


def _command(call: Record) -> str:
    arguments = call.get("action") or call.get("arguments") or call.get("input") or {}
    if isinstance(arguments, str):
        if not arguments.lstrip().startswith("{"):
            return arguments.strip()
        arguments = json.loads(arguments)
    command = arguments.get("command") or arguments.get("cmd") or ""
    if isinstance(command, list):
        command = command[2] if len(command) == 3 and command[1] in ("-lc", "-c") else shlex.join(command)
    return command.strip()
