"""Judge what kind of work a step is, and say what makes it tiresome."""

from procmine_dagster.advice import lexicon, step_names
from procmine_dagster.advice.model import Control, StepKind, StepProfile
from procmine_dagster.advice.steps import CREATIVE_ACTS, MESSAGES, READING_ACTS, WRITING_ACTS, Reading, Step
from procmine_dagster.privacy import UNNAMED

# A step this long, or this uneven from run to run, is not shown to be mechanical, whatever its verbs.
JUDGMENT_MINUTES = 30
JUDGMENT_SPREAD = 2.5

_MECHANICAL = {
    "read": "only takes in what the later steps use",
    "collect": "fetches from the same place each run",
    "look_up": "a look-up in a fixed place",
    "check": "compares records; exceptions still need a person",
    "enter": "puts known values into fixed fields; a person confirms them",
    "transfer": "moves data without changing it",
    "calculate": "repeats the same working; a person confirms the totals",
    "reply": "passes on what the other steps found; a person reads it first",
    "send": "passes on the earlier steps' result",
}
_BY_ACT: dict[str, tuple[StepKind, str]] = {
    "decide": ("judgment", "Judgment: a person answers for this decision."),
    "design": ("judgment", "Judgment: design work."),
    "talk": ("judgment", "Judgment: a conversation."),
    "draft": ("assisted", "Assisted: AI can write a first draft; the author checks and finishes it."),
    "summarise": ("assisted", "Assisted: AI can sum up the material; the person draws the conclusions."),
    "research": ("assisted", "Assisted: AI can gather material; the person checks the sources."),
    "use": ("unknown", "Not counted: the capture does not show what is done here."),
}


def judge(step: Step, reading: Reading, control: Control | None, is_templated: bool) -> tuple[StepKind, str]:
    """The step's kind, and the reason."""
    if control:
        return "control", f"A control, which stays with a person. {control.description}"
    if step.app == UNNAMED:
        return _BY_ACT["use"]
    if _is_barely_seen(step, reading):
        return "unknown", "Not counted: too little is seen to call it mechanical. A title is all there is to go on."
    if is_templated:
        return "mechanical", "Mechanical: fills in a template."
    if step.act in READING_ACTS and all(other.act in ("use", "talk", *READING_ACTS) for other in reading.steps):
        return "unknown", "Not counted: the capture does not show what this reading is for."
    if step.act in _BY_ACT:
        return _BY_ACT[step.act]
    if step.act == "enter" and step.phrase and step.phrase.noun.rpartition(" ")[2] in lexicon.word_set("opinions"):
        return "judgment", f"Judgment: a person decides the {step.phrase.noun}."
    if step.act in ("reply", "send") and all(other.surface in MESSAGES for other in reading.steps):
        return "judgment", "Judgment: no other app was seen to supply the answer."
    if step.act in ("reply", "send") and reading.share(*CREATIVE_ACTS) > 0.25:
        return "judgment", "Judgment: the author decides when it is ready to go."
    if step.act not in READING_ACTS and step.minutes >= JUDGMENT_MINUTES:
        return "judgment", f"Judgment: {step.minutes:.0f} minutes on one screen is more than fixed steps explain."
    if step.spread >= JUDGMENT_SPREAD:
        return "judgment", f"Judgment: a slow run takes {step.spread:.1f} times as long here as a quick one."
    if step.is_inferred:
        basis = "the app and the order of steps" if reading.evidence.is_ordered else "the app"
        return "mechanical", f"Probably mechanical (inferred from {basis}): {_MECHANICAL[step.act]}."
    return "mechanical", f"Mechanical: {_MECHANICAL[step.act]}."


def overrule(step: StepProfile, is_automatable: bool | None, is_stopped: bool) -> None:
    """Apply an operator's decisions. To judge a step is to say that it is needed, and a control is never stopped."""
    if is_automatable is not None:
        kept: StepKind = "control" if step.control else "judgment"
        step.kind = ("assisted" if step.kind == "assisted" else "mechanical") if is_automatable else kept
        step.reason = "The operator decided this." + " It is a control, so a person still signs it off." * bool(
            step.control
        )
        step.stop_question = ""
    if is_stopped and not step.control:
        step.is_stopped, step.stop_question = True, step.stop_question or f"Is anything lost without {step.place}?"


def _is_barely_seen(step: Step, reading: Reading) -> bool:
    """Work is mechanical where data is seen to move. One screen shows none, nor does a check within one app."""
    if reading.is_one_screen:
        return step.act not in ("talk", *CREATIVE_ACTS) or step.surface == "system"
    is_one_app = len({other.app for other in reading.steps}) == 1
    return is_one_app and step.act == "check" and not step.said.phrases


def pain(step: Step, reading: Reading, kind: StepKind) -> str:
    """As the person would put it. No capture shows keystrokes, so it is reasoned from the screens around the step."""
    earlier = [other for other in reading.path if other.no < step.no and other.app != step.app]
    if kind in ("unknown", "control"):
        return "None seen"
    if step.act in WRITING_ACTS and kind == "mechanical" and earlier and reading.evidence.is_ordered:
        return f"Values are carried over by hand from {earlier[-1].place}"
    if step.is_returned_to and len(reading.steps) > 1 and reading.evidence.is_ordered:
        return f"Constant switching between {step_names.app_name(step.app)} and the other screens"
    if kind == "assisted" and step.act != "research":
        return "Written afresh each time"
    if len(reading.steps) > 1 and step is max(reading.steps, key=lambda other: other.share):
        return f"The longest step, at {step.share:.0%} of a run"
    if step.act in ("look_up", "collect"):
        return f"{'Fetched' if step.act == 'collect' else 'Looked up'} by hand"
    return "None seen"
