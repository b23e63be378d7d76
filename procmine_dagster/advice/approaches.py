"""What to do next under each verdict. SQL picks the verdict once it knows what the change would pay."""

from procmine_dagster.advice import english
from procmine_dagster.advice.model import Verdict
from procmine_dagster.advice.reading import CREATIVE_ACTS, MESSAGES, READING_ACTS, WRITING_ACTS
from procmine_dagster.advice.routes import Choice, Subject
from procmine_dagster.settings import Settings


def approaches(subject: Subject, choice: Choice, settings: Settings, not_needed: str) -> dict[Verdict, str]:
    place = subject.place(subject.main)
    return {
        "kill": f"Confirm that nobody still relies on {place}, then stop. {not_needed}".strip(),
        "leave_as_is": f"Keep it manual. A short how-to for {place} would let others cover it.",
        "redesign": _redesign(subject),
        "automate": _first_move(subject, choice, settings),
    }


def _first_move(subject: Subject, choice: Choice, settings: Settings) -> str:
    place = subject.place(subject.main)
    apps = english.listing(subject.apps_of([*subject.mechanical, subject.main]), 5)
    if choice.route == "current_stack":
        return (
            f"Ask whether your {choice.tool} plan has {choice.feature} for {place}; this has not been verified. "
            f"If not, connect {apps} to Claude."
        )
    if choice.route == "internal_app":
        return f"Ask the developers of {choice.tool} to quote for feeding {place}; the work spans {apps}."
    if choice.route == "claude_cowork":
        return f"Have someone connect {apps} to Claude, where a connector exists, and trial it on {place}."
    reads_pdf = " and read the PDFs" * any(step.surface == "pdf" for step in choice.steps)
    build = f"confirm that {choice.tool} can reach {apps}{reads_pdf}, then build the flow to {place}."
    owner = settings.automation_owner
    if not owner:
        return f"Name an owner to {build}"
    return f"Have the {'automation owner' if owner is True else str(owner).removeprefix('the ')} {build}"


def _redesign(subject: Subject) -> str:
    """The one change of habit that the evidence points to, with the count behind it."""
    main = subject.main
    place = subject.place(main)
    if main.act in ("use", *READING_ACTS):
        return f"The capture does not show what is done in {place}. Watch one run with its owner before changing it."
    sources = english.listing((subject.place(step) for step in subject.sources if step.surface != "web"), 3)
    links = f", with direct links to {sources}" if sources else ""
    if subject.is_creative or main.act in CREATIVE_ACTS:
        return f"Start each run from a fixed outline of {place}{links}."
    change = _change(subject, sources)
    if not change and (side_by_side := _side_by_side(subject)):
        return side_by_side
    longest = max(subject.profile.steps, key=subject.share)
    cost = f"step {longest.step_no} alone takes {english.counted(subject.minutes[longest.step_no], 'minute')} a run"
    return f"{change or f'Write a checklist for {place}{links}'}: {cost}."


def _change(subject: Subject, sources: str) -> str:
    main, prompt = subject.main, subject.prompt
    place = subject.place(main)
    if main.act in ("reply", "send"):
        asked = f"to {subject.place(prompt)}" if prompt and not subject.needs_picking_out else f"in {subject.target}"
        facts = english.listing(map(subject.place, subject.work), 3)
        return f"Keep a standard response {asked}, to be filled in from {facts}" if facts else ""
    if subject.profile.category == "Review Pipeline":
        closer = f"are checked against {sources}" if sources else "get a closer look"
        return f"Agree a rule for routine items in {place}, so that only exceptions {closer}"
    if prompt and prompt.surface in MESSAGES and subject.profile.category != "Alert Response":
        return f"Ask senders in {subject.apps[prompt.step_no]} for a fixed format that matches {place}"
    sheet = next((step for step in subject.path if step.surface == "sheet" and step.act in WRITING_ACTS), None)
    feeds = [step for step in subject.sources if sheet and step.step_no < sheet.step_no and step.surface != "pdf"]
    if sheet and feeds and subject.share(sheet) >= 0.25:
        fed_from = english.listing(map(subject.place, feeds), 3)
        return f"Lay {subject.place(sheet)} out so that the data from {fed_from} drops in unchanged"
    return ""


def _side_by_side(subject: Subject) -> str:
    revisited = max(subject.path, key=lambda step: subject.revisits[step.step_no])
    returns = subject.revisits[revisited.step_no]
    others = [step for step in subject.path if step.place != revisited.place]
    beside = max(others, key=lambda step: subject.revisits[step.step_no], default=None)
    if not beside or returns < max(3, subject.evidence.runs / 2) or revisited.surface in MESSAGES:
        return ""
    return (
        f"Keep {subject.place(revisited)} open beside {subject.place(beside)}: "
        f"it was returned to {returns:,} times in {english.counted(subject.evidence.runs, 'run')}."
    )
