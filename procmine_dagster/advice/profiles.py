"""Word a process by rule: its steps, common path and decision points. Every count comes from the evidence."""

from collections.abc import Sequence

from procmine_dagster.advice import category as categories
from procmine_dagster.advice import (
    controls,
    copies,
    english,
    forks,
    lexicon,
    process_names,
    step_kinds,
    step_names,
    unordered,
)
from procmine_dagster.advice.build_notes import build_notes
from procmine_dagster.advice.interpretation import interpret
from procmine_dagster.advice.model import Category, Control, Evidence, Profile, StepProfile
from procmine_dagster.advice.steps import (
    CREATIVE_ACTS,
    DOCUMENTS,
    MESSAGES,
    READING_ACTS,
    WRITING_ACTS,
    Reading,
    Step,
)
from procmine_dagster.privacy import UNNAMED
from procmine_dagster.wording import counted, listed

MAX_PATH_STEPS = 6


def read_all(processes: Sequence[Evidence], company: str | None) -> list[Reading]:
    all_screens = [pair for item in processes for pair in zip(item.steps["app"], item.steps["screen"], strict=True)]
    shared = step_names.shared_segments(all_screens, company)
    words = {
        word for app, screen in all_screens for word in step_names.name_words(step_names.label(screen, app, shared))
    }
    is_foreign = sum(not lexicon.is_english(word) for word in words) >= max(3, 0.4 * len(words))
    readings = [interpret(evidence, shared, is_foreign) for evidence in processes]
    return [reading if reading.evidence.is_ordered else unordered.reread(reading) for reading in readings]


def profile(
    reading: Reading, category: Category, everyone: Sequence[Reading], step_actions: Sequence[str] = ()
) -> Profile:
    """`everyone` is all the person's processes. `step_actions` replace the rules' wording of the steps, and no more."""
    main = categories.main_step(reading, category)
    is_creative = category in categories.JUDGMENT_CATEGORIES
    is_templated = is_creative and main.has_cue("template") and main.runs_seen >= 3
    found = controls.find(reading)
    steps = [_step_profile(step, reading, found.get(step.no), is_templated and step is main) for step in reading.steps]
    for worded, step in zip(steps, reading.steps, strict=True):
        # Where money moves, a second record may be what the first is checked against.
        if worded.kind == "mechanical" and step is not main and not {c.kind for c in found.values()} - {"approval"}:
            worded.stop_question = copies.stop_question(step, reading, everyone)
            worded.pain = "The same record is keyed a second time" if worded.stop_question else worded.pain
    for worded, action in zip(steps, step_actions, strict=False):
        worded.action = english.upper_first(action.rstrip("."))
    _tell_apart(steps, reading)
    actions = {step.step_no: english.lower_first(step.action) for step in steps}
    is_a_guess = main.is_inferred and main.surface == "system" and main.act not in ("use", *READING_ACTS)
    basis = " (inferred from the order of screens)" if is_a_guess else ""
    return Profile(
        process_id=reading.evidence.process_id,
        name=process_names.name(reading, category, main),
        what_it_is=_what_it_is(reading, category, main).removesuffix(".") + f"{basis}.",
        category=category,
        work_nature="creative_judgment" if is_creative else "mechanical",
        boilerplate_evidence=f"Runs start from a template (boilerplate) in {main.place}." if is_templated else "",
        path_description=_path_description(reading, actions),
        what_varies=_what_varies(reading, steps),
        what_constant=_what_constant(reading),
        steps=steps,
        decision_points=forks.decision_points(reading, steps),
        main_step_no=main.no,
        prompt_step_no=reading.prompt.no if reading.prompt else None,
        handles=process_names.handled(reading, main),
        leads_to_approval=controls.leads_to_approval(reading),
        build_notes=build_notes(reading, steps),
    )


def _tell_apart(steps: list[StepProfile], reading: Reading) -> None:
    """A step that would be worded like an earlier one names its app, or else the step that it follows."""
    for i, (worded, step) in enumerate(zip(steps, reading.steps, strict=True)):
        twins = [
            other for other, earlier in zip(reading.steps, steps[:i], strict=False) if earlier.action == worded.action
        ]
        if twins and all(twin.app != step.app for twin in twins):
            worded.action += f" in {step_names.app_name(step.app)}"
        if any(earlier.action == worded.action for earlier in steps[:i]):
            worded.action += f" after step {steps[i - 1].step_no}"


def _path_description(reading: Reading, actions: dict[int, str]) -> str:
    path = [actions[step.no] for step in reading.path]
    lead, link, basis = (
        ("", "then", " and the order of screens") if reading.evidence.is_ordered else ("in any order: ", "and", "")
    )
    rest = [f"{link} {counted(len(path) - MAX_PATH_STEPS, 'more step')}"] * (len(path) > MAX_PATH_STEPS)
    text = english.upper_first(lead + "; ".join(path[:MAX_PATH_STEPS] + rest)) + "."
    if guessed := [step.no for step in reading.path if step.is_inferred and step.act != "use"]:
        text += f" What is done in {english.step_numbers(guessed)} is inferred from the app{basis}."
    return text


def _action(step: Step, opens_the_run: bool) -> str:
    """A verb and an object. The app is named only when nothing else is, since it has a column of its own."""
    where = step.place.removesuffix(f" in {step_names.app_name(step.app)}")
    if step.app == UNNAMED and not step.is_on_path and step.act == "look_up":
        return "Look at other windows"
    if step.surface == "chat" and step.act in ("read", "reply"):
        where = f"the message in {where}"
    if step.surface in MESSAGES and step.act == "reply" and opens_the_run:
        return f"{'Read and return to' if step.is_inferred else 'Read and answer'} {where}"
    phrase = step.phrase
    if phrase and phrase.noun and _noun_adds_something(step, phrase.noun):
        verb = "Read" if step.act == "read" else english.upper_first(phrase.verb)
        verb = "Send" if (step.act, step.surface) == ("send", "email") else verb
        link = {"collect": "from", "transfer": "into"}.get(step.act, "in")
        link = {"attach": "to", "place": "in", "add": "to", "run": "in", "select": "in"}.get(phrase.verb, link)
        says_no_more = (
            (step.surface in ("email", "ticket") and step.act != "read")
            or step.surface in phrase.noun.split()
            or (step.surface not in MESSAGES and step.label.lower() in phrase.noun)
            or where.lower().strip("“”") == phrase.noun
        )
        return f"{verb} the {phrase.noun}" + f" {link} {where}" * (not says_no_more)
    if step.act == "send" and step.surface not in MESSAGES:
        return f"Submit the result in {where}"
    if step.act in ("reply", "send") and step.surface != "chat":
        return "Write the reply" if step.act == "reply" else f"Send {where if step.surface == 'email' else 'a message'}"
    if step.act in ("reply", "send"):
        return f"Post in {where}" if step.act == "send" else f"Answer {where}"
    if step.act == "enter" and step.surface in (*DOCUMENTS, *MESSAGES):
        return f"Update {where}"
    if not step.label and step.surface == "system" and step.act in ("enter", "read", "check", "draft"):
        return f"{english.upper_first(lexicon.act_wording(step.act, 'plain'))} the details in {where}"
    return f"{lexicon.act_wording(step.act, 'verb')} {where}"


def _noun_adds_something(step: Step, noun: str) -> bool:
    if step.surface in ("email", "ticket"):  # a constant subject says more than "the request"
        return not step.label and step.act != "reply"
    if step.surface == "chat":
        return step.act not in ("read", "reply")
    return not (step_names.file_name(step.label) and noun in step.label.lower())


def _step_profile(step: Step, reading: Reading, control: Control | None, is_templated: bool) -> StepProfile:
    earlier = [other for other in reading.path if other.no < step.no and other.place != step.place]
    later = [other for other in reading.path if other.no > step.no and other.act not in READING_ACTS]
    if step.act in READING_ACTS:
        taken = f"The {step.phrase.noun}" if step.phrase and step.phrase.noun else "Details"
        source, result = step.place, f"{taken}, for step {later[0].no}" if later else "Nothing saved was seen"
    else:
        source = earlier[-1].place if earlier else step.place
        result = "Not visible in the capture" if step.act == "use" else _result(step)
    if not reading.evidence.is_ordered:
        main = unordered.main_step(reading)
        sources = listed((other.place for other in reading.path if other.act in READING_ACTS), 3)
        source = sources if step is main and sources else step.place
        result = f"Material for step {main.no}" if step.act in READING_ACTS and step is not main else result
    kind, reason = step_kinds.judge(step, reading, control, is_templated)
    action = _action(
        step, opens_the_run=reading.evidence.is_ordered and step is reading.path[0] and len(reading.path) > 1
    )
    if control and control.kind == "master_data":  # a phrase would stop short of what it is checked against
        said = controls.statement_of(reading, step, control.kind)
        if said and said.verb:
            check = " ".join([said.verb.base, *said.words[1 + (" " in said.verb.base) :]])
            action = f"{english.upper_first(check)}, in {step.place}"
    elif reading.is_one_screen:
        action = f"Work {'on' if step.label else 'in'} {step.place}"
    return StepProfile(
        step_no=step.no,
        action=action,
        input=_sentence_case(source),
        output=result,
        pain=step_kinds.pain(step, reading, kind),
        kind=kind,
        control=control,
        runs_without=0 if control else forks.runs_without(step, reading),
        reason=reason,
        act=step.act,
        surface=step.surface,
        place=step.place,
        noun=step.phrase.noun if step.phrase else "",
        objects=process_names.objects(step),
        is_inferred=step.is_inferred,
        is_stateless=step.is_stateless,
    )


def _sentence_case(place: str) -> str:
    return english.upper_first(place) if place.startswith("the ") else place


def _result(step: Step) -> str:
    kinds = {"reply": "A reply", "send": "A message", "decide": "A decision", "check": "Checked items"}
    if step.act in kinds:
        return f"{kinds[step.act]} in {step.place if step.surface in DOCUMENTS else step.app}"
    return _sentence_case(step.place)


def _what_it_is(reading: Reading, category: Category, main: Step) -> str:
    if not reading.evidence.is_ordered:
        return unordered.what_it_is(reading)
    others = [step for step in reading.path if step.place != main.place]
    if main.act in ("use", *READING_ACTS) or reading.is_one_screen:
        places = listed((step.place for step in reading.path), 3)
        if reading.distinct_hints > reading.evidence.runs / 2:
            return f"Works through one record after another in {places}; the capture is too thin to say what is done."
        return f"Repeated visits to {places}; the capture is too thin to say what they produce."
    sources = [step for step in others if step.no < main.no or (step.act in READING_ACTS and step.app != main.app)]
    named = listed((_short(step, main) for step in sources), 3)
    if category == "Alert Response":
        first = reading.prompt or reading.path[0]
        used = listed((_short(s, first) for s in reading.path if s.app != first.app and s.surface not in MESSAGES), 3)
        return f"Responds to {_incoming(first)}" + (f", using {used}." if used else ".")
    if main.act in ("check", "decide") and category == "Review Pipeline":
        checked = next((step for step in reading.path if step.act == "check" and step.phrase), None)
        if checked and checked.phrase and checked.phrase.noun and checked is not main:
            end = "a decision" if main.act == "decide" else "a further check"
            return f"Checks the {checked.phrase.noun} in {checked.app} before {end} in {main.place}."
        verb = "Decides on" if main.act == "decide" else "Checks"
        items = f"the {main.phrase.noun}" if main.phrase and main.phrase.noun else "items"
        return f"{verb} {items} in {main.place}" + (f", using {named}." if named else ".")
    if main.act in CREATIVE_ACTS:
        return f"Produces {main.place}" + (f", drawing on {named}." if named else ".")
    verb = "Sends" if main.surface in MESSAGES else "Updates" if main.surface in DOCUMENTS else "Fills in"
    verb = verb if main.label or main.surface != "system" else "Enters data in"
    verb = "Loads data into" if "transfer" in main.title_acts else verb
    after = [step for step in others if step.no > main.no and step.act in WRITING_ACTS]
    written = listed((step.place if step.surface == "system" else _short(step, main) for step in after), 2)
    then = f", then {'fills in' if after[0].surface == 'system' else 'updates'} {written}" if after else ""
    return f"{verb} {main.place}{f' from {named}' if named else ''}{then}."


def _incoming(step: Step) -> str:
    if step.surface == "chat":
        return f"messages in {step.place}"
    return f"{step.surface}s in {step.app}" if step.surface in MESSAGES and not step.label else step.place


def _short(step: Step, main: Step) -> str:
    """A source by its app alone, unless that would not tell it from the target or would drop a file's name."""
    if step.surface == "pdf" and not step_names.name_words(step.label):
        return "a PDF"
    if step.surface == "email":
        return "an email"
    if step.app == main.app and step.label and not step_names.file_name(step.label):
        return f"“{step.label}”"
    return step.place if step.surface in (*DOCUMENTS, "pdf") else step_names.app_name(step.app)


def _what_varies(reading: Reading, steps: list[StepProfile]) -> str:
    runs = reading.evidence.runs
    if runs < 2:
        return "One run is too few to tell what varies."
    parts = []
    if reading.distinct_hints > 1:
        parts.append(f"the item handled ({reading.distinct_hints} different references in {runs} runs)")
    if optional := [step.step_no for step in steps if step.runs_without > forks.FORK_SHARE * runs]:
        parts.append(f"whether {english.step_numbers(optional)} {'are' if len(optional) > 1 else 'is'} seen")
    if not parts:
        return f"No difference shows in the screens of the {runs} runs."
    return f"{english.upper_first(' and '.join(parts))}."


def _what_constant(reading: Reading) -> str:
    if reading.evidence.runs < 2:
        return "One run is too few to tell what is constant."
    places = listed((step.place for step in reading.path), 6)
    return f"Most runs use {places}."
