"""Word a mechanism from the process's own steps: trigger, tool, action, and what stays with a person."""

from itertools import groupby

from procmine_dagster.advice import english, lexicon
from procmine_dagster.advice.model import FutureState, Skill, SkillSteps, StepProfile
from procmine_dagster.advice.reading import DOCUMENTS, MESSAGES
from procmine_dagster.advice.routes import CLAUDE, Choice, Subject

MAX_NAMED_STEPS = 5
SLIGHT_SHARE = 0.05  # of a run: too little to mention


def mechanism(subject: Subject, choice: Choice, state: FutureState) -> str:
    if not choice.steps:
        return ""
    tool = {
        "current_stack": f"{choice.feature} in {choice.tool} (if offered)",
        "internal_app": f"an extension of {choice.tool}",
    }.get(choice.route, choice.tool)
    numbers = english.step_numbers([step.step_no for step in choice.steps])
    effect = "cuts the hand work in" if state == "ai_augmented" else "takes over"
    work = _work(subject, choice.steps, follows_trigger=True)
    return f"{trigger(subject)}, have {tool} {work}. This {effect} {numbers}. {human_remainder(subject, choice, state)}"


def trigger(subject: Subject) -> str:
    first = subject.path[0]
    place, app = subject.place(first), subject.apps[first.step_no]
    if _is_prompted(subject):
        if first.surface == "chat":
            return f"When a message in {place} calls for it"
        if "“" in place:
            return f"When a new {place.removeprefix('the ').removesuffix(f' in {app}')} arrives in {app}"
        work = max((step for step in subject.path if step.surface not in MESSAGES), key=subject.share, default=None)
        purpose = f" that calls for {subject.place(work)}" if work else ""
        return f"For each {first.surface} in {app}{purpose}"
    rows = subject.evidence.rows
    if rows["case_id"].nunique() >= 1.5 * rows["day_no"].nunique():
        return f"For each new {'row' if first.surface == 'sheet' else 'item'} in {app}"
    cadences = {"daily": "Each working day", "weekly": "Once a week", "monthly": "Once a month"}
    return cadences.get(subject.evidence.cadence, "On request")


def _is_prompted(subject: Subject) -> bool:
    return subject.path[0].surface in MESSAGES and subject.path[0].act != "send"


def _work(subject: Subject, steps: list[StepProfile], follows_trigger: bool) -> str:
    """What the tool does, in the order of the steps. A message that starts the run is read first and answered last."""
    first, main = subject.path[0], subject.main
    named = sorted(steps, key=lambda step: -subject.share(step))[:MAX_NAMED_STEPS]
    named = [step for step in named if step in subject.path or subject.share(step) > SLIGHT_SHARE] or named
    if main not in steps:
        named.append(main)
    parts: list[tuple[str, str]] = []
    closing: list[tuple[str, str]] = []
    for step in sorted(named, key=lambda step: step.step_no):
        app = subject.apps[step.step_no]
        if step is first and _is_prompted(subject):
            parts.append(("read", "it" if follows_trigger else subject.place(step)))
            closing += [("draft the reply in", app)] * (step.act == "reply")
        elif step not in steps:
            parts.append(("suggest a decision in" if step.act == "decide" else "lay the material out for", step.place))
        else:
            is_after_decision = main.act == "decide" and main not in steps and step.step_no > main.step_no
            verb = "once it is approved " * (is_after_decision and step.act in ("enter", "transfer")) + _verb(step)
            parts.append((verb, app if step.act == "reply" else subject.place(step)))
    stretches = groupby(_without_repeated_apps(parts + closing, subject), key=lambda part: part[0])
    clauses = [f"{verb} {english.listing((place for _, place in group), MAX_NAMED_STEPS)}" for verb, group in stretches]
    return ", ".join(clauses[:-1]) + (", then " if len(clauses) > 1 else "") + clauses[-1]


def _verb(step: StepProfile) -> str:
    if step.act == "send":
        return "draft" if step.surface == "email" else "draft the message for"
    adds_something = (
        step.noun and step.noun not in step.place.lower() and not (step.act == "look_up" and step.surface == "sheet")
    )
    if adds_something and (template := lexicon.act_wording(step.act, "machine_with_noun")):
        return template.format(noun=step.noun)
    if step.act in ("enter", "transfer") and step.surface in (*DOCUMENTS, *MESSAGES):
        return "update"
    return lexicon.act_wording(step.act, "machine")


def _without_repeated_apps(parts: list[tuple[str, str]], subject: Subject) -> list[tuple[str, str]]:
    """A screen's app goes unsaid when the screen before it was in the same app."""
    apps = [next((app for app in subject.apps.values() if place.endswith(f"” in {app}")), "") for _, place in parts]
    return [
        (verb, place.removesuffix(f" in {app}") if app and app == before else place)
        for (verb, place), app, before in zip(parts, apps, ["", *apps], strict=False)
    ]


def human_remainder(subject: Subject, choice: Choice, state: FutureState) -> str:
    if not choice.steps:
        return f"All of the work in {english.listing(subject.apps.values())}."
    left = [step for step in subject.profile.steps if step not in choice.steps]
    left = [step for step in left if step.act != "use" or subject.share(step) > SLIGHT_SHARE]
    if not left:
        return f"A person {_oversight(subject, state)}."
    numbers = english.step_numbers([step.step_no for step in left])
    if subject.main in choice.steps:
        return f"A person {_oversight(subject, state)}, and still does {numbers}."
    action = english.lower_first((subject.main if subject.main in left else max(left, key=subject.share)).action)
    if len(left) == 1:
        return f"A person still has to {action} ({numbers})."
    return f"A person still does {numbers}, and above all has to {action}."


def _oversight(subject: Subject, state: FutureState) -> str:
    target = subject.target
    if state == "automated":
        return f"looks only at runs that fail in {target}"
    if subject.main.act in ("reply", "send"):
        return f"reads each draft in {target} and sends it"
    if subject.main.act == "check":
        return f"settles what does not match in {target}"
    if state == "human_in_the_loop":
        return f"approves each result before it is written to {target}"
    return f"checks each result and saves it in {target}"


def skill(subject: Subject, choice: Choice, unverified: list[str]) -> Skill:
    """The same work as a Claude skill, which a person starts and approves whatever the route."""
    apps = subject.apps_of([*subject.mechanical, subject.main])
    place = subject.place(subject.main)
    drafts = {
        "reply": f"draft the reply in {subject.target}",
        "send": f"draft the message in {subject.target}",
        "decide": f"prepare each decision in {place}",
        "check": f"propose the matches in {place}",
    }
    draft = f"gather the material for {place}" if subject.is_creative else f"draft the entries for {place}"
    grind = f"working through {english.listing(subject.apps_of(subject.mechanical))} by hand"
    notes = [f"No connector has been verified for {english.listing(unverified, 6)}."] if unverified else []
    if choice.tool != CLAUDE:
        notes.append(f"This is an alternative to the route through {choice.tool}, not a further saving.")
    return Skill(
        process=subject.profile.name,
        name=subject.profile.name,
        benefit_line=f"Use AI to {drafts.get(subject.main.act, draft)} for human review instead of {grind}.",
        trigger=trigger(subject),
        steps=SkillSteps(
            connect=f"Have {english.listing(apps, 8)} connected to Claude for you.",
            create=f"Have a skill set up for you to {_work(subject, subject.mechanical, follows_trigger=False)}.",
            run=f"{trigger(subject)}, click to run it, then review and approve the draft before anything is written.",
        ),
        notes=" ".join(notes),
        connectors=apps,
        human_approval_gate=f"Nothing is saved or sent in {subject.target} until a person approves it.",
    )
