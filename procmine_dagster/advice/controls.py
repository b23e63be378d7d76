"""Find the steps that are controls: approvals, payments, bank details and checks against master data."""

import re
from functools import cache, lru_cache
from typing import cast

from procmine_dagster import knowledge
from procmine_dagster.advice import lexicon
from procmine_dagster.advice.model import Control, ControlKind
from procmine_dagster.advice.rows import rows_matching
from procmine_dagster.advice.statements import SPILL_FACTOR, Clause, Statement
from procmine_dagster.advice.steps import MESSAGES, Reading, Step
from procmine_dagster.wording import listed, number, sentence

# Of a step's runs. It is low because missing a control costs more than leaving a mechanical step to a person.
CONTROL_SHARE = 0.2
_CHANGED = re.compile("chang|updat|correct|edit|amend|replac")
_HANDED_ON = re.compile(r"\bfor (?:approval|authori[sz]ation|sign-?off)|\bto (?:approve|authori[sz]e|sign off)")


def find(reading: Reading) -> dict[int, Control]:
    """By step number."""
    shares = {step.no: _shares(reading.clauses.get(step.no, [])) for step in reading.steps}
    found = {}
    for step in reading.steps:
        said = [
            kind
            for kind, share in shares[step.no].items()
            if share >= CONTROL_SHARE and all(share * SPILL_FACTOR > other[kind] for other in shares.values())
        ]
        if kinds := said or [kind for kind in shares[step.no] if _is_titled(step, kind)][:1]:
            found[step.no] = kinds
    pays = any("payment" in kinds for kinds in found.values())
    return {
        step.no: Control(kind=cast(ControlKind, own[0]), description=_description(reading, step, own, pays))
        for step in reading.steps
        if (own := found.get(step.no))
    }


def statement_of(reading: Reading, step: Step, kind: str) -> Statement | None:
    """What the summaries keep saying that shows the control."""
    return next((one for one in reading.statements[step.no] if kind in kinds_said(one.words)), None)


def leads_to_approval(reading: Reading) -> bool:
    return any(_HANDED_ON.search(one.text) for step in reading.steps for one in reading.statements[step.no])


@lru_cache(maxsize=8192)
def kinds_said(clause: Clause) -> tuple[str, ...]:
    text = lexicon.fold(" ".join(clause))
    return tuple(kind for kind in knowledge.load("controls") if _pattern(kind, "said").search(text))


@cache
def _pattern(kind: str, key: str) -> re.Pattern[str]:
    return re.compile(knowledge.load("controls")[kind][key])


def _shares(runs: list[list[Clause]]) -> dict[str, float]:
    said = [{kind for clause in run for kind in kinds_said(clause)} for run in runs]
    return {kind: sum(kind in run for run in said) / max(len(runs), 1) for kind in knowledge.load("controls")}


def _is_titled(step: Step, kind: str) -> bool:
    """A message's subject says what it is about, so it shows a control only where it asks for an approval."""
    if step.surface in MESSAGES and kind != "approval":
        return False
    is_named = _pattern(kind, "titled").search(lexicon.fold(step.label))
    return bool(is_named) and step.act in knowledge.load("controls")[kind]["acts"]


def _description(reading: Reading, step: Step, kinds: list[str], pays: bool) -> str:
    if step.surface in MESSAGES and kinds == ["approval"] and step.act == "send":
        return "A request for someone else's approval."
    parts = [sentence(listed(knowledge.load("controls")[kind]["name"] for kind in kinds))]
    if statement := statement_of(reading, step, kinds[0]):
        rows = reading.rows_of(step)
        count = len(rows_matching(rows, statement.pattern))
        parts.append(f"{number(count)} of its {number(len(rows))} rows say “{statement.text}”.")
    for change in reading.statements[step.no] if pays else ():
        # A statement has lost its pseudonyms, so its kind is told from the clauses that it stands for.
        own = [clause for run in reading.clauses[step.no] for clause in run if clause[:2] == change.words[:2]]
        if _CHANGED.match(change.text) and any("bank_details" in kinds_said(clause) for clause in own):
            count = len(rows_matching(reading.rows_of(step), change.pattern))
            parts.append(f"{number(count)} say “{change.text}”: if that changes bank details, ask who else checks it.")
            break
    return " ".join(parts)
