"""Copy the command line's paths into a client's inbox, so that the UI can repeat the run."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import tomlkit
from filelock import Timeout

from procmine_dagster.errors import InputError, ProcmineError
from procmine_dagster.home import inbox
from procmine_dagster.home.client import Client
from procmine_dagster.home.fingerprint import Stamp, content_digest
from procmine_dagster.home.isolation import Boundary, is_home
from procmine_dagster.home.privacy_choices import keep_strip_terms
from procmine_dagster.settings import Settings
from procmine_dagster.settings.files import overlay, read_toml, validate
from procmine_dagster.sources.files import refuse_early
from procmine_dagster.sources.limits import FILE_BYTES
from procmine_dagster.storage import private_folder, write_files

_COPY_ATTEMPTS = 5
_NAMES_SHOWN = 5
_progress = logging.getLogger("procmine.progress")


@contextmanager
def submitted(
    client: Client,
    kind: inbox.Kind,
    paths: Sequence[Path],
    settings_file: Path | None = None,
    overrides: dict[str, Any] | None = None,
) -> Iterator[None]:
    """Hold the client while the body runs on these paths. They replace the last submission only if it succeeds."""
    own = inbox.boundary(client)
    for path in (*paths, *([settings_file] if settings_file else [])):
        own.require(path)
    layers = settings_layers(paths, settings_file, overrides or {}, own)
    copies = places(paths, kind, client)
    _refuse_early(client, kind, copies, layers)
    current = inbox.submission_folder(client, kind)
    draft, previous = current.with_suffix(".new"), current.with_suffix(".old")
    with _held(client):
        private_folder(own.require(current.parent))
        try:
            _restore(previous, current)  # left by a run that was killed
            _remove(draft)
            draft.mkdir()
            for name, source in copies.items():
                _copy(source, draft / name)
            if layers:
                write_files({draft / inbox.SETTINGS_FILE: tomlkit.dumps(overlay(layers))})
            keep_strip_terms(client, current)
            replaced = _replaced(current, draft)
            if current.exists():
                current.rename(previous)
            draft.rename(current)
            try:
                yield
            except InputError:
                _remove(current)
                raise
            if previous.exists():  # renamed first, so that a kill cannot leave half of it to be restored
                previous.rename(draft)
            if replaced:
                _progress.info(
                    "This replaces what was last given for %s: %s. To keep earlier files, give them too, or drop "
                    "them into the client's inbox.",
                    client.name,
                    ", ".join(replaced[:_NAMES_SHOWN]) + (" and more" if replaced[_NAMES_SHOWN:] else ""),
                )
        finally:
            _restore(previous, current)
            _remove(draft)
            with suppress(OSError):  # a first submission that was refused leaves no empty client behind
                current.parent.rmdir()
                client.inbox.rmdir()


@contextmanager
def _held(client: Client) -> Iterator[None]:
    lock = client.lock()
    try:
        lock.acquire(timeout=0)
    except Timeout:
        _progress.info("Waiting for another run or command to finish with %s.", client.name)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _restore(previous: Path, current: Path) -> None:
    """Bring back the submission behind the standing report."""
    if previous.exists():
        _remove(current)
        previous.rename(current)


def _replaced(current: Path, draft: Path) -> list[str]:
    """The names of the last submission's files that the new one does not have."""
    if not current.exists():
        return []
    kept = {content_digest(path) for path in filter(inbox.is_data, inbox.walk(draft))}
    return [path.name for path in filter(inbox.is_data, inbox.walk(current)) if content_digest(path) not in kept]


def settings_layers(
    paths: Sequence[Path], settings_file: Path | None, overrides: dict[str, Any], own: Boundary | None = None
) -> list[dict]:
    """A folder's own client.toml, then the file and the flags given, each checked under its own name."""
    files = [paths[0] / inbox.SETTINGS_FILE] if len(paths) == 1 and (paths[0] / inbox.SETTINGS_FILE).is_file() else []
    files = [own.require(file) for file in files] if own else files
    layers = [(file.name, read_toml(file)) for file in (*files, *([settings_file] if settings_file else []))]
    if flags := {key: value for key, value in overrides.items() if value is not None}:
        layers.append(("The command line", flags))
    for source, tables in layers:
        validate(Settings, tables, source)
    return [tables for _, tables in layers]


def places(paths: Sequence[Path], kind: inbox.Kind, client: Client | None = None) -> dict[Path, Path]:
    """Each file given, by its place in a submission. Several folders are several people.

    What is in the client's inbox already is left out.
    """
    own = inbox.boundary(client) if client else None
    is_passed_over = own.is_passed_over if own else is_home
    found: dict[Path, Path] = {}
    folder_count = sum(path.is_dir() for path in paths)
    taken: set[str] = set()
    for path in dict.fromkeys(path.absolute() for path in paths):
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"{path.name} does not exist, or is not a file or folder. Check the path.")
        if client and _is_in_inbox(client, path):
            continue
        name = Path(_free_name(path.resolve().name if path.is_dir() else path.name, taken))
        if path.is_file():
            found[name] = path
            continue
        if is_passed_over(path):
            raise InputError(f"{path.name or path} is a procmine home. Give one client's files.")
        files = list(inbox.walk(path, is_passed_over))
        if client and own:
            files = [own.require(file) for file in files if not _is_in_inbox(client, file)]
        wanted = [file for file in files if inbox.kind_of(file) == kind]
        if not wanted:
            raise InputError(f"The folder {path.name} holds no {kind}. Give the files, or the folder they are in.")
        for file in (*wanted, *(file for file in files if file.name in (inbox.SETTINGS_FILE, inbox.DECISIONS_FILE))):
            place = file.relative_to(path)
            found[name / place if folder_count > 1 else place] = file
    return found


def _refuse_early(client: Client, kind: inbox.Kind, copies: dict[Path, Path], layers: list[dict]) -> None:
    for place, file in copies.items():
        if kind == "captures" and inbox.is_data(place):
            # A file with unknown headers is still a capture if the settings map its columns.
            beside = [
                copies.get(Path(place.parts[0], inbox.SETTINGS_FILE)),
                *inbox.versions(client, kind, inbox.SETTINGS_FILE),
            ]
            mapped = [read_toml(path) for path in beside if path and path.is_file()]
            refuse_early(file, is_mapped=any("columns" in tables for tables in (*layers, *mapped)))
        elif file.stat().st_size > FILE_BYTES:
            raise InputError(f"{file.name} is over the limit of {FILE_BYTES // 10**9} GB. Export a shorter period.")


def _is_in_inbox(client: Client, path: Path) -> bool:
    bare = [capture.resolve() for capture in inbox.bare_captures(client)]
    is_submitted = ".submitted" in path.parts
    return not is_submitted and (path.resolve().is_relative_to(client.inbox.resolve()) or path.resolve() in bare)


def _free_name(name: str, taken: set[str]) -> str:
    """A name that no other copy has and that the inbox would not pass over."""
    free, number = (name if inbox.is_data(Path(name)) else f"file-{name}.data"), 1
    while free.lower() in taken:
        number += 1
        free = f"{number}-{name}"
    taken.add(free.lower())
    return free


def _copy(source: Path, target: Path) -> None:
    """Copy a file with its write-ahead log or journal, again if a running recorder wrote to them meanwhile."""
    target.parent.mkdir(parents=True, exist_ok=True)
    pairs = [(Path(f"{source.resolve()}{end}"), Path(f"{target}{end}")) for end in ("", "-wal", "-journal")]

    def stamps() -> list[Stamp]:
        return [Stamp.of(file.stat()) for file, _ in pairs if file.exists()]

    for _ in range(_COPY_ATTEMPTS):
        before = stamps()
        for file, copy in pairs:
            copy.unlink(missing_ok=True)
            try:
                with suppress(FileNotFoundError):
                    shutil.copyfile(file, copy)
            except PermissionError:
                raise InputError(f"{source.name} cannot be read: permission denied. Check its permissions.") from None
        if stamps() == before:
            return
    raise ProcmineError(f"{source.name} kept changing while it was copied. Wait until it is complete, and run again.")


def _remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
