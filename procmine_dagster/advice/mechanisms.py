"""Word a mechanism from the process's own steps: trigger, tool, action, and what stays with a person."""

from itertools import groupby

from procmine_dagster.advice import english, lexicon
from procmine_dagster.advice.model import FutureState, Skill, SkillSteps, StepProfile
from procmine_dagster.advice.routes import CLAUDE, Choice, Subject
from procmine_dagster.advice.steps import DOCUMENTS, MESSAGES, READING_ACTS
from procmine_dagster.wording import listed

MAX_NAMED_STEPS = 7
SLIGHT_SHARE = 0.05  # of a run: too little to mention


def mechanism(subject: Subject, choice: Choice, state: FutureState) -> str:
    if not choice.steps:
        return ""
    tool = {
        "current_stack": f"use {choice.feature} in {choice.tool} (if offered) to",
        "internal_app": f"extend {choice.tool} to",
    }.get(choice.route, f"have {choice.tool}")
    numbers = english.step_numbers([step.step_no for step in choice.steps])
    effect = "cutting the hand work in" if state == "ai_augmented" else "taking over"
    work = _work(subject, choice.steps, follows_trigger=True, can_suggest=choice.tool == CLAUDE)
    return f"{trigger(subject)}, {tool} {work}, {effect} {numbers}. {human_remainder(subject, choice, state)}"


def trigger(subject: Subject) -> str:
    if prompt := subject.prompt:
        return _arrival(subject, prompt)
    first = subject.path[0]
    runs, days = subject.evidence.run_and_day_counts
    if runs >= 1.5 * days and first.surface != "web" and not subject.is_creative:
        if first.surface == "pdf":
            return f"For each new {first.place.removeprefix('the ')}"
        return f"For each {'row' if first.surface == 'sheet' else 'item'} to be worked in {subject.place(first)}"
    cadences = {"daily": "Each working day", "weekly": "Once a week", "monthly": "Once a month"}
    day_nos = subject.evidence.rows["day_no"]
    if subject.evidence.cadence == "weekly" and days > 1.5 * ((day_nos.max() - day_nos.min()) // 7 + 1):
        return "On its days of the week"
    return cadences.get(subject.evidence.cadence, "On request") if runs < 1.15 * days else "On request"


def _arrival(subject: Subject, prompt: StepProfile) -> str:
    place, app = subject.place(prompt), subject.apps[prompt.step_no]
    about = f" about {subject.profile.handles}" if subject.profile.handles else ""
    if prompt.surface not in MESSAGES:
        return f"When something new shows in {place}"
    if not subject.needs_picking_out:
        return f"When a new {place.removeprefix('the ').removesuffix(f' in {app}')} arrives in {app}"
    if prompt.surface == "chat":
        return f"When a person picks out a message{about} in {place}"
    message = "an email" if prompt.surface == "email" else "a ticket"
    return f"When a person picks out {message}{about} in {app} (no fixed subject marks it)"


def _work(subject: Subject, steps: list[StepProfile], follows_trigger: bool, can_suggest: bool) -> str:
    """What the tool does, in the order of the steps. A message that starts the run is read first and answered last."""
    prompt, main = subject.prompt, subject.main
    named = sorted(steps, key=lambda step: -subject.share(step))[:MAX_NAMED_STEPS]
    detours = [step for step in named if subject.share(step) > SLIGHT_SHARE and step.surface not in MESSAGES]
    named = [step for step in named if step in (*subject.path, main, prompt, *detours)] or named
    # One decision of the path is enough to show where the tool has to wait.
    gates = [] if main.act == "decide" else [step for step in subject.path if step.act == "decide"][:1]
    gates += [step for step in subject.controls if step.step_no < max(one.step_no for one in steps)]
    is_in_trigger = follows_trigger and trigger(subject).endswith(subject.place(subject.path[0]).removeprefix("the "))
    named += [step for step in subject.profile.steps if step not in steps and (step is main or step in gates)]
    parts: list[tuple[str, str]] = []
    closing: list[tuple[str, str]] = []
    awaits_approval = False
    is_ordered = subject.evidence.is_ordered  # if not, the sources come first and what is made of them last
    order = (lambda step: step.step_no) if is_ordered else (lambda step: (step is main, step.act not in READING_ACTS))
    for step in sorted(named, key=lambda step: (step is not prompt, order(step))):
        app = subject.apps[step.step_no]
        if step is prompt and step.surface in MESSAGES:
            parts.append(("read", "it" if follows_trigger else subject.place(step)))
            closing += [("draft the reply in", app)] * (step.act == "reply")
        elif step is subject.path[0] and is_in_trigger and step in steps and step.act in (*READING_ACTS, "check"):
            parts.append((_verb(step), "it"))
        elif step not in steps:
            decision = "suggest a decision in" if can_suggest else "line the facts up for a decision in"
            verb = "hand over to a person for" if step.control else "lay out the material for"
            parts.append((decision if step.act == "decide" and not step.control else verb, subject.place(step)))
            awaits_approval = (step.act == "decide" and is_ordered) or bool(step.control)
        else:
            waits = awaits_approval and step.act not in READING_ACTS
            awaits_approval = awaits_approval and not waits
            verb = "wait for a person and " * waits + _verb(step)
            parts.append((verb, app if step.act == "reply" else subject.place(step)))
    stretches = groupby(_without_repeated_apps(list(dict.fromkeys(parts + closing)), subject), key=lambda part: part[0])
    clauses = [f"{verb} {listed((place for _, place in group), MAX_NAMED_STEPS)}" for verb, group in stretches]
    return ", ".join(clauses[:-1]) + (", then " if len(clauses) > 1 else "") + clauses[-1]


def _verb(step: StepProfile) -> str:
    if step.act == "send":
        return {"email": "draft", "chat": "draft the message for"}.get(step.surface, "prepare the submission in")
    if step.is_stateless:
        return "do the work of"
    adds_something = (
        step.noun and step.noun not in step.place.lower() and not (step.act == "look_up" and step.surface == "sheet")
    )
    if adds_something and (template := lexicon.act_wording(step.act, "machine_with_noun")):
        return template.format(noun=step.noun)
    if step.act in ("enter", "transfer") and step.surface in (*DOCUMENTS, *MESSAGES):
        return "update"
    if step.act == "enter" and "“" not in step.place:
        return "enter the details in"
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
        return f"All of the work in {listed(subject.apps.values(), 4)}."
    left = [step for step in subject.profile.steps if not (step in choice.steps or step.control or step.is_stopped)]
    left = [step for step in left if step.act != "use" or subject.share(step) > SLIGHT_SHARE]
    written = subject.written(choice.steps)
    oversight = _oversight(subject, written, state) if written else "checks what it has prepared"
    rest = f", and still does {english.step_numbers([step.step_no for step in left])}" if left else ""
    controls = _controls_stay(subject) if subject.controls else ""
    approval = "The approval that follows stays as it is." * (subject.profile.leads_to_approval and not controls)
    return f"A person {oversight}{rest}. {controls}{approval}".strip()


def _controls_stay(subject: Subject) -> str:
    numbers = english.upper_first(english.step_numbers([step.step_no for step in subject.controls]))
    return f"{numbers} {'are controls, and stay' if subject.controls[1:] else 'is a control, and stays'} with a person."


def _oversight(subject: Subject, written: StepProfile, state: FutureState) -> str:
    place = subject.place(written)
    source = max(subject.sources, key=subject.share, default=None)
    if state == "automated":
        return f"looks only at runs that fail in {place}"
    if written.kind == "assisted":
        return f"checks the facts, draws the conclusions and finishes {place}"
    if written.act in ("reply", "send"):
        work = max(subject.work, key=subject.share, default=None)
        against = f" against {subject.place(work)}" if work else ""
        return f"checks each draft{against} and sends it from {subject.apps[written.step_no]}"
    if written.act == "check":
        return f"reviews the matches, settles what does not match and signs off in {place}"
    if state == "human_in_the_loop":
        return f"approves each result before it is written to {place}"
    return f"checks {f'the result against {subject.place(source)}' if source else 'the result'} and saves it in {place}"


def skill(subject: Subject, choice: Choice, unverified: list[str]) -> Skill:
    """The same work as a Claude skill, which a person starts and approves whatever the route."""
    apps = subject.apps_of(subject.automatable) or [subject.target]
    main = subject.written(subject.automatable) or subject.main
    place = subject.place(main)
    drafts = {
        "reply": f"draft the reply in {subject.target}",
        "send": f"draft the message in {subject.target}",
        "check": f"propose the matches in {place}",
    }
    draft = f"draft {place}" if main.kind == "assisted" else f"draft the entries for {place}"
    if not main.is_automatable:
        draft, drafts = f"gather the material for {place}", {}
    work = _work(subject, subject.automatable, follows_trigger=False, can_suggest=True)
    grind = f"working through {listed(apps, 4)} by hand"
    notes = [f"No connector has been verified for {listed(unverified, 6)}."] if unverified else []
    if subject.controls:
        notes.append(_controls_stay(subject))
    if choice.tool != CLAUDE:
        notes.append(f"This is an alternative to the route through {choice.tool}, not a further saving.")
    return Skill(
        process=subject.profile.name,
        name=subject.profile.name,
        benefit_line=f"Use AI to {drafts.get(main.act, draft)} for human review instead of {grind}.",
        trigger=trigger(subject),
        steps=SkillSteps(
            connect=f"Have {listed(apps, 8)} connected to Claude for you.",
            create=f"Have a skill set up for you to {work}.",
            run=f"{trigger(subject)}, click to run it, then review and approve the draft before anything is written.",
        ),
        notes=" ".join(notes),
        connectors=apps,
        human_approval_gate=f"Nothing is saved or sent through {place} until a person approves it.",
    )
