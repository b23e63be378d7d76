"""The report on chat history, and the skill packages of its approved patterns."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from procmine_dagster.habits import markdown_files
from procmine_dagster.habits.fixes.build import scanned, skill_for
from procmine_dagster.habits.fixes.model import Built
from procmine_dagster.habits.mining.topics import OTHER
from procmine_dagster.habits.reports.patterns import Pattern
from procmine_dagster.markup import one_line
from procmine_dagster.privacy import Redactor
from procmine_dagster.settings.habits import HabitSettings
from procmine_dagster.wording import counted

MIN_CONVERSATIONS = 10
_BAR = 20
_PLOTTED = 12


def chat_report(
    patterns: list[Pattern], conversations: pd.DataFrame, settings: HabitSettings, packages: Mapping[str, str]
) -> str:
    """`packages` has each approved id, with the reason why it was not built or nothing."""
    days = conversations["day"].dropna()
    plotted = [pattern for pattern in patterns if pattern.is_valid][:_PLOTTED]
    return markdown_files.render(
        "patterns.md.j2",
        patterns=patterns,
        settings=settings,
        packages=packages,
        count=len(conversations),
        least=MIN_CONVERSATIONS,
        period=f"{days.min()} to {conversations['last_day'].dropna().max()}" if len(days) else "without dates",
        domains=domain_chart(patterns, conversations),
        # Mermaid rejects a coordinate of 1.0.
        points=[
            (p.id, *(min(max(p.row[axis] / 10, 0.03), 0.97) for axis in ("frequency_score", "impact_score")))
            for p in plotted
        ],
        quick=[
            p.id
            for p in patterns
            if not p.deferred and p.row["frequency_score"] >= 6 and p.row["complexity_score"] <= 4
        ],
    )


def domain_chart(patterns: list[Pattern], conversations: pd.DataFrame) -> list[str]:
    sizes = Counter(conversations["domain"].tolist())
    found = Counter(pattern.row["domain"] for pattern in patterns)
    width = max(map(len, sizes), default=0)
    lines = []
    for domain in sorted(sizes, key=lambda domain: (domain == OTHER, -sizes[domain], domain)):
        share = sizes[domain] / len(conversations)
        bar = ("█" * max(1, round(share * _BAR))).ljust(_BAR, "░")
        counts = f"{counted(sizes[domain], 'conversation')}, {counted(found[domain], 'pattern')}"
        lines.append(f"{one_line(domain):<{width}}  {bar} {share:4.0%}  {counts}")
    return lines


def package(pattern: Pattern, redactor: Redactor) -> Built:
    titles = [other.finding.habit.title for other in pattern.absorbs]
    lists = {
        "Also use it for": [title for title in titles if title not in pattern.finding.habit.steps],
        "Related patterns": list(pattern.related),
    }
    examples = dict.fromkeys(sample.quote for sample in pattern.finding.scope_samples)
    references = {
        "references/specification.md": markdown_files.render("specification.md.j2", pattern=pattern),
        "references/examples.md": markdown_files.render("examples.md.j2", examples=examples),
    }
    redacted = {path: redactor.redact(text) for path, text in references.items()}
    return scanned(skill_for(pattern.finding, redactor, lists, redacted), redactor)
