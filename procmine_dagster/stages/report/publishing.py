"""Write a client's reviewed reports, keep the earlier ones, and say what changed."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from procmine_dagster.engine.freshness import code_digest, digest
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.warehouse import records
from procmine_dagster.home.history import REPORTS, Archive, Entry, Record, archives
from procmine_dagster.ledger.changes import CHANGES_NAME, SETTING, Version, changes_report, person_changes
from procmine_dagster.ledger.changes_model import Changes
from procmine_dagster.ledger.team import ROLLUP_NAME, assemble_team, team_rollup
from procmine_dagster.stages.checkpoint.process_rows import concerns
from procmine_dagster.stages.report import published
from procmine_dagster.stages.report.stripping import strip_records
from procmine_dagster.storage import write_files


def publish_reports(connection: DuckDBPyConnection, plan: Plan) -> None:
    """Every analysis that differs from the last gets a numbered folder under history/, the current one included.

    So publishing twice changes nothing.
    """
    client, facts = plan.client, published.team_facts(connection)
    reports = {row["file_name"]: row["report"] for row in records(connection, "select file_name, report from ledger")}
    inputs = _inputs(plan)
    people = {
        person: Entry(file_name=facts.file_names[person], ledger=ledger, inputs=inputs[person])
        for person, ledger in facts.ledgers.items()
    }
    strip_records(plan)
    earlier = archives(client)
    is_repeat = bool(earlier) and earlier[0].texts() == reports
    archive = earlier.pop(0) if is_repeat else Archive(client, earlier[0].number + 1 if earlier else 1)
    changes = _changes(people, earlier)

    kept = dict(reports)
    if len(reports) > 1:
        kept[ROLLUP_NAME] = team_rollup(assemble_team(facts), _unmatched(connection, plan))
    files: dict[Path, str] = {
        archive.record_path: Record(people=people).model_dump_json(),
        published.changes_path(client): changes.model_dump_json(),
        **{place / name: text for place in (archive.folder, client.reports) for name, text in kept.items()},
        client.reports / CHANGES_NAME: changes_report(changes),
    }
    write_files({path: text for path, text in files.items() if not _holds(path, text)})
    leftovers = (REPORTS, ROLLUP_NAME, ".draft-*", "history/*/.draft-*")
    for path in {path for pattern in leftovers for path in client.reports.glob(pattern)} - set(files):
        path.unlink()


def _holds(path: Path, text: str) -> bool:
    """Most of a team's reports stay as they are, and each write waits for the disk."""
    return path.is_file() and path.read_bytes() == text.encode()


def _inputs(plan: Plan) -> dict[str, dict[str, str]]:
    """For each person, a fingerprint of everything that can move their figures."""
    team_size = plan.settings().headcount
    own = {person.key: _own_inputs(plan, person, team_size) for person in plan.people}
    shared = {key: digest(inputs) for key, inputs in own.items()}
    return {
        key: inputs | {"colleagues": digest([value for other, value in shared.items() if other != key])}
        for key, inputs in own.items()
    }


def _own_inputs(plan: Plan, person: Person, team_size: int | None) -> dict[str, str]:
    decisions = [one for one in (plan.decisions.decision if plan.decisions else ()) if concerns(one, person)]
    settings = person.settings.model_dump(exclude={"people", "habits"})
    settings["headcount"] = settings["headcount"], team_size
    return {
        "data": digest(sorted(file.digest for file in person.files)),
        "decision": digest(decisions),
        "check": digest(plan.connector_checks),
        "release": code_digest(),
        **{f"{SETTING}{name}": digest(value)[:8] for name, value in settings.items()},
    }


def _changes(people: Mapping[str, Entry], earlier: list[Archive]) -> Changes:
    """`earlier` is newest first. An archive is read only when the comparison reaches back to it."""
    before = earlier[0].people if earlier else {}
    stayed = {_key_in(earlier[0], person, people) for person in people} if earlier else set()
    return Changes(
        people=[person_changes(_versions(person, people, earlier)) for person in people],
        gone=[entry.ledger.meta.user_role for key, entry in before.items() if key not in stayed],
    )


def _versions(person: str, people: Mapping[str, Entry], earlier: list[Archive]) -> Iterator[Version]:
    yield Version(people[person].ledger, people[person].inputs)
    for archive in earlier:
        if key := _key_in(archive, person, people):
            yield Version(archive.people[key].ledger, archive.people[key].inputs)


def _key_in(archive: Archive, person: str, people: Mapping[str, Entry]) -> str:
    """Role numbers shift as people come and go. Someone new is compared with a leaver who had their file name."""
    if person in archive.people:
        return person
    namesakes = (key for key, entry in archive.people.items() if entry.file_name == people[person].file_name)
    return next((key for key in namesakes if key not in people), "")


def _unmatched(connection: DuckDBPyConnection, plan: Plan) -> list[int]:
    """No person's ledger mentions a decision on the whole team that fits none of their own processes."""
    sql = "select process_id from decision_log union select process_id from process_members"
    known = {row["process_id"] for row in records(connection, sql)}
    decisions = plan.decisions.decision if plan.decisions else ()
    return [number for number, decision in enumerate(decisions, 1) if decision.process not in known]
