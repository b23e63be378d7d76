"""Find the treatments: sets of screens, in no order, that are given to one subject after another.

Each feature of the titles is tried as an anchor. A feature of another app is its companion when it turns up with
nearly all of the anchor's subjects, and the evidence is how unlikely that would be by chance.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import islice, permutations

from procmine_dagster.mining.evidence import CONVINCING, NEARLY_ALL, SOME, SUGGESTIVE, surprise
from procmine_dagster.mining.patterns import MIN_SUBJECTS, Patterns
from procmine_dagster.mining.subjects import Subject
from procmine_dagster.mining.windows import MAIN_SHARE, Feature, Window

USUAL_SHARE = 0.75  # of the subjects that a companion is seen with; whoever picks tools at random stays below it


@dataclass(frozen=True)
class Treatment:
    features: tuple[Feature, ...]  # the anchor, then its companions or, with no evidence, the rest of its pattern
    subjects: list[Subject]
    evidence: float

    def shows(self, window: Window) -> bool:
        return any(feature in window.features for feature in self.features)

    def seconds_in(self, subject: Subject) -> int:
        return subject.time_on(self.features).total()


def find_treatments(subjects: list[Subject]) -> list[Treatment]:
    """Strongest first. No subject is in two."""
    apps_of = {subject: _main_features(subject) for subject in subjects}
    subjects_of = _fixed_features(apps_of)
    totals = {feature: len(some) for feature, some in subjects_of.items() if not _has_a_word(feature, subjects_of)}
    patterns = Patterns(subjects)

    proposals = []
    for anchor, some in subjects_of.items():
        shown = [apps_of[subject] for subject in some]
        companions = _companions(anchor, shown, totals, len(subjects)) if anchor in totals else {}
        proposal = Treatment((anchor, *companions), some, round(sum(companions.values()), 6))
        if proposal.evidence >= (SUGGESTIVE if len(some) >= MIN_SUBJECTS else CONVINCING):
            if 2 * sum(map(proposal.seconds_in, some)) > sum(subject.spent.total() for subject in some):
                proposals.append(proposal)
        elif pattern := patterns.around(anchor, some):
            proposals.append(Treatment(*pattern, evidence=0))
    proposals.sort(key=lambda one: (-one.evidence, -len(one.subjects), -sum(map(one.seconds_in, one.subjects))))

    order = {subject: number for number, subject in enumerate(subjects)}
    taken: set[Subject] = set()
    treatments = []
    for proposal in proposals:
        if 2 * len(taken.intersection(proposal.subjects)) < len(proposal.subjects):
            members = sorted(_members(proposal, subjects_of) - taken, key=order.__getitem__)
            if len(members) > 1 and not _is_one_project(proposal, members):
                taken.update(members)
                evidence = proposal.evidence if _is_tight(proposal, subjects_of) else min(proposal.evidence, SUGGESTIVE)
                treatments.append(Treatment(proposal.features, members, evidence))
    return _to_best_fit(treatments, apps_of)


def _is_tight(treatment: Treatment, subjects_of: dict[Feature, list[Subject]]) -> bool:
    """Whether one of its features nearly always brings another. Among unlike projects, some overlap in good part."""
    shown = [set(subjects_of[feature]) for feature in treatment.features if feature in subjects_of]
    return any(len(one & other) >= NEARLY_ALL * len(one) for one, other in permutations(shown, 2))


def _to_best_fit(treatments: list[Treatment], shown: dict[Subject, dict[Feature, str]]) -> list[Treatment]:
    """Two treatments may share a system. A subject that joined one for that system alone may show all of the other."""

    def fit(treatment: Treatment, subject: Subject) -> float:
        return sum(feature in shown[subject] for feature in treatment.features) / len(treatment.features)

    rivals = [treatment for treatment in treatments if treatment.evidence]
    best = {subject: treatment for treatment in treatments for subject in treatment.subjects}
    for subject, own in best.items():
        if own.evidence and fit(own, subject) <= 1 / 2:
            best[subject] = next((rival for rival in rivals if fit(rival, subject) == 1), own)
    moved = (replace(one, subjects=[subject for subject in shown if best.get(subject) is one]) for one in treatments)
    return [treatment for treatment in moved if len(treatment.subjects) > 1]


def _members(treatment: Treatment, subjects_of: dict[Feature, list[Subject]]) -> set[Subject]:
    """The subjects that show most of its features, or that are mostly spent on one seldom seen without the others."""
    if not treatment.evidence:
        return set(treatment.subjects)
    shown = Counter(subject for feature in treatment.features for subject in subjects_of[feature])
    whole = {subject for subject, count in shown.items() if 2 * count > len(treatment.features)}
    members = {subject for subject in whole if _is_spent_on(treatment, subject)}
    for some in (subjects_of[feature] for feature in treatment.features):
        if 2 * len(whole.intersection(some)) >= len(some):
            members.update(subject for subject in some if 2 * treatment.seconds_in(subject) > subject.spent.total())
    return members


def _is_spent_on(treatment: Treatment, subject: Subject) -> bool:
    """Most of the time must be on the treatment's screens, or on windows that carry a word or name from them."""

    def names(window: Window) -> set[str]:
        return {*window.words, *(token for token in window.tokens if token.startswith("⟦"))}

    carried = {name for window in subject.spent if treatment.shows(window) for name in names(window)}
    own = (
        seconds
        for window, seconds in subject.spent.items()
        if treatment.shows(window) or not carried.isdisjoint(names(window))
    )
    return 2 * sum(own) > subject.spent.total()


def _main_features(subject: Subject) -> dict[Feature, str]:
    """The features that fill a part of its time, each with the app in which it is mostly seen."""
    least = MAIN_SHARE / 2 * subject.spent.total()
    apps = {feature: window.app for window, _ in reversed(subject.spent.most_common()) for feature in window.features}
    return {feature: apps[feature] for feature, seconds in subject.by_feature.items() if seconds >= least}


def _fixed_features(apps_of: dict[Subject, dict[Feature, str]]) -> dict[Feature, list[Subject]]:
    """The subjects of each feature that several share. A word that mostly travels between kinds of app is a topic."""
    subjects_of: dict[Feature, list[Subject]] = defaultdict(list)
    travelled: Counter[Feature] = Counter()
    for subject, features in apps_of.items():
        kinds = Counter(feature.word for feature in features)
        for feature in features:
            subjects_of[feature].append(subject)
            travelled[feature] += feature.word.isalpha() and kinds[feature.word] > 1
    return {f: some for f, some in subjects_of.items() if len(some) > 1 and 2 * travelled[f] < len(some)}


def _has_a_word(feature: Feature, subjects_of: dict[Feature, list[Subject]]) -> bool:
    """Whether a fixed word marks much the same documents as this convention. It is then the better mark, since
    only some of the firms in "Reference …" are taken for people."""
    if not feature.is_convention:
        return False
    own = set(subjects_of[feature])
    words = (some for other, some in subjects_of.items() if other.where == feature.where and other.word.isalpha())
    return any(len(some) <= 2 * len(own) and len(own.intersection(some)) >= USUAL_SHARE * len(own) for some in words)


def _companions(
    anchor: Feature, shown: list[dict[Feature, str]], totals: dict[Feature, int], subject_count: int
) -> dict[Feature, float]:
    """The best feature of each further app, with its evidence.

    Chance is its rate among the other subjects, by Laplace's rule. The first subject only says what to look for.
    """
    counts = Counter(feature for features in shown for feature in features if feature in totals)
    chances = {
        feature: (totals[feature] - count + 1) / (subject_count - len(shown) + 2)
        for feature, count in counts.items()
        if count >= max(int(USUAL_SHARE * len(shown)), 2)
    }
    # Long subjects show more of everything, so among many, tools that serve any work would seem to go together.
    usual = {f: surprise(counts[f] - 1, len(shown) - 1, chance) for f, chance in chances.items() if chance <= SOME}
    used = {features[anchor] for features in shown}
    companions = {}
    for feature in sorted(usual, key=lambda feature: -usual[feature]):
        apps = {features[feature] for features in shown if feature in features}
        if used.isdisjoint(apps):
            used |= apps
            companions[feature] = usual[feature]
    # Shares were rounded down so that one of three subjects may skip a step, but not for every step.
    return companions if any(counts[feature] >= USUAL_SHARE * len(shown) for feature in companions) else {}


def _is_one_project(treatment: Treatment, subjects: list[Subject]) -> bool:
    """The documents of a project are opened beside each other. A finished subject is left alone."""
    total = sum((subject.spent for subject in subjects), Counter())
    own: set[Window] = set()
    for subject in subjects:
        mostly_here = (window for window, seconds in subject.spent.most_common() if 2 * seconds > total[window])
        own.update(islice((window for window in mostly_here if window.is_document and treatment.shows(window)), 1))
    opened = Counter(window for subject in subjects for window in subject.spent if window in own)
    return 2 * sum(count > 1 for count in opened.values()) > len(own) >= MIN_SUBJECTS
