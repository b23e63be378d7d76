"""A failure's message in two forms: with file names for the operator's terminal, and without for run history."""

import re
from contextlib import suppress
from pathlib import Path

from procmine_dagster.home import inbox
from procmine_dagster.home.client import Client
from procmine_dagster.privacy import Redactor
from procmine_dagster.settings import PrivacySettings
from procmine_dagster.storage import write_files

_PERSON_TABLE = re.compile(r"`people\.[^`]*?(\.\w+)?`")
_PLAIN_SUFFIX = re.compile(r"\.(db|sqlite3?|gz|zip|[ct]sv|jsonl?|xlsx?|txt)", re.IGNORECASE)


def keep(client: Client, run_id: str, message: str) -> None:
    with suppress(OSError):
        write_files({_path(client, run_id): message.encode(errors="replace").decode()})


def kept(client: Client, run_id: str) -> str | None:
    """The message as a command would have printed it."""
    path = _path(client, run_id)
    return Redactor(PrivacySettings()).redact(path.read_text(encoding="utf-8")) if path.is_file() else None


def without_names(client: Client, message: str) -> str:
    """Files and folders are often named after people, so each is described instead."""
    text = message.replace(f"{client.inbox}/", "").replace(f"{client.inbox.parent}/", "")
    plain, descriptions = text, _descriptions(client)
    if names := sorted((name for name in descriptions if name in text), key=len, reverse=True):
        # A file inside an archive follows the archive's name, and is as likely to be a person's.
        pattern = rf"(?<!\w)({'|'.join(map(re.escape, names))})(?:/.*?\.[A-Za-z]\w{{1,6}}(?=[ ,:]|\.?$))?(?!\w)"
        text = re.sub(pattern, lambda match: descriptions[match[1]], text)
    text = _PERSON_TABLE.sub(r"`people.…\1`", text)
    pointer = "" if text == plain else f" Its name is in warehouses/{client.name}/failures/."
    return Redactor(PrivacySettings()).redact(re.sub(r"^a ", "A ", text)) + pointer


def _path(client: Client, run_id: str) -> Path:
    return client.warehouse_folder / "failures" / f"{run_id}.txt"


def _descriptions(client: Client) -> dict[str, str]:
    """Each way in which a message may spell one of the client's files: its name, under any of its folders."""
    descriptions = {}
    for path in client.inbox.rglob("*"):
        with suppress(OSError):
            if path.is_file() and inbox.is_data(path):
                kind = f"{path.suffix} " if _PLAIN_SUFFIX.fullmatch(path.suffix) else ""
                parts = path.relative_to(client.inbox).parts
                for start in range(len(parts)):
                    name = "/".join(parts[start:])
                    printable = "".join(character if character.isprintable() else "?" for character in name)
                    descriptions[name] = descriptions[printable] = f"a {kind}file of {path.stat().st_size:,} bytes"
    return descriptions
