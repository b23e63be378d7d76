"""The runs and captured rows behind a figure, and what a reader knows each row of a table by."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from duckdb import DuckDBPyConnection

from procmine_dagster import markup
from procmine_dagster.engine import queries
from procmine_dagster.engine.warehouse import records
from procmine_dagster.explain.model import Citation, CitedRow, CitedRun, Key
from procmine_dagster.ledger.draft import safe_row_id
from procmine_dagster.privacy import Redactor
from procmine_dagster.settings import Settings
from procmine_dagster.stages.redaction import stored_redactor

_OF_PROCESS = """
select row_no, day, duration_ms, case_id as run, is_clean, step_no
from process_rows where person = $1 and process_id = $2"""
_IN_NO_RUN = """
select row_no, day, duration_ms, null as run, null as is_clean, null as step_no
from named_activities as a where person = $1"""
# The account's own steps, so that the rows cited are the very ones that it added up.
_ACCOUNT_CTES = queries.query("hour_account").rpartition("\nselect")[0]
# By the columns of a key. `$1` is the person, and the rest are the key's values.
_ROWS = {
    ("process_id",): _OF_PROCESS,
    ("process_id", "step_no"): f"{_OF_PROCESS} and step_no = $3",
    ("cluster_no",): """
        select a.row_no, a.day, a.duration_ms, k.cluster_id || '-' || c.run_no as run, c.is_clean, l.step_no
        from clean_activities as a
        join row_labels as l using (person, row_no)
        join runs as c using (person, case_no)
        join clusters as k using (person, cluster_no)
        where a.person = $1 and k.cluster_no = $2""",
    ("theme_id", "work"): f"""{_IN_NO_RUN}
        and row_no in (select unnest(row_nos) from themes where person = $1 and theme_id = $2 and work = $3)""",
    ("app_rank",): f"{_IN_NO_RUN} and app in (select unnest(apps) from baseline where person = $1 and app_rank = $2)",
    ("kind", "reason"): f"""{_IN_NO_RUN} and row_no in (
        select row_no from row_labels where person = $1 and case_no is null
            and if(interrupted_case_no is null, $2 = 'discard' and a.left_out_reason = $3, $2 = 'interruption'))""",
    ("pattern_no",): f"""{_IN_NO_RUN}
        and activity_id in (select unnest(activity_ids) from capture_patterns where person = $1 and pattern_no = $2)""",
    ("entry",): f"""{_ACCOUNT_CTES}
        select row_no, day, sum(duration_ms)::bigint as duration_ms, null as run, null as is_clean, null as step_no
        from shares where person = $1 and $2 in (entry, 'recorded') group by row_no, day""",
    (): _IN_NO_RUN,
}
_WITH_DETAILS = """
select r.activity_id, coalesce(a.started_ms, r.started_ms), coalesce(a.app, ''),
    c.day, c.duration_ms, c.run, c.is_clean, c.step_no
from ({}) as c join raw_activities as r on r.person = $1 and r.row_no = c.row_no
left join named_activities as a on a.person = $1 and a.row_no = c.row_no order by c.row_no"""
_OF_RUN = "min_by(day, row_no), sum(duration_ms)::bigint, bool_and(is_clean), list(distinct day)"
_BY_RUN = f"select run, {_OF_RUN} from ({{}}) group by run order by min(row_no)"
_BY_PROCESS_AND_RUN = f"""
select process_id, step_no, case_id, {_OF_RUN} from process_rows where person = $1
group by process_id, case_id, rollup (step_no)
having step_no is not null or grouping(step_no) = 1 order by min(row_no)"""


@dataclass
class Evidence:
    """One person's ledger and rows, and the redactor that any text of theirs must pass."""

    connection: DuckDBPyConnection
    person: str
    ledger: dict[str, Any]
    load_settings: Callable[[], Settings]
    suffix: str  # after each subject: whose it is, in a team
    _citations: dict[Key, Citation] = field(default_factory=dict)

    def rows(self, sql: str, *parameters: Any) -> list[dict[str, Any]]:
        """The query's `$1` is this person."""
        return records(self.connection, sql, self.person, *parameters)

    def redacted(self, text: str) -> str:
        return self.redactor.redact(markup.one_line(text))

    def row_id(self, text: str) -> str:
        return safe_row_id(text, self.redactor)

    def cite(self, key: Key) -> Citation:
        """`key` is without the person."""
        if key not in self._citations:
            query = _ROWS[tuple(name for name, _ in key)]
            values = [self.person, *(value for _, value in key)]

            def rows() -> list[CitedRow]:
                zone = ZoneInfo(self.load_settings().timezone or "UTC")
                found = self._fetched(_WITH_DETAILS.format(query), values)
                return [
                    CitedRow(self.row_id(name), str(day), ms, run, is_clean, step, _clock(at, zone), self.redacted(app))
                    for name, at, app, day, ms, run, is_clean, step in found
                ]

            def runs() -> tuple[list[CitedRun], int]:
                found = self._runs_of_processes.get(key) or self._fetched(_BY_RUN.format(query), values)
                days = {day for *_, own in found for day in own}
                return [CitedRun(run, str(day), ms, is_clean) for run, day, ms, is_clean, _ in found if run], len(days)

            self._citations[key] = Citation(self.subject(key), dict(key).get("process_id"), rows, runs)
        return self._citations[key]

    def subject(self, key: Key) -> str:
        """`key` is without the person."""
        return self._subject(dict(key)) + self.suffix

    @cached_property
    def redactor(self) -> Redactor:
        return stored_redactor(self.connection, self.person, self.load_settings())

    def _subject(self, key: dict[str, Any]) -> str:
        match key:
            case {"step_no": step_no, **others}:
                return f"step {step_no} of {self._subject(others)}"
            case {"route_no": route_no, **others}:
                return f"route {route_no} of {self._subject(others)}"
            case {"process_id": process_id}:
                return f"{self._names[process_id]} ({process_id})" if process_id in self._names else process_id
            case {"cluster_no": number}:
                own = self._cluster_ids[number]
                return self._subject({"process_id": own}) if own in self._names else f"cluster {own}"
            case {"theme_id": theme_id, "work": work}:
                return f"{work} ({theme_id})" if theme_id else work
            case {"app_rank": rank}:
                shares = self.ledger["baseline"]["app_time_share"]
                return shares[rank - 1]["app"] if rank <= len(shares) else f"app {rank}"
            case {"reason": reason}:
                return f"left out as {reason.replace('_', ' ')}"
            case {"entry": entry}:
                return f"the time entered as {entry.replace('_', ' ')}"
            case {"pattern_no": number}:
                return f"the capture tool's pattern {number}"
        return "all captured activity"

    def _fetched(self, sql: str, values: list[Any]) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, values).fetchall()

    @cached_property
    def _runs_of_processes(self) -> dict[Key, list[tuple[Any, ...]]]:
        """Of every process and step from one query, since a deck asks for nearly all."""
        found = defaultdict(list)
        for process_id, step_no, *run in self._fetched(_BY_PROCESS_AND_RUN, [self.person]):
            key: Key = (("process_id", process_id), ("step_no", step_no))
            found[key if step_no is not None else key[:1]].append(tuple(run))
        return found

    @cached_property
    def _names(self) -> dict[str, str]:
        return {process["id"]: process["name"] for process in self.ledger["processes"]}

    @cached_property
    def _cluster_ids(self) -> dict[int, str]:
        return dict(self._fetched("select cluster_no, cluster_id from clusters where person = $1", [self.person]))


def _clock(epoch_ms: int, zone: ZoneInfo) -> str:
    return datetime.fromtimestamp(epoch_ms / 1000, zone).isoformat(timespec="seconds")
