"""Find the near-misses: subjects whose titles follow one pattern, though no second app shows one treatment.

Any three jobs of a month may share a word, so a word alone is no pattern. Documents must be named alike, each after
something new, and web pages must be most of what their subjects were about.
"""

from collections import Counter, defaultdict
from itertools import chain
from statistics import fmean

from procmine_dagster.mining.evidence import MOST, SOME
from procmine_dagster.mining.subjects import Subject
from procmine_dagster.mining.windows import WORK_SECONDS, Feature, Window

MIN_SUBJECTS = 3  # the fewest in which one screen alone is a pattern
OWN_SHARE = 0.75  # of a word's time that it spends in its kind of app, and of that app's time that it must not fill


class Patterns:
    def __init__(self, subjects: list[Subject]) -> None:
        self._telling = _telling_features(subjects)
        self._subject_counts = Counter(feature for subject in subjects for feature in subject.by_feature)

    def around(self, anchor: Feature, subjects: list[Subject]) -> tuple[tuple[Feature, ...], list[Subject]] | None:
        """The features of the anchor's pattern, and those of its subjects that are about it."""
        if anchor not in self._telling or len(subjects) < MIN_SUBJECTS:
            return None
        features = (anchor,) if anchor.is_of_documents else self._with_own_words(anchor, subjects)
        shown = {subject: subject.time_on(features) for subject in subjects}
        shares = {subject: shown[subject].total() / subject.spent.total() for subject in subjects}
        main = [subject for subject in subjects if shares[subject] >= SOME]
        titles = {
            tuple(token for token in window.tokens if len(token) > 3 or not token.isdigit() or anchor.is_convention)
            for subject in main  # less any page number
            for window, seconds in shown[subject].items()
            if seconds >= WORK_SECONDS
        }
        # What turns up mostly beside other work, as a handbook does, is no work of its own.
        is_mostly_main = _seconds(anchor, main) > MOST * _seconds(anchor, subjects)
        if min(len(titles), len(main)) < MIN_SUBJECTS or not is_mostly_main:
            return None
        if anchor.is_of_documents:
            is_pattern = self._are_named_alike(anchor, [shown[subject].most_common(1)[0][0] for subject in main])
        else:  # any subjects on one topic have words of their own, so the anchor must carry its part
            carried = fmean(subject.by_feature[anchor] / shown[subject].total() for subject in main)
            usual_share = fmean(shares.values(), [subject.by_feature[anchor] for subject in subjects])
            is_pattern = carried >= SOME and usual_share > MOST
        return (features, main) if is_pattern else None

    def _with_own_words(self, anchor: Feature, subjects: list[Subject]) -> tuple[Feature, ...]:
        """An errand goes over many pages, and no word is on most of them: "flights" is on some, "hotel" on others.
        So add the words that these subjects share, and that few others have."""
        counts = Counter(feature for subject in subjects for feature in subject.by_feature)
        own = (
            feature
            for feature, count in counts.items()
            if count > 1 and count >= OWN_SHARE * self._subject_counts[feature]
            if feature in self._telling and not feature.is_of_documents
        )
        return tuple(dict.fromkeys([anchor, *own]))

    def _are_named_alike(self, anchor: Feature, documents: list[Window]) -> bool:
        """Whether most of the documents keep the anchor in one place, or with a second word, and add a new name."""
        if anchor.is_convention:
            # A name that stays is the author's or the notebook's.
            values = Counter(value for document in documents for value in set(document.conventions[anchor.word]))
            named = [d for d in documents if any(2 * values[v] < len(documents) for v in d.conventions[anchor.word])]
        else:
            frames = [_frames(anchor.word, document) for document in documents]
            usual = {frame for frame, count in Counter(chain(*frames)).items() if 2 * count > len(documents)}
            named = [d for d, its in zip(documents, frames, strict=True) if its & usual and self._has_new_name(d)]
        return len(named) >= MIN_SUBJECTS and 2 * len(named) > len(documents)

    def _has_new_name(self, document: Window) -> bool:
        """A title made only of words that other titles have is one more mix of this person's usual topics."""
        has_number = not all(map(str.isalpha, document.tokens))
        return has_number or any(self._subject_counts[Feature(document.group, word)] == 1 for word in document.words)


def _seconds(feature: Feature, subjects: list[Subject]) -> int:
    return sum(subject.by_feature[feature] for subject in subjects)


def _frames(word: str, document: Window) -> set[str | int]:
    """How a title holds a word: how far from either end, and with which other words."""
    tokens = document.tokens
    places = [(at, at - len(tokens)) for at, token in enumerate(tokens) if token == word]
    return {*(place for pair in places for place in pair), *(other for other in document.words if other != word)}


def _telling_features(subjects: list[Subject]) -> set[Feature]:
    """Those that can mark a kind of work by themselves. A word keeps to one kind of app, as a topic does not, without
    being in nearly all its titles, as the app's own words are."""
    in_app: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    spent: dict[Feature, Counter[str]] = defaultdict(Counter)
    everything: Counter[Window] = Counter()
    for subject in subjects:
        everything.update(subject.spent)
    for window, seconds in everything.items():
        in_app[window.app] += seconds
        for feature in (feature for feature in window.features if feature.word):
            spent[feature][window.app] += seconds
            anywhere[feature.word] += seconds * feature.word.isalpha()
    return {
        feature
        for feature, apps in spent.items()
        if OWN_SHARE * anywhere[feature.word] <= apps.total()
        and (feature.is_of_people_or_cases or apps.total() <= OWN_SHARE * sum(in_app[app] for app in apps))
    }
