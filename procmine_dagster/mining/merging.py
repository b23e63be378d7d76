"""Find the words that vary in titles, such as a supplier's name, by merging the forms that are one screen.

Titles that share a frame ("Overdue payment? …") are one screen when what fills the frame travels to other windows, is
never seen again, or makes no difference to what the person does before and after.
"""

import math
from collections import Counter, defaultdict
from itertools import accumulate

from procmine_dagster.mining.evidence import MOST, SEVERAL, sample_of
from procmine_dagster.mining.hints import BLANK, is_pseudonym
from procmine_dagster.mining.model import GLANCE_SECONDS
from procmine_dagster.mining.templates import PERSON, Form, Frame, frames, shared_frame, word_count

SAMPLE = 30  # stays on a title that are examined
ECHO_REACH = 4  # stays on either side in which a value may come back
# Cosines between the neighbours of two titles. Both were set on the simulated trades.
ALIKE = 0.78
LOOSELY_ALIKE = 0.45  # enough where the words already seem to be a value
MAX_LEADERS = 12  # groups that a title is compared with, which keeps the cost linear
APP_WEIGHT = 0.7  # of a neighbour's app, against its screen
ADJACENT = 0.2  # a weight among a title's neighbours from which the two often follow each other

_Group = list[Form]  # forms already taken to be one screen
_Neighbour = tuple[int, int | str]  # the side, and a group or an app


def _places(group: _Group) -> list[int]:
    return group[0].places if len(group) == 1 else [place for form in group for place in form.places]


def _in_batches(forms: list[Form], visited: list[Form]) -> set[int]:
    """The forms at which record after record is worked, even if all on one day."""
    numbered = {form.group for form in forms if sum(not is_pseudonym(text) for text in form.records) >= SEVERAL}

    def beside_records(form: Form) -> int:
        near = (visited[max(0, place - 2) : place + 3] for place in form.places[:SAMPLE])
        return sum(any(other.group in numbered for other in some) for some in near)

    return {id(form) for form in forms if len(form.places) >= SEVERAL and beside_records(form) >= SEVERAL}


def merge_forms(forms: list[Form], visited: list[Form], seconds: list[float], general_apps: set[str]) -> None:
    """Set each form's group and frame. `visited` has the form of every stay, in order, and `seconds` its length."""
    _Merger(forms, visited, seconds, general_apps).merge()


class _Merger:
    def __init__(self, forms: list[Form], visited: list[Form], seconds: list[float], general_apps: set[str]) -> None:
        self.forms, self.visited, self.general_apps = forms, visited, general_apps
        self.groups = {form.group: [form] for form in forms}
        batched = _in_batches(forms, visited)
        self.one_offs = {id(form) for form in forms if len(form.days) == 1 and len(form.places) < SAMPLE / 2} - batched
        self.lasting = {id(form) for form in forms if len(form.days) > 2} | batched
        # A dialog may come between any two steps, so neighbours are sought among the other stays.
        stayed = {id(form) for form, length in zip(visited, seconds, strict=True) if length >= GLANCE_SECONDS}
        self.stays = [form for form in visited if id(form) in stayed]
        self.stays_before = [0, *accumulate(id(form) in stayed for form in visited)]

    def merge(self) -> None:
        members_of: dict[Frame, int] = {}
        for frame, members in frames(self.forms):
            members_of[frame] = len(members)
            inside = Counter([form.group for form in members])
            whole = [self.groups[number] for number, count in inside.items() if count == len(self.groups[number])]
            if len(whole) > 1:
                for peers in _peers(frame, [group for group in whole if not self._is_settled(frame, group)]):
                    for same in self._same_screens(frame, peers) if len(peers) > 1 else ():
                        self._unite(same)
        # Groups that ended up with one frame are one screen. If most of the app has it, they must be used alike.
        sizes = Counter(form.app for form in self.forms)
        twins: dict[Frame, list[_Group]] = defaultdict(list)
        framed = [(own, group) for group in self.groups.values() if (own := group[0].frame)]
        # What follows a record's number may vary in two places, as a firm's two names do.
        numbered = sorted({own for own, _ in framed if BLANK in own[1] and word_count(own[1]) >= 3}, key=_by_length)
        for own, group in framed:
            if word_count(own[1] + own[2]) >= 1:
                twins[next((wider for wider in numbered[:SAMPLE] if _is_within(own, wider)), own)].append(group)
        for frame, same in twins.items():
            is_telling = word_count(frame[1]) >= 2 or members_of.get(frame, 0) < MOST * sizes[frame[0]]
            for alike in [same] if is_telling or len(same) == 1 else self._used_alike(same, {}):
                if len(alike) > 1:
                    self._unite(alike)

    def _is_settled(self, frame: Frame, group: _Group) -> bool:
        """A document that comes back with a new date each time stays a screen of its own."""
        form = group[0]
        is_edition = len(group) == 1 and len(form.dates) > 1 and 1 < len(form.days) <= 2 * len(form.dates)
        is_named = word_count(form.tokens) > 2 * word_count(frame[1] + frame[2])
        has_own_name = len(form.dates) > 2 and not any(map(str.isalpha, frame[1] + frame[2][:-1]))  # but the extension
        return is_edition and (is_named or has_own_name)

    def _unite(self, groups: list[_Group]) -> None:
        merged = [form for group in groups for form in group]
        number, tightest = merged[0].group, shared_frame(merged)
        for group in groups:
            del self.groups[group[0].group]
        for form in merged:
            form.group, form.frame = number, tightest
        self.groups[number] = merged

    def _same_screens(self, frame: Frame, groups: list[_Group]) -> list[list[_Group]]:
        """Sort the titles of a frame into those that are one screen with different values."""
        has_text, is_general = word_count(frame[1] + frame[2]) >= 1, frame[0] in self.general_apps
        own = {group[0].group for group in groups}
        singles = [group[0] for group in groups if len(group) == 1]
        rare = {form.group for form in singles if id(form) in self.one_offs}
        travelling = {form.group for form in singles if self._travels(form, frame, own)}
        varying = rare | travelling
        if word_count(frame[1]) >= 2:
            series = {form.group for form in singles if is_general and len(form.days) < SEVERAL}  # named alike
            varying |= series
            if len(travelling) >= max(2, MOST * len(singles)) or len(series) == len(groups):
                return [[group for group in groups if group[0].group in varying or group[0].frame == frame]]
        if len(groups) >= SEVERAL and any(token.endswith(BLANK) for token in frame[1] + frame[2]):
            varying |= {form.group for form in singles}  # beside a record's number, many different words describe it
        fills = {form.group: set(filter(str.isalpha, form.fill(frame))) for form in singles if form.group in varying}

        same, loose = [], []
        for alike in self._used_alike(groups, fills):
            is_value = sum(group[0].group in varying or len(group) > 1 for group in alike) >= len(alike) / 2
            is_many = len(alike) >= SEVERAL - 1
            is_proven = is_value if has_text else all(group[0].group in travelling for group in alike)
            if len(alike) > 1 and (is_many or is_proven or (is_general and not has_text and not is_value)):
                same.append(alike)
            else:
                loose += alike
        strays = [group for group in loose if group[0].group in ((rare | travelling) if has_text else rare)]
        strays = [group for group in strays if not (is_general and self._is_fixed(group, fills))]
        largest = max(same, key=len, default=[])
        if has_text and len(largest) >= len(strays) and len(largest) + len(strays) >= MOST * len(groups):
            largest += strays
        elif len(strays) > 2 or (has_text and len(strays) > 1 and len(travelling) >= len(groups) / 2):
            same.append(strays)
        return same

    def _used_alike(self, groups: list[_Group], fills: dict[int, set[str]]) -> list[list[_Group]]:
        """Leader clustering by what comes before and after: each group joins the most similar of the first few."""
        clusters: list[list[_Group]] = []
        sums: dict[_Neighbour, dict[int, float]] = defaultdict(dict)  # of the contexts in each leading cluster
        squares: list[float] = []
        for group in sorted(groups, key=lambda group: sum([len(form.places) for form in group]), reverse=True):
            context = self._neighbours(group, fills.get(group[0].group, set()))
            overlaps = [0.0] * len(squares)
            for key, share in context.items():
                for leader, total in sums[key].items():
                    overlaps[leader] += share * total
            cosines = [overlap / math.sqrt(square) for overlap, square in zip(overlaps, squares, strict=True)]
            best = max(cosines, default=0)
            at = cosines.index(best) if cosines else 0
            is_varying = group[0].group in fills
            is_loose = is_varying and bool(cosines) and not self._is_fixed(clusters[at][0], fills)
            if best >= (LOOSELY_ALIKE if is_loose else ALIKE) and not _are_steps(
                group, context, clusters[at], is_varying
            ):
                clusters[at].append(group)
                squares[at] += 2 * overlaps[at] + 1
            else:
                at = len(clusters)
                clusters.append([group])
                if at >= MAX_LEADERS:
                    continue
                squares.append(1)
            for key, share in context.items():
                sums[key][at] = sums[key].get(at, 0) + share
        return clusters

    def _is_fixed(self, group: _Group, fills: dict[int, set[str]]) -> bool:
        """One title that keeps coming back. A customer's name does too, so what seems a value must do so longer."""
        form = group[0]
        return len(group) == 1 and (len(form.days) > 2 * SEVERAL if form.group in fills else id(form) in self.lasting)

    def _neighbours(self, group: _Group, fill: set[str]) -> dict[_Neighbour, float]:
        """The apps and screens just before and after, as a vector of length one. A screen that may vary is left out."""
        counts: dict[_Neighbour, float] = defaultdict(float)
        for stay in sample_of(_places(group), SAMPLE):
            at, following = self.stays_before[stay : stay + 2]
            visited, at = (self.stays, at) if following > at else (self.visited, stay)
            for side in (-1, 1):
                place = _turn_end(visited, at, side)
                if 0 <= place + side < len(visited) and (other := visited[place + side]).group != group[0].group:
                    counts[side, other.app] += APP_WEIGHT
                    if other.frame or not (id(other) in self.one_offs or (fill and fill.issubset(other.tokens))):
                        counts[side, other.group] += 1
        length = math.hypot(*counts.values())
        return {key: count / length for key, count in counts.items()}

    def _travels(self, form: Form, frame: Frame, own: set[int]) -> bool:
        """Whether the words that fill the frame mostly show up nearby, in the title of another screen."""
        fill = {token for token in form.fill(frame) if token.isalpha()}
        if not fill:
            return PERSON in form.fill(frame)
        places = form.places[: SAMPLE // 2]
        echoes = sum(
            any(
                other.group not in own and fill.issubset(other.tokens)
                for other in self.visited[max(0, place - ECHO_REACH) : place + ECHO_REACH + 1]
            )
            for place in places
        )
        return echoes >= len(places) / 2


def _turn_end(visited: list[Form], place: int, side: int) -> int:
    """The first or last stay on a title while the person goes to and fro between it and one other."""
    while 2 < place < len(visited) - 3 and visited[place + 2 * side] is visited[place]:
        other = visited[place + side]
        if other is not visited[place + 3 * side] and other is not visited[place - side]:
            break  # a single look at another window
        place += 2 * side
    return place


def _by_length(frame: Frame) -> tuple[int, Frame]:
    return len(frame[1] + frame[2]), frame


def _is_within(frame: Frame, wider: Frame) -> bool:
    app, start, end = wider
    return frame[0] == app and frame[1][: len(start)] == start and frame[2][len(frame[2]) - len(end) :] == end


def _peers(frame: Frame, groups: list[_Group]) -> tuple[list[_Group], list[_Group]]:
    """A screen with words of its own, such as "RE: Overdue? …", is not to be lost among one-off titles in "RE: …"."""
    if sum(len(group) == 1 for group in groups) < SEVERAL:
        return groups, []
    least = word_count(frame[1] + frame[2]) + 2
    sides: tuple[list[_Group], list[_Group]] = ([], [])
    for group in groups:
        own = group[0].frame
        sides[bool(own and len(group) >= SEVERAL and word_count(own[1] + own[2]) >= least)].append(group)
    return sides


def _pieces(group: _Group) -> set[object]:
    """The IDs that a group shows, and the words that vary in it with the days on which it shows them."""
    ids: set[object] = {record for form in group for record in form.records if not is_pseudonym(record)}
    return ids or {(form.fill(form.frame), day) for form in group if form.frame for day in form.days}


def _are_steps(group: _Group, context: dict[_Neighbour, float], others: list[_Group], is_varying: bool) -> bool:
    """Screens that show the same record, or that often follow each other, are two steps however alike they are used."""
    if len(others) < SEVERAL and any(
        len((mine := _pieces(group)) & _pieces(other)) > len(mine) / 2 for other in others
    ):
        return True
    weights = (context.get((side, other[0].group), 0) for other in others for side in (-1, 1))
    return not is_varying and max(weights) > ADJACENT
