"""The proposal for one habit, and the summary of them all."""

from collections.abc import Mapping

from procmine_dagster.habits import markdown_files
from procmine_dagster.habits.fixes.ladder import RUNGS
from procmine_dagster.habits.fixes.model import Built
from procmine_dagster.habits.mining.stock_prompts import common_text
from procmine_dagster.habits.reports.findings import Finding, Findings, quote
from procmine_dagster.habits.sources.model import DAMAGED, UNKNOWN
from procmine_dagster.privacy import Redactor


def proposal(finding: Finding, outcome: Built | str, redactor: Redactor) -> str:
    built = outcome if isinstance(outcome, Built) else None
    called, given = built.example if built and built.example else ("", ())
    is_long = finding.habit.kind == "request" and "material" in finding.habit.markers
    recurring = (
        [redactor.redact(common_text([turns[0] for turns in finding.wordings]))] if is_long else finding.habit.steps
    )
    return markdown_files.render(
        "proposal.md.j2",
        finding=finding,
        recurring="\n".join(recurring),
        passed_over=[(RUNGS[rung], why) for rung, why in finding.choice.passed_over],
        built=built,
        failure=outcome,
        example=called and "\n".join(quote(line, redactor, 700) for line in (f"$ {called}", *given)),
    )


def summary(findings: Findings, outcomes: Mapping[str, Built | str]) -> str:
    """Its first paragraph is what the command prints."""
    kinds, reading = findings.kinds, findings.reading
    built = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Built)}
    return markdown_files.render(
        "summary.md.j2",
        kinds={"request": kinds["request"] + kinds["answer"], "command": kinds["command"]},
        files=reading["files"],
        damaged=reading.get(DAMAGED, 0),
        unknown=reading.get(UNKNOWN, 0),
        candidates=[finding for finding in findings.habits if finding.figures["is_candidate"]],
        scheduled=[finding for finding in findings.habits if finding.habit.is_scheduled],
        proven=[name for name, fix in built.items() if fix.is_proven],
        drafted=[name for name, fix in built.items() if not fix.is_proven],
        failures={name: reason for name, reason in outcomes.items() if isinstance(reason, str)},
        tally={
            "Typed requests": kinds["request"] + kinds["answer"],
            "Of those, short answers to a question, which are no habit": kinds["answer"],
            "Typed commands": kinds["command"],
            "Requests and commands without a time, which give counts but no rate": findings.undated_count,
            "Tool calls by assistants": kinds["tool"],
            "Slash commands, which are automated already": kinds["slash"],
            "Cron jobs": kinds["scheduled"],
            **{f"Set aside ({why})": count for why, count in sorted(reading.items()) if why not in ("kept", "files")},
        },
    )
