"""Lay a person's tables out in the ledger's shape."""

import json

from procmine_dagster.ledger import hours, reasoning, rollup, scope
from procmine_dagster.ledger.facts import Facts, Row
from procmine_dagster.ledger.go_lives import go_lives
from procmine_dagster.ledger.processes import process_entry
from procmine_dagster.ledger.themes import themes
from procmine_dagster.wording import number


def assemble(facts: Facts) -> Row:
    """The ledger as plain data, before personal details are redacted."""
    coverage, role = facts.row("coverage"), facts.row("cost_basis")["role"]
    processes = [process_entry(facts, row) for row in sorted(facts.rows("triage"), key=lambda row: row["list_rank"])]
    skills = [facts.proposals[process["id"]].skill for process in rollup.counted_processes(processes)]
    basis, account = coverage["duration_basis"], facts.row("hour_account")
    return {
        "meta": scope.meta(facts),
        "baseline": {
            "total_active_hours": {"value": coverage["active_hours"], "basis": basis},
            "hour_account": hours.figures(account)
            | {"basis": basis, "findings": hours.findings(account, coverage["has_order"])},
            "active_days": {
                "value": coverage["active_days"],
                "basis": "reasoned" if coverage["sampled_day_count"] else "seen",
            },
            "app_time_share": [
                {"app": row["app"], "pct": row["pct"], "hours": row["hours"], "basis": basis}
                for row in facts.rows("baseline")
            ],
            "deep_work_share": {"value": coverage["deep_work_pct"], "basis": "reasoned"},
        },
        "exec_rollup": rollup.exec_rollup(facts, processes),
        "processes": processes,
        "themes": themes(facts),
        "go_lives": go_lives(facts),
        "systems_landscape": [
            {
                "system": row["system"],
                "function_group": row["function_group"],
                "time_share": f"{number(row['pct'])}%",
                "roles": [role],
                "automation_status": row["status"],
            }
            for row in facts.rows("systems")
        ],
        "patterns_cross_check": reasoning.cross_check(facts),
        "reasoning_log": reasoning.reasoning_log(facts),
        "assumptions": scope.assumptions(facts, processes),
        "connector_checks": [json.loads(row["record"]) for row in facts.rows("connector_checks")],
        "cowork_skills": [skill.model_dump() for skill in skills if skill],
        "bottom_line": rollup.bottom_line(facts, processes),
        "what_would_sharpen": scope.what_would_sharpen(facts, processes),
        "narrative_summary": rollup.narrative_summary(facts, processes),
        "review": reasoning.review(facts, processes),
    }
