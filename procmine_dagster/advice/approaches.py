"""What to do next under each verdict. SQL picks the verdict once it knows what the change would pay."""

from procmine_dagster.advice import english
from procmine_dagster.advice.model import Verdict
from procmine_dagster.advice.reading import MESSAGES, READING_ACTS, WRITING_ACTS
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
    """The one change of habit that the counts point to."""
    main, first = subject.main, subject.path[0]
    place = subject.place(main)
    if main.act in ("use", *READING_ACTS):
        return f"The capture does not show what is done in {place}. Watch one run with its owner before changing it."
    consulted = [step for step in subject.path if step.act in READING_ACTS and step.surface not in MESSAGES]
    sources = english.listing(map(subject.place, consulted), 3)
    links = f", with direct links to {sources}." if sources else "."
    if subject.is_creative:
        return f"Start each run from a fixed outline of {place}{links}"
    revisited = max(subject.profile.steps, key=lambda step: subject.revisits[step.step_no])
    returns = subject.revisits[revisited.step_no]
    others = [step for step in subject.path if step.place != revisited.place]
    beside = max(others, key=lambda step: subject.revisits[step.step_no], default=None)
    if beside and returns >= max(3, subject.evidence.runs / 2) and revisited.surface not in MESSAGES:
        return (
            f"Keep {subject.place(revisited)} open beside {subject.place(beside)}: "
            f"it was returned to {returns:,} times in {english.counted(subject.evidence.runs, 'run')}."
        )
    longest = max(subject.profile.steps, key=subject.share)
    cost = f"Step {longest.step_no} takes longest, at {subject.minutes[longest.step_no]:.1f} minutes a run."
    sheet = next((step for step in subject.path if step.surface == "sheet" and step.act in WRITING_ACTS), None)
    if first.surface in MESSAGES and main.act in ("reply", "send"):
        change = f"Handle {subject.place(first)} in batches, from a standard answer."
    elif subject.profile.category == "Review Pipeline":
        change = f"Agree rules for what passes in {place} without a closer look, so that only exceptions take time."
    elif first.surface in MESSAGES and main.surface not in MESSAGES:
        change = f"Ask senders in {subject.apps[first.step_no]} for a fixed format that matches {place}."
    elif sheet and sources:
        change = f"Lay {subject.place(sheet)} out so that the data from {sources} drops in unchanged."
    else:
        change = f"Write a checklist for {place}{links}"
    return f"{change} {cost}"
