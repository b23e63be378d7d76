"""The checkpoint as an operator meets it: the triage table as text, and decisions checked against it."""

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from procmine_dagster import markup
from procmine_dagster.engine.freshness import Freshness
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.warehouse import records
from procmine_dagster.errors import InputError
from procmine_dagster.settings.decisions import Decision
from procmine_dagster.stages import ANALYSIS, approval
from procmine_dagster.stages.checkpoint.process_rows import concerns, step_label
from procmine_dagster.stages.discover.process_ids import known_ids
from procmine_dagster.stages.redaction import stored_redactor
from procmine_dagster.wording import counted, money, number

_MOST_SUGGESTIONS = 8
_EXCLUSIONS = """
select c.person, c.cluster_id as process_id, n.label as name, c.hours, c.run_days
from clusters as c inner join named_clusters as n using (person, cluster_no)
where c.tier = 'excluded' order by c.person, c.hours desc, c.cluster_id
"""


def stages_to_rerun(connection: DuckDBPyConnection, plan: Plan) -> list[str]:
    """What is out of date. The last stage is always among them, so that the client's page is brought up to date."""
    return Freshness(connection, ANALYSIS).out_of_date(plan) or list(ANALYSIS.stages)[-1:]


def triage_text(connection: DuckDBPyConnection, plan: Plan) -> str:
    """Each listed process with its id, provisional worth and numbered steps."""
    Freshness(connection, ANALYSIS).require_sound([ANALYSIS.stages["triage"]])
    lines = []
    unreviewed = approval.unreviewed(connection, plan) if plan.decisions else {}
    for person in plan.people:
        redactor = stored_redactor(connection, person.key, person.settings)
        own = [person.role, *_person_lines(connection, person.key, unreviewed.get(person.key, {}))]
        own += _exclusion_lines(connection, person.key)
        lines += [" " * (len(line) - len(line.lstrip())) + redactor.redact(markup.one_line(line)) for line in own]
    return "\n".join(lines)


def _person_lines(connection: DuckDBPyConnection, person: str, unreviewed: Mapping[str, str]) -> list[str]:
    lines = []
    triage = "from triage join cost_basis using (person) where person = ? order by list_rank"
    steps = "from step_times join step_profiles using (person, process_id, step_no) where person = ? and process_id = ?"
    for row in records(connection, triage, person):
        net = " to ".join(money(row[column], row["currency"]) for column in ("net_low", "net_high"))
        change = f" ({unreviewed[row['process_id']]} since the review)" if row["process_id"] in unreviewed else ""
        lines += [
            f"  {row['process_id']} {row['name']}{' (selected)' if row['is_selected'] else ''}{change}",
            f"    {row['tier']}, {row['confidence']} confidence; {row['clean_count']} clean and "
            f"{row['possible_count']} possible runs; {number(row['annual_hours'])} h a year; "
            f"{number(row['automatable_pct'])}% automatable; {row['difficulty']}; {net} a year",
        ]
        lines += [
            f"    {step['step_no']}. {step_label(step['app'], step['screen'])} "
            f"({number(step['time_min'])} min, {step['kind']}{', may not be needed' * step['may_stop']})"
            for step in records(connection, f"{steps} order by step_no", person, row["process_id"])
        ]
    return lines or ["  No process or candidate was found."]


def _exclusion_lines(connection: DuckDBPyConnection, person: str) -> list[str]:
    rows = [row for row in records(connection, _EXCLUSIONS) if row["person"] == person]
    return ["  Not taken for processes; --select makes one of any of these:"] * bool(rows) + [
        f"    {row['process_id']} {row['name']}: {number(row['hours'])} h on {counted(row['run_days'], 'day')}"
        for row in rows
    ]


def resolve(connection: DuckDBPyConnection, plan: Plan, decisions: Sequence[Decision]) -> list[Decision]:
    """Refuse a decision that matches nothing, and name its steps by label, since their numbers may change."""
    steps = records(connection, "from step_times join cost_basis using (person) order by role, step_no")
    listed = records(connection, "select person, process_id, name from triage order by person, list_rank")
    taught = {decision.process: decision for decision in decisions if decision.is_lesson}
    known = listed + records(connection, _EXCLUSIONS) if taught else listed
    listed += [row for decision in taught.values() for row in _taught_rows(decision, plan, known)]
    resolved = [
        decision if _dates_a_known_process(decision, plan) else _resolve(decision, plan, listed, steps)
        for decision in decisions
    ]
    _require_free_names(resolved, plan, listed)
    return resolved


def _taught_rows(decision: Decision, plan: Plan, known: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The lines that a lesson would add to the table. Whether it matches any work is found by trying it."""
    people = {person.key for person in plan.people if concerns(decision, person)}
    names = {row["process_id"]: row["name"] for row in known if row["person"] in people}
    source = decision.split_from if decision.apps or decision.title_words else decision.process
    if source and people and source not in names:
        raise InputError(f"{source} is not in the triage table. {near(source, names)}")
    return [{"person": person, "process_id": decision.process, "name": ""} for person in people]


def near(typed: str, names: Mapping[str, str]) -> str:
    """A sentence with the processes that may have been meant. `names` are by id, and a name may have been typed."""
    spellings = {name.casefold(): key for key, name in names.items()} | {key: key for key in names}
    close = [spellings[found] for found in difflib.get_close_matches(typed.casefold(), spellings, cutoff=0.7)]
    keys = list(dict.fromkeys(close or names))[:_MOST_SUGGESTIONS]
    choices = [f"{key} ({names[key]})" if names[key] else key for key in keys]
    if close:
        return f"Did you mean {' or '.join(choices)}?"
    return f"Choose from {', '.join(choices)}{' and others' * (len(names) > len(keys))}." if names else "There is none."


def _require_free_names(decisions: Sequence[Decision], plan: Plan, listed: list[dict[str, Any]]) -> None:
    for person in plan.people:
        own = [decision for decision in decisions if concerns(decision, person)]
        names = {row["process_id"]: row["name"] for row in listed if row["person"] == person.key}
        given = {decision.process: decision.name for decision in own if decision.name and decision.process in names}
        gone = {decision.process for decision in own if decision.drop or decision.merge_into}
        for process, name in given.items():
            for other, taken in (names | given).items():
                if other not in (process, *gone) and taken.casefold() == name.casefold():
                    raise InputError(f"{process} cannot be given that name, since {other} has it. Choose another.")


def _dates_a_known_process(decision: Decision, plan: Plan) -> bool:
    """A go-live date is often recorded once the process has left the table."""
    return decision.changed_keys == {"live_since"} and any(
        decision.process in known_ids(plan.client, person.key) for person in plan.people if concerns(decision, person)
    )


def _resolve(decision: Decision, plan: Plan, listed: list[dict[str, Any]], steps: list[dict[str, Any]]) -> Decision:
    people = {person.key for person in plan.people if concerns(decision, person)}
    if not people:
        raise InputError(f"Nobody has that role. Choose from {', '.join(person.role for person in plan.people)}.")
    steps = [step for step in steps if step["person"] in people]
    names = {row["process_id"]: row["name"] for row in listed if row["person"] in people}
    for name in filter(None, (decision.process, decision.merge_into)):
        if name not in names:
            whose = f" of the role {decision.role}" if decision.role else ""
            raise InputError(f"{name} is not a listed process{whose}. {near(name, names)}")
    if decision.merge_into == decision.process:
        raise InputError(f"{decision.process} cannot be merged into itself. Name another process.")

    def labels(reference: str | int) -> list[str]:
        found = {
            label: None
            for step in steps
            if step["process_id"] == decision.process and (label := step_label(step["app"], step["screen"]))
            if str(reference).casefold() in (str(step["step_no"]), step["app"].casefold(), label.casefold())
        }
        if not found:
            raise InputError(f"{decision.process} has no step {reference}. The triage table lists its steps.")
        if len(found) > 1 and str(reference).isdigit():
            raise InputError(f"Step {reference} of {decision.process} differs between people. Add --role.")
        return list(found)

    lists = {key: getattr(decision, key) for key in decision.changed_keys if key.endswith("_steps")}
    return decision.model_copy(
        update={key: tuple(label for step in named for label in labels(step)) for key, named in lists.items()}
        | {"automatable": {label: value for key, value in decision.automatable.items() for label in labels(key)}}
    )
