"""Work out what is done at each step of a process.

Three kinds of evidence are tried in turn: the verbs of the summaries, the words of the title, and last the kind of
app and its place in the run. A step that rests on the last alone is marked as inferred, and the report says so.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from procmine_dagster.advice import english, lexicon, screens
from procmine_dagster.advice.model import Evidence
from procmine_dagster.advice.phrases import Phrase, Said, read_summaries

SAMPLED_RUNS = 16
SAMPLED_ROWS_PER_RUN = 2
SAMPLED_STEPS = 24
GLANCE_SHARE = 0.03  # of a run: a look at the inbox this brief did not start it
LONG_STEP_MINUTES = 8  # longer than filling in one form takes

MESSAGES = ("email", "chat", "ticket")
DOCUMENTS = ("sheet", "document", "slides", "design")
READING_ACTS = ("read", "collect", "look_up", "research")
WRITING_ACTS = ("enter", "transfer", "calculate")
CREATIVE_ACTS = ("draft", "design", "summarise")
_ACT_OF_SURFACE = {
    "pdf": "read",
    "web": "research",
    "files": "collect",
    "dashboard": "collect",
    "call": "talk",
    "design": "design",
}
# When a step shows several acts, the one that asks most of the person names it.
_PRECEDENCE = (
    *("talk", "design", "decide", "reply", "draft", "summarise", "send", "enter", "transfer", "calculate", "check"),
    *("collect", "look_up", "research", "read"),
)


@dataclass(frozen=True)
class Step:
    no: int
    app: str
    group: str
    surface: str
    label: str
    is_on_path: bool
    minutes: float
    share: float  # of a typical run's time
    runs_seen: int
    visits: int
    revisits: int
    act: str
    is_inferred: bool
    title_acts: tuple[str, ...]
    said: Said
    record: str  # the word that its title puts before an ID, such as "Claim"
    has_reference: bool  # its title holds an ID, as the title of an existing record does
    spread: float  # the upper quartile of its time in a run over the lower; 1 if there are too few runs to tell

    @property
    def place(self) -> str:
        return screens.place(self.label, self.app, self.surface)

    @property
    def is_alarm(self) -> bool:
        """Whether the screen itself announces trouble or asks a question."""
        in_title = any("alert" in lexicon.cues_of(word) for word in lexicon.folded_words(self.label))
        return in_title or (self.surface in MESSAGES and "?" in self.label)

    @property
    def is_returned_to(self) -> bool:
        return self.revisits >= 0.5 * self.runs_seen

    @property
    def phrase(self) -> Phrase | None:
        return next((phrase for phrase in self.said.phrases if phrase.act == self.act), None)

    def shows(self, *acts: str) -> bool:
        """Whether any of the acts is part of the step, even if another names it."""
        return any(act in acts for act in (self.act, *self.title_acts, *(p.act for p in self.said.phrases)))

    def has_cue(self, name: str) -> bool:
        words = lexicon.folded_words(self.label) + [w for w, share in self.said.word_shares.items() if share >= 0.4]
        return any(name in lexicon.cues_of(word) for word in words)


@dataclass(frozen=True)
class Reading:
    evidence: Evidence
    steps: list[Step]
    runs_per_day: float  # on the days that have any
    distinct_hints: int
    is_foreign: bool  # the person's titles are in another language, so an unknown word is not given an English plural

    @property
    def path(self) -> list[Step]:
        return [step for step in self.steps if step.is_on_path] or self.steps

    def share(self, *acts: str) -> float:
        return sum(step.share for step in self.steps if step.act in acts)


def read(evidence: Evidence, shared_segments: frozenset[str], is_foreign: bool) -> Reading:
    texts = _sample(evidence)
    spreads = _spreads(evidence)
    total = float(evidence.steps["time_min"].sum())
    steps: list[Step] = []
    for row in evidence.steps.to_dict("records"):
        is_first = not any(step.is_on_path for step in steps)
        runs = texts[row["step_no"]] if len(steps) < SAMPLED_STEPS else []
        titles = [[title for title, _ in run] for run in texts[row["step_no"]]]
        said = read_summaries([found for run in runs if (found := [summary for _, summary in run if summary])])
        has_words = any(map(screens.name_words, screens.segments(row["screen"], row["app"])))
        mail_act, screen = screens.split_mail_prefix(
            row["screen"] if has_words else screens.steady_title(titles) or row["screen"]
        )
        screen = screens.constant_part(screen, titles)
        label = screens.label(screen, row["app"], shared_segments)
        is_a_form = any(lexicon.title_act(word) in WRITING_ACTS for word in lexicon.folded_words(label)[:1])
        holds_the_request = (not steps or steps[0].app == row["app"]) and not is_a_form
        surface = lexicon.surface_of_file(screens.file_name(label))
        surface = surface or lexicon.surface_of_app(row["app"], row["function_group"], holds_the_request)
        steps.append(
            Step(
                no=int(row["step_no"]),
                app=row["app"],
                group=row["function_group"],
                surface=surface,
                label=label,
                is_on_path=bool(row["is_on_path"]),
                minutes=row["time_min"],
                share=row["time_min"] / total if total else 1 / len(evidence.steps),
                runs_seen=int(row["runs_seen"]),
                visits=int(row["visits"]),
                revisits=int(row["revisits"]),
                act="",
                is_inferred=False,
                title_acts=_title_acts(label, surface, mail_act, is_first),
                said=said,
                record=screens.record_kind(screen, row["app"]),
                has_reference="…" in row["screen"],
                spread=spreads.get(row["step_no"], 1),
            )
        )
    steps = [_without_spill(step, steps) for step in steps]
    stated = [replace(step, act=_stated_act(step, steps)) for step in steps]
    steps = [step if step.act else replace(step, act=_inferred_act(step, stated), is_inferred=True) for step in stated]
    rows = evidence.rows
    hints = rows["hint"][rows["hint"] != ""]
    return Reading(
        evidence, steps, rows["case_id"].nunique() / max(1, rows["day_no"].nunique()), hints.nunique(), is_foreign
    )


def _sample(evidence: Evidence) -> dict[int, list[list[tuple[str, str]]]]:
    """For each step, the titles and summaries of a few rows from each of a few runs, spread over the window."""
    rows = evidence.rows
    rows = rows[rows.groupby(["step_no", "case_id"]).cumcount() < SAMPLED_ROWS_PER_RUN]
    by_step: dict[int, dict[object, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    columns = (rows["step_no"], rows["case_id"], rows["title"].fillna(""), rows["summary"].fillna(""))
    for step_no, case_id, title, summary in zip(*(column.tolist() for column in columns), strict=True):
        by_step[step_no][case_id].append((title, summary))
    sample: dict[int, list[list[tuple[str, str]]]] = defaultdict(list)
    for step_no, by_run in by_step.items():
        runs = list(by_run.values())
        count = min(len(runs), SAMPLED_RUNS)
        sample[step_no] = [runs[i * len(runs) // count] for i in range(count)]
    return sample


def _spreads(evidence: Evidence) -> dict[int, float]:
    """Only for long steps: a short one varies by a multiple for no reason at all."""
    steps, rows = evidence.steps, evidence.rows
    spreads = {}
    for no in steps["step_no"][(steps["time_min"] >= LONG_STEP_MINUTES) & (steps["runs_seen"] >= 5)].tolist():
        lower, upper = rows[rows["step_no"] == no].groupby("case_id")["seconds"].sum().quantile([0.25, 0.75])
        spreads[no] = upper / lower if lower > 0 else 1
    return spreads


def _without_spill(step: Step, steps: list[Step]) -> Step:
    """A captured row can run on into the next screen. What a much longer step says as often belongs to that step."""
    longer = [phrase for other in steps if other.share > 3 * step.share for phrase in other.said.phrases if phrase.noun]
    own = tuple(
        phrase
        for phrase in step.said.phrases
        if not any((p.verb, p.noun) == (phrase.verb, phrase.noun) and p.share >= phrase.share for p in longer)
    )
    return replace(step, said=replace(step.said, phrases=own))


def _title_acts(label: str, surface: str, mail_act: str, is_first: bool) -> tuple[str, ...]:
    """A message's subject or a PDF's name says what it is about, not what is done with it."""
    acts = [act for word in screens.name_words(label) if (act := lexicon.title_act(lexicon.fold(word)))]
    if surface in MESSAGES:
        return () if is_first else tuple(act for act in (mail_act, *acts) if act in ("reply", "send"))
    if surface == "pdf":
        return tuple(act for act in acts if act == "look_up")
    if surface in DOCUMENTS:
        return tuple(act for act in acts if act in (("check",) if surface == "sheet" else (*CREATIVE_ACTS, "decide")))
    return tuple(act for act in acts if act not in CREATIVE_ACTS)


def _stated_act(step: Step, steps: list[Step]) -> str:
    """The act that the summaries show, else the one that the title shows, else nothing."""
    phrases = step.said.phrases
    acts = [_in_context(phrase, step) for phrase in phrases if phrase.share >= 0.6 * phrases[0].share]
    reads = [act for act in acts if act in READING_ACTS]
    path = [other for other in steps if other.is_on_path] or steps
    opens_the_run = step is path[0] and len(path) > 1
    if opens_the_run and step.surface in MESSAGES and acts:
        is_answered = set(acts) & {"reply", "send", *WRITING_ACTS} and (step.is_returned_to or "reply" in acts)
        return "reply" if is_answered else "send" if acts == ["send"] else "read"
    if "check" in acts and "check" in step.title_acts:
        return "check"
    if reads and (
        step.surface in ("pdf", "dashboard") or (opens_the_run and "collect" in reads and "check" not in acts)
    ):
        acts = reads
    if set(acts) <= {"read", "collect"}:  # any summary may "view" or "copy", so a title's "Approve" or "New" says more
        acts += step.title_acts
    return min(acts or step.title_acts, key=_PRECEDENCE.index, default="")


def _in_context(phrase: Phrase, step: Step) -> str:
    """The same verb is different work on different surfaces: drafting a reply or a bill makes no content."""
    if step.surface in MESSAGES:
        return {"draft": "send", "summarise": "send", "check": "read"}.get(phrase.act, phrase.act)
    if phrase.act == "send" and step.surface == "system":  # sending a form is submitting it
        return next((act for act in step.title_acts if act in WRITING_ACTS), "send")
    if phrase.act == "check" and step.surface == "web":
        return "research"
    is_prose = english.singular(phrase.noun.rpartition(" ")[2]) in lexicon.word_set("prose")
    if phrase.act == "draft" and step.surface in ("sheet", "system") and not (is_prose and step.surface == "system"):
        return "enter" if step.minutes < LONG_STEP_MINUTES or step.surface == "sheet" else "draft"
    if phrase.act == "enter" and step.surface in ("document", "slides") and step.minutes >= LONG_STEP_MINUTES:
        return "draft"
    return "design" if step.surface == "design" and phrase.act in WRITING_ACTS else phrase.act


def _inferred_act(step: Step, steps: list[Step]) -> str:
    """Data flows forwards: early screens are read, late ones are written, and a last message reports back."""
    path = [other for other in steps if other.is_on_path] or steps
    first, later = path[0], [other for other in path if other.no > step.no]
    if step.surface in MESSAGES:
        if step.no <= first.no:
            return "reply" if step.is_returned_to and later else "read"
        if step.surface == "chat" and not step.is_on_path and not step.label:
            return "use"
        if any(other.surface not in MESSAGES and other.share > step.share for other in later):
            return "read"
        return "reply" if (first.app, first.label) == (step.app, step.label) and first.share >= GLANCE_SHARE else "send"
    if step.surface in _ACT_OF_SURFACE:
        return _ACT_OF_SURFACE[step.surface]
    if step.surface in ("document", "slides"):
        return "read" if step.share < 0.3 and any(other.surface not in MESSAGES for other in later) else "draft"
    if len({(other.app, other.label) for other in steps}) == 1:
        return "use"
    if step.no <= first.no:
        return "collect" if any(other.surface == "sheet" for other in (step, *later)) else "read"
    if step.surface == "sheet":
        if step.minutes >= 3 or first.surface not in MESSAGES:
            return "calculate" if step.minutes >= 1 else "enter"
        return "look_up" if first.is_alarm and later else "enter"
    return _inferred_in_system(step, path, later)


def _inferred_in_system(step: Step, path: list[Step], later: list[Step]) -> str:
    """A screen in mid-run is a source if the real work comes after it, and else the target."""
    is_prompted = path[0].surface in MESSAGES
    if any(other.act == "decide" or other.surface in ("document", "slides") for other in later):
        return "look_up"
    if path[0].is_alarm and path[-1].surface in MESSAGES:
        return "look_up"
    if any(
        other.act in WRITING_ACTS or (other.surface == "sheet" and other.share > 0.6 * step.share) for other in later
    ):
        return "look_up" if is_prompted and step.minutes < 3 else "collect"
    if is_prompted and step.has_reference and any(other.surface == "pdf" and other.no < step.no for other in path):
        return "check"  # a document that arrives for a record that already exists
    work = [other for other in path[1:] if other.surface == "system" and other.act not in READING_ACTS]
    if len({other.app for other in path}) == 1 or not work:
        return "use"
    return "enter" if step.no == work[-1].no else "look_up" if step.no < work[-1].no else "use"
