"""Build the chosen fix for a finding, or say why it stays a proposal."""

import re
from collections.abc import Mapping, Sequence

from procmine_dagster.habits.fixes.instructions import build_rule, build_skill
from procmine_dagster.habits.fixes.model import Built, NotBuiltError
from procmine_dagster.habits.fixes.scripts import build_hook, build_script
from procmine_dagster.habits.reports.findings import Finding
from procmine_dagster.markup import markdown
from procmine_dagster.privacy import Screen

# Some of this is valid bash with another meaning, so a syntax check would not catch it.
_FISH_ONLY = re.compile(r"(?:^|[;|&])\s*(?:set|and|or|not|end|string|math)\b|\$status\b", re.MULTILINE)


def build(finding: Finding, screen: Screen) -> Built:
    """Raises `NotBuiltError` with the reason."""
    fix_type, template = finding.choice.fix_type, finding.template
    if fix_type == "redesign":
        raise NotBuiltError("it needs redesign first")
    if finding.risks:
        raise NotBuiltError(f"it touches {' and '.join(finding.risks)}, so a person must decide")
    if fix_type == "mcp_server":
        raise NotBuiltError("a connection to an outside service cannot be proven from a history")
    if fix_type == "rule":
        built = build_rule(finding.habit.title, finding.requests, "correction" in finding.habit.markers)
    elif template is None:
        built = skill_for(finding)
    elif "powershell" in finding.sources:
        raise NotBuiltError("it was typed in PowerShell, and only bash scripts can be proven")
    elif "fish" in finding.sources and any(map(_FISH_ONLY.search, template.lines())):
        raise NotBuiltError("it uses fish's own syntax, and only bash scripts can be proven")
    else:
        builder = build_hook if fix_type == "hook" else build_script
        built = builder(finding.habit.id, template, finding.figures["occurrence_count"])
    return screened(built, screen)


def screened(built: Built, screen: Screen) -> Built:
    """A fix cannot be redacted after its proof, so one that fails the scan is not handed over."""
    if any(screen.scan(text) for text in built.files.values()):
        raise NotBuiltError("it would have to hold a personal detail or a secret")
    return built


def skill_for(
    finding: Finding, extra: Mapping[str, Sequence[str]] | None = None, references: Mapping[str, str] | None = None
) -> Built:
    habit = finding.habit
    steps = [f"Call {step}" for step in habit.steps] if habit.kind == "tool_sequence" else list(habit.steps)
    if habit.kind in ("request", "conversation"):
        steps = [f"Do what this asks, for the case at hand: “{step}”" for step in steps]
    if habit.variable:
        steps.insert(0, f"Find what is different this time, and ask if it is missing: {'; '.join(habit.variable)}.")
    if finding.risks:
        steps.append(f"This involves {' and '.join(finding.risks)}. Show what you would do, and wait for a yes.")
    sections = {
        "Inputs": ["Names, numbers and paths in the steps come from one example. Use those of the request at hand."],
        "Tools used before": [markdown(tool) for tool in habit.tools],
        "Corrections made before, to get right the first time": [markdown(text) for text in habit.refinements],
        **(extra or {}),
    }
    return build_skill(habit.id, habit.title, steps, finding.requests, sections, references)
