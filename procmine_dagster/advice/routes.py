"""Choose how a process would be automated, and how far the verified connectors let it go."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from procmine_dagster import knowledge
from procmine_dagster.advice import lexicon
from procmine_dagster.advice.model import ConnectorCheck, Evidence, FutureState, Profile, Route, StepProfile
from procmine_dagster.advice.reading import MESSAGES, READING_ACTS
from procmine_dagster.settings import Settings

CLAUDE = "Claude"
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
    revisits: dict[int, int]

    @classmethod
    def of(cls, evidence: Evidence, profile: Profile) -> "Subject":
        columns = ("is_on_path", "app", "function_group", "time_min", "revisits")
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
    def mechanical(self) -> list[StepProfile]:
        return [step for step in self.profile.steps if step.is_automatable]

    @property
    def is_creative(self) -> bool:
        return self.profile.work_nature == "creative_judgment"

    def place(self, step: StepProfile) -> str:
        return step.place or self.apps[step.step_no]

    def apps_of(self, steps: Iterable[StepProfile]) -> list[str]:
        """The apps that a tool would have to reach. It reads a PDF without a PDF viewer."""
        return list(dict.fromkeys(self.apps[step.step_no] for step in steps if self.groups[step.step_no] != "PDF"))

    def share(self, *steps: StepProfile) -> float:
        return sum(self.minutes[step.step_no] for step in steps) / (sum(self.minutes.values()) or 1)


@dataclass(frozen=True)
class Choice:
    route: Route
    tool: str
    steps: list[StepProfile]  # the mechanical steps that the route can do
    feature: str = ""  # the built-in feature to ask about, on the route current_stack


def same_product(one: str, other: str) -> bool:
    """Names must match whole, since editions differ: Looker is not Looker Studio. The maker's name may be left off."""

    def key(name: str) -> list[str]:
        words = lexicon.fold(name).split()
        return words[1:] if len(words) > 1 and words[0] in ("microsoft", "ms", "adobe", "atlassian") else words

    return key(one) == key(other)


def is_among(app: str, names: Iterable[str]) -> bool:
    return any(same_product(app, name) for name in names)


def choose(subject: Subject, settings: Settings) -> Choice:
    """The first route that fits, from least new tooling to most."""
    steps = subject.mechanical
    if not subject.is_creative:
        if is_among(subject.target, settings.internal_apps):
            return Choice("internal_app", subject.target, steps)
        # An app's own feature can take in its sources, but cannot do what follows in other apps.
        own = [step for step in steps if subject.apps[step.step_no] == subject.target or _is_an_input(step)]
        feature = _native_feature(subject)
        if own and feature and subject.share(*own) >= NATIVE_COVERAGE * subject.share(*steps):
            return Choice("current_stack", subject.target, own, feature)
    tools = _automation_tools(settings)
    # Reading a document or a request is within reach of a tool that somebody looks after. Writing is not.
    needs_reading = not (tools and settings.automation_owner) and any(
        step.surface == "pdf" or step.act == "decide" or (step.act, step.surface) == ("reply", "email")
        for step in subject.path
    )
    if subject.is_creative or needs_reading or not (tools or settings.automation_owner):
        return Choice("claude_cowork", CLAUDE, steps)
    if tools:
        return Choice("current_automation_tool", tools[0], steps)
    if len(subject.apps_of(steps)) > 2:
        return Choice("n8n", "n8n", steps)
    return Choice("gumloop", "Gumloop", steps)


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


def future_state(subject: Subject, choice: Choice, checks: Sequence[ConnectorCheck]) -> tuple[FutureState, list[str]]:
    """How much the machine may do, and the checks that would let it do more.

    Hands-off needs every connection verified and nothing left to judge. Creative work never passes ai_augmented.
    """
    if subject.is_creative:
        return "ai_augmented", []
    writable = [check.server for check in checks if check.write]
    readable = [check.server for check in checks if check.read]
    if not is_among(subject.target, writable):
        return "ai_augmented", [_write_check(subject)]
    words = [word for step in subject.path for word in lexicon.folded_words(f"{step.place} {step.action}")]
    moves_money = any("money" in lexicon.cues_of(word) for word in words)
    needs_person = subject.needs_picking_out or any(
        step.act in ("check", "reply") or step.is_inferred for step in choice.steps
    )
    if len(choice.steps) < len(subject.profile.steps) or moves_money or needs_person or choice.route == "claude_cowork":
        return "human_in_the_loop", []
    reads = subject.apps_of(step for step in choice.steps if step.act in READING_ACTS)
    writes = subject.apps_of(step for step in choice.steps if step.act not in READING_ACTS)
    missing = [f"Verify a read from {app}." for app in reads if not is_among(app, readable)]
    missing += [f"Verify a write to {app}." for app in writes if not is_among(app, writable)]
    return ("human_in_the_loop" if missing else "automated"), missing


def _write_check(subject: Subject) -> str:
    main, target = subject.main, subject.target
    where = subject.place(main).removesuffix(f" in {target}")
    saving = "save the result" if where == target else f"save to {where}"
    asked = subject.prompt
    abilities = {
        "reply": f"answer {subject.place(asked or main).removesuffix(f' in {target}')}",
        "send": f"send {where}" if main.surface == "email" else f"post to {where}",
        "decide": "record the decision" + f" in {where}" * (where != target),
    }
    ability = abilities.get(main.act, saving)
    if main.surface in MESSAGES and "“" not in ability and subject.work:
        ability += f" with the facts from {subject.place(max(subject.work, key=subject.share))}"
    return f"Verify a write to {target} that can {ability}."
