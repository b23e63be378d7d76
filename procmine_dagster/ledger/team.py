"""A team's ledger and team-rollup.md. Figures come from the `team` table, and words from the people's ledgers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import get_args

from procmine_dagster import markup
from procmine_dagster.ledger.detail import at_headcount, returns
from procmine_dagster.ledger.facts import Row, span
from procmine_dagster.ledger.figures import Grade
from procmine_dagster.ledger.model import Ledger, Process
from procmine_dagster.ledger.render import templates
from procmine_dagster.ledger.rollup import build_line, stopping
from procmine_dagster.ledger.team_model import TeamLedger
from procmine_dagster.wording import counted, listed, money, number

ROLLUP_NAME = "team-rollup.md"
_GRADES: tuple[Grade, ...] = get_args(Grade)


@dataclass(frozen=True)
class TeamFacts:
    """The rows of `team`, `team_members` and `process_groups`, and each person's ledger and its file's name."""

    lines: list[Row]
    members: list[Row]
    groups: list[Row]
    ledgers: Mapping[str, Ledger]
    file_names: Mapping[str, str]

    def at(self, level: str, currency: str | None = None) -> list[Row]:
        return [line for line in self.lines if line["level"] == level and currency in (None, line["currency"])]

    def role(self, person: str) -> str:
        return self.ledgers[person].meta.user_role

    def process(self, person: str, process_id: str) -> Process:
        return next(process for process in self.ledgers[person].processes if process.id == process_id)

    def people_of(self, line: Row) -> list[str]:
        """The people whom a line of a person, a role, a department or the total sums."""
        keys = {name: line[name] for name in ("member", "function", "department") if line[name] is not None}
        return [
            row["member"] for row in self.members if keys.items() <= row.items() and self._is_paid(row["member"], line)
        ]

    def processes_of(self, line: Row) -> list[tuple[str, str]]:
        """The people and the ids of their confirmed processes that a process's line sums."""
        own = [(row["person"], row["process_id"]) for row in self.groups if row["group_no"] == line["group_no"]]
        confirmed = [key for key in own if self._is_paid(key[0], line) and self.process(*key).tier == "process"]
        return sorted(confirmed, key=lambda key: self.role(key[0]))

    def _is_paid(self, person: str, line: Row) -> bool:
        return bool(self.ledgers[person].meta.cost_basis.currency == line["currency"])


def assemble_team(facts: TeamFacts) -> TeamLedger:
    rollups = [ledger.exec_rollup for ledger in facts.ledgers.values()]
    claimed = [rollup.money_confidence.grade for rollup in rollups if rollup.money_confidence and rollup.build_order]
    money_grade = _GRADES[min(map(_GRADES.index, claimed), default=0)]
    currencies = [_currency(facts, total) for total in facts.at("total")]
    whole = {
        "observed_user_count": len(facts.ledgers),
        "headline": _headline(facts),
        "shown_caveat": _caveat(facts.ledgers.values(), money_grade),
        "decision_asked": _decision_asked(currencies),
        "count_confidence": _GRADES[median_low(_GRADES.index(rollup.overall_confidence.grade) for rollup in rollups)],
        "money_confidence": money_grade,
        "currencies": currencies,
        "app_time_share": [{"app": a["app"], "hours": a["app_hours"], "pct": a["app_pct"]} for a in facts.at("app")],
        "report_names": {facts.role(person): name for person, name in facts.file_names.items()},
    }
    return TeamLedger.model_validate(whole)


def _currency(facts: TeamFacts, total: Row) -> Row:
    currency = total["currency"]
    departments = facts.at("department", currency)
    has_headcount = (total["headcount"] or 0) > len(facts.ledgers)
    return {
        "currency": currency,
        "total": _subtotal(facts, total, "Total"),
        "departments": [_subtotal(facts, line, line["department"] or "No department given") for line in departments]
        if any(line["department"] for line in departments)
        else [],
        "roles": [_subtotal(facts, line, line["function"]) for line in facts.at("role", currency)],
        "people": [_subtotal(facts, line, facts.role(line["member"])) for line in facts.at("person", currency)],
        "processes": [_process(facts, line) for line in facts.at("process", currency)],
        "build_order": [_build(facts, line) for line in built(facts.at("process", currency))],
        "stopping": stopping(total),
        "headcount": total["headcount"] if has_headcount else None,
        "extrapolated_net": total["extrapolated_net"] if has_headcount else None,
    }


def built(lines: list[Row]) -> list[Row]:
    """The lines that are in the build order, in that order."""
    return sorted((line for line in lines if line["build_rank"]), key=lambda line: line["build_rank"])


def _saved(line: Row) -> Row:
    return returns(line) | {
        "people_count": line["people_count"],
        "hours_saved_per_year": span(line, "hours"),
        "dollars_saved_per_year_net": span(line, "net"),
        "build_cost": line["build_cost"],
    }


def _subtotal(facts: TeamFacts, line: Row, name: str) -> Row:
    return _saved(line) | {
        "name": name,
        "members": sorted(map(facts.role, facts.people_of(line))),
        "hourly_rate": line["hourly_rate"],
        "repeated_hours_per_year": line["annual_hours"],
        "capacity_unlocked_pct": span(line, "capacity_pct"),
    }


def _process(facts: TeamFacts, line: Row) -> Row:
    process = facts.process(line["member"], line["process_id"])
    return _saved(line) | {
        "id": process.id,
        "name": process.name,
        "members": [{"role": facts.role(person), "process_id": key} for person, key in facts.processes_of(line)],
        "verdict": line["verdict"],
        "why": process.automation.why if process.automation else "",
        "redesign": process.automation.approach if process.automation and line["verdict"] == "redesign" else "",
        "annual_hours": line["annual_hours"],
        "automatable_pct": line["automatable_pct"],
        "at_headcount": None if process.live_since else at_headcount(line),
    }


def _build(facts: TeamFacts, line: Row) -> Row:
    process = facts.process(line["member"], line["process_id"])
    return build_line(line, process.name, process.automation.tool if process.automation else "", line["is_big_bet"])


def _headline(facts: TeamFacts) -> str:
    parts = [
        f"{number(line['hours'])} hours a year ({number(line['hours_low'])} to {number(line['hours_high'])}), worth "
        f"{money(line['net'], line['currency'])} net "
        f"({money(line['net_low'], line['currency'])} to {money(line['net_high'], line['currency'])})"
        for line in facts.at("total")
        if line["hours"]
    ]
    if not parts:
        return f"Nothing to automate for the {len(facts.ledgers)} observed people."
    return f"Across the {len(facts.ledgers)} observed people, automation would free about {', plus '.join(parts)}."


def _decision_asked(currencies: list[Row]) -> str:
    firsts = dict.fromkeys(f"“{rollup['build_order'][0]['name']}”" for rollup in currencies if rollup["build_order"])
    return f"Agree a price for {listed(firsts)}, and pilot it." if firsts else "No spending is asked for."


def _caveat(ledgers: Iterable[Ledger], money_grade: Grade) -> str:
    metas, grades = zip(*((one.meta, one.exec_rollup.overall_confidence.grade) for one in ledgers), strict=True)
    counts = listed(f"{grade} for {grades.count(grade)}" for grade in reversed(_GRADES) if grade in grades)
    placeholders = sum("placeholder" in meta.cost_basis.derivation for meta in metas)
    rates = f" The rate is a placeholder for {placeholders}." if placeholders else ""
    builder = " The builder's rate is a placeholder." * ("placeholder" in metas[0].cost_basis.builder_derivation)
    thin = sum(meta.too_thin for meta in metas)
    unseen = f" Too little was captured of {thin} to find anything." if thin else ""
    confidence = f"Confidence in the counts is {counts}, and in the money {money_grade}."
    return f"All figures are estimates. {confidence}{rates}{builder}{unseen}"


def team_rollup(team: TeamLedger, unmatched: Sequence[int]) -> str:
    """`unmatched` numbers the decisions that fit nobody's processes."""
    return templates().get_template("team.md.j2").render(team=team, unmatched=unmatched)


def team_summary(facts: TeamFacts) -> str:
    """Four lines, like a person's. The command line adds the roll-up's path as the fifth."""
    team, lines = assemble_team(facts), facts.at("process")
    # A process that is done in two currencies has two lines.
    people = [
        sum(line["people_count"] for line in lines if line["group_no"] == n) for n in {x["group_no"] for x in lines}
    ]
    builds = " plus ".join(money(one.total.build_cost, one.currency) for one in team.currencies if one.build_order)
    summary = [
        f"{team.observed_user_count} people: found {counted(len(people), 'process', 'processes')}, "
        f"{sum(count > 1 for count in people)} of them done by more than one person.",
        team.headline,
        f"Building each process once costs about {builds}." if builds else "There is nothing to build.",
        team.shown_caveat,
    ]
    return "\n".join(map(markup.one_line, summary))
