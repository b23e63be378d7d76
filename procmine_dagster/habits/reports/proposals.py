"""The proposal for one habit, and the summary of them all."""

from collections.abc import Iterable, Mapping

from procmine_dagster.habits.fixes.ladder import RUNGS
from procmine_dagster.habits.fixes.model import Built
from procmine_dagster.habits.reports.findings import Finding, Findings, Sample, quote, shortened
from procmine_dagster.habits.sources.model import DAMAGED
from procmine_dagster.markup import markdown
from procmine_dagster.privacy import Screen

_BACKLOG_ROWS = 50
UNTIMED = "Typing, reading and checking are not recorded."
_WHERE = {
    "rule": "Add the line to CLAUDE.md, AGENTS.md or the chat's custom instructions.",
    "script": "Any folder will do. Try it with `--dry-run` first.",
    "hook": "Install it in `.claude/hooks`, then merge its settings.json into the project's `.claude/settings.json`.",
    "skill": "Install it in the assistant's skills folder, such as `.claude/skills`.",
    "scheduled_agent": "What was built is the skill that the agent would run. No schedule was set up or tested.",
}


def code(lines: Iterable[str]) -> list[str]:
    """An indented block, which no captured line can close."""
    return [f"    {line}" for line in lines]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cited(samples: Iterable[Sample]) -> list[str]:
    return [f"- {s.date or 'No date'}, {markdown(s.place)}: “{markdown(s.quote)}”" for s in samples]


def proposal(finding: Finding, outcome: Built | str, screen: Screen) -> str:
    habit, figures, choice = finding.habit, finding.figures, finding.choice
    seen = count(figures["occurrence_count"], "time")
    if habit.kind not in ("command", "sequence"):  # most shell histories record no sessions
        seen += f" in {count(figures['session_count'], 'conversation')}"
    if figures["first_seen"]:
        days = f"{figures['day_count']} days from {figures['first_seen']} to " if figures["day_count"] > 1 else ""
        seen += f", on {days}{figures['last_seen']}"
    lines = [f"# Proposal {figures['rank']}: {markdown(habit.id)}", "", "## What recurs", "", *code(habit.steps), ""]
    if habit.kind in ("tool_sequence", "after_edit"):
        lines += ["The assistant ran this; the person did not type it.", ""]
    if habit.variable and finding.template:
        lines += ["Angle brackets mark parameters: what changes, and any secret or personal detail.", ""]
    lines += [f"Seen {seen}. For example:", "", *cited(finding.samples), ""]
    if figures["day_count"] == 1:
        lines += ["All of it fell on one day, so it may have been one job and not a habit.", ""]
    if finding.cron_jobs:
        lines += ["Cron already runs part of it:", "", *(f"- {markdown(job.place)}" for job in finding.cron_jobs), ""]
    lines += ["## What it is worth", "", *_worth(finding), ""]
    lines += ["## The fix", "", f"**{RUNGS[choice.fix_type].label}.** {choice.reason}", ""]
    lines += [f"- Not a {RUNGS[rung].label.lower()}. {why}" for rung, why in choice.passed_over]
    lines += [f"- Time to build by hand, as a rough estimate: {RUNGS[choice.fix_type].build_time}.", "", "## Proof", ""]
    if isinstance(outcome, str):
        return "\n".join([*lines, f"Not built, because {outcome}. This stays a proposal.", ""])
    lines += [f"- Passed its {c.name} (`{c.command}`): {c.result}." for c in outcome.checks]
    if outcome.example:
        called, printed = outcome.example
        lines += ["", "One observed run, given back by the dry run:", ""]
        lines += code(quote(line, screen, 700) for line in (f"$ {called}", *printed))
    lines += ["", f"The fix is in `built/{habit.id}`, and is not installed: `procmine promote` does that."]
    return "\n".join([*lines, _WHERE[choice.fix_type], ""])


def _worth(finding: Finding) -> list[str]:
    f = finding.figures
    freq = {
        "measured": f"measured: {f['dated_count']} dated occurrences in {f['weeks']} weeks",
        "supplied": "supplied in the settings",
        "unknown": "the history has too few dates; supply it under `habits.per_week`",
    }[f["freq_basis"]]
    minutes = {
        "measured": f"measured: the median of {f['timed_count']} occurrences, waiting included",
        "supplied": "supplied in the settings",
        "unknown": "the history does not record it; supply it under `habits.minutes`",
    }[f["minutes_basis"]]
    rows = [
        ("Times a week", f["freq"], freq),
        ("Minutes each", f["minutes"], minutes),
        ("Minutes a month", f["weekly_value"], "times a week × minutes each × 4.33"),
        ("Variance, 1 to 5", f["variance"], f"occurrences are {f['consistency']:.0%} alike"),
        ("Score", f["score"], "minutes a month ÷ variance to the power of 1.5"),
    ]
    lines = ["| Figure | Value | Basis |", "|---|---|---|", *(f"| {a} | {shown(b)} | {c} |" for a, b, c in rows), ""]
    if f["weekly_value"] is None:
        return [*lines, "No monthly saving is claimed, since a figure that it needs is unknown."]
    if f["minutes_basis"] == "measured" and finding.habit.kind == "command":
        return [
            *lines,
            "That is the command's running time. A script saves only the typing, which is not recorded.",
        ]
    if f["minutes_basis"] == "measured" and finding.habit.kind in ("request", "conversation"):
        return [*lines, f"That is the wait for answers. {UNTIMED} So it ranks habits, and is no forecast of a saving."]
    caveat = (
        " A fix does not shorten the time that commands or answers take." if f["minutes_basis"] == "measured" else ""
    )
    return [*lines, f"The expected saving is at most {f['weekly_value']} minutes a month.{caveat}"]


def shown(value: object) -> str:
    return "unknown" if value is None else str(value)


def headline(findings: Findings, outcomes: Mapping[str, Built | str]) -> list[str]:
    """The lines that open the summary, and that the command prints."""
    kinds, candidates = findings.kinds, [f for f in findings.habits if f.figures["is_candidate"]]
    damaged = count(findings.reading.get(DAMAGED, 0), "damaged line")
    lines = [
        f"Read {count(kinds['request'], 'typed request')} and {count(kinds['command'], 'typed command')} from "
        f"{count(findings.reading['files'], 'file')}; {damaged} skipped."
    ]
    if not candidates:
        return [*lines, "No habit found: nothing that needs a fix was repeated often enough. So nothing was built."]
    best = candidates[0]
    lines.append(
        f"Found {count(len(candidates), 'habit')}. The first is {best.habit.id}, seen "
        f"{count(best.figures['occurrence_count'], 'time')} (fix: {RUNGS[best.choice.fix_type].label.lower()})."
    )
    if built := [name for name, outcome in outcomes.items() if isinstance(outcome, Built)]:
        return [*lines, f"Built and proven, not installed: {', '.join(built)}."]
    return [*lines, f"Nothing was built. The first stays a proposal because {outcomes[best.habit.id]}."]


def summary(findings: Findings, outcomes: Mapping[str, Built | str]) -> str:
    lines = ["# Habits", "", *headline(findings, outcomes), ""]
    candidates = [finding for finding in findings.habits if finding.figures["is_candidate"]]
    if candidates:
        lines += ["## Candidates, best first", "", "| Rank | Habit | Times | Minutes a month | Score | Fix | State |"]
        lines.append("|---|---|---|---|---|---|---|")
        for finding in candidates[:_BACKLOG_ROWS]:
            f, outcome = finding.figures, outcomes.get(finding.habit.id)
            state = "backlog" if outcome is None else f"not built: {outcome}" if isinstance(outcome, str) else "built"
            cells = [
                f["rank"],
                markdown(shortened(finding.habit.title, 100)),
                f["occurrence_count"],
                shown(f["weekly_value"]),
            ]
            cells += [shown(f["score"]), RUNGS[finding.choice.fix_type].label, state]
            lines.append(f"| {' | '.join(map(str, cells))} |")
        lines += [
            "",
            "scored.json lists them all. Measured minutes are time taken, not time saved: for commands from the first "
            "to the last, for a request the wait for its answer.",
            "They can overlap with each other and with a screen capture's savings, so they are never added up.",
            "",
        ]
    if scheduled := [finding for finding in findings.habits if finding.habit.is_scheduled]:
        lines += ["## Already run by cron", ""]
        lines += [f"- {markdown(f.habit.title)} ({markdown(f.cron_jobs[0].place)})" for f in scheduled]
        lines.append("")
    kinds = findings.kinds
    tally = {
        "Typed requests": kinds["request"],
        "Typed commands": kinds["command"],
        "Of those, without a time, so that they give counts but no rate": findings.undated_count,
        "Tool calls by assistants": kinds["tool"],
        "Slash commands, which are automated already": kinds["slash"],
        "Cron jobs": kinds["scheduled"],
        **{f"Set aside ({why})": n for why, n in sorted(findings.reading.items()) if why not in ("kept", "files")},
    }
    if any(tally.values()):
        lines += ["## What was read", "", *(f"- {what}: {n:,}" for what, n in tally.items() if n)]
    return "\n".join([*lines, ""])
