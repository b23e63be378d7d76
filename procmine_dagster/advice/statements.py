"""The clauses that a process's summaries repeat, such as "checked the total against the order".

Whatever varies from run to run ends a clause or is masked in it, so a statement holds no name, ID or amount.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from procmine_dagster.advice import lexicon
from procmine_dagster.advice.model import Evidence
from procmine_dagster.advice.phrases import MAX_SUMMARY_CHARS, NOT_OWN_WORDS
from procmine_dagster.advice.rows import sampled_runs

SAMPLED_RUNS = 40
SAMPLED_ROWS_PER_RUN = 3
MAX_WORDS = 14
RECURRING_SHARE = 0.1  # of a step's runs; an exception is worth listing well before it is usual
SPILL_FACTOR = 1.5  # a row can run on into the next screen, so what another step says this much more often is its own

_SENTENCE_END = re.compile(r"[.;!?](?:\s+|$)")
_JOINERS = frozenset({"and", "then", "before", "after", "while", "user"})
_TOKEN = re.compile(r"⟦[^⟧]*⟧|[\w…]+(?:['’./@:-]+\w+)*|,")

Clause = tuple[str, ...]


@dataclass(frozen=True)
class Statement:
    words: Clause  # from the verb on, with … for what varies
    share: float  # of the step's sampled runs

    @property
    def text(self) -> str:
        return " ".join(self.words).replace(" ,", ",")

    @property
    def verb(self) -> lexicon.Verb | None:
        return _verb(self.words, 0)

    @property
    def pattern(self) -> str:
        """A regular expression for the rows that say it."""
        return ".{1,80}".join(re.escape(part.strip()) for part in self.text.split("…"))


def sampled_clauses(evidence: Evidence) -> dict[int, list[list[Clause]]]:
    """For each step, the clauses of each of some of its runs, spread over the window."""
    sample: dict[int, list[list[Clause]]] = defaultdict(list)
    for step_no, rows in sorted(evidence.rows_by_step.items()):
        for run in sampled_runs((row for row in rows if row.summary), SAMPLED_RUNS, SAMPLED_ROWS_PER_RUN):
            sentences = [part for row in run for part in _SENTENCE_END.split(row.summary[:MAX_SUMMARY_CHARS])]
            sample[step_no].append([clause for sentence in dict.fromkeys(sentences) for clause in _clauses(sentence)])
    return sample


def recurring(sample: dict[int, list[list[Clause]]]) -> dict[int, list[Statement]]:
    """Each step's statements, commonest first."""
    found = {step_no: _statements(runs) for step_no, runs in sample.items()}
    highest: dict[Clause, float] = defaultdict(float)
    for statement in (statement for own in found.values() for statement in own):
        highest[statement.words] = max(highest[statement.words], statement.share)
    return defaultdict(
        list, {no: [one for one in own if one.share * SPILL_FACTOR > highest[one.words]] for no, own in found.items()}
    )


def _statements(runs: list[list[Clause]]) -> list[Statement]:
    """The longest opening of each clause that enough runs share."""
    masked = [{tuple(word if _is_plain(word) else "…" for word in clause) for clause in run} for run in runs]
    openings = Counter(
        opening for run in masked for opening in {clause[:end] for clause in run for end in range(2, len(clause) + 1)}
    )
    needed = max(2 if len(runs) < 10 else 3, RECURRING_SHARE * len(runs))
    kept = set()
    for clause in set().union(*masked):
        end = next((end for end in range(len(clause), 1, -1) if openings[clause[:end]] >= needed), 0)
        while end and _is_filler(clause[end - 1]):
            end -= 1
        if any(not _is_filler(word) and word not in lexicon.word_set("generic") for word in clause[1:end]):
            kept.add(clause[:end])
    whole = [words for words in kept if not any(other[: len(words)] == words != other for other in kept)]
    ordered = sorted(whole, key=lambda words: (-openings[words], words))
    return [Statement(_without_repeated_masks(words), openings[words] / len(runs)) for words in ordered]


def _without_repeated_masks(words: Clause) -> Clause:
    return tuple(word for word, before in zip(words, ("", *words), strict=False) if not word == before == "…")


def _is_filler(word: str) -> bool:
    return word in ("…", ",") or word in lexicon.word_set("breaks") or word in lexicon.word_set("determiners")


@lru_cache(maxsize=16_384)
def _is_plain(word: str) -> bool:
    """Lower case, or an acronym such as VLOOKUP."""
    return word == "," or bool(lexicon.WORD.fullmatch(word) and (word.islower() or (word.isupper() and len(word) <= 8)))


def _verb(words: Clause | list[str], at: int) -> lexicon.Verb | None:
    forms, word = lexicon.verb_forms(), words[at].lower()
    verb = forms.get((word, words[at + 1] if at + 1 < len(words) else "")) or forms.get((word, ""))
    return verb if verb and verb.is_inflected else None


@lru_cache(maxsize=8192)
def _clauses(sentence: str) -> tuple[Clause, ...]:
    """A sentence cut before each verb that follows a joining word. Pseudonyms stay, since their kind says something."""
    unquoted = NOT_OWN_WORDS.sub(lambda match: match[0] if match[0].startswith("⟦") else " … ", sentence)
    words = _TOKEN.findall(unquoted)

    def opens_a_clause(at: int) -> bool:
        word = words[at].lower()
        is_verb = _verb(words, at) or word.endswith("ed") or word in ("paid", "made")
        return bool(is_verb) and (at == 0 or words[at - 1] in _JOINERS or words[at - 1] == ",")

    starts = [at for at in range(len(words)) if opens_a_clause(at)]
    ends = [*starts[1:], len(words)]
    return tuple(
        (words[start].lower(), *words[start + 1 : end][:MAX_WORDS]) for start, end in zip(starts, ends, strict=False)
    )
