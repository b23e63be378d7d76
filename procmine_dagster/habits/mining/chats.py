"""Habits among requests: one thing asked again and again, and several things asked in the same order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from procmine_dagster.habits.mining.requests import RequestCluster, cluster_requests
from procmine_dagster.habits.mining.sequences import find_sequences
from procmine_dagster.habits.mining.words import (
    SLOT,
    instruction,
    is_standing,
    lexicon,
    sentences,
    standing_part,
    wording,
)
from procmine_dagster.habits.model import Habit, Occurrence
from procmine_dagster.habits.sources.model import Event
from procmine_dagster.markup import one_line

_SAMPLE = 200  # members read again to describe a cluster


def request_habits(events: Sequence[Event], min_count: int, shingle_similarity: float) -> list[Habit]:
    requests = [position for position, event in enumerate(events) if event.kind == "request"]
    turns = _Turns(events)
    clusters = cluster_requests([events[position].text for position in requests], min_count, shingle_similarity)
    habits = [
        _describe(events, turns, [requests[member] for member in cluster.members], cluster) for cluster in clusters
    ]
    # The same background or house style may come with requests that have nothing else in common.
    taken = {member for cluster in clusters for member in cluster.members}
    asides = {
        request: part
        for number, request in enumerate(requests)
        if number not in taken and (part := standing_part(events[request].text))
    }
    holders = list(asides)
    standing = [
        _describe(events, turns, [holders[member] for member in cluster.members], cluster, is_aside=True)
        for cluster in cluster_requests(list(asides.values()), min_count, shingle_similarity)
        if len(cluster.core) > 1
    ]
    return [*habits, *standing, *_conversations(events, requests, habits, min_count)]


class _Turns:
    """What followed each request: the assistant's tool calls, and the person's next request."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.tools: dict[int, list[str]] = defaultdict(list)
        self.next: dict[int, int] = {}
        latest: dict[str, int] = {}
        for position, event in enumerate(events):
            if event.kind == "tool" and event.session in latest:
                self.tools[latest[event.session]].append(event.tool)
            elif event.kind == "request":
                if event.session in latest:
                    self.next[latest[event.session]] = position
                latest[event.session] = position


def _describe(
    events: Sequence[Event], turns: _Turns, members: list[int], cluster: RequestCluster, is_aside: bool = False
) -> Habit:
    markers = lexicon().markers
    sample = members[:_SAMPLE]
    whole = [(standing_part if is_aside else instruction)(events[member].text) for member in sample]
    asked = [_recurring(text, cluster.core) for text in whole]
    said = [wording(text) for text in asked]
    repeats = Counter(frozenset(form.concepts) for form in said)
    typical = max(
        range(len(sample)),
        key=lambda i: (round(cluster.similarities[i], 2), repeats[frozenset(said[i].concepts)], -len(asked[i])),
    )
    written = {concept: Counter(f.concepts[concept] for f in said if concept in f.concepts) for concept in cluster.core}
    order = dict.fromkeys([*(concept for concept in said[typical].concepts if concept in written), *written])
    constant = tuple(word for concept in order for word, _ in written[concept].most_common(1))

    shown = [name for name, form in markers.items() if sum(bool(form.search(text)) for text in asked) * 2 > len(asked)]
    pasted = sum(len(events[member].text) > len(text) + 20 for member, text in zip(sample, whole, strict=True))
    if is_aside:
        shown.append("aside")
    elif pasted * 2 > len(sample):
        shown.append("material")
    if any(map(_is_order, sentences(asked[typical]))):
        shown.append("task")
    variable = ["the material to work on"] if "material" in shown else []
    if any(SLOT in form.words for form in said) and len(set(asked)) > 1:
        variable.append("a name, number, date or path")
    if any(form.concepts.keys() - form.names - written.keys() for form in said):
        variable.append("the subject or other details")

    replies = {member: events[turns.next[member]].text[:200] for member in members if member in turns.next}
    corrections = {member: one_line(text) for member, text in replies.items() if markers["correction"].search(text)}
    tools = Counter(tool for member in members for tool in dict.fromkeys(turns.tools.get(member, ())))
    return Habit(
        "request",
        title=one_line(asked[typical]),
        name=" ".join(constant[:5]),
        elements=cluster.core,
        occurrences=[Occurrence((m,), s, m in corrections) for m, s in zip(members, cluster.similarities, strict=True)],
        constant=constant,
        variable=tuple(variable),
        steps=(one_line(asked[typical]),),
        markers=tuple(shown),
        refinements=tuple(text for text, _ in Counter(corrections.values()).most_common(3)),
        tools=tuple(tool for tool, _ in tools.most_common(8)),
    )


def _recurring(text: str, core: tuple[str, ...]) -> str:
    """The text without the sentences that belong to this one occasion."""
    parts = sentences(text)
    if len(parts) < 2:
        return text
    concepts = [wording(part).concepts.keys() for part in parts]
    kept = [part for part, own in zip(parts, concepts, strict=True) if own and len(own & set(core)) * 3 >= len(own)]
    return " ".join(kept) or text


def _is_order(sentence: str) -> bool:
    """Whether a sentence opens with something new to do."""
    first = next(iter(wording(sentence).concepts), "")
    is_verb = first in lexicon().families or first in lexicon().openers
    return is_verb and not is_standing(sentence) and not lexicon().markers["correction"].search(sentence)


def _conversations(
    events: Sequence[Event], requests: list[int], habits: list[Habit], min_count: int
) -> Iterator[Habit]:
    """Repeated requests that come in the same order in several conversations."""
    known = {o.events[0]: (number, o) for number, habit in enumerate(habits) for o in habit.occurrences}
    sessions: dict[str, list[int]] = defaultdict(list)
    for request in requests:
        sessions[events[request].session].append(request)
    streams = list(sessions.values())
    symbols = [[known[request][0] if request in known else -1 - request for request in stream] for stream in streams]
    for pattern, places in find_sequences(symbols, min_count).items():
        if len({stream for stream, _ in places}) < min_count:
            continue
        parts = [habits[number] for number in pattern]
        runs = [tuple(streams[stream][position] for position in positions) for stream, positions in places]
        yield Habit(
            "conversation",
            title=" → ".join(part.title for part in parts),
            name=" then ".join(" ".join(part.constant[:2]) for part in parts),
            elements=tuple(dict.fromkeys(element for part in parts for element in part.elements)),
            occurrences=[
                Occurrence(run, fmean(known[e][1].similarity for e in run), any(known[e][1].is_corrected for e in run))
                for run in runs
            ],
            constant=tuple(dict.fromkeys(word for part in parts for word in part.constant)),
            variable=tuple(dict.fromkeys(kind for part in parts for kind in part.variable)),
            steps=tuple(part.title for part in parts),
            markers=tuple(dict.fromkeys(marker for part in parts for marker in part.markers)),
            refinements=tuple(dict.fromkeys(text for part in parts for text in part.refinements))[:3],
            tools=tuple(dict.fromkeys(tool for part in parts for tool in part.tools)),
        )
