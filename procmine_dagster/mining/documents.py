"""Tell from its documents where one subject ends and another begins, within a day's topic.

Two subjects that get the same treatment share most of their words, so one topic holds both. They show as documents
that follow each other with little going back. The documents of one subject are used in turn, or share its name.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby, product

from procmine_dagster.mining.stream import Stream
from procmine_dagster.mining.windows import WORK_SECONDS, Feature, Window, content_of, main_windows

SUBJECT_SECONDS = 600  # a document that gets less time than this may only have been consulted for another
MAX_TURNS = 6  # two documents that are picked up more often than this between them are used together
MAX_DOCUMENTS = 12  # of one topic that are compared with each other


def split_by_subject(stream: Stream, window_at: dict[int, Window], topics: list[list[int]]) -> Iterator[list[int]]:
    contents = [content_of(stream, window_at, topic) for topic in topics]
    standing = standing_documents(contents)
    documents = [[window for window in _worked_on(spent) if window not in standing] for spent in contents]
    together = Counter(
        pair
        for some in documents
        for pair in {pair for one, other in combinations(some, 2) for pair in _kinds(one, other)}
    )
    for topic, some in zip(topics, documents, strict=True):
        subjects = _subjects([window_at[place] for place in topic], some, together) if len(some) > 1 else {}
        yield from _share_out(stream, window_at, topic, subjects) if len(set(subjects.values())) > 1 else [topic]


def standing_documents(contents: list[Counter[Window]]) -> set[Window]:
    """Documents, such as a checklist, that are mostly used beside one of a series: Sprint 40, Sprint 42."""
    sittings: Counter[Window] = Counter()
    beside: dict[tuple[Window, str, str], list[Window]] = defaultdict(list)
    for spent in contents:
        main = main_windows(spent)
        documents = [window for window in main if window.is_document]
        firsts = {(other.app, word): other for other in reversed(main) for word in other.words} if documents else {}
        for document in documents:
            sittings[document] += 1
            for (app, word), other in firsts.items():
                beside[document, app, word].append(other)
    return {
        document
        for (document, _, word), others in beside.items()
        if 2 * len(others) > max(sittings[document], 2)
        and word not in document.words
        and 2 * len({other.tokens for other in others}) > max(len(others), 2)
        and len({frozenset(other.tokens).intersection(document.tokens) for other in others}) == 1  # it names none
    }


def _worked_on(spent: Counter[Window]) -> list[Window]:
    """The documents that can be a subject of their own. One of a series shows that it is, in less time."""
    worked = [window for window, seconds in spent.most_common() if window.is_document and seconds >= WORK_SECONDS]
    del worked[MAX_DOCUMENTS:]
    return [one for one in worked if spent[one] >= SUBJECT_SECONDS or any(map(one.is_in_series_with, worked))]


def _kinds(one: Window, other: Window) -> Iterator[frozenset[Feature]]:
    pairs = product(one.features, other.features) if one.app != other.app else ()
    return (frozenset((mine, theirs)) for mine, theirs in pairs if mine.word and theirs.word)


def _subjects(shown: list[Window], documents: list[Window], together: Counter[frozenset[Feature]]) -> dict[Window, int]:
    """The subject of each document. Those with most in common are joined first, and two of a series never."""
    order = [window for window, _ in groupby(window for window in shown if window in documents)]
    subjects = {document: number for number, document in enumerate(documents)}
    for one, other in sorted(combinations(documents, 2), key=lambda pair: -len({*pair[0].tokens} & {*pair[1].tokens})):
        turns = sum(1 for _ in groupby(window for window in order if window in (one, other)))
        is_usual_pair = any(together[kinds] > 2 for kinds in _kinds(one, other))
        mine, theirs = ([window for window in documents if subjects[window] == subjects[own]] for own in (one, other))
        clashes = any(a.is_in_series_with(b) for a, b in product(mine, theirs))
        if (one.has_name_of(other) or turns > MAX_TURNS or is_usual_pair) and not clashes:
            subjects |= dict.fromkeys(theirs, subjects[one])
    return subjects


def _share_out(
    stream: Stream, window_at: dict[int, Window], topic: list[int], subjects: dict[Window, int]
) -> list[list[int]]:
    """The topic's places by subject. A window goes with the one document whose name it shares."""
    named: dict[str, set[int]] = defaultdict(set)
    for document in subjects:
        for token in document.tokens:
            if len(token) > 3 or not token.isalpha():
                named[token].add(subjects[document])
    subject_of = dict(subjects)
    for window in dict.fromkeys(window_at[place] for place in topic):
        owners = {owner for token in window.tokens if len(named.get(token, ())) == 1 for owner in named[token]}
        if len(owners) == 1:
            subject_of.setdefault(window, *owners)
    # A window that names no subject goes with the nearest visit that does.
    visits = stream.visits
    anchors = [place for place in topic if window_at[place] in subject_of]
    sittings: dict[int, list[int]] = defaultdict(list)
    for place in topic:
        at = bisect(anchors, place)
        before, after = anchors[max(at - 1, 0)], anchors[min(at, len(anchors) - 1)]
        is_before = visits[place].start - visits[before].end <= visits[after].start - visits[place].end
        sittings[subject_of[window_at[before if is_before or before == place else after]]].append(place)
    return list(sittings.values())
