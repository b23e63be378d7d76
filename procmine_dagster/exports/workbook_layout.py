"""The workbook's columns. A key names a column of sql/reports/savings_inputs.sql or savings_totals.sql.

In a formula, `{key}` is a cell of the same line, `{Sheet.key}` that of the same process or person on another sheet, and
a closing colon makes it the whole column.
"""

from collections.abc import Iterator, Mapping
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


def _months(cost: str, net: str) -> str:
    return f'IF({net}>0,ROUND(12*{cost}/{net},1),"never")'


def _part(whole: str) -> str:
    """A person's part of a shared cost, rounded so that the parts add up."""
    return f"ROUND({{{whole}}}*{{share_so_far}},0)-ROUND({{{whole}}}*({{share_so_far}}-{{cost_share}}),0)"


def _returns(net: Mapping[str, str], build: Mapping[str, str]) -> Iterator[Column]:
    """From the cells of the net saving and the build cost, by the suffix of their end of the range."""
    ends = (("", "", ""), ("_low", "_high", ", low"), ("_high", "_low", ", high"))
    for key, heading, years in (("first_year_net", "First-year net", 1), ("three_year_net", "Three-year net", 3)):
        for end, other, label in ends:
            yield Column(key + end, heading + label, f"{years}*{net[end]}-{build[other]}", _WHOLE)
    yield Column("payback_months_best", "Payback, best", _months(build["_low"], net["_high"]), _TENTHS)
    yield Column("payback_months_worst", "Payback, worst", _months(build["_high"], net["_low"]), _TENTHS)
    for end, _, label in ends:
        most = f"ROUNDDOWN(MAX({net[end]},0)*{{Summary.payback_limit_months}}/12,0)"
        yield Column(f"most_worth_paying{end}", f"Most worth paying{label}", most, _WHOLE)


def _so_far(key: str) -> str:
    built = '{Savings.person_no:},{Savings.person_no},{Savings.counted:},"yes"'
    return f'IF({{build_rank}}>0,SUMIFS({{Savings.{key}:}},{built},{{build_rank:}},"<="&{{build_rank}}),0)'


_ENDS = {"": "", "_low": ", low", "_high": ", high"}
_NET = {"": "{Savings.net}", "_low": "{Ranges.net_low}", "_high": "{Ranges.net_high}"}
_BUILD = {"": "{Savings.build_cost}", "_low": "{build_cost_low}", "_high": "{build_cost_high}"}
_POOLED = {key: f"SUMIFS({{{key}:}},{{shared_no:}},{{shared_no}})" for key in ("build_cost", "net", "own_fee", "gross")}
_PROCESS, _ROLE = Column("name", "Process", width=48), Column("role", "Role", width=24)
_POOL = 'SUMIFS({gross:},{pool_no:},{pool_no},{verdict:},"automate")+IF({verdict}="automate",0,{gross})+{pool_rest}'
_TOOL_SHARE = (
    "IF(ISNUMBER({given_running_cost}),0,ROUND({tool_yearly}*IF({pool_gross}>0,{gross}/{pool_gross},{cost_share}),0))"
)
_FEE_PART = "IF({build_gross}>0,ROUND({whole_fee}*{gross}/MAX({build_gross},1),0),{own_fee})"
_WHOLE_BUILD = "IF(ISNUMBER({quote}),{quote},ROUND({build_hours}*{builder_rate},0))"
_WHOLE_UPKEEP = "IF(ISNUMBER({given_running_cost}),{given_running_cost},ROUND({upkeep_hours}*{builder_rate},0))"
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
        _total("build_cost_low", "Build cost, low", "Returns", 0),
        _total("build_cost_high", "Build cost, high", "Returns", 0),
        Column("payback_months", "Payback, months", _months("{build_cost}", "{net}"), _TENTHS),
        *_returns(*({end: f"{{{key}{end}}}" for end in _ENDS} for key in ("net", "build_cost"))),
        Column("payback_limit_months", "Payback limit, months", allowed=_AMOUNT),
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
        Column("tool_cost", "Tool share", _FEE_PART, _WHOLE),
        Column("upkeep_cost", "Upkeep", _part("whole_upkeep"), _WHOLE),
        Column("net", "Net saving", "{gross}-{tool_cost}-{upkeep_cost}", _WHOLE),
        Column("build_cost", "Build cost, once", _part("whole_build_cost"), _WHOLE),
        Column("payback_months", "Payback, months", _months(_POOLED["build_cost"], _POOLED["net"]), _TENTHS),
        Column("quote", "Quote for the whole build", allowed=_AMOUNT),
        Column("given_running_cost", "Known running cost a year", allowed=_AMOUNT),
        Column("builder_rate", "Builder's rate", allowed=_AMOUNT),
        Column("build_hours", "Build hours", allowed=_AMOUNT),
        Column("upkeep_hours", "Upkeep hours a year", allowed=_AMOUNT),
        Column("tool_yearly", "Whole price of the tool a year", allowed=_AMOUNT),
        Column("tool", "Tool", width=20),
        Column("mechanical_pct", "Mechanical % in the report"),
        Column("assisted_pct", "Assisted % in the report"),
        Column("removed_pct", "% of that removed, in the report"),
        Column("whole_build_cost", "Whole build", _WHOLE_BUILD, _WHOLE),
        Column("whole_upkeep", "Whole upkeep", _WHOLE_UPKEEP, _WHOLE),
        Column("own_fee", "Part of its subscription", _TOOL_SHARE, _WHOLE),
        Column("whole_fee", "Whole build's subscriptions", _POOLED["own_fee"] + "+{fee_rest}", _WHOLE),
        Column("build_gross", "Whole build's gross saving", _POOLED["gross"] + "+{gross_rest}", _WHOLE),
        Column("fee_rest", "Subscriptions of people not shown", number_format=_WHOLE),
        Column("gross_rest", "Gross saving of people not shown", number_format=_WHOLE),
        Column("shared_no", "Build no."),
        Column("cost_share", "This person's share of the build", number_format="0.00"),
        Column("share_so_far", "Share so far", number_format="0.00"),
        Column("pool_no", "Tool group"),
        Column("pool_rest", "Gross saving of other sharers", number_format=_WHOLE),
        Column("pool_gross", "Gross saving of the group", _POOL, _WHOLE),
        Column("currency", "Currency"),
        Column("tier", "Tier"),
        Column("process_id", "Process id"),
        Column("person_no", "Person no."),
    ),
    "Returns": (
        _PROCESS,
        _ROLE,
        Column("build_rank", "Build order in the report"),
        Column("cumulative_build_cost", "Cost so far", _so_far("build_cost"), _WHOLE),
        Column("cumulative_net", "Net a year so far", _so_far("net"), _WHOLE),
        *_returns(_NET, _BUILD),
        *(
            Column(
                f"build_cost{end}",
                f"Build cost{_ENDS[end]}",
                f"IF(ISNUMBER({{Savings.quote}}),{_BUILD['']},{cell})",
                _WHOLE,
            )
            for end, cell in (("_low", f"ROUND({_BUILD['']}/2,0)"), ("_high", f"2*{_BUILD['']}"))
        ),
    ),
    "Apart": (
        _PROCESS,
        _ROLE,
        Column("stop_min", "Minutes in steps to stop", allowed=_AMOUNT),
        Column("stop_hours", "Hours freed by stopping", "ROUND({stop_min}*{Savings.runs_per_year}/60,1)", _TENTHS),
        Column("stop_value", "Their worth", "ROUND({stop_hours}*{Summary.hourly_rate},0)", _WHOLE),
        Column("redesigned_min", "Minutes that a redesign shortens", allowed=_AMOUNT),
        Column("trimmed_pct", "By %", allowed=_PERCENT),
        Column(
            "redesign_hours",
            "Hours freed by the redesign",
            "ROUND({redesigned_min}*{Savings.runs_per_year}*{trimmed_pct}/6000,1)",
            _TENTHS,
        ),
        Column("redesign_value", "Their worth", "ROUND({redesign_hours}*{Summary.hourly_rate},0)", _WHOLE),
        Column("headcount", "Headcount"),
        Column("headcount_net", "Net at that headcount, in the report (unverified)", number_format=_WHOLE, width=18),
        Column("headcount_payback_months", "Its payback, months", number_format=_TENTHS),
    ),
    "Live": (
        _PROCESS,
        _ROLE,
        Column("live_since", "Live since"),
        Column("hours_before", "Hours a year before", number_format=_TENTHS),
        Column("hours_after", "Hours a year after", number_format=_TENTHS),
        *(Column(f"hours{end}", f"Measured hours saved{label}", number_format=_TENTHS) for end, label in _ENDS.items()),
        *(
            Column(f"gross{end}", f"Their worth{label}", f"ROUND({{hours{end}}}*{{Summary.hourly_rate}},0)", _WHOLE)
            for end, label in _ENDS.items()
        ),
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
    "Build and upkeep hours are priced at the builder's rate. A quote or a known running cost replaces them.",
    "People who share a build split its costs as in the report. Change a shared cost on all of its lines.",
    "Returns: a low figure pairs the low saving with the high build cost. Nothing is discounted.",
    "Apart and Live are in no total. Where the redesign is to stop a step, the two figures are the same hours.",
    "A tool's price is split by gross saving among the automated processes of its group. Change it on all their lines.",
    "Only a confirmed process with the verdict automate is in the total. A verdict does not follow the figures: after "
    "a change, look at the payback and set it yourself.",
    "Low and high start as the report's. They scale with a changed time or frequency, and shift with a changed share.",
)
