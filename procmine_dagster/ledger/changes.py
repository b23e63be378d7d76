"""What differs from earlier analyses and why, and what live automations have saved beside what was promised."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from procmine_dagster.ledger.business_case import GoLive
from procmine_dagster.ledger.changes_model import (
    Cause,
    Changes,
    Headline,
    Outcome,
    PersonChanges,
    ProcessChange,
    Revision,
)
from procmine_dagster.ledger.model import Ledger, Process
from procmine_dagster.ledger.render import templates
from procmine_dagster.wording import listed, sentence

CHANGES_NAME = "changes.md"
SETTING = "setting."  # opens the key of each setting's fingerprint
# A smaller move in yearly hours is what a few more days of capture give by chance.
NOTABLE_SHARE = 0.1
_MOST_DECISIONS = 5  # the report has them all, with their reasons


@dataclass(frozen=True)
class Version:
    """One analysis of one person. `inputs` are fingerprints, and are empty for a report of an earlier release."""

    ledger: Ledger
    inputs: Mapping[str, str]


def person_changes(newest_first: Iterable[Version]) -> PersonChanges:
    """The comparison is with the last analysis of other data, so that a decision or a setting does not overwrite it."""
    older = iter(newest_first)
    since = [now := next(older)]
    for version in older:
        since.insert(0, version)
        if "data" in _causes(version, now):
            break
    versions = [*reversed(list(older)), *since] if now.ledger.go_lives else since
    moves = [(before, after) for before, after in pairwise(since) if before.ledger != after.ledger]
    was = since[0].ledger if len(since) > 1 else None
    keys = dict.fromkeys(process.id for ledger in (now.ledger, was) if was and ledger for process in ledger.processes)
    return PersonChanges(
        role=now.ledger.meta.user_role,
        previous=_headline(was) if was else None,
        now=_headline(now.ledger),
        revisions=[_revision(before, after) for before, after in moves],
        processes=[_process_change(key, since, moves) for key in keys],
        outcomes=[_outcome(live, [version.ledger for version in versions]) for live in now.ledger.go_lives],
    )


def changes_report(changes: Changes) -> str:
    return templates().get_template("changes.md.j2").render(dict(changes))


def _headline(ledger: Ledger) -> Headline:
    return Headline(
        window=ledger.meta.window,
        hours_captured=ledger.baseline.total_active_hours.value,
        hours_saved_per_year=ledger.bottom_line.hours_saved_per_year,
        dollars_saved_per_year_net=ledger.bottom_line.dollars_saved_per_year_net,
        hourly_rate=ledger.meta.cost_basis.hourly_rate,
        currency=ledger.meta.cost_basis.currency,
        confidence=ledger.exec_rollup.overall_confidence.grade,
    )


def _causes(before: Version, after: Version) -> dict[Cause, str]:
    """Which inputs differ, and how. Without fingerprints, only what the ledgers themselves show can be told."""
    old, new = before.ledger, after.ledger
    changed = {key for key in before.inputs.keys() & after.inputs.keys() if before.inputs[key] != after.inputs[key]}
    if not before.inputs:
        shown = {
            "data": (old.meta.window, old.meta.activities_analyzed) != (new.meta.window, new.meta.activities_analyzed),
            f"{SETTING}the rate": old.meta.cost_basis.derivation != new.meta.cost_basis.derivation,
            "decision": len(old.review.decisions) != len(new.review.decisions),
            "check": old.connector_checks != new.connector_checks,
            "release": bool(after.inputs),
        }
        changed = {key for key, differs in shown.items() if differs}
    settings = sorted(key.removeprefix(SETTING) for key in changed if key.startswith(SETTING))
    added = [text.partition(" Reason given:")[0] for text in new.review.decisions if text not in old.review.decisions]
    more = [f"And {len(added) - _MOST_DECISIONS} more."] * (len(added) > _MOST_DECISIONS)
    checks = [f"{c.server}, “{c.operation}”, was added" for c in new.connector_checks if c not in old.connector_checks]
    checks += [f"{c.server}, “{c.operation}”, ended" for c in old.connector_checks if c not in new.connector_checks]
    texts: dict[Cause, str] = {
        "data": f"the capture now covers {new.meta.window}",
        "decision": " ".join(added[:_MOST_DECISIONS] + more) or "a decision was taken back",
        "setting": f"{listed(settings)} changed",
        "check": listed(checks),
        "release": "procmine was upgraded",
    }
    changed |= {"setting"} if settings else set()
    return {cause: text for cause, text in texts.items() if cause in changed}


def _revision(before: Version, after: Version) -> Revision:
    causes = _all_causes(before, after)
    return Revision(
        before=_headline(before.ledger),
        after=_headline(after.ledger),
        causes=list(causes),
        description=" ".join(sentence(f"{cause}: {text}") for cause, text in causes.items()),
    )


def _all_causes(before: Version, after: Version) -> dict[Cause, str]:
    """With their own inputs the same, a person's figures move only through a build that they share."""
    causes = _causes(before, after)
    if not causes and before.inputs.get("colleagues") != after.inputs.get("colleagues"):
        return {"data": "a colleague's analysis changed, and with it a shared build"}
    return causes or {"release": "the same inputs were worded or worked out differently"}


def _find(ledger: Ledger, key: str) -> Process | None:
    return next((process for process in ledger.processes if process.id == key), None)


def _claimed(process: Process | None) -> float | None:
    """Its part of the headline. Reports of earlier releases also gave savings for what was not in it."""
    if process is None:
        return None
    is_counted = process.tier == "process" and process.automation and process.automation.verdict == "automate"
    return process.savings.net_annual_dollars_saved.base if is_counted and process.savings else 0


def _process_change(key: str, since: Sequence[Version], moves: list[tuple[Version, Version]]) -> ProcessChange:
    before, after = _find(since[0].ledger, key), _find(since[-1].ledger, key)
    causes = {cause for move in moves for cause in _process_causes(key, *move)}
    kind: Literal["New", "Gone", "Grown", "Shrunk", "Steady"] = "New" if after else "Gone"
    notes = []
    if before and after:
        shift = after.annual_hours.base - before.annual_hours.base
        kind = (
            "Steady" if abs(shift) <= NOTABLE_SHARE * before.annual_hours.base else "Grown" if shift > 0 else "Shrunk"
        )
        verdicts = [p.automation.verdict.replace("_", " ") if p.automation else "not detailed" for p in (before, after)]
        facts = [("name", before.name, after.name), ("tier", before.tier, after.tier), ("verdict", *verdicts)]
        notes = [f"{what} was “{was}”, is “{now}”" for what, was, now in facts if was != now]
    return ProcessChange(
        id=key,
        name=next(process.name for process in (after, before) if process),
        kind=kind,
        annual_hours_before=before.annual_hours.base if before else None,
        annual_hours_now=after.annual_hours.base if after else None,
        net_before=_claimed(before),
        net_now=_claimed(after),
        causes=[cause for cause in get_args(Cause) if cause in causes],
        notes=[*notes, f"live since {after.live_since}"] if after and after.live_since else notes,
    )


def _process_causes(key: str, before: Version, after: Version) -> set[Cause]:
    """Of the inputs that differ, those that bear on this process; all of them where only a shared fee moved."""
    old, new = _find(before.ledger, key), _find(after.ledger, key)
    if (_claimed(old) or 0) == (_claimed(new) or 0):
        return set()
    causes = set(_all_causes(before, after))
    if not (old and new):
        return causes - {"check"} or causes
    used = [process.automation.connector_checks_used if process.automation else [] for process in (old, new)]
    is_untouched = {
        "data": (old.frequency, old.time_per_instance_min) == (new.frequency, new.time_per_instance_min),
        "decision": (old.operator_decisions, old.live_since) == (new.operator_decisions, new.live_since),
        "check": used[0] == used[1],
    }
    return {cause for cause in causes if not is_untouched.get(cause)} or causes


def _outcome(live: GoLive, ledgers: list[Ledger]) -> Outcome:
    """The promise is that of the last analysis to end before the go-live, else that of the first to make one."""
    listed_in = [(ledger, process) for ledger in ledgers if (process := _find(ledger, live.process_id))]
    promises = [(ledger, process) for ledger, process in listed_in if _claimed(process)]
    earlier = [pair for pair in promises if pair[0].ends_before(live.live_since)]
    promise = next(iter(earlier[-1:] or promises), None)
    return Outcome(
        name=listed_in[-1][1].name if listed_in else live.name,
        promised_in=promise[0].meta.window if promise else "",
        promised_hours_per_year=promise[1].savings.annual_hours_saved if promise and promise[1].savings else None,
        measured=live,
    )
