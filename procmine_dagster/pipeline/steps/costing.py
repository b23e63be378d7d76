"""Hand the settings that arithmetic needs to SQL."""

from typing import Any

from procmine_dagster.pipeline.plan import Person, Plan
from procmine_dagster.pipeline.stage import Step

# A round number that stands in until the client gives a rate. It is not a claim about anyone's pay.
PLACEHOLDER_RATE = 50
DEFAULT_CURRENCY = "USD"


def given(_: Plan, person: Person) -> dict[str, Any]:
    settings = person.settings
    return {
        "role": person.role,
        "currency": settings.currency or DEFAULT_CURRENCY,
        "given_rate": settings.hourly_rate,
        "placeholder_rate": PLACEHOLDER_RATE,
        "salary": settings.salary,
        "loading": settings.loading,
        "hours_per_year": settings.year.hours,
        "hours_per_day": settings.year.hours_per_day,
        "days_per_year": settings.year.working_days,
        "weeks_per_year": settings.year.weeks,
        "months_per_year": settings.year.months,
        "headcount": settings.headcount,
        "detail_limit": settings.detail_limit,
        "payback_limit_months": settings.payback_limit_months,
        "worth_changing_hours": settings.worth_changing_hours,
    }


STEP = Step(
    lambda task: {"person_settings": [task.given]},
    keeps={
        "person_settings": """role varchar, currency varchar, given_rate double, placeholder_rate double, salary double,
            loading double, hours_per_year double, hours_per_day double, days_per_year bigint, weeks_per_year bigint,
            months_per_year bigint, headcount bigint, detail_limit bigint, payback_limit_months double,
            worth_changing_hours double"""
    },
)
