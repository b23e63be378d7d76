"""Find the phrases that name a job in a system's titles, as in "Call after offers - Application 191797".

Such a phrase recurs over many records, and its screen is where the work on the record is done, so it is part of the
screen however many phrases share the layout. A supplier's name recurs too, but records do not come in batches by it,
and no record has two suppliers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from procmine_dagster.mining.evidence import MOST, NEARLY_ALL, SEVERAL, SUGGESTIVE, sample_of, surprise
from procmine_dagster.mining.hints import TEXT, Token, is_id, is_pseudonym, is_value
from procmine_dagster.mining.model import Stay

SEPARATORS = frozenset("-–—|:·•/»>,()[]")
MAX_JOBS = 12  # that are written like names; more are taken for customers or suppliers
SAMPLE = 100


@dataclass(frozen=True)
class _Title:
    """A title cut at its separators and numbers, into `parts` that are phrases and `marks` between them."""

    parts: list[list[Token]]
    marks: list[list[Token]]  # one before each part, and one at the end

    @classmethod
    def of(cls, tokens: list[Token]) -> "_Title":
        title = cls([], [[]])
        for (is_mark, _), group in groupby(_with_roles(tokens), lambda pair: (pair[0], is_pseudonym(pair[1][1]))):
            found = [token for _, token in group]
            if is_mark:
                title.marks[-1] = found
            else:
                title.parts.append(found)
                title.marks.append([])
        return title

    @property
    def layout(self) -> tuple[str, ...]:
        return tuple("".join("#" if kind else text for _, text, kind in mark) for mark in self.marks)

    def phrase(self, slot: int) -> str:
        return "".join(space + text for space, text, _ in self.parts[slot]).strip()

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(text for mark in self.marks for _, text, kind in mark if is_id(kind) and is_value(text, kind))

    def record(self, slot: int) -> tuple[str, ...]:
        """What tells its record from others: the IDs, or else the people that it names outside this slot."""
        people = (token[1] for at, part in enumerate(self.parts) if at != slot for token in part)
        return self.ids or tuple(filter(is_pseudonym, people))


def _with_roles(tokens: list[Token]) -> Iterator[tuple[bool, Token]]:
    """Each token, and whether it parts two phrases. A hyphen inside a word does not."""
    for at, (space, text, kind) in enumerate(tokens):
        is_apart = bool(space) or at + 1 == len(tokens) or bool(tokens[at + 1][0])
        yield bool(kind and not is_pseudonym(text)) or (text in SEPARATORS and is_apart), tokens[at]


def find_jobs(
    apps: list[str], split: list[list[Token]], stays: list[Stay], general_apps: set[str]
) -> dict[int, list[Token]]:
    """The windows that name a job, each with its tokens. Any other phrase that varies there becomes one value."""
    titles = {window: _Title.of(tokens) for window, tokens in enumerate(split) if apps[window] not in general_apps}
    layouts = {window: (apps[window], title.layout) for window, title in titles.items()}
    places: dict[tuple[str, tuple[str, ...]], list[int]] = defaultdict(list)
    for place, stay in enumerate(stays):
        if stay.window in layouts:
            places[layouts[stay.window]].append(place)

    jobs: dict[int, list[Token]] = {}
    for key, found in places.items():
        windows, slots = list(dict.fromkeys(stays[place].window for place in found)), range(len(key[1]) - 1)
        if len(windows) < 2 * SEVERAL:
            continue
        visited = [(titles[stays[place].window], stays[place].day) for place in found]
        evidence, slot = max(((_evidence(visited, slot), slot) for slot in slots), default=(0, 0))
        # A ticket's subject is no job, if the work on the ticket is then done in other business screens.
        following = [
            sum(stay.seconds for stay in stays[place + 1 : place + 3] if layouts.get(stay.window, key) != key)
            for place in sample_of(found, SAMPLE)
        ]
        if evidence >= SUGGESTIVE and median(stays[place].seconds for place in found) >= median(following):
            varying = {at for at in slots if len({titles[window].phrase(at) for window in windows}) > 1}
            jobs |= {window: _with_values(titles[window], varying - {slot}) for window in windows}
    return jobs


def _evidence(visited: list[tuple[_Title, int]], slot: int) -> float:
    """That the phrases in this slot are jobs."""
    # Coming back to a record on the same day makes no batch.
    firsts = list(dict.fromkeys((title.phrase(slot), title.record(slot), day) for title, day in visited))
    records = Counter(phrase for phrase, record, _ in firsts if record)
    usual = [phrase for phrase, count in records.items() if count >= SEVERAL and _is_worded(phrase)]
    if len(records) < 2 or sum(records[phrase] for phrase in usual) < MOST * len(firsts):
        return 0
    # Where most work is under phrases that hardly ever have a record to themselves, they are steps, or subjects.
    showings = Counter((record, day) for _, record, day in firsts)
    accompanied = Counter(phrase for phrase, record, day in firsts if showings[record, day] > 1)
    steps = [records[phrase] for phrase in usual if accompanied[phrase] > NEARLY_ALL * records[phrase]]
    if sum(steps) > MOST * len(firsts) or len(steps) > max(SEVERAL, len(usual) / 2):
        return 0
    chance = sum((count / len(firsts)) ** 2 for count in records.values())
    in_batches = surprise(sum(one[0] == other[0] for one, other in pairwise(firsts)), len(firsts) - 1, chance)
    phrases_of_ids = Counter(ids for _, ids in {(title.phrase(slot), title.ids) for title, _ in visited if title.ids})
    is_shared = sum(count > 1 for count in phrases_of_ids.values()) >= SEVERAL
    # Names have capitals throughout, and jobs are mostly written as a sentence is.
    are_names = sum(phrase[:1].isupper() and any(map(str.islower, phrase.split())) for phrase in usual) < len(usual) / 2
    if are_names and len(usual) > MAX_JOBS:
        in_batches = 0  # a pile of invoices may well be sorted by supplier
    return in_batches + SUGGESTIVE * (is_shared + (bool(phrases_of_ids) and not are_names))


def _is_worded(phrase: str) -> bool:
    """Whether it is more than a person or a file's extension."""
    return not phrase.startswith(".") and "⟦" not in phrase and any(map(str.isalpha, phrase))


def _with_values(title: _Title, varying: set[int]) -> list[Token]:
    tokens = list(title.marks[0])
    for at, part in enumerate(title.parts):
        is_one_value = at in varying and (len(part) > 1 or not part[0][2])
        tokens += [(part[0][0], title.phrase(at).casefold(), TEXT)] if is_one_value else part
        tokens += title.marks[at + 1]
    return tokens
