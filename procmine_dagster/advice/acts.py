"""Work out what is done at each step of a process.

Three kinds of evidence are tried in turn: the verbs of the summaries, the words of the title, and last the kind of
app and its place in the run. A step that rests on the last alone is marked as inferred, and the report says so.
"""

from procmine_dagster.advice import english, lexicon, step_names
from procmine_dagster.advice.phrases import Phrase
from procmine_dagster.advice.steps import (
    CREATIVE_ACTS,
    DOCUMENTS,
    GLANCE_SHARE,
    LONG_STEP_MINUTES,
    MESSAGES,
    READING_ACTS,
    WRITING_ACTS,
    Step,
)

PROSE_MINUTES = 4  # on one screen of an app of forms, for writing there to be more than a note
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


def acts_in_title(label: str, surface: str, mail_act: str, is_first: bool, minutes: float) -> tuple[str, ...]:
    """A message's subject or a PDF's name says what it is about, not what is done with it."""
    acts = [act for word in step_names.name_words(label) if (act := lexicon.title_act(lexicon.fold(word)))]
    if surface in MESSAGES:
        return () if is_first else tuple(act for act in (mail_act, *acts) if act in ("reply", "send"))
    if surface == "pdf":
        return tuple(act for act in acts if act == "look_up")
    if surface in DOCUMENTS:
        return tuple(act for act in acts if act in (("check",) if surface == "sheet" else (*CREATIVE_ACTS, "decide")))
    if surface == "web":
        return tuple(act for act in acts if act in ("look_up", "research", "send"))
    return tuple(act for act in acts if act not in CREATIVE_ACTS or (act == "draft" and minutes >= PROSE_MINUTES))


def stated_act(step: Step, steps: list[Step]) -> str:
    """The act that the summaries show, else the one that the title shows, else nothing."""
    phrases = step.said.phrases
    acts = [_in_context(phrase, step) for phrase in phrases if phrase.share >= 0.6 * phrases[0].share]
    reads = [act for act in acts if act in READING_ACTS]
    path = [other for other in steps if other.is_on_path] or steps
    opens_the_run = step is path[0] and len(path) > 1
    if opens_the_run and step.surface in MESSAGES and acts:
        is_answered = set(acts) & {"reply", "send", *WRITING_ACTS} and (step.is_returned_to or "reply" in acts)
        is_answered = is_answered or (step.is_returned_to and step.share >= 0.5)  # too long for reading alone
        return "reply" if is_answered else "send" if acts == ["send"] else "read"
    if step.surface in MESSAGES and step is path[-1] and not opens_the_run and len(path) > 1:
        was_asked = (
            any(other.surface == step.surface for other in steps if other is not step) or step.surface == "ticket"
        )
        told = {phrase.act for phrase in phrases} | set(step.title_acts)
        if told & {"reply", "send", "draft"}:
            return "reply" if was_asked and ("reply" in told or step.surface == "ticket") else "send"
        return ""  # "read" and "attached" fit a message that goes out as well as one that comes in
    if "check" in acts and "check" in step.title_acts:
        return "check"
    if step.surface == "system":
        feeds_a_file = any(other.surface in DOCUMENTS and other.share > step.share for other in path[1:])
        feeds_a_file = feeds_a_file or any(other.surface == "document" and other.no > step.no for other in path)
        if reads and feeds_a_file and step is not path[-1] and not set(acts) & {"check", "decide"}:
            acts = reads  # "saved", "generated" and "moved" are said of a source too
        if set(acts) & set(WRITING_ACTS):  # sending a form is submitting it
            acts = [act for act in acts if act != "send"]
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
    if phrase.act in ("check", *WRITING_ACTS) and step.surface == "web":
        return "research"
    is_prose = english.singular(phrase.noun.rpartition(" ")[2]) in lexicon.word_set("prose")
    if phrase.act == "draft" and step.surface in ("sheet", "system") and not (is_prose and step.surface == "system"):
        return "enter" if step.minutes < PROSE_MINUTES or step.surface == "sheet" else "draft"
    if phrase.act == "enter" and step.surface in ("document", "slides") and step.minutes >= LONG_STEP_MINUTES:
        return "draft"
    return "design" if step.surface == "design" and phrase.act in WRITING_ACTS else phrase.act


def inferred_act(step: Step, steps: list[Step]) -> str:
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
        if step.surface == "ticket":
            return "reply"
        return "reply" if (first.app, first.label) == (step.app, step.label) and first.share >= GLANCE_SHARE else "send"
    if step.surface == "web" and not later and any(other.surface == "document" for other in path):
        return "use"  # what was written may be published here
    if step.surface in _ACT_OF_SURFACE:
        return _ACT_OF_SURFACE[step.surface]
    if step.surface in ("document", "slides"):
        return "read" if step.share < 0.3 and any(other.surface not in MESSAGES for other in later) else "draft"
    if len({(other.app, other.label) for other in steps}) == 1:
        return "use"
    is_judged = any(other.act == "decide" or _settles(other, path) for other in later)
    if step.no <= first.no:
        return "collect" if not is_judged and any(other.surface == "sheet" for other in (step, *later)) else "read"
    if is_judged:
        return "look_up"
    if step.surface == "sheet":
        if step.minutes >= 3 or first.surface not in MESSAGES:
            return "calculate" if step.minutes >= 1 else "enter"
        return "look_up" if first.is_alarm and later else "enter"
    return "decide" if _settles(step, path) else _inferred_in_system(step, path, later)


def _settles(step: Step, path: list[Step]) -> bool:
    """A run that opens a record, only consults others, and ends briefly on a further screen of it is deciding on it."""
    path = path[:-1] if len(path) > 1 and path[-1].surface in MESSAGES else path  # the outcome may be sent on
    first, between = path[0], path[1:-1]
    if step is not path[-1] or step.act or not between or (step.app, step.surface) != (first.app, "system"):
        return False
    only_consults = not any(other.act in WRITING_ACTS or other.surface in MESSAGES for other in between)
    is_alarm = first.is_alarm or step.is_alarm
    has_a_yardstick = len(between) > 1 or between[0].surface in ("pdf", "sheet") or between[0].share < first.share
    return only_consults and has_a_yardstick and step.has_reference and step.share < 0.33 and not is_alarm


def _inferred_in_system(step: Step, path: list[Step], later: list[Step]) -> str:
    """A screen in mid-run is a source if the real work comes after it, and else the target."""
    is_prompted = path[0].surface in MESSAGES
    if any(other.surface in ("document", "slides") for other in later):
        return "look_up"
    if any(other.act in WRITING_ACTS and other.no < step.no and other.app == step.app for other in path):
        return "enter" if step.share >= 0.15 else "use"  # a brief one is likely to be the form's confirmation
    talking = sum(other.share for other in path if other.surface in MESSAGES)
    is_answered = path[0].is_returned_to or (path[-1].surface == path[0].surface and path[-1].share >= 0.3)
    if talking >= 0.45 and (is_answered or not is_prompted):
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
    comes_home = work[-1].app == path[0].app
    target = work[-1] if comes_home else max(work, key=lambda other: other.share * (2 if other is work[-1] else 1))
    if step.no > target.no:
        return "enter" if step.share >= 0.15 else "use"
    return "enter" if step.no == target.no else "look_up"
