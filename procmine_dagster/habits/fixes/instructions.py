"""Build rules and skills, which are text for an assistant. No model is run, and their proofs say so."""

import re
from collections.abc import Mapping, Sequence

import yaml

from procmine_dagster.habits.fixes.model import Built, Check
from procmine_dagster.habits.mining.words import wording
from procmine_dagster.markup import markdown, one_line
from procmine_dagster.skills import DESCRIPTION_LIMIT, skill_file

_MIN_REPLAYED = 0.7


def build_rule(text: str, requests: Sequence[str], is_correction: bool = False) -> Built:
    """One line for CLAUDE.md, AGENTS.md or a chat's custom instructions."""
    rule = f"- Answer so that I need not say: “{markdown(text)}”\n" if is_correction else f"- {markdown(text)}\n"
    is_valid = rule.count("\n") == 1 and bool(wording(text).concepts)
    result = "one Markdown list item" if is_valid else "nothing is left of it once personal details are withheld"
    syntax = Check(name="syntax check", command="read rule.md back", is_passed=is_valid, result=result)
    return Built({"rule.md": rule}, [syntax, _replay("rule.md", text, requests)])


def build_skill(
    name: str,
    task: str,
    steps: Sequence[str],
    requests: Sequence[str],
    sections: Mapping[str, Sequence[str]],
    references: Mapping[str, str] | None = None,
) -> Built:
    """A skill for `task`. Steps are plain text; sections and references are Markdown, and empty ones are left out."""
    lines = [f"# {markdown(task)}", "", "## Steps", ""]
    lines += [f"{number}. {markdown(step)}" for number, step in enumerate(steps, 1)]
    links = [f"[{path}]({path})" for path in references or ()]
    for heading, items in {**sections, "More": links}.items():
        lines += ["", f"## {heading}", "", *(f"- {item}" for item in items)] if items else []
    when = "asked something like" if requests else "the task at hand is"
    text = skill_file(name, f'Carries out a recurring task. Use when {when} "{task}"', "\n".join(lines))
    front = yaml.safe_load(text.split("---")[1])
    is_valid = front["name"] == name and 0 < len(front["description"]) <= DESCRIPTION_LIMIT
    result = "its name is its folder's, and it has a description" if is_valid else "its front matter is not valid"
    syntax = Check(name="syntax check", command="read SKILL.md back", is_passed=is_valid, result=result)
    trigger = front["description"].partition('"')[2].removesuffix('"')
    trial = _replay("SKILL.md", trigger, requests) if requests else _read_back(text, steps)
    return Built({"SKILL.md": text, **(references or {})}, [syntax, trial])


def _read_back(text: str, steps: Sequence[str]) -> Check:
    written = [re.sub(r"\\(.)", r"\1", step) for step in re.findall(r"^\d+\. (.*)", text, re.MULTILINE)]
    return Check(
        name="dry run",
        command="read the steps of SKILL.md back",
        is_passed=written == [one_line(step) for step in steps],
        result=f"it lists {len(written)} steps for the {len(steps)} wanted; no model was run, so it is untested in use",
    )


def _replay(file: str, trigger: str, requests: Sequence[str]) -> Check:
    """How many observed requests have at least half of their words in the text as written, or half of its in them."""
    words = wording(trigger).concepts.keys()
    asked = [wording(request).concepts.keys() for request in requests]
    covered = sum(len(words & own) >= max(min(len(words), len(own)) / 2, 1) for own in asked)
    return Check(
        name="replay of the observed requests",
        command=f"match each request's words against {file}",
        is_passed=covered >= max(_MIN_REPLAYED * len(asked), 1),
        result=f"it covers {covered} of the {len(asked)} requests tried; no model was run, so its answers are untested",
    )
