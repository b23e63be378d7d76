"""Audit one source, and check an audit against its source. Neither writes anything."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from procmine_dagster.errors import InputError
from procmine_dagster.habits.audit import passages
from procmine_dagster.habits.audit.decide import decide, reason_to_leave
from procmine_dagster.habits.audit.model import Audit, Candidate, Dismissed, Evidence, Mode, Result, Status
from procmine_dagster.habits.fixes.model import digest
from procmine_dagster.habits.reports.findings import quote
from procmine_dagster.habits.sources import is_history, read_histories
from procmine_dagster.habits.sources.logins import Logins
from procmine_dagster.privacy import Redactor, pseudonymise, unmask
from procmine_dagster.settings import PrivacySettings
from procmine_dagster.sources.text import decode

_SNIPPET_LENGTH = 300
# Nothing is stored, and pseudonyms become plain labels before they leave, so the key protects nothing here.
_KEY = b"audit"
_NEEDED_FOR = {
    "SKILL_CANDIDATE": {"step", "procedure"},
    "AUTOMATION_CANDIDATE": {"repetition", "trigger", "occurrence"},
    "LOOP_CANDIDATE": {"loop"},
}


@dataclass(frozen=True)
class _Source:
    mode: Mode
    passages: list[passages.Passage]
    redactor: Redactor


def audit(
    path: Path,
    mode: Mode | None = None,
    approver: str | None = None,
    objective: str | None = None,
    max_bytes: int = 2_000_000,
    max_candidates: int = 10,
) -> Audit:
    content = _content(path, max_bytes)
    result = Result(
        mode=mode or "manual",
        objective=objective,
        source=Redactor(PrivacySettings()).redact(path.name),
        source_hash=None if content is None else digest(content),
        max_bytes=max_bytes,
        max_candidates=max_candidates,
        approval_owner=(approver or "").strip() or None,
    )
    if content is None:
        action = f"The source is over the bound of {max_bytes:,} bytes. Give a part of it, or raise --max-bytes."
        return Audit(status="NEEDS_INPUT", result=result, unknowns=["evidence"], next_action=action)
    if not content.decode("utf-8-sig", "replace").strip():
        action = "The source is empty. Give notes, a transcript or interview answers."
        return Audit(status="NEEDS_INPUT", result=result, unknowns=["evidence"], next_action=action)

    source = _read(path, content, mode)
    snippet = partial(quote, redactor=source.redactor, length=_SNIPPET_LENGTH)
    decided = []
    for passage in source.passages:
        if not (reason := reason_to_leave(passage)):
            decided.append(decide(passage, result.approval_owner, snippet))
        elif passage.sentences[0].text != passage.heading and len(result.not_candidates) < max_candidates:
            line, text = passage.sentences[0][:2]
            result.not_candidates.append(Dismissed(line=line, snippet=snippet(text), reason=reason))
    # A stray remark is no candidate, unless the source holds nothing better and was written to describe work.
    is_bare = source.mode != "session" and not result.not_candidates
    notable = [pair for pair in decided if _merit(pair[0]) >= (4 if source.mode == "session" else 1)]
    notable = notable or (decided if is_bare else [])
    notable.sort(key=lambda pair: (-_merit(pair[0]), len(pair[0].unknowns)))
    evidence: list[Evidence] = []
    for candidate, cited in notable[:max_candidates]:
        if any(candidate.id == other.id for other in result.candidates):
            candidate.id += f"-{len(result.candidates) + 1}"
        for item in cited:
            item.id = f"e{len(evidence) + 1}"
            candidate.evidence.append(item.id)
            evidence.append(item)
        result.candidates.append(candidate)
    result.mode, result.candidates_left_out = source.mode, len(notable) - len(result.candidates)
    status, action = _verdict(result.candidates)
    unknowns = [f"{candidate.id}: {name}" for candidate in result.candidates for name in candidate.unknowns]
    report = Audit(status=status, result=result, evidence=evidence, unknowns=unknowns, next_action=action)
    return _traced(report, source)


def verify(report: Audit, path: Path) -> Audit:
    """The report as it is, or with the status VERIFY_FAILED if any of it cannot be had from this source."""
    given = report.result
    again = audit(path, given.mode, given.approval_owner, given.objective, given.max_bytes, given.max_candidates)
    if again.result.source_hash != given.source_hash:
        return _failed(report, "The source is not the one that was audited")
    if (again.status, again.result.candidates, again.evidence) != (report.status, given.candidates, report.evidence):
        return _failed(report, "The source does not give these recommendations and snippets")
    return report


def _content(path: Path, max_bytes: int) -> bytes | None:
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file. Give one file of notes, a transcript or interview answers.")
        return path.read_bytes() if path.stat().st_size <= max_bytes else None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None


def _read(path: Path, content: bytes, mode: Mode | None) -> _Source:
    if mode in (None, "session") and is_history(path):
        events = read_histories([path]).events
        texts, redactor = _scrubbed([event.text for event in events])
        scrubbed = [event._replace(text=text) for event, text in zip(events, texts, strict=True)]
        return _Source("session", passages.from_events(scrubbed), redactor)
    written = re.sub("\r\n?", "\n", decode(content).lstrip("\ufeff"))
    if "\0" in written or content.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"{path} is not plain text. Save the notes as plain text or Markdown.")
    lines, redactor = _scrubbed(_without_keys(written).split("\n"))
    if mode is None:
        asked = sum(bool(passages.QUESTION.match(line)) for line in lines)
        mode = "interview" if asked else "session" if any(map(passages.ASSISTANT.match, lines)) else "manual"
    return _Source(mode, passages.from_text(lines, mode == "interview"), redactor)


def _without_keys(text: str) -> str:
    """Blank out any detail that spans lines, as a private key does, which would go unseen line by line."""
    for found in reversed(Redactor(PrivacySettings()).scan(text) if "PRIVATE KEY" in text else ()):
        if breaks := text.count("\n", found.start, found.end):
            text = text[: found.start] + "\n" * breaks + text[found.end :]
    return text


def _scrubbed(texts: list[str]) -> tuple[list[str], Redactor]:
    done = pseudonymise(pd.DataFrame({"text": texts}, dtype=object), ["text"], _KEY, PrivacySettings())
    masked = Logins(texts, _KEY).masked(done.rows["text"].tolist(), ["command"] * len(texts))
    return masked, Redactor(PrivacySettings(), done.terms)


def _merit(candidate: Candidate) -> int:
    return (
        4 * (candidate.automation_decision == "AUTOMATION_CANDIDATE")
        + 2 * (candidate.skill_decision == "SKILL_CANDIDATE")
        + (candidate.loop_decision == "LOOP_CANDIDATE")
    )


def _verdict(candidates: list[Candidate]) -> tuple[Status, str]:
    repeated = [candidate for candidate in candidates if candidate.automation_decision == "AUTOMATION_CANDIDATE"]
    if not repeated:
        return "INSUFFICIENT_EVIDENCE", "Nothing here shows that any work repeats. Ask how often each task comes up."
    if unowned := [c.id for c in repeated if c.expected_side_effects and not c.approval_owner]:
        return "NEEDS_INPUT", f"Name who may approve the side effects of {', '.join(unowned)}, with --approver."
    if ready := [c.id for c in repeated if c.promotion != "review_only"]:
        return (
            "OK",
            f"Review {', '.join(ready)}. Nothing was changed: promotion is a separate step, `procmine promote`.",
        )
    return "OK", "Every candidate is for review only. Add what `unknowns` lists to the source, and audit it again."


def _traced(report: Audit, source: _Source) -> Audit:
    """Check that each snippet is on the line it cites, and that each decision cites one that supports it."""
    on_line: dict[int, set[str]] = defaultdict(set)
    wanted = {item.line for item in report.evidence}
    for passage in source.passages:
        for sentence in (*passage.sentences, *passage.repeats, *passage.caveats):
            if sentence.line in wanted:
                on_line[sentence.line].add(quote(unmask(sentence.text), source.redactor, _SNIPPET_LENGTH))
    traced = {item.id: item.shows for item in report.evidence if item.snippet in on_line[item.line]}
    for candidate in report.result.candidates:
        shown = {name for item in candidate.evidence for name in traced.get(item, ())}
        decisions = (candidate.skill_decision, candidate.automation_decision, candidate.loop_decision)
        if not traced.keys() >= set(candidate.evidence) or any(
            _NEEDED_FOR[d].isdisjoint(shown) for d in decisions if d in _NEEDED_FOR
        ):
            return _failed(report, f"A recommendation for {candidate.id} cannot be traced to the source")
    return report


def _failed(report: Audit, cause: str) -> Audit:
    action = f"{cause}. Keep this result, promote nothing from it, and audit the source again."
    return report.model_copy(update={"status": "VERIFY_FAILED", "next_action": action})
