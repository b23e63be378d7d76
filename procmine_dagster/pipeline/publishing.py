"""Write a client's reviewed reports, keep the earlier ones, and say what changed."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from duckdb import DuckDBPyConnection

from procmine_dagster.home import write_files
from procmine_dagster.ledger import Ledger, changes, read_ledger
from procmine_dagster.ledger.team import ROLLUP_NAME, team_rollup
from procmine_dagster.pipeline import queries
from procmine_dagster.pipeline.plan import Plan
from procmine_dagster.pipeline.warehouse import records

_REPORTS = "process-analysis*.md"


def publish_reports(connection: DuckDBPyConnection, plan: Plan) -> None:
    """Every analysis that differs from the last gets a numbered folder under history/, the current one included.

    So publishing twice changes nothing, and changes.md always compares with the last analysis that was different.
    """
    folder = plan.client.reports
    rows = records(connection, "select person, file_name, report from ledger order by file_name")
    reports = {row["file_name"]: row["report"] for row in rows}
    file_names = {row["person"]: row["file_name"] for row in rows}
    ledgers = {name: read_ledger(text) for name, text in reports.items()}

    archives = {path.parent for path in folder.glob(f"history/*/{_REPORTS}") if path.parent.name.isdecimal()}
    earlier = sorted(archives, key=lambda path: -int(path.name))
    is_repeat = bool(earlier) and _texts(earlier[0]) == reports
    archive = earlier.pop(0) if is_repeat else folder / "history" / f"{int(earlier[0].name) + 1 if earlier else 1:04}"
    kept = dict(reports)
    if len(reports) > 1:
        by_person = {person: ledgers[name] for person, name in file_names.items()}
        kept[ROLLUP_NAME] = team_rollup(records(connection, "from team"), by_person, file_names)

    outcomes = defaultdict(list)
    for measured in records(connection, queries.query("reports/go_live")):
        name = file_names[measured["person"]]
        if found := changes.outcome(measured, [ledgers[name], *_ledgers(path / name for path in earlier).values()]):
            outcomes[name].append(found)
    previous = _ledgers(sorted(earlier[0].glob(_REPORTS))) if earlier else {}
    summary = changes.changes_report(ledgers, {path.name: ledger for path, ledger in previous.items()}, outcomes)

    files = {place / name: text for place in (archive, folder) for name, text in kept.items()}
    files[folder / changes.CHANGES_NAME] = summary
    write_files(files)
    leftovers = (_REPORTS, ROLLUP_NAME, ".draft-*", "history/*/.draft-*")
    for path in {path for pattern in leftovers for path in folder.glob(pattern)} - set(files):
        path.unlink()


def _texts(folder: Path) -> dict[str, str]:
    return {path.name: path.read_bytes().decode(errors="replace") for path in folder.glob(_REPORTS)}


def _ledgers(paths: Iterable[Path]) -> dict[Path, Ledger]:
    """An archived report that is missing, or was edited past reading, is left out of the comparison."""
    ledgers = {}
    for path in paths:
        with suppress(FileNotFoundError, ValueError):
            ledgers[path] = read_ledger(path.read_text(encoding="utf-8"))
    return ledgers
