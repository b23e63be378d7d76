"""The workbook's columns. A key names a column of sql/reports/savings_inputs.sql or savings_totals.sql.

In a formula, `{key}` is a cell of the same line, `{Sheet.key}` that of the same process or person on another sheet, and
a closing colon makes it the whole column.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from procmine_dagster.advice.model import Verdict

_WHOLE, _TENTHS, _AS_IS = "#,##0", "#,##0.0", "General"
_AMOUNT = {"validate": "decimal", "criteria": ">=", "value": 0}
_PERCENT = {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": 100}
_VERDICT = {"validate": "list", "source": list(get_args(Verdict))}


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    formula: str = ""
    number_format: str = _AS_IS
    width: int = 12
    allowed: Mapping[str, object] = field(default_factory=dict)  # what a client may type; empty where it is no input

    @property
    def is_input(self) -> bool:
        return bool(self.allowed)


def _total(key: str, heading: str, sheet: str, digits: int) -> Column:
    counted = f'SUMIFS({{{sheet}.{key}:}},{{Savings.person_no:}},{{person_no}},{{Savings.counted:}},"yes")'
    return Column(key, heading, f"ROUND({counted},{digits})", _TENTHS if digits else _WHOLE)


def _bound(end: str) -> tuple[Column, ...]:
    """One end of the range. It is the report's until the base is changed, and then it moves with the base."""
    share = f"MAX(0,MIN(100,{{automatable_pct_{end}}}+{{pct_shift}}))"
    hours = f"ROUND({{per_run_min_{end}}}*{{runs_per_year_{end}}}*{share}*{{scale}}/6000,1)"
    net = f"ROUND({{hours_{end}}}*{{Summary.hourly_rate}},0)-{{Savings.tool_cost}}-{{Savings.upkeep_cost}}"
    return (
        Column(f"hours_{end}", f"Hours freed, {end}", hours, _TENTHS),
        Column(f"net_{end}", f"Net saving, {end}", net, _WHOLE),
        Column(f"per_run_min_{end}", f"Minutes a run, {end}"),
        Column(f"runs_per_year_{end}", f"Runs a year, {end}"),
        Column(f"automatable_pct_{end}", f"Automatable %, {end}", width=14),
    )


_PROCESS, _ROLE = Column("name", "Process", width=48), Column("role", "Role", width=24)
_POOL = 'SUMIFS({gross:},{pool_no:},{pool_no},{verdict:},"automate")+IF({verdict}="automate",0,{gross})'
_SCALE = "IF({reported_min}*{reported_runs}>0,{Savings.per_run_min}*{Savings.runs_per_year}/({reported_min}*{reported_runs}),1)"  # noqa: E501

SHEETS = {
    "Summary": (
        _ROLE,
        Column("currency", "Currency"),
        Column("hourly_rate", "Hourly rate", allowed=_AMOUNT),
        _total("net", "Net saving", "Savings", 0),
        _total("net_low", "Net saving, low", "Ranges", 0),
        _total("net_high", "Net saving, high", "Ranges", 0),
        _total("hours", "Hours freed", "Savings", 1),
        _total("hours_low", "Hours freed, low", "Ranges", 1),
        _total("hours_high", "Hours freed, high", "Ranges", 1),
        Column("capacity_pct", "Capacity freed, %", "ROUND(100*{hours}/{hours_per_year},1)", _TENTHS),
        _total("build_cost", "Build cost, once", "Savings", 0),
        Column("reported_net", "Net saving in the report", number_format=_WHOLE),
        Column("hours_per_year", "Working hours a year", number_format=_WHOLE),
        Column("person_no", "Person no."),
    ),
    "Savings": (
        _PROCESS,
        _ROLE,
        Column("verdict", "Verdict", allowed=_VERDICT),
        Column("counted", "In the total", 'IF(AND({verdict}="automate",{tier}="process"),"yes","no")', width=8),
        Column("per_run_min", "Minutes a run", allowed=_AMOUNT),
        Column("runs_per_year", "Runs a year", allowed=_AMOUNT),
        Column("automatable_pct", "Automatable %", width=14, allowed=_PERCENT),
        Column("hours", "Hours freed", "ROUND({per_run_min}*{runs_per_year}*{automatable_pct}/6000,1)", _TENTHS),
        Column("gross", "Gross saving", "ROUND({hours}*{Summary.hourly_rate},0)", _WHOLE),
        Column("tool_cost", "Tool share", "ROUND({tool_yearly}*IF({pool_gross}>0,{gross}/{pool_gross},1),0)", _WHOLE),
        Column("upkeep_cost", "Upkeep", "ROUND({upkeep_hours}*{Summary.hourly_rate},0)", _WHOLE),
        Column("net", "Net saving", "{gross}-{tool_cost}-{upkeep_cost}", _WHOLE),
        Column("build_cost", "Build cost, once", "ROUND({build_hours}*{Summary.hourly_rate},0)", _WHOLE),
        Column("payback_months", "Payback, months", 'IF({net}>0,ROUND(12*{build_cost}/{net},1),"never")', _TENTHS),
        Column("build_hours", "Build hours", allowed=_AMOUNT),
        Column("upkeep_hours", "Upkeep hours a year", allowed=_AMOUNT),
        Column("tool_yearly", "Whole price of the tool a year", allowed=_AMOUNT),
        Column("tool", "Tool", width=20),
        Column("pool_no", "Tool group"),
        Column("pool_gross", "Gross saving of the group", _POOL, _WHOLE),
        Column("currency", "Currency"),
        Column("tier", "Tier"),
        Column("process_id", "Process id"),
        Column("person_no", "Person no."),
    ),
    "Ranges": (
        _PROCESS,
        _ROLE,
        *_bound("low"),
        *_bound("high"),
        Column("reported_min", "Minutes a run in the report"),
        Column("reported_runs", "Runs a year in the report"),
        Column("reported_pct", "Automatable % in the report", width=14),
        Column("scale", "Workload against the report", _SCALE, "0.00"),
        Column("pct_shift", "Points added to the share", "{Savings.automatable_pct}-{reported_pct}"),
    ),
}

NOTES = (
    "Hours freed = minutes a run × runs a year ÷ 60 × the automatable share, rounded to a tenth before pricing.",
    "Net saving = hours freed × the hourly rate, less upkeep and a share of the tool. The build cost is not deducted.",
    "Build and upkeep hours are priced at the same hourly rate, so they move with it.",
    "A tool's price is split by gross saving among the automated processes of its group. Change it on all their lines.",
    "Only a confirmed process with the verdict automate is in the total. A verdict does not follow the figures: after "
    "a change, look at the payback and set it yourself.",
    "Low and high start as the report's. They scale with a changed time or frequency, and shift with a changed share.",
)
