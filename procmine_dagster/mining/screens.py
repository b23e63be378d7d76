"""Turn titles into screens by blanking the parts that vary. What is blanked becomes the title's values.

Numbers and pseudonyms vary by their form. Words, such as a supplier's name, are found to vary: titles that share a
frame ("Overdue payment? …") are one screen when what fills the frame travels to other windows, is never seen again, or
makes no difference to what the person does next.
"""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from procmine_dagster.mining.hints import BLANK, Value, id_kind, is_id, split_title

SAMPLE = 12  # sightings of a title that are examined
ECHO_REACH = 4  # windows on either side in which a value may come back
MIN_SERIES = 4  # IDs that share a prefix before it counts as part of the screen
ALIKE = 0.5  # cosine between the neighbours of two titles that are used alike

Tokens = tuple[str, ...]
Frame = tuple[str, Tokens, Tokens]  # the app, and the tokens before and after the part that varies
_BLANKS = re.compile(rf"{BLANK}(?:[\s,./:_-]*{BLANK})+")


@dataclass(frozen=True)
class Screen:
    app: str
    text: str
    has_free_text: bool  # words vary in its title, and not only numbers


@dataclass
class _Form:
    """Titles that are equal once numbers and pseudonyms are blanked."""

    app: str
    tokens: Tokens
    spaces: list[str]
    places: list[int] = field(default_factory=list)
    days: set[int] = field(default_factory=set)
    group: int = 0
    frame: Frame | None = None

    def fill(self, frame: Frame) -> Tokens:
        return self.tokens[len(frame[1]) : len(self.tokens) - len(frame[2])]


def find_screens(
    windows: list[tuple[str, str]], sequence: list[int], days: list[int]
) -> tuple[list[Screen], list[int], list[list[Value]]]:
    """The screens, and each (app, title) window's screen and values. `sequence` lists the windows as visited."""
    split = [split_title(title) for _, title in windows]
    series = Counter(kind for kind, _ in {(kind, text) for tokens in split for _, text, kind in tokens if is_id(kind)})
    known: dict[tuple[str, Tokens], _Form] = {}
    form_of = []
    for (app, _), tokens in zip(windows, split, strict=True):
        masked = tuple(_mask(text, kind, series) for _, text, kind in tokens)
        if (app, masked) not in known:
            known[app, masked] = _Form(app, masked, [space for space, _, _ in tokens], group=len(known))
        form_of.append(known[app, masked])
    visited = [form_of[window] for window in sequence]
    for place, form in enumerate(visited):
        form.places.append(place)
        form.days.add(days[place])
    _merge(list(known.values()), visited)

    numbers: dict[int, int] = {}
    screens, values = [], []
    for form, tokens in zip(form_of, split, strict=True):
        if form.group not in numbers:
            numbers[form.group] = len(screens)
            screens.append(Screen(form.app, _text(form), form.frame is not None))
        values.append(_values(form, tokens))
    return screens, [numbers[form.group] for form in form_of], values


def _mask(text: str, kind: str, series: Counter[str]) -> str:
    if not kind:
        return text
    return kind[:-1] + BLANK if is_id(kind) and series[kind] >= MIN_SERIES and kind[-2:-1] in ("-", "/") else BLANK


def _values(form: _Form, tokens: list[tuple[str, str, str]]) -> list[Value]:
    values = [(id_kind(text) if is_id(kind) else kind, text) for _, text, kind in tokens if kind]
    if form.frame:
        inside = tokens[len(form.frame[1]) : len(tokens) - len(form.frame[2])]
        if free := "".join(space + text for space, text, kind in inside if not kind).strip(" -|:,").casefold():
            values.append(("text", free))
    return values


def _text(form: _Form) -> str:
    parts = [space + token for space, token in zip(form.spaces, form.tokens, strict=True)]
    if form.frame:
        start, stop = len(form.frame[1]), len(parts) - len(form.frame[2])
        parts[start:stop] = [form.spaces[start] + BLANK]
    elif parts and len(form.days) < 2 and len(form.places) < 5:
        return BLANK  # nothing shows any of it to be constant
    return _BLANKS.sub(BLANK, "".join(parts).strip())


def _weight(tokens: Tokens) -> float:
    """How much constant text there is, in words."""
    return sum(1 if len(token) > 1 or token == BLANK else 0.5 if token.isalpha() else 0.1 for token in tokens)


def _frames(forms: list[_Form]) -> list[tuple[Frame, list[_Form]]]:
    """Every frame that two forms share, the most telling first. Only points where titles fork are tried."""
    after: dict[tuple[str, Tokens], set[Tokens]] = defaultdict(set)
    before: dict[tuple[str, Tokens], set[Tokens]] = defaultdict(set)
    for form in forms:
        tokens = form.tokens
        for cut in range(len(tokens)):
            after[form.app, tokens[:cut]].add(tokens[cut : cut + 1])
            before[form.app, tokens[cut + 1 :]].add(tokens[cut : cut + 1])
    members: dict[Frame, list[_Form]] = defaultdict(list)
    for form in forms:
        app, tokens = form.app, form.tokens
        starts = [cut for cut in range(len(tokens)) if not cut or len(after[app, tokens[:cut]]) > 1]
        stops = [cut for cut in range(1, len(tokens) + 1) if cut == len(tokens) or len(before[app, tokens[cut:]]) > 1]
        for start in starts:
            for stop in stops:
                if start < stop:
                    members[app, tokens[:start], tokens[stop:]].append(form)
    shared = [(frame, found) for frame, found in members.items() if len(found) > 1]
    return sorted(shared, key=lambda item: -_weight(item[0][1] + item[0][2]) * math.log2(len(item[1])))


def _merge(forms: list[_Form], visited: list[_Form]) -> None:
    groups = {form.group: [form] for form in forms}
    for frame, members in _frames(forms):
        inside = Counter(form.group for form in members)
        units = [groups[group] for group, count in inside.items() if count == len(groups[group])]
        if len(units) < 2:
            continue
        same = _same_screen(frame, units, visited)
        if len(same) > 1:
            merged = [form for unit in same for form in unit]
            number = merged[0].group
            for form in merged:
                form.group, form.frame = number, frame
            groups[number] = merged


def _same_screen(frame: Frame, units: list[list[_Form]], visited: list[_Form]) -> list[list[_Form]]:
    """Those of the frame's titles, or groups of titles, that are one screen with different values."""
    has_text = _weight(frame[1] + frame[2]) >= 1
    contexts = [_neighbours(unit, visited) for unit in units] if has_text else [{} for _ in units]
    total: Counter[int] = Counter()
    for context in contexts:
        total.update(context)
    square = sum(share * share for share in total.values())
    own = {unit[0].group for unit in units}

    travelling, alike, rare, brief = [], [], [], []
    for unit, context in zip(units, contexts, strict=True):
        overlap = sum(share * total[key] for key, share in context.items())
        rest = square - 2 * overlap + 1
        is_alike = bool(context) and rest > 1e-9 and (overlap - 1) / math.sqrt(rest) >= ALIKE
        form = unit[0]
        is_single = len(unit) == 1
        if is_single and len(form.days) == 1 and len(form.places) < SAMPLE:
            (brief if is_alike or _travels(form, frame, own, visited) else rare).append(unit)
        elif is_single and _travels(form, frame, own, visited):
            travelling.append(unit)
        elif is_alike:
            alike.append(unit)

    proven = travelling + brief
    if len(travelling) < (2 if has_text else 4) and not (has_text and len(proven) > len(units) / 2):
        proven = brief
    if len(proven) + len(alike) >= 4 or len(proven) >= 2 or any(len(unit) > 1 for unit in alike):
        proven = proven + alike
    if len(proven) + len(rare) >= 3:
        proven = proven + rare
    if has_text and len(units) >= 5 and len(proven) >= 0.7 * len(units):
        usual = 2 * max(len(unit[0].places) for unit in proven)
        taken = {unit[0].group for unit in proven}
        strays = [unit for unit in units if len(unit) == 1 and unit[0].group not in taken]
        if len(travelling) + len(alike) > len(strays):
            proven = proven + [unit for unit in strays if len(unit[0].places) <= usual]
    return proven


def _neighbours(unit: list[_Form], visited: list[_Form]) -> dict[int, float]:
    """The screens just before and just after, as a vector of length one."""
    counts: Counter[int] = Counter()
    group = unit[0].group
    for form in unit[:SAMPLE]:
        for place in form.places[: SAMPLE if len(unit) == 1 else 4]:
            if place and visited[place - 1].group != group:
                counts[2 * visited[place - 1].group] += 1
            if place + 1 < len(visited) and visited[place + 1].group != group:
                counts[2 * visited[place + 1].group + 1] += 1
    length = math.sqrt(sum(count * count for count in counts.values()))
    return {key: count / length for key, count in counts.items()}


def _travels(form: _Form, frame: Frame, own: set[int], visited: list[_Form]) -> bool:
    """Whether the words that fill the frame mostly show up nearby, in the title of another screen."""
    fill = {token for token in form.fill(frame) if token.isalpha()}
    if not fill:
        return False
    places = form.places[:SAMPLE]
    echoes = sum(
        any(
            other.group not in own and fill.issubset(other.tokens)
            for other in visited[max(0, place - ECHO_REACH) : place + ECHO_REACH + 1]
        )
        for place in places
    )
    return echoes >= len(places) / 2
