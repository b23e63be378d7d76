"""Explain the figures of one person's ledger."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from procmine_dagster import knowledge
from procmine_dagster.errors import GateError, ProcmineError
from procmine_dagster.explain import paths, relations
from procmine_dagster.explain.evidence import Evidence
from procmine_dagster.explain.model import Explanation, Key, Quantity, Support
from procmine_dagster.explain.paths import Path
from procmine_dagster.explain.tracing import Tracer, is_same

_ROLLED_UP = ("exec_rollup", "bottom_line")


class PersonExplainer:
    def __init__(self, evidence: Evidence, tracer: Tracer, subject: Callable[[Key], str]) -> None:
        self.evidence, self.ledger, self._tracer, self._subject = evidence, evidence.ledger, tracer, subject
        self._person = tracer.key(evidence.person)
        self._tables: dict[str, list[dict[str, Any]]] = {}

    @cached_property
    def figures(self) -> dict[Path, Any]:
        return paths.figures(self.ledger)

    def explain(self, typed: str) -> Explanation:
        path = paths.resolve(self.ledger, self.figures, typed)
        key = self._key(path)
        quantities, note = self._quantities(path, key)
        support = Support.of(part.support for part in quantities)
        ids = {dict(one).get("process_id") for one in (key, *self._own(support.keys))}
        processes = [process for process in self.ledger["processes"] if process["id"] in ids]
        decisions = self.ledger["review"]["decisions"]
        if path[0] not in _ROLLED_UP:
            ids |= {self.ledger["reasoning_log"][path[1]]["id"]} if path[0] == "reasoning_log" else set()
            decisions = [text for text in decisions if any(one and one in text for one in ids)]
        basis = self._stated_basis(path) or (quantities[0].basis if quantities else "seen")
        is_estimated = any(part.basis == "estimated" for part in quantities)
        cited = self._cited_keys(key, self._own(support.cited))
        if path[:2] == ("baseline", "hour_account"):
            cited = [(("entry", path[2]),)]
        return Explanation(
            figure=paths.spelt(path),
            value=self.figures[path],
            basis=basis,
            role=self.ledger["meta"]["user_role"],
            quantities=[replace(quantities[0], basis=basis)] if len(quantities) == 1 else quantities,
            subject=self._subject,
            note=note,
            assumptions=self._assumptions(processes) if is_estimated else [],
            decisions=decisions,
            working_days=self._working_days if support.uses_working_days else [],
            citations=[self.evidence.cite(one) for one in cited],
        )

    def _quantities(self, path: Path, key: Key) -> tuple[list[Quantity], str]:
        known = knowledge.load("figures")
        whole, end = paths.without_range(path)
        pattern = paths.pattern(("left_out", *whole[1:]) if "reason" in dict(key) else whole)
        if pattern.startswith("processes[].savings.") and not self._is_counted(key):
            pattern = "uncounted_savings"
        if pattern in known["stated"]:
            return [], known["stated"][pattern]
        if not (cells := paths.cell_of(pattern) or known["texts"].get(pattern)):
            raise ProcmineError(f"knowledge/figures.toml does not say where {pattern} comes from. Please report this.")
        table, expressions = cells.split(": ")
        quantities = [self._tracer.cell(table, one + end, self._person + key) for one in expressions.split("; ")]
        if paths.cell_of(pattern) and not is_same(quantities[0].value, self.figures[path]):
            raise GateError(f"{table} no longer matches the report. Analyse the client again, with --force.")
        return quantities, ""

    def _is_counted(self, key: Key) -> bool:
        return any(row["is_counted"] for row in self._table("savings", "rowid") if _key_of("savings", row) == key)

    def _key(self, path: Path) -> Key:
        """The row of its table that a figure was copied from. Lists keep their tables' order."""
        match path:
            case ("processes", int(place), *rest):
                return self._process_key(self.ledger["processes"][place], rest)
            case ("baseline", "app_time_share", int(place), _):
                return _key_of("baseline", self._table("baseline", "app_rank")[place])
            case ("themes", int(place), _):
                return _key_of("themes", self._table("themes", "theme_no")[place])
            case ("exec_rollup", "build_order", int(place), _):
                return (("process_id", self.ledger["exec_rollup"]["build_order"][place]["process_id"]),)
            case ("go_lives", int(place), *_):
                return (("process_id", self.ledger["go_lives"][place]["process_id"]),)
            case ("systems_landscape", int(place), _):
                return _key_of("systems", self._table("systems", "app_rank")[place])
            case ("patterns_cross_check", int(place), _):
                return _key_of("cross_check", self._table("cross_check", "rowid")[place])
            case ("assumptions", int(place), _):
                yearly = [n for n, entry in enumerate(self.ledger["assumptions"]) if entry["observed_count"]]
                return (("process_id", self.ledger["processes"][yearly.index(place)]["id"]),)
            case ("reasoning_log", int(place), _):
                return self._reasoning_key(self.ledger["reasoning_log"][place])
        return ()

    def _process_key(self, process: dict[str, Any], rest: list[str | int]) -> Key:
        steps = [step for step in self._table("steps", "step_no") if step["process_id"] == process["id"]]
        match rest:
            case ["steps", int(place), _]:
                return _key_of("steps", steps[place])
            case ["steps_to_stop", int(place), *_]:
                return _key_of("steps", steps[process["steps_to_stop"][place]["step"] - 1])
            case ["time_per_app_per_run", int(place), _]:
                return _key_of("steps", list({step["app"]: step for step in steps}.values())[place])
            case ["automation", "removes_manual_steps", int(place)]:
                return _key_of("steps", steps[process["automation"]["removes_manual_steps"][place] - 1])
        return (("process_id", process["id"]),)

    def _reasoning_key(self, entry: dict[str, Any]) -> Key:
        if entry["id"]:
            clusters = self._table("clusters", "cluster_no")
            return _key_of("clusters", next(row for row in clusters if row["cluster_id"] == entry["id"]))
        rows = [row for row in self._table("left_out", "rowid") if row["kind"] in ("discard", "interruption")]
        cited = [[self.evidence.row_id(row_id) for row_id in row["evidence"]] for row in rows]
        return _key_of("left_out", rows[cited.index(entry["evidence"])])

    def _own(self, keys: Iterable[Key]) -> list[Key]:
        """This person's, without the person. Through a shared build, a figure rests on other people's rows too."""
        length = len(self._person)
        return [key[length:] for key in keys if key[:length] == self._person]

    def _cited_keys(self, key: Key, cited: list[Key]) -> list[Key]:
        """Whatever was measured or counted. The whole capture is cited only if nothing narrower is."""
        if key and key[0][0] in ("app_rank", "theme_id"):
            return [key]
        ids = {dict(one).get("process_id") for one in (key, *cited)}
        processes: list[Key] = [(("process_id", one["id"]),) for one in self.ledger["processes"] if one["id"] in ids]
        if key:
            return list(dict.fromkeys([key, *sorted(processes, key=lambda one: one != key[:1])]))
        return processes or ([()] if cited else [])

    def _assumptions(self, processes: list[dict[str, Any]]) -> list[str]:
        names = {process["name"] for process in processes}
        return [
            f"{entry['process']}: {entry['plain']}" if entry["process"] else entry["plain"]
            for entry in self.ledger["assumptions"]
            if not entry["process"] or entry["process"] in names
        ]

    def _stated_basis(self, path: Path) -> str | None:
        """The label that the ledger puts beside the figure, if it has one."""
        here: Any = self.ledger
        for part in path[:-1]:
            here = here[part]
        is_labelled = isinstance(here, dict) and not isinstance(self.figures[path], str)
        return here.get("basis") if is_labelled else None

    def _table(self, name: str, order: str) -> list[dict[str, Any]]:
        if name not in self._tables:
            self._tables[name] = self.evidence.rows(f"from {name} where person = $1 order by {order}")
        return self._tables[name]

    @cached_property
    def _working_days(self) -> list[str]:
        [coverage] = self._table("coverage", "person")
        return [str(day) for day in coverage["working_dates"] or ()]


def _key_of(table: str, row: dict[str, Any]) -> Key:
    return tuple((column, row[column]) for column in relations.table(table).key_columns)
