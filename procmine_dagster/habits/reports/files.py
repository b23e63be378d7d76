"""Every file of the habits report, as text under its path."""

import json
from collections.abc import Mapping
from typing import Any

from procmine_dagster.habits.fixes.build import build
from procmine_dagster.habits.fixes.model import Built, NotBuiltError
from procmine_dagster.habits.reports import chat_report
from procmine_dagster.habits.reports.findings import Finding, Findings
from procmine_dagster.habits.reports.patterns import Pattern, assess
from procmine_dagster.habits.reports.proposals import proposal, summary
from procmine_dagster.privacy import Redactor
from procmine_dagster.settings.habits import HabitSettings

PROPOSALS = 3
_ATTEMPTS = 20  # how far down the backlog to look, when none of the best three can be built


def report_files(findings: Findings, settings: HabitSettings, redactor: Redactor) -> dict[str, str]:
    candidates = [finding for finding in findings.habits if finding.figures["is_candidate"]]
    files: dict[str, str] = {}
    outcomes: dict[str, Built | str] = {}
    for place, finding in enumerate(candidates[:_ATTEMPTS]):
        name = finding.habit.id
        if place >= PROPOSALS and any(isinstance(outcome, Built) for outcome in outcomes.values()):
            break
        try:
            outcomes[name] = built = build(finding, redactor)
            files |= built.with_proof(f"built/{name}")
        except NotBuiltError as reason:
            outcomes[name] = str(reason)
        if place < PROPOSALS:
            files[f"proposals/{place + 1}-{name}.md"] = redactor.redact(proposal(finding, outcomes[name], redactor))

    patterns = assess(findings.habits)
    packages = {}
    for name in dict.fromkeys(settings.approved):
        try:
            files |= _package(name, patterns, redactor).with_proof(f"skills/{name}")
            packages[name] = ""
        except NotBuiltError as reason:
            packages[name] = str(reason)

    reports = {
        "summary.md": summary(findings, outcomes),
        "patterns.md": chat_report.chat_report(patterns, findings.conversations, settings, packages),
        "candidates.json": _json(
            [_candidate(f) for f in sorted(candidates, key=lambda f: -f.figures["occurrence_count"])]
        ),
        "scored.json": _json([_scored(finding, outcomes) for finding in candidates]),
        "patterns.json": _json([_pattern(pattern) for pattern in patterns]),
    }
    return files | {path: redactor.redact(text) for path, text in reports.items()}


def _package(name: str, patterns: list[Pattern], redactor: Redactor) -> Built:
    pattern = next((pattern for pattern in patterns if pattern.id == name), None)
    if pattern is None:
        raise NotBuiltError("no pattern in scope has that name")
    if not pattern.is_valid:
        raise NotBuiltError(pattern.deferred)
    return chat_report.package(pattern, redactor)


def _json(rows: list[dict[str, Any]]) -> str:
    return json.dumps(rows, indent=2, ensure_ascii=False, allow_nan=False, default=str) + "\n"


def _candidate(finding: Finding) -> dict[str, Any]:
    habit, figures = finding.habit, finding.figures
    return {
        "id": habit.id,
        "kind": habit.kind,
        "title": habit.title,
        "count": figures["occurrence_count"],
        "sessions": figures["session_count"],
        **{
            name: figures[name]
            for name in ("freq", "freq_basis", "minutes", "minutes_basis", "consistency", "variance")
        },
        **{name: figures[name] for name in ("first_seen", "last_seen", "cadence", "trend")},
        "sources": finding.sources,
        "tools": habit.tools,
        "steps": habit.steps,
        "parameters": habit.variable,
        "variants": [title for title, _ in habit.variants],
        "samples": [sample._asdict() for sample in finding.samples],
    }


def _scored(finding: Finding, outcomes: Mapping[str, Built | str]) -> dict[str, Any]:
    outcome = outcomes.get(finding.habit.id)
    candidate = _candidate(finding)
    return {
        "rank": finding.figures["rank"],
        **{name: value for name, value in candidate.items() if name != "samples"},
        "occasions": finding.figures["occasion_count"],
        **{
            name: finding.figures[name] for name in ("seconds_saved", "uses", "minutes_saved", "minutes_ahead", "worth")
        },
        "repays": finding.repays,
        "weekly_value": finding.figures["weekly_value"],
        "score": finding.figures["score"],
        "fix_type": finding.choice.fix_type,
        "fix_reason": finding.choice.reason,
        "risks": finding.risks,
        "status": "built"
        if isinstance(outcome, Built)
        else "proposed"
        if finding.figures["rank"] <= PROPOSALS
        else "backlog",
        "is_proven": isinstance(outcome, Built) and outcome.is_proven,
        "not_built_because": outcome if isinstance(outcome, str) else None,
        "samples": candidate["samples"],
    }


def _pattern(pattern: Pattern) -> dict[str, Any]:
    counts = ("instance_count", "conversation_count", "share_pct", "consistency", "minutes", "minutes_per_month")
    return {
        "id": pattern.id,
        "title": pattern.finding.habit.title,
        "types": pattern.types,
        **{
            name: pattern.row[name]
            for name in ("domain", *counts, "first_seen", "last_seen", "total_score", "priority")
        },
        **{name: pattern.finding.figures[name] for name in ("cadence", "trend")},
        "scores": pattern.scores,
        "is_validated": pattern.is_valid,
        "deferred_because": pattern.deferred or None,
        "merged_into": pattern.merged_into or None,
        "related": list(pattern.related),
        "samples": [sample._asdict() for sample in pattern.finding.scope_samples],
    }
