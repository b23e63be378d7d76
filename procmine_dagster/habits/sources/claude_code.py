"""Claude Code transcripts and prompt logs. Most of their `user` lines were written by the program, not the user."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from procmine_dagster.habits.sources.model import Event, Kind, instant
from procmine_dagster.habits.sources.records import Record, blocks, events_of, json_lines, texts

SOURCE = "claude-code"
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "last-prompt", "permission-mode")
_GENERATED = re.compile(
    r"<(?:local-command-|bash-std|session-start-hook>|tick>|goal>|task-notification>|teammate-message"
    r"|user-prompt-submit-hook>)|\[Request interrupted by user"
)
_CONTEXT = re.compile(r"(?:<(ide_opened_file|ide_selection|system-reminder)>.*?(?:</\1>|\Z)\s*)+", re.DOTALL)


def recognises(record: Record) -> bool:
    if record.get("type") in ("user", "assistant"):
        return "message" in record
    return (
        record.get("type") in _BOOKKEEPING
        or {"type", "sessionId"} <= record.keys()
        or {"display", "timestamp"} <= record.keys()
    )


def read(lines: Iterable[bytes], set_aside: Counter[str]) -> Iterator[Event]:
    return events_of(json_lines(lines, set_aside), _events, set_aside)


def _events(line: int, record: Record) -> Iterator[Event]:
    if record.get("isSidechain") or record.get("teamName"):
        return
    original = (record.get("forkedFrom") or {}).get("messageUuid") or record.get("uuid") or ""
    at = instant(record.get("timestamp"), per_second=1000)
    event = Event(SOURCE, "request", line, "", at, str(record.get("sessionId") or ""), key=str(original))
    match record.get("type"):
        case "assistant":
            yield from _answer(event, record["message"])
        case "user" if _by_person(record):
            yield from _typed(event, record["message"]["content"])
        case "attachment" if (record.get("attachment") or {}).get("type") == "queued_command":
            queued = record["attachment"]
            if _by_person(queued) and queued.get("commandMode", "prompt") == "prompt":
                yield from _typed(event._replace(echo=1), queued.get("prompt"))
        case "queue-operation" if record.get("operation") == "remove":
            yield from _typed(event._replace(echo=2), record.get("content"))
        case None if "display" in record:
            yield from _logged(event._replace(echo=3), record["display"].strip())


def _by_person(record: Record) -> bool:
    origin = (record.get("origin") or {}).get("kind", "human")
    return origin == "human" and not record.get("isMeta") and not record.get("isCompactSummary")


def _answer(event: Event, message: Record) -> Iterator[Event]:
    yield event._replace(kind="reply", key=str(message.get("id") or event.key))
    for block in blocks(message.get("content")):
        if block.get("type") == "tool_use":
            command = (block.get("input") or {}).get("command", "") if block["name"] == "Bash" else ""
            yield event._replace(
                kind="tool", tool=block["name"].strip(), text=command.strip(), key=str(block.get("id", ""))
            )


def _typed(event: Event, content: object) -> Iterator[Event]:
    """Tags count only at the start of a block, because people quote them."""
    if any(block.get("type") == "tool_result" for block in blocks(content)):
        return
    typed = []
    for block in texts(content):
        context = _CONTEXT.match(block)
        text = block[context.end() :] if context else block
        if text.startswith(("<command-name>", "<command-message>")):
            name = _inside("command-name", text).lstrip("/")
            yield event._replace(kind="slash", text=f"/{name} {_inside('command-args', text)}".strip())
            return
        if text.startswith("<bash-input>"):
            yield event._replace(kind="command", text=_inside("bash-input", text))
            return
        if text and not _GENERATED.match(text):
            typed.append(text)
    if typed:
        yield event._replace(text="\n\n".join(typed))


def _logged(event: Event, text: str) -> Iterator[Event]:
    kind: Kind = "slash" if re.match(r"/[\w:-]+(?:\s|$)", text) else "command" if text.startswith("!") else "request"
    if text:
        yield event._replace(kind=kind, text=text.removeprefix("!").strip())


def _inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
