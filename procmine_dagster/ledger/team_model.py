"""The typed model of a team's figures, which team-rollup.md is rendered from."""

from pydantic import BaseModel, Field

from procmine_dagster.advice.model import Verdict
from procmine_dagster.ledger.business_case import AtHeadcount, Build, Returns, Stopping
from procmine_dagster.ledger.figures import Estimate, Grade, Number


class Subtotal(Returns):
    """The sum of some people's own ledgers: one person, a role, a department or everyone."""

    name: str
    members: list[str] = Field(description="Roles, as `meta.user_role` of each person's ledger gives them.")
    people_count: int
    hourly_rate: Number | None = Field(description="Null where the people's rates differ.")
    repeated_hours_per_year: Number
    hours_saved_per_year: Estimate
    dollars_saved_per_year_net: Estimate
    capacity_unlocked_pct: Estimate
    build_cost: Number


class Member(BaseModel):
    role: str
    process_id: str


class TeamProcess(Returns):
    """A confirmed process, with everyone who does it. Savings and costs are zero unless its verdict is automate."""

    id: str = Field(description="Its id for the member who spends most time on it.")
    name: str
    members: list[Member]
    people_count: int
    verdict: Verdict | None = Field(description="Null where it is detailed for nobody.")
    why: str
    redesign: str = Field("", description="The change to make instead, where that is the verdict.")
    annual_hours: Number
    automatable_pct: Number = Field(description="What automating would free, whatever the verdict.")
    hours_saved_per_year: Estimate
    dollars_saved_per_year_net: Estimate
    build_cost: Number
    at_headcount: AtHeadcount | None


class TeamApp(BaseModel):
    app: str
    hours: Number
    pct: Number


class CurrencyRollup(BaseModel):
    """Everyone who is paid in one currency. Currencies are never added together."""

    currency: str
    total: Subtotal
    departments: list[Subtotal] = Field(description="Empty unless someone's department is given.")
    roles: list[Subtotal]
    people: list[Subtotal]
    processes: list[TeamProcess]
    build_order: list[Build]
    stopping: Stopping
    headcount: int | None
    extrapolated_net: Number | None = Field(description="The net saving scaled to the headcount. Unverified.")


class TeamLedger(BaseModel):
    """Several observed people, and what their processes are worth automating together."""

    observed_user_count: int
    headline: str
    shown_caveat: str
    decision_asked: str
    count_confidence: Grade = Field(description="The middle of the people's grades.")
    money_confidence: Grade
    currencies: list[CurrencyRollup]
    app_time_share: list[TeamApp]
    report_names: dict[str, str] = Field(description="Each person's report, by role.")
