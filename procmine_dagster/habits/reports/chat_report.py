"""The report on chat history, and the skill packages of its approved patterns."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd

from procmine_dagster.habits.fixes.build import screened, skill_for
from procmine_dagster.habits.fixes.model import Built
from procmine_dagster.habits.mining.topics import OTHER
from procmine_dagster.habits.reports.patterns import Pattern
from procmine_dagster.habits.reports.proposals import UNTIMED, cited, code, count, shown
from procmine_dagster.markup import markdown
from procmine_dagster.privacy import Screen
from procmine_dagster.settings.habits import HabitSettings

MIN_CONVERSATIONS = 10
_BAR = 20
_PLOTTED = 12
_DEFERRED_ROWS = 40
_SCORES = {
    "frequency": "frequency_score",
    "consistency": "consistency_score",
    "complexity": "complexity_score",
    "time_savings": "time_score",
    "error_reduction": "error_score",
}


def chat_report(
    patterns: list[Pattern], conversations: pd.DataFrame, settings: HabitSettings, packages: Mapping[str, str]
) -> str:
    """`packages` says what became of each approved id."""
    lines = ["# Workflow pattern analysis", ""]
    approvals = (
        ["## Approved skills", "", *(f"- {markdown(k)}: {v}." for k, v in packages.items()), ""] if packages else []
    )
    if len(conversations) < MIN_CONVERSATIONS:
        too_few = f"{count(len(conversations), 'conversation')} in scope: too few to find patterns reliably."
        return "\n".join([*lines, f"{too_few} It takes at least {MIN_CONVERSATIONS}.", "", *approvals])
    recommended = [pattern for pattern in patterns if not pattern.deferred]
    days = conversations["day"].dropna()
    period = f", {days.min()} to {conversations['last_day'].dropna().max()}" if len(days) else ", without dates"
    lines += [
        f"{count(len(conversations), 'conversation')} in the {settings.scope} scope{period}: "
        f"{count(len(patterns), 'pattern')} found, {sum(p.is_valid for p in patterns)} validated, "
        f"{count(len(recommended), 'skill')} recommended.",
        "",
        "## Domains",
        "",
        *code(domain_chart(patterns, conversations)),
        "",
        "Domains are named after the words that their conversations share. None was set in advance.",
        "",
    ]
    lines += _matrix([pattern for pattern in patterns if pattern.is_valid][:_PLOTTED])
    for heading, bands in (
        ("High-priority opportunities", ("critical", "high")),
        ("Moderate opportunities", ("medium",)),
    ):
        if chosen := [pattern for pattern in recommended if pattern.row["priority"] in bands]:
            lines += [
                f"## {heading}",
                "",
                *(line for p in chosen for line in (f"### {p.id}", "", *specification(p), "")),
            ]
    if quick := [p.id for p in recommended if p.row["frequency_score"] >= 6 and p.row["complexity_score"] <= 4]:
        lines += ["## Quick automation candidates", "", f"Frequent and simple: {', '.join(quick)}.", ""]
    if deferred := [pattern for pattern in patterns if pattern.deferred]:
        lines += ["## Deferred patterns", "", "| Pattern | Instances | Score | Why |", "|---|---|---|---|"]
        lines += [
            f"| {p.id} | {p.row['instance_count']} | {p.row['total_score']:g} | {p.deferred} |"
            for p in deferred[:_DEFERRED_ROWS]
        ]
        lines += ["", "patterns.json lists them all, with their evidence.", ""]
    weights = ", ".join(
        f"{name.replace('_', ' ')} {weight:g}" for name, weight in settings.weights.model_dump().items()
    )
    lines += [
        *approvals,
        "## Method and next steps",
        "",
        f"- Overlapping pairs: {sum(len(p.related) for p in patterns) // 2} cross-referenced, "
        f"{sum(bool(p.merged_into) for p in patterns)} merged.",
        f"- Weights: {weights}. Change them under `habits.weights`. An unknown score counts as 0.",
        f"- Measured minutes are the wait for answers. {UNTIMED}",
        "- To get a pattern's skill package, run again with `--approve` and its name.",
        "- To widen or narrow the analysis, use `--scope`, `--topic`, `--since` and `--until`.",
        "",
    ]
    return "\n".join(lines)


def domain_chart(patterns: list[Pattern], conversations: pd.DataFrame) -> list[str]:
    sizes = Counter(conversations["domain"].tolist())
    found = Counter(pattern.row["domain"] for pattern in patterns)
    width = max(map(len, sizes))
    lines = []
    for domain in sorted(sizes, key=lambda domain: (domain == OTHER, -sizes[domain], domain)):
        share = sizes[domain] / len(conversations)
        bar = ("█" * max(1, round(share * _BAR))).ljust(_BAR, "░")
        counts = f"{count(sizes[domain], 'conversation')}, {count(found[domain], 'pattern')}"
        lines.append(f"{domain:<{width}}  {bar} {share:4.0%}  {counts}")
    return lines


def _matrix(patterns: list[Pattern]) -> list[str]:
    """Points are labelled by id, which holds only letters, digits and hyphens. Mermaid rejects a coordinate of 1.0."""
    if not patterns:
        return []
    points = [
        (p.id, *(min(max(p.row[axis] / 10, 0.03), 0.97) for axis in ("frequency_score", "impact_score")))
        for p in patterns
    ]
    return [
        "## Prioritization matrix",
        "",
        "```mermaid",
        "quadrantChart",
        "    title Frequency against impact",
        "    x-axis Low Frequency --> High Frequency",
        "    y-axis Low Impact --> High Impact",
        "    quadrant-1 Quick Wins",
        "    quadrant-2 Strategic",
        "    quadrant-3 Defer",
        "    quadrant-4 Automate",
        *(f'    "{name}": [{x:.2f}, {y:.2f}]' for name, x, y in points),
        "```",
        "",
        "Impact is the mean of the complexity, time and error scores.",
        "",
    ]


def specification(pattern: Pattern) -> list[str]:
    row, habit, figures = pattern.row, pattern.finding.habit, pattern.finding.figures
    rhythm = ", ".join(filter(None, [figures["cadence"], figures["weekday"] and f"on {figures['weekday']}s"]))
    facts = {
        "Usual wording": markdown(habit.title),
        "Kind": ", ".join(pattern.types),
        "Domain": markdown(row["domain"]),
        "Found": f"{count(row['instance_count'], 'time')}, in {row['conversation_count']} of {row['scope_count']} "
        f"conversations ({row['share_pct']:g}%), {row['consistency']:.0%} alike",
        "Seen": row["first_seen"] and f"from {row['first_seen']} to {row['last_seen']}",
        "Rhythm": rhythm,
        "Trend": figures["trend"],
        "Minutes each": f"{shown(row['minutes'])}" + (f" ({row['minutes_basis']})" if row["minutes"] else ""),
        "Minutes a month": shown(row["minutes_per_month"])
        + (", too few to justify a skill by time alone" if row["saves_enough"] is False else ""),
        "Stays the same": markdown(", ".join(habit.constant)),
        "Changes": "; ".join(habit.variable),
        "Usual corrections": "; ".join(f"“{markdown(text)}”" for text in habit.refinements),
        "Also covers": ", ".join(other.id for other in pattern.absorbs),
        "See also": ", ".join(f"{name} ({overlap}% overlap)" for name, overlap in pattern.related.items()),
    }
    parts = [
        f"{name.replace('_', ' ')} {shown(s['score'])}" + (" (estimated)" if s["basis"] == "estimated" else "")
        for name, s in scores(pattern).items()
    ]
    return [
        f"**{row['total_score']:g} of 50, {row['priority']} priority**: {', '.join(parts)}.",
        "",
        *(f"- {label}: {fact}" for label, fact in facts.items() if fact),
        "",
        "Examples:",
        "",
        *cited(pattern.finding.scope_samples),
    ]


def scores(pattern: Pattern) -> dict[str, dict[str, Any]]:
    bases = {"complexity": "estimated", "error_reduction": "estimated", "time_savings": pattern.row["minutes_basis"]}
    return {
        name: {"score": pattern.row[column], "basis": bases.get(name, "measured")} for name, column in _SCORES.items()
    }


def package(pattern: Pattern, screen: Screen) -> Built:
    titles = [other.finding.habit.title for other in pattern.absorbs]
    extra = {
        "Also use it for": [markdown(title) for title in titles if title not in pattern.finding.habit.steps],
        "Related patterns": list(pattern.related),
    }
    references = {
        "references/specification.md": "\n".join([f"# {pattern.id}", "", *specification(pattern), ""]),
        "references/examples.md": "\n".join(
            ["# Examples", "", *(f"- “{markdown(s.quote)}”" for s in pattern.finding.scope_samples), ""]
        ),
    }
    redacted = {path: screen.redact(text) for path, text in references.items()}
    return screened(skill_for(pattern.finding, extra, redacted), screen)
