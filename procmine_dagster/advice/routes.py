"""Choose how a process would be automated, and how far the verified connectors let it go."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from procmine_dagster import knowledge
from procmine_dagster.advice import lexicon
from procmine_dagster.advice.model import ConnectorCheck, Evidence, FutureState, Profile, Route, StepProfile
from procmine_dagster.advice.reading import READING_ACTS
from procmine_dagster.settings import Settings

CLAUDE = "Claude"


@dataclass(frozen=True)
class Subject:
    """A selected process, with the questions that its advice keeps asking."""

    evidence: Evidence
    profile: Profile
    apps: dict[int, str]  # by step number
    path: list[StepProfile]

    @classmethod
    def of(cls, evidence: Evidence, profile: Profile) -> "Subject":
        numbers = evidence.steps["step_no"].tolist()
        apps = dict(zip(numbers, evidence.steps["app"].tolist(), strict=True))
        on_path = dict(zip(numbers, evidence.steps["is_on_path"].tolist(), strict=True))
        return cls(evidence, profile, apps, [step for step in profile.steps if on_path[step.step_no]] or profile.steps)

    @property
    def main(self) -> StepProfile:
        return next((step for step in self.profile.steps if step.step_no == self.profile.main_step_no), self.path[-1])

    @property
    def target(self) -> str:
        return self.apps[self.main.step_no]

    @property
    def removed(self) -> list[StepProfile]:
        return [step for step in self.profile.steps if step.is_automatable]

    @property
    def kept(self) -> list[StepProfile]:
        return [step for step in self.profile.steps if not step.is_automatable]

    @property
    def is_creative(self) -> bool:
        return self.profile.work_nature == "creative_judgment"

    def place(self, step: StepProfile) -> str:
        return step.place or self.apps[step.step_no]

    def apps_of(self, steps: Iterable[StepProfile]) -> list[str]:
        return list(dict.fromkeys(self.apps[step.step_no] for step in steps))

    def column(self, name: str, step: StepProfile) -> object:
        steps = self.evidence.steps
        return steps[name].tolist()[steps["step_no"].tolist().index(step.step_no)]


@dataclass(frozen=True)
class Choice:
    route: Route
    tool: str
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
    if not subject.is_creative:
        if is_among(subject.target, getattr(settings, "internal_apps", ())):
            return Choice("internal_app", subject.target)
        if feature := _native_feature(subject):
            return Choice("current_stack", subject.target, feature)
    reads_prose = any(step.surface == "pdf" or (step.act == "reply" and step.surface == "email") for step in subject.path)
    if subject.is_creative or reads_prose or any(step.act == "decide" for step in subject.path):
        return Choice("claude_cowork", CLAUDE)
    if settings.automation_tools:
        return Choice("current_automation_tool", settings.automation_tools[0])
    if not settings.automation_owner:
        return Choice("claude_cowork", CLAUDE)
    if len(subject.apps_of(subject.removed)) > 2:
        return Choice("n8n", "n8n")
    return Choice("gumloop", "Gumloop")


def _native_feature(subject: Subject) -> str:
    main = subject.main
    words = lexicon.folded_words(f"{main.place} {main.action}")
    surfaces = {step.surface for step in subject.profile.steps if step is not main}
    for feature in knowledge.load("native_features")["features"]:
        if (
            subject.profile.category in feature["categories"]
            and main.surface in feature["surfaces"]
            and ("groups" not in feature or subject.column("function_group", main) in feature["groups"])
            and ("sources" not in feature or surfaces & set(feature["sources"]))
            and ("starts_on" not in feature or subject.path[0].surface in feature["starts_on"])
            and ("words" not in feature or any(map(lexicon.matcher(feature["words"]).fullmatch, words)))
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
        return "ai_augmented", [f"Write to {subject.place(subject.main)}"]
    words = [word for step in subject.path for word in lexicon.folded_words(f"{step.place} {step.action}")]
    moves_money = any("money" in lexicon.cues_of(word) for word in words)
    needs_person = any(step.act in ("check", "reply") or step.is_inferred for step in subject.removed)
    if subject.kept or moves_money or needs_person or choice.route == "claude_cowork":
        return "human_in_the_loop", []
    reads = subject.apps_of(step for step in subject.removed if step.act in READING_ACTS)
    writes = subject.apps_of(step for step in subject.removed if step.act not in READING_ACTS)
    missing = [f"Read from {app}" for app in reads if not is_among(app, readable)]
    missing += [f"Write to {app}" for app in writes if not is_among(app, writable)]
    return ("human_in_the_loop" if missing else "automated"), missing
