"""Turn titles into screens by blanking the parts that vary. What is blanked becomes the title's values.

Numbers and pseudonyms vary by their form. Words, such as a supplier's name, are found to vary: titles that share a
frame ("Overdue payment? …") are one screen when what fills the frame travels to other windows, is never seen again, or
makes no difference to what the person does next.
"""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import median

from procmine_dagster.mining.hints import BLANK, Token, Value, id_kind, is_id, split_title

SAMPLE = 12  # sightings of a title that are examined
NEIGHBOURS = 30  # sightings whose neighbours are counted
ECHO_REACH = 4  # windows on either side in which a value may come back
MIN_SERIES = 4  # IDs that share a prefix before it counts as part of the screen
ALIKE = 0.78  # cosine between the neighbours of two titles that are used alike
LOOSELY_ALIKE = 0.45  # enough for a title that is rare, or whose words travel
MANY = 5
FEW_DAYS = 4
EDITIONS = 10
MAX_LEADERS = 12

PERSON = "⟦⟧"  # any pseudonym, in a form

Tokens = tuple[str, ...]
Frame = tuple[str, Tokens, Tokens]  # the app, and the tokens before and after the part that varies
_BLANKS = re.compile(rf"{BLANK}(?:[\s,./:_-]*{BLANK})+")


@dataclass(frozen=True)
class Screen:
    app: str
    text: str
    has_free_text: bool  # words vary in its title, and not only numbers; or it is a bare name, or has no title
    is_general: bool  # its app serves any topic, as a word processor does

    @property
    def is_open_ended(self) -> bool:
        """It stands for any document or message at all."""
        return self.is_general and self.has_free_text


@dataclass(slots=True)
class _Form:
    """Titles that are equal once numbers and pseudonyms are blanked."""

    app: str
    tokens: Tokens
    spaces: list[str]
    places: list[int] = field(default_factory=list)
    days: set[int] = field(default_factory=set)
    group: int = 0
    frame: Frame | None = None
    titles: int = 0
    is_rare: bool = False
    is_edition: bool = False  # "Sales week 40", "Sales week 41": a name that comes back now and then with a new number

    def fill(self, frame: Frame) -> Tokens:
        return self.tokens[len(frame[1]) : len(self.tokens) - len(frame[2])]


_Unit = list[_Form]  # forms already taken to be one screen
_Neighbour = tuple[int, int | str]


def find_screens(
    windows: list[tuple[str, str]], sequence: list[int], days: list[int], general_apps: set[str]
) -> tuple[list[Screen], list[int], list[list[Value]]]:
    """The screens, and each (app, title) window's screen and values. `sequence` lists the windows as visited."""
    split = _without_versions([app for app, _ in windows], [split_title(title) for _, title in windows])
    series = Counter(kind for kind, _ in {(kind, text) for tokens in split for _, text, kind in tokens if is_id(kind)})
    known: dict[tuple[str, Tokens], _Form] = {}
    form_of = []
    for (app, _), tokens in zip(windows, split, strict=True):
        masked = tuple([_mask(text, kind, series) if kind else text for _, text, kind in tokens])
        if (app, masked) not in known:
            known[app, masked] = _Form(app, masked, [space for space, _, _ in tokens], group=len(known))
        form_of.append(known[app, masked])
        form_of[-1].titles += 1
    visited = [form_of[window] for window in sequence]
    for place, form in enumerate(visited):
        form.places.append(place)
        form.days.add(days[place])
    for form in known.values():
        form.is_rare = len(form.days) == 1 and len(form.places) < SAMPLE
        if BLANK in form.tokens and 1 < form.titles <= EDITIONS and 1 < len(form.days) <= 2 * form.titles:
            form.is_edition = form.app in general_apps and sum(map(str.isalpha, form.tokens)) >= 3
    _merge(list(known.values()), visited, general_apps)

    numbers: dict[int, int] = {}
    screens: list[Screen] = []
    values = []
    for form, tokens in zip(form_of, split, strict=True):
        if form.group not in numbers:
            numbers[form.group] = len(screens)
            is_general = form.app in general_apps
            is_name = is_general and PERSON in form.tokens and _weight(form.tokens) < 2.5
            screens.append(Screen(form.app, _text(form), bool(form.frame) or not form.tokens or is_name, is_general))
        values.append(_values(form, tokens))
    return screens, [numbers[form.group] for form in form_of], values


def _without_versions(apps: list[str], split: list[list[Token]]) -> list[list[Token]]:
    """A number in nearly all of an app's many titles is part of its name, and does not vary."""
    titles = Counter(apps)
    shown = Counter(
        pair for app, tokens in zip(apps, split, strict=True) for pair in {(app, t) for _, t, kind in tokens if kind}
    )
    fixed = {pair for pair, count in shown.items() if count >= max(MANY, 0.8 * titles[pair[0]]) and pair[1][0] != "⟦"}
    named = {app for app, _ in fixed}
    return [
        [(space, text, "" if (app, text) in fixed else kind) for space, text, kind in tokens]
        if app in named
        else tokens
        for app, tokens in zip(apps, split, strict=True)
    ]


def _mask(text: str, kind: str, series: Counter[str]) -> str:
    if text[0] == "⟦":
        return PERSON
    return kind[:-1] + BLANK if is_id(kind) and series[kind] >= MIN_SERIES and kind[-2:-1] in ("-", "/") else BLANK


def _values(form: _Form, tokens: list[Token]) -> list[Value]:
    values = [(id_kind(text) if is_id(kind) else kind, text) for _, text, kind in tokens if kind and len(text) > 2]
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
    return _BLANKS.sub(BLANK, "".join(parts).strip().replace(PERSON, BLANK))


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
    return sorted(shared, key=lambda item: -_promise(item[0], len(item[1])))


def _promise(frame: Frame, size: int) -> float:
    """More constant text is more telling, and so are more titles. A frame with no word in it comes last."""
    weight = _weight(frame[1] + frame[2])
    return weight + math.log2(min(size, 6)) if weight >= 1 else weight


def _merge(forms: list[_Form], visited: list[_Form], general_apps: set[str]) -> None:
    groups = {form.group: [form] for form in forms}

    def unite(units: list[_Unit]) -> None:
        merged = [form for unit in units for form in unit]
        number, tightest = merged[0].group, _shared_frame(merged)
        for unit in units:
            del groups[unit[0].group]
        for form in merged:
            form.group, form.frame = number, tightest
        groups[number] = merged

    for frame, members in _frames(forms):
        most = 2 * _weight(frame[1] + frame[2])
        inside = Counter([form.group for form in members if not form.is_edition or _weight(form.tokens) <= most])
        units = [groups[group] for group, count in inside.items() if count == len(groups[group])]
        for some in _peers(frame, units):
            for same in _same_screens(frame, some, visited, frame[0] in general_apps) if len(some) > 1 else ():
                unite(same)

    # One step may go by several unrelated titles. Merging some makes the neighbours of others alike, so look twice.
    for _ in range(2):
        by_app: dict[str, list[_Unit]] = defaultdict(list)
        for unit in groups.values():
            if _count(unit) > 1 and not (len(unit) == 1 and unit[0].is_edition):
                by_app[unit[0].app].append(unit)
        for app, units in by_app.items():
            twins = _twins(units)
            for same in twins:
                unite(same)
            if twins:
                units = [groups[group] for group in dict.fromkeys(unit[0].group for unit in units)]
            for alike in _used_alike(units, visited, {}) if len(units) > 1 else ():
                if len(alike) > 1 and (app in general_apps or len(alike) >= 4 or _is_one_page(alike, units)):
                    unite(alike)


def _is_one_page(alike: list[_Unit], units: list[_Unit]) -> bool:
    """Whether some titles of a system share more words than all of its titles do, or one can be anything."""
    shared, everywhere = (_shared_frame([form for unit in some for form in unit]) for some in (alike, units))
    branding = _weight(everywhere[1] + everywhere[2]) if len(units) > len(alike) else 0
    is_open = any(unit[0].frame == (shared[0], (), ()) for unit in alike)
    return is_open or _weight(shared[1] + shared[2]) >= branding + 1


def _peers(frame: Frame, units: list[_Unit]) -> list[list[_Unit]]:
    """A screen with words of its own, such as "RE: Overdue? …", is not to be lost among one-off titles in "RE: …"."""
    if sum(len(unit) == 1 for unit in units) < MANY:
        return [units]
    least = _weight(frame[1] + frame[2]) + 1.5
    sides: tuple[list[_Unit], list[_Unit]] = ([], [])
    for unit in units:
        own = unit[0].frame
        sides[bool(own and len(unit) >= MANY and _count(unit) >= SAMPLE and _weight(own[1] + own[2]) >= least)].append(
            unit
        )
    return list(sides)


def _twins(units: list[_Unit]) -> list[list[_Unit]]:
    """Groups with one frame, which says more than the ending that most of the app's titles have."""
    endings = Counter(unit[0].tokens[-size:] for unit in units for size in range(1, len(unit[0].tokens) + 1))
    by_frame: dict[Frame, list[_Unit]] = defaultdict(list)
    for unit in units:
        frame, tokens = unit[0].frame, unit[0].tokens
        if not frame and tokens.count(PERSON) == 1:
            frame = (unit[0].app, tokens[: tokens.index(PERSON)], tokens[tokens.index(PERSON) + 1 :])
        if frame and (_weight(frame[1]) >= 2 or (_weight(frame[2]) >= 1 and endings[frame[2]] <= 2)):
            by_frame[frame].append(unit)
    return [same for same in by_frame.values() if len(same) > 1]


def _shared_frame(forms: list[_Form]) -> Frame:
    """The longest beginning and ending that the forms share, leaving each something to fill in."""
    first, room = forms[0].tokens, min(len(form.tokens) for form in forms) - 1
    start = stop = 0
    while start < room and all(form.tokens[start] == first[start] for form in forms):
        start += 1
    while start + stop < room and all(form.tokens[-1 - stop] == first[-1 - stop] for form in forms):
        stop += 1
    return forms[0].app, first[:start], first[len(first) - stop :]


def _same_screens(frame: Frame, units: list[_Unit], visited: list[_Form], is_general: bool) -> list[list[_Unit]]:
    """Sort a frame's titles, or groups of titles, into those that are one screen with different values."""
    has_text = _weight(frame[1] + frame[2]) >= 1
    own = {unit[0].group for unit in units}
    rare = {unit[0].group for unit in units if len(unit) == 1 and unit[0].is_rare}
    travelling = {unit[0].group for unit in units if len(unit) == 1 and _travels(unit[0], frame, own, visited)}
    varying = rare | travelling
    if is_general and _weight(frame[1]) >= 2:  # documents named alike are a series
        varying |= {unit[0].group for unit in units if len(unit) == 1 and len(unit[0].days) <= FEW_DAYS}
    if len(units) >= MANY and any(token.endswith(BLANK) for token in frame[1] + frame[2]):
        # Beside a number, many different words describe the case, unless one of them is far more frequent.
        usual = 3 * median(map(_count, units))
        varying |= {unit[0].group for unit in units if _count(unit) <= usual}
    fills = {unit[0].group: set(filter(str.isalpha, unit[0].fill(frame))) for unit in units if unit[0].group in varying}

    same, loose = [], []
    for alike in _used_alike(units, visited, fills):
        groups = {unit[0].group for unit in alike}
        if has_text:
            is_proven = len(alike) >= 4 or len(groups & varying) >= len(alike) / 2 or any(len(u) > 1 for u in alike)
        else:
            is_proven = len(groups & varying) > len(alike) / 2 and (len(alike) >= 3 or groups <= travelling)
        if len(alike) > 1 and is_proven:
            same.append(alike)
        else:
            loose += alike

    strays = [unit for unit in loose if unit[0].group in (varying if has_text else rare)]
    largest = max(same, key=len, default=[])
    if has_text and len(largest) >= len(strays) and len(largest) + len(strays) >= 0.7 * len(units):
        if (
            sum(unit[0].group not in rare for unit in largest) >= 4
        ):  # so plainly a screen with many values that one odd title is not a screen of its own
            usual = 2 * max(_count(unit) for unit in largest)
            strays = [
                unit for unit in loose if len(unit) == 1 and _count(unit) <= usual and BLANK not in unit[0].fill(frame)
            ]
        largest += strays
    elif has_text and len(strays) + sum(map(len, same)) == len(units) and len(travelling) >= len(units) / 2:
        return [units]
    elif len(strays) >= 3:
        same.append(strays)
    return same


def _count(unit: _Unit) -> int:
    return len(unit[0].places) if len(unit) == 1 else sum([len(form.places) for form in unit])


def _used_alike(units: list[_Unit], visited: list[_Form], fills: dict[int, set[str]]) -> list[list[_Unit]]:
    """Group units by what comes before and after them. Each joins the most similar of the first few groups."""
    groups: list[list[_Unit]] = []
    sums: dict[_Neighbour, dict[int, float]] = defaultdict(dict)  # of the contexts in each leading group
    squares: list[float] = []
    for unit in sorted(units, key=_count, reverse=True):
        context = _neighbours(unit, visited, fills.get(unit[0].group, set()))
        overlaps = [0.0] * len(squares)
        for key, share in context.items():
            for leader, total in sums[key].items():
                overlaps[leader] += share * total
        cosines = [overlap / math.sqrt(square) for overlap, square in zip(overlaps, squares, strict=True)]
        best = max(cosines, default=0)
        at = cosines.index(best) if cosines else 0
        if best >= LOOSELY_ALIKE and (unit[0].group in fills or (best >= ALIKE and not _meets(context, groups[at]))):
            groups[at].append(unit)
            squares[at] += 2 * overlaps[at] + 1
        else:
            at = len(groups)
            groups.append([unit])
            if at >= MAX_LEADERS:
                continue
            squares.append(1)
        for key, share in context.items():
            sums[key][at] = sums[key].get(at, 0) + share
    return groups


def _meets(context: dict[_Neighbour, float], units: list[_Unit]) -> bool:
    """Screens that often follow each other are two steps, however alike their other neighbours are."""
    return any(context.get((side, unit[0].group), 0) > 0.2 for unit in units for side in (-1, 1))


def _neighbours(unit: _Unit, visited: list[_Form], fill: set[str]) -> dict[_Neighbour, float]:
    """The apps and screens just before and after, as a vector of length one. A screen that may vary is left out."""
    counts: dict[_Neighbour, float] = defaultdict(float)
    group = unit[0].group
    places = [place for form in unit for place in form.places]
    for place in places[:: math.ceil(len(places) / NEIGHBOURS)]:
        for side in (-1, 1):
            if 0 <= place + side < len(visited) and (other := visited[place + side]).group != group:
                counts[side, other.app] += 0.7
                if other.frame or not (other.is_rare or (fill and fill.issubset(other.tokens))):
                    counts[side, other.group] += 1
    length = math.hypot(*counts.values())
    return {key: count / length for key, count in counts.items()}


def _travels(form: _Form, frame: Frame, own: set[int], visited: list[_Form]) -> bool:
    """Whether the words that fill the frame mostly show up nearby, in the title of another screen."""
    fill = {token for token in form.fill(frame) if token.isalpha()}
    if not fill:
        return PERSON in form.fill(frame)
    places = form.places[:SAMPLE]
    echoes = sum(
        any(
            other.group not in own and fill.issubset(other.tokens)
            for other in visited[max(0, place - ECHO_REACH) : place + ECHO_REACH + 1]
        )
        for place in places
    )
    return echoes >= len(places) / 2
