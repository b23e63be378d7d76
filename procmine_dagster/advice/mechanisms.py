"""Word a proposal from the process's own steps: trigger, tool, action, and what stays with a person."""

from itertools import groupby

from procmine_dagster.advice import english, lexicon
from procmine_dagster.advice.model import FutureState, Skill, SkillSteps, StepProfile, Verdict
from procmine_dagster.advice.reading import DOCUMENTS, MESSAGES, READING_ACTS
from procmine_dagster.advice.routes import CLAUDE, Choice, Subject
from procmine_dagster.settings import Settings

MAX_NAMED_STEPS = 5


def trigger(subject: Subject) -> str:
    first = subject.path[0]
    place = subject.place(first)
    if first.surface == "chat":
        return f"When a request appears in {place}"
    if first.surface in MESSAGES:
        return (
            f"When {place.replace('the ', 'a new ', 1)} arrives"
            if place.startswith("the ")
            else f"For each new {place} {first.surface}"
        )
    rows = subject.evidence.rows
    if rows["case_id"].nunique() >= 1.5 * rows["day_no"].nunique():
        return f"For each new {'row' if first.surface == 'sheet' else 'item'} in {subject.apps[first.step_no]}"
    cadences = {"daily": "Each working day", "weekly": "Once a week", "monthly": "Once a month"}
    return cadences.get(subject.evidence.cadence, "On request")


def _machine_verb(step: StepProfile) -> str:
    if step.act == "send" and step.surface != "email":
        return "draft the message for"
    if step.act in ("enter", "transfer") and step.surface in (*DOCUMENTS, *MESSAGES):
        return "update"
    return lexicon.act_wording(step.act, "machine")


def _work(subject: Subject) -> str:
    """What the tool does, as one clause for each stretch of like steps."""
    steps = sorted(subject.removed, key=lambda step: -float(str(subject.column("time_min", step))))[:MAX_NAMED_STEPS]
    first = subject.path[0]

    def where(step: StepProfile) -> str:
        if step.surface in MESSAGES and first.surface in MESSAGES and step.place == first.place:
            return "it" if step.act == "read" else subject.apps[step.step_no]
        return subject.place(step)

    stretches = groupby(sorted(steps, key=lambda step: step.step_no), key=_machine_verb)
    clauses = [f"{verb} {english.listing(map(where, group), MAX_NAMED_STEPS)}" for verb, group in stretches]
    if subject.main.act == "decide" and not subject.main.is_automatable:
        clauses.append("list what needs a decision")
    elif subject.is_creative and not subject.main.is_automatable:
        clauses.append(f"lay the material out for {subject.place(subject.main)}")
    return ", ".join(clauses[:-1]) + (", then " if len(clauses) > 1 else "") + clauses[-1]


def human_remainder(subject: Subject, state: FutureState) -> str:
    target = subject.target
    if not subject.removed:
        return f"All of the work in {english.listing(subject.apps.values())}."
    if subject.kept:
        actions = english.listing((english.lower_first(step.action) for step in subject.kept), 3)
        return f"A person still has to {actions} ({english.step_numbers([step.step_no for step in subject.kept])})."
    if state == "automated":
        return f"A person looks only at runs that fail in {target}."
    if subject.main.act in ("reply", "send"):
        return f"A person reads each draft in {target} and sends it."
    if subject.main.act == "check":
        return f"A person settles what does not match in {target} and confirms the rest."
    if state == "human_in_the_loop":
        return f"A person approves each result before it is written to {target}."
    return f"A person checks each result and saves it in {target}."


def mechanism(subject: Subject, choice: Choice, state: FutureState) -> str:
    if not subject.removed:
        return ""
    tool = {
        "current_stack": f"{choice.tool}'s own {choice.feature} (if offered)",
        "internal_app": f"an extension of {choice.tool}",
    }.get(choice.route, choice.tool)
    numbers = english.step_numbers([step.step_no for step in subject.removed])
    effect = "cuts the hand work in" if state == "ai_augmented" else "takes over"
    return (
        f"{trigger(subject)}, have {tool} {_work(subject)}. This {effect} {numbers}. {human_remainder(subject, state)}"
    )


def approaches(subject: Subject, choice: Choice, settings: Settings, not_needed: str) -> dict[Verdict, str]:
    place = subject.place(subject.main)
    return {
        "kill": f"Confirm that nobody still relies on {place}, then stop. {not_needed}".strip(),
        "leave_as_is": f"Too little time to repay a change. Write down how {place} is done, so others can cover it.",
        "redesign": _redesign(subject),
        "automate": _first_move(subject, choice, settings),
    }


def _first_move(subject: Subject, choice: Choice, settings: Settings) -> str:
    place = subject.place(subject.main)
    apps = english.listing(subject.apps_of(subject.removed))
    owner = f"the {settings.automation_owner}" if isinstance(settings.automation_owner, str) else ""
    owner = owner.replace("the the ", "the ") if settings.automation_owner and owner else "the automation owner"
    if choice.route == "current_stack":
        return (
            f"Ask {choice.tool} whether your plan has {choice.feature} for {place}; this has not been verified. "
            f"If not, connect {apps} to Claude instead."
        )
    if choice.route == "internal_app":
        return f"Ask the developers of {choice.tool} to quote for filling {place} from {apps}."
    if choice.route == "claude_cowork":
        return f"Have someone connect {apps} to Claude, where a connector exists, and trial it on {place}."
    if not settings.automation_owner:
        return f"Name an owner, who confirms that {choice.tool} can reach {apps} and builds the flow to {place}."
    return f"Have {owner} confirm that {choice.tool} can reach {apps}, then build the flow to {place}."


def _redesign(subject: Subject) -> str:
    """The one change of habit that the counts point to."""
    main, first = subject.main, subject.path[0]
    place = subject.place(main)
    if main.act in ("use", *READING_ACTS):
        return f"The capture does not show what is done in {place}. Watch one run with its owner before changing it."
    revisited = max(subject.profile.steps, key=lambda step: int(str(subject.column("revisits", step))))
    returns = int(str(subject.column("revisits", revisited)))
    if subject.is_creative:
        return f"Keep a fixed outline for {place}, with links to its sources, so that each run starts from it."
    if returns >= max(3, subject.evidence.runs / 2) and len(subject.path) > 1:
        other = main if revisited.place != main.place else next(s for s in subject.path if s is not revisited)
        return (
            f"Keep {subject.place(revisited)} open beside {subject.place(other)}: "
            f"it was returned to {returns:,} times in {english.counted(subject.evidence.runs, 'run')}."
        )
    if first.surface in MESSAGES and main.surface not in MESSAGES:
        return f"Ask senders in {subject.apps[first.step_no]} for a fixed format that matches {place}, and do them in batches."
    sources = english.listing((subject.place(step) for step in subject.path if step.place != main.place), 2)
    return f"Write a checklist for {place}" + (f", with direct links to {sources}." if sources else ".")


def skill(subject: Subject, choice: Choice, unverified: list[str]) -> Skill:
    """The same work as a Claude skill, which a person starts and approves whatever the route."""
    apps = subject.apps_of([*subject.removed, subject.main])
    place = subject.place(subject.main)
    drafts = {
        "reply": f"draft the reply in {subject.target}",
        "send": f"draft the message in {subject.target}",
        "decide": f"prepare each decision in {place}",
        "check": f"propose the matches in {place}",
    }
    draft = f"gather the material for {place}" if subject.is_creative else f"draft the entries for {place}"
    grind = english.listing(subject.apps_of(subject.removed))
    notes = [f"No connector has been verified for {english.listing(unverified, 6)}."] if unverified else []
    if choice.tool != CLAUDE:
        notes.append(f"An alternative to the route through {choice.tool}; the savings do not add up.")
    return Skill(
        process=subject.profile.name,
        name=subject.profile.name,
        benefit_line=f"Use AI to {drafts.get(subject.main.act, draft)} for human review instead of working through {grind} by hand.",
        trigger=trigger(subject),
        steps=SkillSteps(
            connect=f"Have {english.listing(apps, 8)} connected to Claude for you.",
            create=f"Have a skill set up for you to {_work(subject).replace('read it', f'read {subject.place(subject.path[0])}', 1)}.",
            run=f"{trigger(subject)}, click to run it, then review and approve the draft before anything is written.",
        ),
        notes=" ".join(notes),
        connectors=apps,
        human_approval_gate=f"Nothing is saved or sent in {subject.target} until a person approves it.",
    )
