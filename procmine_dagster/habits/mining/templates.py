"""Line up the runs of a routine, and turn whatever changes between them into parameters."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from procmine_dagster.habits.mining.shell import Token, parse, value
from procmine_dagster.habits.model import Run, Template
from procmine_dagster.privacy import PSEUDONYM

SAMPLE_RUNS = 25
Column = tuple[str, ...]  # what each run has in one place


def fit(runs: Sequence[tuple[int, Sequence[str]]], whole_words: bool = False) -> tuple[Template, list[float]]:
    """The template of the commonest shape among (first event, commands) pairs, and each run's similarity to it.

    A fixed word counts fully and a parameter half, as it still has to be typed. A run of another shape counts for half
    of that again. With `whole_words`, a parameter is never just a part of an argument.
    """
    shapes = [tuple(parse(command).shape for command in commands) for _, commands in runs]
    usual = Counter(shapes).most_common(1)[0][0]
    alike = [run for run, shape in zip(runs, shapes, strict=True) if shape == usual]
    columns = [
        list(zip(*(parse(commands[step]).tokens for _, commands in alike), strict=True)) for step in range(len(usual))
    ]
    parameters = _Parameters([column for step in columns for column in step if _varies(column) and not whole_words])
    steps = []
    for step in columns:
        parts: list[str | int] = []
        for position, column in enumerate(step):
            label = step[position - 1][0] if position else None
            for part in (column[0].lead, *(parameters.parts(column, label) if _varies(column) else [column[0].raw])):
                if isinstance(part, str) and parts and isinstance(parts[-1], str):
                    parts[-1] += part
                elif part != "":
                    parts.append(part)
        steps.append(tuple(parts))
    sample: dict[Column, Run] = {}
    for number, (event, commands) in enumerate(alike):
        arguments = tuple(values[number] for values in parameters.used)
        if len(sample) < SAMPLE_RUNS:
            sample.setdefault(arguments, Run(event, arguments, tuple(commands)))
    changing = sum(len({value(token.raw) for token in column}) > 1 for step in columns for column in step)
    similarity = 1 - 0.5 * changing / sum(map(len, columns))
    template = Template(tuple(steps), parameters.names(), tuple(sample.values()), len(alike))
    return template, [similarity if shape == usual else similarity / 2 for shape in shapes]


def _varies(column: Sequence[Token]) -> bool:
    """A withheld value is a parameter even if it never changes, because no script may hold it."""
    if not column[0].is_argument:
        return False
    return len({value(raw) for raw in {token.raw for token in column}}) > 1 or bool(PSEUDONYM.search(column[0].raw))


class _Parameters:
    """One parameter for each thing that changes, even where it shows in several places or inside longer words."""

    def __init__(self, columns: list[tuple[Token, ...]]) -> None:
        cores = dict.fromkeys(_core(column) for column in columns)
        self._known = sorted(cores, key=lambda core: len(core[0]))
        self.used: list[Column] = []
        self._options: dict[Column, str] = {}  # the long option that a parameter is the value of

    def names(self) -> tuple[str, ...]:
        names: list[str] = []
        for number, core in enumerate(self.used, 1):
            name = _name(core, self._options.get(core))
            names.append(f"{name}_{number}" if name in names else name)
        return tuple(names)

    def parts(self, column: Sequence[Token], label: Token | None) -> list[str | int]:
        """A word as fixed text and parameter numbers."""
        values = tuple(value(token.raw) for token in column)
        options = self._known if _can_split(column) else []
        before, core, after = next(filter(None, (_around(core, values) for core in options)), ("", values, ""))
        pieces = self._joined(core) if options else [core]
        if len(pieces) == 1 and label and (option := re.fullmatch(r"--([a-z][a-z-]{1,20})=?", label.raw)):
            self._options.setdefault(core, option[1].replace("-", "_"))
        self.used += [piece for piece in dict.fromkeys(pieces) if isinstance(piece, tuple) and piece not in self.used]
        # Unquoted text may rely on the shell to expand it, as in ~/backups/, so it stays as it was typed.
        is_bare = all(token.raw == text for token, text in zip(column, values, strict=True))
        before, after = (text if is_bare or not text else shlex.quote(text) for text in (before, after))
        return [before, *(piece if isinstance(piece, str) else self.used.index(piece) for piece in pieces), after]

    def _joined(self, core: Column) -> list[Column | str]:
        """A value such as <site>-<date> as the two parameters that it is made of, so that neither is typed twice."""
        for first in (known for known in self._known if core[0].startswith(known[0])):
            mark = core[0][len(first[0]) :][:1]
            rest = tuple(text.removeprefix(start + mark) for start, text in zip(first, core, strict=True))
            is_joined = all(text == start + mark + end for start, end, text in zip(first, rest, core, strict=True))
            if mark and mark in "-_./:" and is_joined and rest in self._known:
                return [first, mark, rest]
        return [core]


def _can_split(column: Sequence[Token]) -> bool:
    return not any(re.search(r"[$`{]", token.raw) for token in column)


def _core(column: Sequence[Token]) -> Column:
    """The values without the beginning and the file ending that they all share."""
    values = tuple(value(token.raw) for token in column)
    if not _can_split(column):
        return values
    shared = _shared_start(values).partition("⟦")[0]
    # The parameter starts at a separator, and never in the middle of a date or version.
    start = len(re.sub(r"(?<![^/\\:=@ _-])(?:\d+[-_:])*[^/\\:=@ _-]*$", "", shared, count=1))
    start += bool(all(re.match(r"v\d", text[start:]) for text in values))
    tail = _shared_start([text[start:][::-1] for text in values]).partition("⟧")[0][::-1]
    ending = re.search(r"(?:[./_ -][^\W\d]|[/\\@]).*", tail, re.DOTALL)
    cores = tuple(text[start : len(text) - len(ending[0] if ending else "")] for text in values)
    return cores if all(cores) else values


def _shared_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def _around(core: Column, values: Column) -> tuple[str, Column, str] | None:
    """The one prefix and suffix that make every value out of its core, if there are such."""
    for place in re.finditer(f"(?={re.escape(core[0])})", values[0]):
        before, after = values[0][: place.start()], values[0][place.start() + len(core[0]) :]
        is_fixed = not re.search("[⟦⟧]", before + after)
        if is_fixed and all(text == before + middle + after for middle, text in zip(core, values, strict=True)):
            return before, core, after
    return None


def _name(values: Column, option: str | None) -> str:
    if withheld := PSEUDONYM.fullmatch(values[0]):
        return {"handle": "user_name", "doubtful": "withheld", "term": "withheld"}.get(withheld[1], withheld[1])
    if option:
        return option
    kinds = {
        "date": r"\d{4}-?\d\d-?\d\d",
        "version": r"v?\d+(?:\.\d+)+\S*",
        "number": r"\d+",
        "url": r"\w+://\S+",
        "text": r"(?s).*\s.*",
        "file": r"\S+\.\w{1,5}",
        "path": r"\S*/\S*",
    }
    return next(
        (kind for kind, form in kinds.items() if all(re.fullmatch(form, text) for text in values[:50])), "value"
    )
