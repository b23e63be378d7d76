"""Cluster requests: first by shared three-word shingles, then as paraphrases, by the concepts that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from scipy.special import pdtrc

from procmine_dagster.habits.mining.leaders import KeyTable, follow_leaders
from procmine_dagster.habits.mining.prose import asked, bare
from procmine_dagster.habits.mining.words import lexicon, wording

PARAPHRASE_SIMILARITY = 0.62
_OWN_WORDS_SIMILARITY = 0.5
# Two requests can share most shingles and no meaning: "could you please help me with the" is most of a sentence.
_SHINGLES_NEED_MEANING = 0.45
# A word is typical of two groups if they hold a third of its uses. Holding a twelfth makes a group a candidate.
_OWN_RATIO, _OWN_REACH = 3, 12
_OWN_SHARE = 0.4  # of the shorter core, that the two must have in common
_ROUNDS = 4
_KEY_CONCEPTS = 8
_CHANCE = 0.0005
_PRIOR = 10  # a prior, counted in requests, that two words are unrelated
_HOLDERS = 300
_RADIX = 2**20


@dataclass
class RequestCluster:
    """Requests that ask for the same thing."""

    members: list[int]
    similarities: list[float]
    core: tuple[str, ...]  # the concepts that most members have


@dataclass(slots=True)
class _Form:
    """All requests that are the same once normalised."""

    words: tuple[int, ...]
    concepts: tuple[int, ...]
    members: list[int]


def cluster_requests(texts: Sequence[str], min_count: int = 3, shingle_similarity: float = 0.6) -> list[RequestCluster]:
    """The clusters of at least `min_count` texts that share a task, and do so more often than chance would have it."""
    corpus = _Corpus(texts)
    groups = corpus.by_shingles(shingle_similarity)
    for _ in range(_ROUNDS):
        groups, before = corpus.by_concepts(groups, min_count), len(groups)
        if len(groups) == before:
            break
    for _ in range(2):
        groups = corpus.by_own_words(groups)
    clusters = []
    for group in groups:
        if corpus.size(group) < min_count:
            continue
        core = corpus.core(group)
        similarity = {form: corpus.cosine(core, corpus.forms[form].concepts) for form in group}
        repeats: Counter[frozenset[int]] = Counter()
        for form in group:
            repeats[frozenset(corpus.forms[form].concepts)] += len(corpus.forms[form].members)
        is_literal = max(repeats.values()) >= max(min_count, repeats.total() / 2)
        is_vague = max(repeats.values()) < min_count and fmean(similarity.values()) < PARAPHRASE_SIMILARITY
        if not is_vague and corpus.is_a_task(core, group) and (is_literal or corpus.is_beyond_chance(core, group)):
            members = sorted((member, similarity[form]) for form in group for member in corpus.forms[form].members)
            names = tuple(corpus.concepts[concept] for concept in core)
            clusters.append(RequestCluster([m for m, _ in members], [s for _, s in members], names))
    return clusters


class _Corpus:
    """The distinct forms of all requests, with words and concepts numbered in order of appearance."""

    def __init__(self, texts: Sequence[str]) -> None:
        words: dict[str, int] = {}
        concepts: dict[str, int] = {}
        forms: dict[tuple[tuple[int, ...], tuple[int, ...]], _Form] = {}
        capitalised: Counter[int] = Counter()
        for position, text in enumerate(texts):
            said = wording(bare(asked(text)))
            if said.concepts:
                key = (
                    tuple(words.setdefault(word, len(words) + 1) for word in said.words),
                    tuple(concepts.setdefault(concept, len(concepts)) for concept in said.concepts),
                )
                forms.setdefault(key, _Form(*key, [])).members.append(position)
                capitalised.update(concepts[name] for name in said.names if name in said.concepts)
        self.forms = list(forms.values())
        self.concepts = list(concepts)
        self.total = self.size(range(len(self.forms)))
        self.counts = self._count(range(len(self.forms)))
        self.holders: dict[int, list[int]] = defaultdict(list)  # a sample of the forms that have each concept
        for number, form in enumerate(self.forms):
            for concept in form.concepts:
                if len(self.holders[concept]) < _HOLDERS:
                    self.holders[concept].append(number)
        known = lexicon()
        self.generic = {concepts[name] for name in known.generic if name in concepts}
        self.families = {concepts[verb]: families for verb, families in known.families.items() if verb in concepts}
        self.openers = {concepts[verb]: family for verb, family in known.openers.items() if verb in concepts}
        # A word used once, or written like a name, is more likely the subject of one case than part of the task.
        self.weights = [
            0.5 if c in self.generic or self.counts[c] == 1 or capitalised[c] * 2 > self.counts[c] else 1.0
            for c in range(len(concepts))
        ]

    def size(self, group: Collection[int]) -> int:
        return sum(len(self.forms[form].members) for form in group)

    def _count(self, group: Collection[int]) -> Counter[int]:
        counts: Counter[int] = Counter()
        for form in group:
            for concept in self.forms[form].concepts:
                counts[concept] += len(self.forms[form].members)
        return counts

    def core(self, group: list[int]) -> tuple[int, ...]:
        if len(group) == 1:
            return self.forms[group[0]].concepts
        size = self.size(group)
        return tuple(concept for concept, count in self._count(group).items() if count * 2 > size)

    def cosine(self, one: tuple[int, ...], other: tuple[int, ...]) -> float:
        weight = self.weights.__getitem__
        shared = sum(map(weight, set(one).intersection(other)))
        return shared and shared / math.sqrt(sum(map(weight, one)) * sum(map(weight, other)))

    def _actions_agree(self, one: tuple[int, ...], other: tuple[int, ...]) -> bool:
        mine, theirs = (
            {self.openers[side[0]]}
            if side and side[0] in self.openers
            else {family for concept in side for family in self.families.get(concept, ())}
            for side in (one, other)
        )
        return not mine or not theirs or not mine.isdisjoint(theirs)

    def by_shingles(self, threshold: float) -> list[list[int]]:
        """Sets whose Jaccard index reaches the threshold must share one of their rarest members (prefix filtering)."""
        table = KeyTable((_shingles(form.words) for form in self.forms), [1] * len(self.forms))

        def keys(form: int) -> list[int]:
            counted = sorted(table.counted(form))
            return [
                key
                for count, key in counted[: len(counted) - math.ceil(threshold * len(counted) - 1e-9) + 1]
                if count > 1
            ]

        def jaccard(leader: int, form: int) -> float:
            one, other = table.keys(leader), table.keys(form)
            shared = len(set(one).intersection(other))
            score = shared / (len(one) + len(other) - shared)
            meanings = self.forms[leader].concepts, self.forms[form].concepts
            is_alike = score >= threshold and self.cosine(*meanings) >= _SHINGLES_NEED_MEANING
            return score if is_alike and self._actions_agree(*meanings) else 0

        order = sorted(range(len(self.forms)), key=lambda form: -len(self.forms[form].members))
        return follow_leaders(order, keys, jaccard, threshold)

    def by_concepts(self, groups: list[list[int]], min_count: int) -> list[list[int]]:
        """Join groups whose cores agree. Each round sharpens the cores, so looser paraphrases join in the next."""
        cores = [self.core(group) for group in groups]
        sizes = [self.size(group) for group in groups]
        table = KeyTable((self._pairs(core, min_count) for core in cores), sizes)
        keys = [
            [(count, key) for count, key in table.counted(group) if count >= min_count] for group in range(len(groups))
        ]
        # The most typical member leads: the one whose pairs of concepts are the most often seen.
        support = [
            sum(math.log(count) for count, _ in own) / len(core) if own else 0
            for own, core in zip(keys, cores, strict=True)
        ]

        vocabulary = {number: self._count(group) for number, group in enumerate(groups) if len(group) > 1}

        def similarity(leader: int, group: int) -> float:
            core = cores[leader]
            if sizes[group] > 1:
                # A repeated wording may also match on words that only some of the leader's wordings use.
                core += tuple(c for c in cores[group] if c not in core and c in vocabulary.get(leader, ()))
            score = self.cosine(core, cores[group])
            if score < _OWN_WORDS_SIMILARITY or not self._actions_agree(cores[leader], cores[group]):
                return 0
            shared = set(core).intersection(cores[group])
            # Two words in common are often just one term, such as "cover letter", unless there is little else.
            if score >= (PARAPHRASE_SIMILARITY if len(shared) > 2 else 0.8):
                return score
            # Two repeated wordings need less in common, if it is words that the person hardly uses otherwise.
            own_words = [c for c in shared - self.generic if self.counts[c] <= 2 * (sizes[leader] + sizes[group])]
            return score if min(sizes[leader], sizes[group]) > 1 and len(own_words) >= 2 else 0

        order = sorted(range(len(groups)), key=lambda group: (-sizes[group], -support[group]))
        joined = follow_leaders(order, lambda group: [key for _, key in keys[group]], similarity, _OWN_WORDS_SIMILARITY)
        return [[form for group in parts for form in groups[group]] for parts in joined]

    def by_own_words(self, groups: list[list[int]]) -> list[list[int]]:
        """Join repeated wordings that have little in common, if that little is words the person hardly uses otherwise.

        A favourite wording repeats its incidental words too, so its core says little about which of them matter.
        """
        repeated = [group for group in groups if self.size(group) > 1]
        sizes = [self.size(group) for group in repeated]
        cores = [self.core(group) for group in repeated]
        used = [self._count(group) for group in repeated]

        def keys(group: int) -> list[int]:
            return [c for c in used[group] if c not in self.generic and self.counts[c] <= _OWN_REACH * sizes[group]]

        def similarity(leader: int, group: int) -> float:
            shared = tuple(c for c in used[group] if c in used[leader] and (c in cores[group] or c in cores[leader]))
            own = [
                c
                for c in shared
                if c not in self.generic and self.counts[c] <= _OWN_RATIO * (used[leader][c] + used[group][c])
            ]
            is_enough = len(own) >= 2 or (own and len(shared) >= 3)
            if not is_enough or not self._actions_agree(cores[leader], cores[group]):
                return 0
            weight = self.weights.__getitem__
            return sum(map(weight, shared)) / min(sum(map(weight, cores[side])) for side in (leader, group))

        order = sorted((group for group, core in enumerate(cores) if core), key=lambda group: -sizes[group])
        joined = follow_leaders(order, keys, similarity, _OWN_SHARE)
        return [
            *([form for group in parts for form in repeated[group]] for parts in joined),
            *(group for group in groups if self.size(group) == 1),
        ]

    def _pairs(self, core: tuple[int, ...], min_count: int) -> Iterator[int]:
        usable = sorted(
            (c for c in core if self.counts[c] >= min_count), key=lambda c: (-self.weights[c], self.counts[c])
        )
        return (one * _RADIX + other for one, other in combinations(sorted(usable[:_KEY_CONCEPTS]), 2))

    def is_a_task(self, core: tuple[int, ...], group: list[int]) -> bool:
        """Whether the shared words name a task. "Fix this error" and "staging" do not, and "commit" does when alone."""
        specific = sum(concept not in self.generic for concept in core)
        if len(core) == 1:
            is_verb = self.concepts[core[0]] in lexicon().complete
            return is_verb and all(self.forms[form].concepts == core for form in group)
        return specific >= 1 or len(core) >= 4

    def is_beyond_chance(self, core: tuple[int, ...], group: list[int]) -> bool:
        """Whether words drawn at random, as the person uses them elsewhere, would rarely give such a group.

        Words of one field keep company anyway, so their rates are taken from the other requests with the rarest word.
        """
        inside, members = self._count(group), set(group)
        rates = {concept: (self.counts[concept] - inside[concept] + 1) / (self.total + 20) for concept in core}
        rarest = min(core, key=rates.__getitem__)
        others = [self.forms[form].concepts for form in self.holders[rarest] if form not in members]
        chance = rates.pop(rarest)
        for concept, rate in rates.items():
            beside = sum(concept in concepts for concepts in others)
            chance *= max(rate, (beside + _PRIOR * rate) / (len(others) + _PRIOR))
        complete = self.size([form for form in group if set(core) <= set(self.forms[form].concepts)])
        seen = (complete + self.size(group)) // 2  # a member that lacks part of the core counts half
        possible_cores = 1 / chance / math.factorial(len(core))
        return pdtrc(seen - 1, self.total * chance) * max(possible_cores, 1) < _CHANCE


def _shingles(words: tuple[int, ...]) -> set[int]:
    padded = words + (0,) * (3 - len(words))
    return {(a * _RADIX + b) * _RADIX + c for a, b, c in zip(padded, padded[1:], padded[2:], strict=False)}
