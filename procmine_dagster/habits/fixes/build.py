"""Build the chosen fix for a finding, or say why it stays a proposal."""

from collections.abc import Mapping, Sequence

from procmine_dagster.habits.fixes.instructions import build_edit_rule, build_rule, build_skill, skill_checks
from procmine_dagster.habits.fixes.ladder import RUNGS
from procmine_dagster.habits.fixes.model import Built, NotBuiltError, held_out_check
from procmine_dagster.habits.fixes.scripts import build_hook, build_script
from procmine_dagster.habits.fixes.shortcuts import build_shortcut
from procmine_dagster.habits.mining.prose import bare
from procmine_dagster.habits.mining.stock_prompts import common_text, inputs_of
from procmine_dagster.habits.model import hold_out
from procmine_dagster.habits.reports.findings import Finding, quote
from procmine_dagster.privacy import Redactor
from procmine_dagster.wording import counted, listed, sentence

_EXAMPLES = 3
_INPUTS = {"<material>": "the code, text or output to work on", "<details>": "what is particular to this case"}


def build(finding: Finding, redactor: Redactor) -> Built:
    """Raises `NotBuiltError` with the reason."""
    fix_type, template, name = finding.choice.fix_type, finding.template, finding.shortcut
    if fix_type == "redesign":
        raise NotBuiltError("it needs redesign first")
    if finding.risks:
        raise NotBuiltError(f"it touches {listed(finding.risks)}, so a person must decide")
    if fix_type == "mcp_server":
        raise NotBuiltError("a connection to an outside service cannot be proven from a history")
    if not finding.repays:
        raise NotBuiltError(
            f"it would not repay the {counted(RUNGS[fix_type].minutes, 'minute')} that it takes to set up"
        )
    if template is None:
        built = _rule_for(finding, redactor) if fix_type == "rule" else skill_for(finding, redactor)
    elif fix_type == "rule":
        built = build_edit_rule(template, finding.assistant)
    elif fix_type == "hook":
        built = build_hook(finding.habit.id, name, template)
    elif fix_type == "script":
        built = build_script(name, template)
    else:
        built = build_shortcut(name, template, finding.shell, is_alias=fix_type == "alias")
    return scanned(built, redactor)


def scanned(built: Built, redactor: Redactor) -> Built:
    """A fix cannot be redacted after its proof, so one that fails the scan is not handed over."""
    if any(redactor.scan(text) for text in built.files.values()):
        raise NotBuiltError("it would have to hold a personal detail or a secret")
    return built


def _rule_for(finding: Finding, redactor: Redactor) -> Built:
    given, held_out = hold_out([turns[0] for turns in finding.wordings])
    text, markers = redactor.redact(common_text(given)), set(finding.habit.markers)
    if markers & {"guidance", "context"}:
        return build_rule(sentence(text), "", held_out, finding.assistant)
    if "correction" in markers:
        return build_rule(text, "Answer so that I need not say", held_out, finding.assistant)
    return build_rule(bare(text), "Do this without being asked, wherever it applies", held_out, finding.assistant)


def skill_for(
    finding: Finding,
    redactor: Redactor,
    lists: Mapping[str, Sequence[str]] | None = None,
    references: Mapping[str, str] | None = None,
) -> Built:
    habit = finding.habit
    given, held_out = hold_out(finding.wordings)
    limits = [f"This involves {listed(finding.risks)}. Show what you would do, and wait for a yes."]
    content: dict[str, object] = {"lists": {"Limits": limits if finding.risks else [], **(lists or {})}}
    if habit.kind == "tool_sequence":
        content["steps"] = [f"Call {step}" for step in habit.steps]
        checks = [held_out_check("compare the calls", [calls == given[0] for calls in held_out], "has the calls of")]
    else:
        bodies = [redactor.redact(common_text(turn)) for turn in zip(*given, strict=True)]
        inputs = inputs_of("\n".join(bodies))
        content |= {
            "bodies": bodies,
            "inputs": [(name, _INPUTS.get(name, f"the {name[1:-1]} that is meant this time")) for name in inputs],
            "commands": habit.commands,
            "standards": habit.refinements,
            "examples": _distinct([quote(_particular(turns[0], bodies[0]), redactor) for turns in given], bodies[0]),
        }
        checks = skill_checks("\n".join(bodies), ["\n".join(turns) for turns in held_out], finding.other_requests)
    return build_skill(habit.id, habit.title, content, checks, finding.assistant.skills_folder, references)


def _particular(request: str, body: str) -> str:
    """A request without the lines that the instructions have already."""
    known = {line.strip() for line in body.split("\n")}
    return "\n".join(line for line in request.split("\n") if line.strip() not in known)


def _distinct(examples: list[str], body: str) -> list[str]:
    """Those that differ from each other and from the instructions in more than their punctuation."""
    by_words = {"".join(filter(str.isalnum, text)).casefold(): text for text in (*reversed(examples), body)}
    return [text for text in reversed(by_words.values()) if text and text != body][:_EXAMPLES]
