"""Habits among commands: routines that a person types, and routines that an assistant keeps working out afresh."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from procmine_dagster.habits.mining import shell
from procmine_dagster.habits.mining.sequences import find_sequences
from procmine_dagster.habits.mining.templates import fit
from procmine_dagster.habits.model import Habit, HabitKind, Occurrence
from procmine_dagster.habits.sources.collect import IDLE_SECONDS
from procmine_dagster.habits.sources.model import Event

# A command shorter than this is already as quick to type as the name of a script.
_MIN_WORDS, _MIN_CHARACTERS = 3, 16
_NEARLY_ALL = 0.8
_FOLDER_REACH = 4


def typed_habits(events: Sequence[Event], min_count: int) -> list[Habit]:
    """Sequences first; a command that is part of one is not counted again by itself."""
    streams = _streams(events, "command")
    habits = list(_sequences(events, streams, "sequence", min_count))
    in_sequence = {event for habit in habits for occurrence in habit.occurrences for event in occurrence.events}
    used = Counter(shell.parse(events[event].text).signature for event in in_sequence)
    rest: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for position, event in enumerate(events):
        if (
            event.kind == "command"
            and position not in in_sequence
            and not (command := shell.parse(event.text)).is_trivial
        ):
            rest[command.signature].append(position)
    for signature, group in rest.items():
        # Retries and stray steps of a routine are not a second habit.
        if len(group) > used[signature] / 2:
            habits += _single_commands(events, group, min_count)
    return habits


def tool_habits(events: Sequence[Event], min_count: int) -> list[Habit]:
    """What an assistant does within one conversation is just its way of working, so a habit must span several."""
    found = [*_after_edits(events, min_count)]
    claimed = {event for habit in found for occurrence in habit.occurrences for event in occurrence.events}
    streams = [[event for event in stream if event not in claimed] for stream in _streams(events, "tool")]
    found += _sequences(events, streams, "tool_sequence", min_count)
    return [habit for habit in found if len({events[o.events[0]].session for o in habit.occurrences}) >= min_count]


def _is_step(event: Event) -> bool:
    if event.text:
        return not shell.parse(event.text).is_trivial
    return (
        event.tool not in shell.known("routine_tools")
        and event.tool not in shell.known("edit_tools")
        and event.tool != "Bash"
    )


def _streams(events: Sequence[Event], kind: str) -> list[list[int]]:
    """Steps in unbroken stretches: one session, no request and no long pause between them. A retry is one step."""
    streams: list[list[int]] = []
    current: dict[str, list[int]] = {}
    for position, event in enumerate(events):
        if event.kind == "request":
            current.pop(event.session, None)
        if event.kind != kind or not _is_step(event):
            continue
        last = events[current[event.session][-1]] if event.session in current else None
        if last is None or (
            event.at and last.at and not -1 <= event.at - last.at <= IDLE_SECONDS + (last.seconds or 0)
        ):
            streams.append([position])
            current[event.session] = streams[-1]
        elif (last.text, last.tool) != (event.text, event.tool):
            current[event.session].append(position)
    return streams


def _sequences(events: Sequence[Event], streams: list[list[int]], kind: HabitKind, min_count: int) -> Iterator[Habit]:
    symbols: dict[tuple[str, ...], int] = {}

    def symbol(event: Event) -> int:
        return symbols.setdefault(shell.parse(event.text).signature if event.text else (event.tool,), len(symbols))

    for places in find_sequences([[symbol(events[e]) for e in stream] for stream in streams], min_count).values():
        runs = [[streams[stream][position] for position in positions] for stream, positions in places]
        # Other commands in the middle of a run make it less like the rest.
        purity = [len(positions) / (positions[-1] - positions[0] + 1) for _, positions in places]
        if all(events[event].text for event in runs[0]):
            yield _habit(events, kind, _with_folder_changes(events, runs), purity)
        else:
            steps = tuple(" ".join(shell.parse(events[e].text).names) or events[e].tool for e in runs[0])
            occurrences = [Occurrence(tuple(run), share) for run, share in zip(runs, purity, strict=True)]
            yield Habit(kind, " → ".join(steps), " ".join(steps), steps, occurrences, steps=steps, constant=steps)


def _with_folder_changes(events: Sequence[Event], runs: list[list[int]]) -> list[list[int]]:
    """Put back each `cd` that nearly every run has at the same place, since the steps after it depend on it."""

    def change_before(run: list[int], step: int) -> int | None:
        for position in range(run[step] - 1, max(run[step - 1] if step else -1, run[step] - _FOLDER_REACH - 1), -1):
            event = events[position]
            if (event.session, event.kind) != (events[run[step]].session, events[run[step]].kind) or _is_step(event):
                break
            if event.at and (events[run[step]].at or 0) - event.at > IDLE_SECONDS:
                break
            if event.text and shell.parse(event.text).changes_folder:
                return position
        return None

    extended = [list(run) for run in runs]
    for step in range(len(runs[0])):
        changes = [change_before(run, step) for run in runs]
        if sum(change is not None for change in changes) >= _NEARLY_ALL * len(runs):
            for run, change in zip(extended, changes, strict=True):
                run += [] if change is None else [change]
    return [sorted(run) for run in extended]


def _single_commands(events: Sequence[Event], group: list[int], min_count: int) -> Iterator[Habit]:
    """Commands of one signature are a habit if enough is fixed. If not, those that share an argument may be."""
    pending = [group]
    while pending:
        if len(group := pending.pop()) < min_count:
            continue
        commands = [shell.parse(events[event].text) for event in group]
        columns = list(zip(*(command.tokens for command in commands), strict=False))
        counts = [Counter(token.raw for token in column) for column in columns]
        fixed = " ".join(next(iter(count)) for count in counts if len(count) == 1)
        changing = [place for place, count in enumerate(counts) if len(count) > 1]
        if len(fixed.split()) >= _MIN_WORDS and len(fixed) >= _MIN_CHARACTERS and len(changing) * 2 <= len(columns):
            yield _habit(events, "command", [[event] for event in group], [1] * len(group))
        elif changing:
            place = min(changing, key=lambda place: len(counts[place]))
            parts: dict[str, list[int]] = defaultdict(list)
            for event, token in zip(group, columns[place], strict=True):
                parts[token.raw].append(event)
            pending += parts.values()


def _after_edits(events: Sequence[Event], min_count: int) -> Iterator[Habit]:
    """A formatter or linter that the assistant runs straight after changing a file."""
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    calls = (position for position, event in enumerate(events) if event.kind in ("tool", "request"))
    for first, second in pairwise(calls):
        edit, then = events[first], events[second]
        if (
            edit.tool in shell.known("edit_tools")
            and then.kind == "tool"
            and then.text
            and edit.session == then.session
        ):
            command = shell.parse(then.text)
            if not shell.known("tidiers").isdisjoint(command.names):
                groups[command.signature].append(second)
    for group in groups.values():
        if len(group) >= min_count:
            habit = _habit(events, "after_edit", [[event] for event in group], [1] * len(group))
            habit.title, habit.name = f"After an edit: {habit.title}", f"after edit {habit.name}"
            yield habit


def _habit(events: Sequence[Event], kind: HabitKind, runs: list[list[int]], purity: Sequence[float]) -> Habit:
    template, similarities = fit(
        [(run[0], [events[event].text for event in run]) for run in runs], kind == "after_edit"
    )
    commands = [shell.parse(text) for text in template.runs[0].commands]
    names = tuple(" ".join(command.names) for command in commands if not command.changes_folder)
    return Habit(
        kind,
        title=" → ".join(template.lines()),
        name=" ".join(dict.fromkeys(" ".join(names).split())),
        elements=names,
        occurrences=[Occurrence(tuple(r), s * p) for r, s, p in zip(runs, similarities, purity, strict=True)],
        constant=names,
        variable=template.parameters,
        steps=tuple(template.lines()),
        template=template,
    )
