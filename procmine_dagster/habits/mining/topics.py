"""Choose the conversations in scope, and let their domains emerge from the words that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from procmine_dagster.habits.mining.words import lexicon, wording
from procmine_dagster.settings.habits import HabitSettings

OTHER = "other"
MAX_DOMAINS = 15
_SCOPE_SIZES = {"quick": 30, "standard": 75}
_MIN_CONVERSATIONS = 3
_OPENING_REQUESTS = 2
_SEEDS, _FINALISTS = 1500, 120
_SAMPLE = 60
_MIN_OVERLAP = 0.3


class Conversation(NamedTuple):
    session_no: int
    day: date | None
    last_day: date | None
    domain: str


def conversations_in_scope(
    requests: Iterable[tuple[int, date | None, str]], settings: HabitSettings
) -> list[Conversation]:
    """The conversations of (session, day, text) rows that the scope selects, each with its domain."""
    days: dict[int, list[date]] = defaultdict(list)
    texts: dict[int, list[str]] = defaultdict(list)
    for session, day, text in requests:
        texts[session].append(text)
        days[session] += [day] if day else []
    latest_first = sorted(texts, key=lambda session: (max(days[session], default=date.min), session), reverse=True)
    chosen = [s for s in latest_first if _is_targeted(days[s], texts[s], settings)][: _SCOPE_SIZES.get(settings.scope)]
    domains = _domains([texts[session][:_OPENING_REQUESTS] for session in chosen])
    return [
        Conversation(session, min(days[session], default=None), max(days[session], default=None), domain)
        for session, domain in zip(chosen, domains, strict=True)
    ]


def _is_targeted(days: list[date], texts: list[str], settings: HabitSettings) -> bool:
    """A topic is one or more terms between commas. A term matches as written, or by stems and synonyms."""
    first, last = settings.since or date.min, settings.until or date.max
    if (settings.since or settings.until) and not any(first <= day <= last for day in days):
        return False
    if not settings.topic:
        return True
    said = {concept for text in texts for concept in wording(text[:700]).concepts}
    for term in filter(None, map(str.strip, settings.topic.casefold().split(","))):
        wanted = wording(term).concepts.keys()
        if wanted <= said if wanted else any(term in text.casefold() for text in texts):
            return True
    return False


def _domains(openings: list[list[str]]) -> list[str]:
    """Name conversations after the word that best holds them together and its companions; repeat with the rest."""
    verbs = lexicon().generic | lexicon().families.keys()
    spelling: dict[str, str] = {}
    topics: list[tuple[str, ...]] = []
    holders: dict[str, set[int]] = defaultdict(set)
    for number, texts in enumerate(openings):
        concepts = {c: word for text in texts for c, word in wording(text[:300]).concepts.items() if c not in verbs}
        topics.append(tuple(concepts))
        for concept, word in concepts.items():
            spelling.setdefault(concept, word)
            holders[concept].add(number)

    def companions(seed: str) -> list[tuple[float, str]]:
        """The two words that overlap most with the seed, by the Jaccard index of their conversations."""
        sample = sorted(holders[seed])[:_SAMPLE]
        together = Counter(concept for number in sample for concept in topics[number] if concept != seed)
        shared = {c: count * len(holders[seed]) / len(sample) for c, count in together.items() if count >= 2}
        overlap = [(n / max(len(holders[seed]) + len(holders[c]) - n, n), c) for c, n in shared.items()]
        return sorted((pair for pair in overlap if pair[0] >= _MIN_OVERLAP), key=lambda pair: -pair[0])[:2]

    def strength(seed: str) -> float:
        is_enough = len(holders[seed]) >= _MIN_CONVERSATIONS
        return len(holders[seed]) * sum(overlap for overlap, _ in companions(seed)) if is_enough else 0

    seeds = sorted(holders, key=lambda concept: -len(holders[concept]))[:_SEEDS]
    seeds = sorted(seeds, key=strength, reverse=True)[:_FINALISTS]
    domains = [OTHER] * len(openings)
    for _ in range(MAX_DOMAINS):
        seed = max(seeds, key=strength, default="")
        if not strength(seed):
            break
        words = [seed, *(concept for _, concept in companions(seed))]
        members = holders[seed] | (holders[words[1]] & holders[words[2]] if len(words) == 3 else set())
        for number in members:
            domains[number] = ", ".join(spelling[word] for word in words)
            for concept in topics[number]:
                holders[concept].discard(number)
    return domains
