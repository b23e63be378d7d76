"""The naming rule: an app, a site or a title's words are shown only on evidence that they are work."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from procmine_dagster.cleaning.apps import OTHER_APP, OTHER_WEBSITE
from procmine_dagster.mining.hints import BLANK, words
from procmine_dagster.privacy.marks import UNNAMED
from procmine_dagster.privacy.work_tools import WorkTools

# Going between work tools lets a process be confirmed, but not quoted: a weekly deck and a job search look alike there.
NAMING_EVIDENCE = ("released", "business_system", "record_ids", "work_channel")
DEDICATED_SHARE = 2 / 3  # a step's screen is also opened in runs that discovery misses, but not mostly
CHANNEL_SHARE = (
    0.2  # a channel that only happens to be open before a private matter is opened far more often without it
)
MAIN_SYSTEM_SHARE = 0.25  # of the active time: two hours a day on one site's records is a job, and a break is less
OPTIONAL_SHARE = 0.25  # of runs; a document in fewer is one of many that happened to be opened next
TOPIC_LETTERS = 5  # any two titles may share a shorter word, such as "your" or "home"
LABEL_APPS = 3
LABEL_SHARE = 0.1  # of a cluster's time, below which an app does not help to tell it from the others
_NUMBER = re.compile(r"[\w./:-]*\d[\w./:-]*")


@dataclass(frozen=True)
class FoundStep:
    """A step as discovery found it. A flag holds if it does for most of the step's rows."""

    step_no: int
    app: str
    screen: str
    is_on_path: bool
    is_tied: bool  # it shows the ID or other value that its run is about
    is_in_private_window: bool
    is_open_to_anyone: bool  # see WorkTools.is_open_to_anyone
    is_enclosed: bool  # in its run, windows that are not open to anyone come both before and after it
    record_share: float  # of the active time, that in runs with record IDs on its site
    run_share: float  # of the cluster's runs, those that take it
    own_share: float  # of all visits to its screen, those in this cluster

    @property
    def is_catch_all(self) -> bool:
        """It stands for any minor window, so it is evidence neither way."""
        return self.app in (OTHER_APP, OTHER_WEBSITE) and self.screen == BLANK


def in_house_systems(steps: Sequence[FoundStep], tools: WorkTools) -> set[str]:
    """The apps of no list whose records one process with IDs shows to be work. They are business systems in this
    person's other processes too."""
    if not _has_work_records(steps, tools):
        return set()
    tied = {step.app for step in steps if step.is_on_path and step.is_tied and not step.is_in_private_window}
    return {app for app in tied if not tools.is_listed(app)} - {OTHER_APP, OTHER_WEBSITE}


def _has_work_records(steps: Sequence[FoundStep], tools: WorkTools) -> bool:
    """A betting slip and a clinic's messages have changing numbers too, so on a site that anyone can open the records
    must also reach a tool of the workplace, or be a main part of the person's time."""

    def vouches(step: FoundStep) -> bool:
        if step.is_open_to_anyone:
            return step.record_share >= MAIN_SYSTEM_SHARE and not tools.is_for_personal_use(step.app)
        return not tools.is_search(step.app) and (step.is_tied or step.own_share >= DEDICATED_SHARE)

    usual = [step for step in steps if step.is_on_path and not step.is_catch_all]
    if any(step.is_in_private_window and not tools.is_work_tool(step.app) for step in usual):
        return False
    return any(map(vouches, usual)) or not any(step.is_open_to_anyone for step in usual)


def work_evidence(
    steps: Sequence[FoundStep], tools: WorkTools, systems: Collection[str], *, has_record_ids: bool, is_released: bool
) -> str:
    """What shows a process to be work: one of NAMING_EVIDENCE, `work_tools`, or nothing.

    `systems` are the in-house systems of all the person's processes.
    """
    if is_released:
        return "released"
    usual = [step for step in steps if step.is_on_path and not step.is_catch_all]
    if any(tools.is_business_system(step.app) for step in usual):
        return "business_system"
    if has_record_ids and _has_work_records(steps, tools):
        return "record_ids"
    if any(step.app in systems and not step.is_in_private_window for step in usual):
        return "business_system"
    if not all(tools.is_work_tool(step.app) for step in usual) or len({step.app for step in usual}) < 2:
        return ""
    has_channel = any(tools.is_work_chat(step.app) and step.own_share >= CHANNEL_SHARE for step in usual)
    return "work_channel" if has_channel else "work_tools"


def apps_inside(steps: Sequence[FoundStep], evidence: str) -> set[str]:
    """The apps and sites that are surely part of a named process's runs, and so of this person's work."""
    inside = (step for step in steps if step.is_on_path and (step.is_tied or step.is_enclosed))
    apps = {step.app for step in inside if not step.is_in_private_window} - {OTHER_APP, OTHER_WEBSITE}
    return apps if evidence in NAMING_EVIDENCE else set()


def is_step_shown(
    step: FoundStep,
    steps: Sequence[FoundStep],
    evidence: str,
    tools: WorkTools,
    work_apps: Collection[str],
    share_in_work: float,
) -> bool:
    """A window that only comes before or after a process does not share in its evidence, however often it does.

    `steps` are all of its process's, `work_apps` are inside any process, and `share_in_work` is the share of all
    visits to its screen that fall in processes with evidence.
    """
    if evidence == "released" or evidence not in NAMING_EVIDENCE:
        return evidence == "released"
    if step.is_catch_all:
        return False
    is_dedicated = share_in_work >= DEDICATED_SHARE
    if tools.is_work_tool(step.app):
        is_usual = step.is_on_path or (is_dedicated and step.run_share >= OPTIONAL_SHARE)
        return tools.is_business_system(step.app) or step.is_tied or is_usual
    if step.is_in_private_window:
        return step.is_on_path and step.is_tied
    is_part = not step.is_open_to_anyone or step.is_enclosed or step.app in work_apps or _is_on_topic(step, steps)
    return step.is_tied or (step.is_on_path and is_dedicated and is_part)


def _is_on_topic(step: FoundStep, steps: Sequence[FoundStep]) -> bool:
    """Whether it has a word in common with a step that is surely part of the run."""
    sure = [other for other in steps if other.is_tied or other.is_enclosed or not other.is_open_to_anyone]
    said = {word for other in sure for word in words(other.screen)}
    return any(len(word) >= TOPIC_LETTERS and word in said for word in words(step.screen))


def named_apps(apps: Iterable[str], shown_steps: Iterable[FoundStep], tools: WorkTools) -> set[str]:
    """The known work tools among a person's apps, and those in which a shown step is done."""
    return {*filter(tools.is_work_tool, apps), *(step.app for step in shown_steps)} - {OTHER_APP, OTHER_WEBSITE}


def label_by_tools(duration_by_app: Mapping[str, int], named: Collection[str]) -> str:
    """A cluster's label that needs no word of its titles."""
    least = LABEL_SHARE * sum(duration_by_app.values())
    spent = Counter({app: ms for app, ms in sorted(duration_by_app.items()) if app in named and ms >= least})
    return ", ".join(app for app, _ in spent.most_common(LABEL_APPS)) or UNNAMED


def blank_fills(screen: str, titles: Iterable[str]) -> list[str]:
    """What stands in each blank of a screen if that is the same in all its titles, and else the blank."""
    pattern = re.compile("(.+?)".join(map(re.escape, screen.split(BLANK))), re.DOTALL)
    fills = [match.groups() for title in titles if (match := pattern.fullmatch(title))]
    if len(fills) < 2:
        return [BLANK] * screen.count(BLANK)
    return [values[0] if len(set(values)) == 1 else BLANK for values in zip(*fills, strict=True)]


def exact_screen(screen: str, titles: Iterable[str]) -> str:
    """Discovery blanks every number, but one that never changes is part of a name, as in Absences_2026.xlsx."""
    first, *rest = screen.split(BLANK)
    fills = (fill if _NUMBER.fullmatch(fill) else BLANK for fill in blank_fills(screen, titles))
    return first + "".join(fill + part for fill, part in zip(fills, rest, strict=True))
