"""The three decisions about a passage, each made only on a sentence that says so."""

import re
from collections.abc import Callable

from procmine_dagster.habits.audit.model import Candidate, Evidence
from procmine_dagster.habits.audit.passages import Passage, Sentence, shows, sign
from procmine_dagster.habits.fixes.ladder import risks
from procmine_dagster.habits.mining.words import wording
from procmine_dagster.skills import slug

SIGNS = (
    "repetition",
    "trigger",
    "loop",
    "procedure",
    "verifier",
    "stop_condition",
    "owner",
    "permission",
    "shared_write",
)
_SHOWN_REPEATS = 5
_MAX_STEPS = 20


def decide(passage: Passage, approver: str | None, snippet: Callable[[str], str]) -> tuple[Candidate, list[Evidence]]:
    sentences = passage.sentences
    found = {name: next((s for s in sentences if s.answers == name or shows(name, s.text)), None) for name in SIGNS}
    if any(sign("one_off").search(sentence.text) for sentence in sentences) and not passage.repeats:
        found["repetition"] = found["trigger"] = None
    steps = _steps(sentences)
    cited: dict[Sentence, list[str]] = {sentences[0]: ["task"]}
    for name, sentence in [
        *((name, sentence) for name, sentence in found.items() if sentence),
        *(("step", sentence) for sentence in dict.fromkeys(sentence for sentence, _ in steps)),
        *(("occurrence", sentence) for sentence in passage.repeats[:_SHOWN_REPEATS]),
    ]:
        cited.setdefault(sentence._replace(is_step=False) if name == "occurrence" else sentence, []).append(name)

    said = {name: sentence and snippet(sentence.text) for name, sentence in found.items()}
    counted = f"{len(passage.repeats)} occurrences in the source" if passage.repeats else None
    facts = {
        "frequency": counted or said["repetition"] or said["trigger"],
        "approval_owner": approver or said["owner"],
        "verifier": said["verifier"],
        "stop_condition": said["stop_condition"],
        "permission": said["permission"],
    }
    unknowns = [name for name, fact in facts.items() if not fact]
    texts = [sentence.text for sentence in sentences]
    effects = sorted({*risks(texts, "in_words"), *(risks(texts, "in_commands") if passage.is_shell else ())})
    task = snippet(passage.title or sentences[0].text)
    words = [word.removesuffix("'s") for word in wording(task).concepts.values()]
    candidate = Candidate(
        id=passage.name or slug(" ".join(words[:5]) or task, 48),
        task=task,
        steps=[snippet(text) for _, text in steps],
        skill_decision="SKILL_CANDIDATE" if steps or found["procedure"] else "KEEP_MANUAL",
        automation_decision="AUTOMATION_CANDIDATE" if facts["frequency"] else "HOST_REQUIRED_REVIEW",
        loop_decision="LOOP_CANDIDATE" if found["loop"] else "NO_LOOP",
        evidence=[],
        **facts,
        expected_side_effects=[*effects, *(["writing to a shared place"] if found["shared_write"] else [])],
        unknowns=unknowns,
        promotion="review_only" if unknowns else "supervised_staged_write" if found["shared_write"] else "supervised",
    )
    return candidate, [Evidence(id="", line=s.line, snippet=snippet(s.text), shows=names) for s, names in cited.items()]


def _steps(sentences: list[Sentence]) -> list[tuple[Sentence, str]]:
    """Two or more steps, each with the sentence that holds it: list items, else clauses joined by "then" or commas."""
    steps = [(sentence, sentence.text) for sentence in sentences if sentence.is_step]
    if len(steps) < 2:
        steps = []
        for place, sentence in enumerate(sentences):
            parts = sign("next_step").split(sentence.text)
            if len(parts) > 1 and not parts[0].strip() and not steps and place:
                steps.append((sentences[place - 1], sentences[place - 1].text))
            # "export the list, clean it and upload it": a series whose members each have a verb's object
            if (
                len(parts) == 1
                and len(
                    re.findall(
                        r"(?:,|\band)\s+(?!and\b|in\b|of\b|for\b)\w+\s+(?:it|them|the|a|an|each|all)\b", sentence.text
                    )
                )
                >= 2
            ):
                parts = re.split(r",\s+(?:and\s+)?|\s+and\s+(?=\w+\s+(?:it|them|the|a|an|each|all)\b)", sentence.text)
            if len(parts) > 1:
                trimmed = (re.sub(r"^\W+|(?:\W|\band\b)+$", "", part) for part in parts)
                steps += [(sentence, part) for part in trimmed if len(part.split()) > 1]
    return steps[:_MAX_STEPS] if len(steps) > 1 else []
