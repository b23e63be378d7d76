"""Turns windows into the rows that a capture tool would have recorded."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from benchmarks.simulator.wording import Wording
from benchmarks.simulator.work import Window

ROW_LIMIT_SECONDS = 300
SHORTEST_ROW_SECONDS = 3
ONLY_VIEWED = 0.2  # of the rows under a minute
PASSING_TITLE = 0.04


class Row(NamedTuple):
    id: str
    start_ms: int
    end_ms: int
    app: str
    title: str
    host: str
    summary: str
    screen_text: str
    process: str
    case: str


def record_titles(windows: list[Window], wording: Wording) -> list[Row]:
    """A plain tracker: a row for every title, dialogs and loading pages too, with no host or summary."""
    rows = []
    for window in windows:
        start, end = window.start, window.start + window.seconds
        program, _ = _place(window, wording)
        spans = [(start, end, _title(window, wording))]
        if window.app != "lock" and wording.random.random() < PASSING_TITLE:
            shown = min(start + wording.random.uniform(1, 4), (start + end) / 2)
            passing = replace(window, page=wording.random.choice(wording.language["passing_titles"]))
            spans = [(start, shown, _title(passing, wording)), (shown, end, spans[0][2])]
        for begin, finish, title in spans:
            times = round(begin * 1000), round(finish * 1000)
            rows.append(Row(_new_id(wording), *times, program, title, "", "", "", window.process, window.case))
    return rows


def record_memorylane(windows: list[Window], wording: Wording) -> list[Row]:
    """Windows of one app merge into a row of at most five minutes, under the first one's title.

    A row that spans two runs is labelled with the run that has most of its time.
    """
    groups: list[list[Window]] = []
    for window in _capped(windows):
        first = groups[-1][0] if groups else None
        fits = first and window.start + window.seconds - first.start <= ROW_LIMIT_SECONDS
        if first and fits and _place(first, wording) == _place(window, wording):
            groups[-1].append(window)
        else:
            groups.append([window])
    return [_merged(group, wording) for group in groups if sum(w.seconds for w in group) >= SHORTEST_ROW_SECONDS]


def _capped(windows: list[Window]) -> Iterator[Window]:
    for window in windows:
        while window.seconds > ROW_LIMIT_SECONDS:
            yield replace(window, seconds=ROW_LIMIT_SECONDS - 0.001)
            window = replace(window, start=window.start + ROW_LIMIT_SECONDS, seconds=window.seconds - ROW_LIMIT_SECONDS)
        yield window


def _merged(group: list[Window], wording: Wording) -> Row:
    first, last = group[0], group[-1]
    start, end = first.start, last.start + last.seconds
    program, host = _place(first, wording)
    title = _title(first, wording)
    if end - start < 60 and wording.random.random() < ONLY_VIEWED:
        summary = f"Viewed {title}"
    else:
        deeds = {(window.case, window.subject): (window.action, window.subject, window.facts) for window in group}
        summary = wording.summary(list(deeds.values()))
    seconds: Counter[tuple[str, str]] = Counter()
    for window in group:
        seconds[window.process, window.case] += window.seconds
    times = round(start * 1000), round(end * 1000)
    label = seconds.most_common(1)[0][0]
    return Row(_new_id(wording), *times, program, title, host, summary, _screen_text(last, wording), *label)


def _screen_text(window: Window, wording: Wording) -> str:
    """One late screenshot: the page, bare numbers that mean nothing, and at times a window behind it."""
    random, facts = wording.random, window.facts
    lines = [window.page, wording.language["menu"], f"{random.randrange(10**5)}  {random.uniform(1, 9000):.2f}"]
    if window.case and random.random() < 0.8:
        lines.append("  ".join(filter(None, (facts["id"], facts["org"], facts["person"]))))
    if random.random() < 0.15:
        lines.append(f"{random.choice(wording.colleagues)}  {random.choice(wording.details)}")
    return "\n".join(lines)


def _place(window: Window, wording: Wording) -> tuple[str, str]:
    app = wording.trade.apps[window.app]
    return app.program or wording.trade.browser.program, app.host


def _title(window: Window, wording: Wording) -> str:
    app = wording.trade.apps[window.app]
    facts = window.facts | {"unread": str(wording.random.randint(1, 40)), "page": window.page}
    title = wording.fill(app.title, facts)
    return title if app.program else wording.fill(wording.trade.browser.title, facts | {"page": title})


def _new_id(wording: Wording) -> str:
    return f"{wording.random.getrandbits(48):012x}"
