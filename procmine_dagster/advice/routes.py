"""The routes by which a process could be automated, in order of preference."""

from collections.abc import Iterable
from dataclasses import dataclass

from procmine_dagster import knowledge
from procmine_dagster.advice import lexicon
from procmine_dagster.advice.model import Evidence, Profile, Route, StepProfile
from procmine_dagster.advice.steps import MESSAGES, READING_ACTS
from procmine_dagster.settings import Settings

CLAUDE = "Claude"
DRAFTED_SHARE = 0.25  # of a run: with this much writing, the only route that can draft it comes first
NATIVE_COVERAGE = 0.6  # of the mechanical time, for a built-in feature to be the better route


@dataclass(frozen=True)
class Subject:
    """A selected process, with the questions that its advice keeps asking."""

    evidence: Evidence
    profile: Profile
    path: list[StepProfile]
    # By step number.
    apps: dict[int, str]
    groups: dict[int, str]
    minutes: dict[int, float]

    @classmethod
    def of(cls, evidence: Evidence, profile: Profile) -> "Subject":
        columns = ("is_on_path", "app", "function_group", "time_min")
        numbers = evidence.steps["step_no"].tolist()
        on_path, *by_step = (dict(zip(numbers, evidence.steps[name].tolist(), strict=True)) for name in columns)
        path = [step for step in profile.steps if on_path[step.step_no]] or profile.steps
        return cls(evidence, profile, path, *by_step)

    @property
    def main(self) -> StepProfile:
        return next((step for step in self.profile.steps if step.step_no == self.profile.main_step_no), self.path[-1])

    @property
    def prompt(self) -> StepProfile | None:
        return next((step for step in self.profile.steps if step.step_no == self.profile.prompt_step_no), None)

    @property
    def needs_picking_out(self) -> bool:
        """Whether a run starts from a message that no constant subject marks, so that no rule could find it."""
        prompt = self.prompt
        return bool(prompt and prompt.surface in MESSAGES and (prompt.surface == "chat" or "“" not in prompt.place))

    @property
    def work(self) -> list[StepProfile]:
        """The path without its messages and whatever set it off."""
        return [step for step in self.path if step.surface not in MESSAGES and step is not self.prompt]

    @property
    def sources(self) -> list[StepProfile]:
        """The screens and files that are consulted before the main step."""
        earlier = [step for step in self.path if step.step_no < self.main.step_no and step.surface not in MESSAGES]
        return [step for step in earlier if step.act in (*READING_ACTS, "check")]

    @property
    def target(self) -> str:
        return self.apps[self.main.step_no]

    @property
    def automatable(self) -> list[StepProfile]:
        """A step that may not be needed is not built, so its time is never claimed twice."""
        return [step for step in self.profile.steps if step.is_automatable and not step.stop_question]

    @property
    def controls(self) -> list[StepProfile]:
        return [step for step in self.profile.steps if step.control]

    @property
    def is_creative(self) -> bool:
        return self.profile.work_nature == "creative_judgment"

    def written(self, steps: list[StepProfile]) -> StepProfile | None:
        """The one of these steps that saves the result: the main step, unless it stores nothing or is left out."""
        writes = [step for step in steps if step.act not in READING_ACTS and not step.is_stateless]
        if self.main in writes:
            return self.main
        writes = [step for step in writes if step.act != "check"]
        return max(writes, key=lambda step: (step.surface not in MESSAGES, self.share(step)), default=None)

    def place(self, step: StepProfile) -> str:
        return step.place or self.apps[step.step_no]

    def apps_of(self, steps: Iterable[StepProfile]) -> list[str]:
        """The apps that a tool would have to reach. It needs no PDF viewer, nor a form that stores nothing."""
        reached = (step for step in steps if self.groups[step.step_no] != "PDF" and not step.is_stateless)
        return list(dict.fromkeys(self.apps[step.step_no] for step in reached))

    def share(self, *steps: StepProfile) -> float:
        return sum(self.minutes[step.step_no] for step in steps) / (sum(self.minutes.values()) or 1)


@dataclass(frozen=True)
class Choice:
    route: Route
    tool: str
    steps: list[StepProfile]  # those that the route can do or draft
    is_offered: bool
    feature: str = ""  # the built-in feature to ask about, on the route current_stack


def same_product(one: str, other: str) -> bool:
    """Names must match whole, since editions differ: Looker is not Looker Studio. The maker's name may be left off."""

    def key(name: str) -> list[str]:
        words = lexicon.fold(name).split()
        return words[1:] if len(words) > 1 and words[0] in ("microsoft", "ms", "adobe", "atlassian") else words

    return key(one) == key(other)


def is_among(app: str, names: Iterable[str]) -> bool:
    return any(same_product(app, name) for name in names)


def choices(subject: Subject, settings: Settings) -> list[Choice]:
    """The routes that fit, from least new tooling to most, and then those that an operator could still ask for."""
    claude = Choice("claude_cowork", CLAUDE, subject.automatable, is_offered=True)
    steps = [step for step in subject.automatable if step.kind == "mechanical"]
    if subject.is_creative or not steps:
        return [claude]
    target = subject.apps[(subject.written(steps) or subject.main).step_no]
    # An app's own feature can take in its sources, but cannot do what follows in other apps.
    own = [step for step in steps if subject.apps[step.step_no] == target or _is_an_input(step)]
    feature = _native_feature(subject) if subject.main in own else ""
    is_native = bool(feature) and subject.share(*own) >= NATIVE_COVERAGE * subject.share(*steps)
    tools, has_owner = _automation_tools(settings), bool(settings.automation_owner)
    # Reading a document or a request is within reach of a tool that somebody looks after. Writing is not.
    needs_claude = not (tools and has_owner) and any(
        step.surface == "pdf" or step.act == "decide" or (step.act, step.surface) == ("reply", "email")
        for step in subject.path
    )
    may_buy, is_wide = has_owner and not tools and not needs_claude, len(subject.apps_of(steps)) > 2
    found = [
        Choice("internal_app", target, steps, is_among(target, settings.internal_apps)),
        Choice("current_stack", target, own or steps, is_native, feature or "built-in automation"),
        *(Choice("current_automation_tool", tool, steps, not needs_claude) for tool in tools[:1]),
        claude,
        # A new platform is an investment, so it never leads. It can pay where a seat for everyone does not.
        Choice("n8n", "n8n", steps, may_buy and is_wide),
        Choice("gumloop", "Gumloop", steps, may_buy and not is_wide),
    ]
    is_much_drafted = subject.share(*claude.steps) - subject.share(*steps) >= DRAFTED_SHARE
    return sorted(found, key=lambda choice: (not choice.is_offered, is_much_drafted and choice is not claude))


def _is_an_input(step: StepProfile) -> bool:
    """Something that can be handed to a feature. A search in another app cannot."""
    return step.act in READING_ACTS and (step.surface, step.act) not in (("system", "look_up"), ("web", step.act))


def _automation_tools(settings: Settings) -> list[str]:
    """Those given as such, then any well-known one among the client's other tools."""
    known = knowledge.load("native_features")["automation_tools"]
    found = [tool for tool in settings.tools if is_among(tool, known)]
    return [tool for tool in (*settings.automation_tools, *found) if not is_among(tool, settings.retired_tools)]


def _native_feature(subject: Subject) -> str:
    main = subject.main
    words = lexicon.folded_words(f"{main.place} {main.action}")
    surfaces = {step.surface for step in subject.profile.steps if step is not main}
    for feature in knowledge.load("native_features")["features"]:
        if (
            subject.profile.category in feature["categories"]
            and main.surface in feature["surfaces"]
            and ("groups" not in feature or subject.groups[main.step_no] in feature["groups"])
            and ("sources" not in feature or surfaces & set(feature["sources"]))
            and ("starts_on" not in feature or subject.path[0].surface in feature["starts_on"])
            and ("words" not in feature or any(word in lexicon.word_list(feature["words"]) for word in words))
        ):
            return str(feature["name"])
    return ""
