"""The fields, rules, formulas and exceptions that recur in a process's summaries and screen text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from procmine_dagster.advice import controls, english, lexicon
from procmine_dagster.advice.model import BuildNotes, Finding, StepProfile
from procmine_dagster.advice.rows import rows_matching
from procmine_dagster.advice.statements import Statement
from procmine_dagster.advice.steps import MESSAGES, WRITING_ACTS, Reading, Step
from procmine_dagster.wording import counted, listed, number

MAX_FINDINGS = 12  # of each kind
CITED_ROWS = 3
SCREEN_SHARE = 0.3  # of a step's runs with screen text: less is a passing message, not part of the form


def screen_terms_sql(column: str) -> str:
    """An expression for the labels of fields and the spreadsheet functions in a screen's text, joined by bars.

    Nothing else of that text is taken: a label is a word such as "code" or "date", with at most one word before it.
    """
    labels = "|".join(sorted(word.capitalize() for word in lexicon.word_set("fields")))
    pattern = rf"=[A-Z]{{3,12}}\b|\b[A-Z][a-z]+ (?i:{labels})\b|\b(?:{labels})\b"
    return f"if({column} = '', '', array_to_string(regexp_extract_all({column}, '{pattern}'), '|'))"


def build_notes(reading: Reading, steps: list[StepProfile]) -> BuildNotes:
    found: dict[str, dict[tuple[str, int], Finding]] = {"fields": {}, "rules": {}, "formulas": {}, "exceptions": {}}
    for step in reading.steps:
        rows = reading.rows_of(step)
        for kind, text, pattern, column in (*_said(reading, step), *_shown(reading, step)):
            matching = rows_matching(rows, pattern, column)
            if len(matching) > 1 and len(found[kind]) < MAX_FINDINGS:
                seen_in = f"{number(len(matching))} of {counted(len(rows), 'row')}"
                evidence = [row.activity_id for row in matching[:CITED_ROWS]]
                finding = Finding(text=text, step=step.no, seen_in=seen_in, evidence=evidence)
                found[kind].setdefault((text.casefold(), step.no), finding)
    notes = BuildNotes(**{kind: list(findings.values()) for kind, findings in found.items()})
    return notes.model_copy(update={"unknowns": _unknowns(notes, steps)})


def _said(reading: Reading, step: Step) -> Iterator[tuple[str, str, str, str]]:
    for statement in reading.statements[step.no]:
        cues = {cue for word in statement.words for cue in lexicon.cues_of(word.lower())}
        text, act = english.upper_first(statement.text), statement.verb.act if statement.verb else ""
        if "formula" in cues:
            yield "formulas", text, statement.pattern, "summary"
        if "exception" in cues:
            yield "exceptions", text, statement.pattern, "summary"
        elif act == "check" or controls.kinds_said(statement.words) or ("rule" in cues and not _fields(statement)):
            yield "rules", text, statement.pattern, "summary"
        for field in _fields(statement):
            yield "fields", field, rf"\b{re.escape(field)}\b", "summary"


def _fields(statement: Statement) -> list[str]:
    """The verb's objects, where they are listed one after another or end in a word such as "code" or "date"."""
    verb = statement.verb
    if not verb or verb.act not in (*WRITING_ACTS, "read", "collect", "look_up", "check"):
        return []
    words = [word for word in statement.words[1 + (" " in verb.base) :] if word not in lexicon.word_set("determiners")]
    objects = takewhile(lambda word: word != "…" and (word == "and" or word not in lexicon.word_set("breaks")), words)
    parts = [re.sub(r".*['’]s ", "", part.strip()) for part in re.split(r",|\band\b", " ".join(objects))]
    parts = [part for part in parts if part and len(part.split()) <= 3 and part not in lexicon.word_set("generic")]
    is_a_list = len(parts) > 1 and verb.act != "look_up"  # "the meal and hotel limits" are not two fields
    return [part for part in parts if is_a_list or part.split()[-1].lower() in lexicon.word_set("fields")]


def _shown(reading: Reading, step: Step) -> Iterator[tuple[str, str, str, str]]:
    """Labels and functions in the screen's text. A message's text is its writer's, and no form."""
    rows = [row for row in reading.rows_of(step) if row.screen_terms]
    if not rows or step.surface in MESSAGES:
        return
    pairs = {(row.run_no, term) for row in rows for term in row.screen_terms.split("|")}
    needed = max(3, SCREEN_SHARE * len({row.run_no for row in rows}))
    for term, runs in sorted(Counter(term for _, term in pairs).items(), key=lambda item: (-item[1], item[0])):
        if runs >= needed and (term.startswith("=") or all(map(lexicon.is_english, term.split()))):
            pattern = rf"(?:^|\|){re.escape(term)}(?:\||$)"
            yield "formulas" if term.startswith("=") else "fields", term, pattern, "screen_terms"


def _unknowns(notes: BuildNotes, steps: list[StepProfile]) -> list[str]:
    unknowns = []
    for step in steps:
        fields = [finding.text for finding in notes.fields if finding.step == step.step_no]
        if step.control:
            unknowns.append(f"Who may do step {step.step_no}, within what limits, and what record of it must be kept.")
        elif step.kind == "unknown" or step.is_inferred:
            unknowns.append(f"What exactly is done in {step.place} (step {step.step_no}).")
        elif step.act in WRITING_ACTS and fields:
            unknowns.append(f"Where each value in step {step.step_no} comes from: {listed(fields, 6)}.")
        elif step.act in WRITING_ACTS:
            unknowns.append(f"Which fields are filled in {step.place} (step {step.step_no}), and from where.")
    if notes.formulas:
        unknowns.append("The ranges and conditions of the formulas.")
    exceptions = "How each exception is put right" if notes.exceptions else "What happens when a case does not fit"
    return [*unknowns, f"{exceptions}, and who decides.", "The accounts and permissions that an automation may use."]
