"""Read knowledge work, whose steps have no order: it is known by what it makes, and the rest are its sources."""

from dataclasses import replace

from procmine_dagster.advice import lexicon, step_names
from procmine_dagster.advice.model import Category
from procmine_dagster.advice.steps import DOCUMENTS, LONG_STEP_MINUTES, MESSAGES, READING_ACTS, Reading, Step
from procmine_dagster.privacy import UNNAMED
from procmine_dagster.wording import listed

MAIN_SHARE = 0.15  # of a run, that a document must take to be what the work makes
_MAKING = {"document": "draft", "slides": "draft", "design": "design", "sheet": "calculate"}
_CONSULTING = {"dashboard": "collect", "files": "collect", "web": "research", "call": "talk"}


def main_step(reading: Reading) -> Step:
    """The largest document that is new in each run, else the largest step."""

    def rank(step: Step) -> tuple[bool, bool, float]:
        is_made = step.surface in DOCUMENTS and step.has_reference and step.share >= MAIN_SHARE
        return is_made, step.surface not in MESSAGES, step.share

    return max(reading.path, key=rank)


def reread(reading: Reading) -> Reading:
    """Replace the acts that were guessed from a step's place in the run."""
    main = main_step(reading)
    steps = [replace(step, act=_act(step, main)) for step in reading.steps]
    return replace(reading, steps=[_as_a_whole(step) if step.no == main.no else step for step in steps])


def _as_a_whole(step: Step) -> Step:
    """An hour on a document is not named after one of the edits in it, such as rewording a heading."""
    is_long = step.surface in _MAKING and step.label and step.minutes >= LONG_STEP_MINUTES
    if not is_long or not step.phrase or step.phrase.verb == lexicon.act_wording(step.act, "verb").lower():
        return step
    others = tuple(phrase for phrase in step.said.phrases if phrase.act != step.act)
    return replace(step, said=replace(step.said, phrases=others))


def _act(step: Step, main: Step) -> str:
    if step is main and step.surface in _MAKING:
        return _MAKING[step.surface]
    is_studied = step.has_reference and step.minutes >= LONG_STEP_MINUTES and step is not main
    if not step.is_inferred:
        # To copy from a source for half an hour is to choose from it.
        return "research" if is_studied and step.act in (*READING_ACTS, "transfer") else step.act
    if step.surface == "pdf" and step is main:
        return "read"
    if step.surface in ("email", "chat") or step is main:
        return "use"
    if step.surface in _MAKING and step.has_reference:
        return _MAKING[step.surface] if step.surface != "document" else "summarise"
    return "research" if is_studied else _CONSULTING.get(step.surface, "look_up")


def categorise(reading: Reading) -> Category:
    main = main_step(reading)
    has_figures = any(step.surface in ("sheet", "dashboard") for step in reading.path)
    is_report = main.has_cue("report") or any(step.surface == "dashboard" for step in reading.path)
    if main.surface == "pdf" or reading.share("check", "decide") >= 0.3 or {"check", "decide"} & set(main.title_acts):
        return "Review Pipeline"
    if reading.evidence.cadence in ("weekly", "monthly") and has_figures and (is_report or main.surface == "sheet"):
        return "Reporting Ritual"
    if main.surface in ("slides", "design") or (main.surface == "document" and reading.share("research") < 0.3):
        return "Content Generation"
    return "Research & Synthesis"


def what_it_is(reading: Reading) -> str:
    main = main_step(reading)
    others = sorted(
        (step for step in reading.path if step.app not in (main.app, UNNAMED)), key=lambda step: -step.share
    )
    used = listed((step_names.app_name(step.app) for step in others), 3)
    if main.app == UNNAMED:
        return "Comes back with similar titles, in apps or sites that are not known to be for work."
    doing = "Produces" if main.surface in _MAKING else "Works in"
    if main.surface == "pdf":
        doing = "Reads" if main.label else "Reads documents in"
    each = "anew each time" if reading.evidence.cadence in ("weekly", "monthly") else "for one subject after another"
    if reading.distinct_hints < 2:  # an operator may select what has one subject throughout
        doing, each = doing.replace("Produces", "Works on"), "again and again"
    return f"{doing} {main.place} {each}" + (f", with {used} at hand." if used else ".")
