-- One row is a person's loaded hourly rate, and the settings that scale their capture to a year.
-- A rate from a salary is rounded to the nearest 5 from 50 up, since the loading is only an estimate.
with derived as (
    select
        *,
        salary * loading / hours_per_year as salary_rate
    from person_settings
)

select
    person,
    role,
    currency,
    case
        when given_rate is not null then round(given_rate, 2)
        when salary_rate >= 50 then whole(salary_rate / 5) * 5
        when salary_rate is not null then round(salary_rate, 2)
        else placeholder_rate
    end as hourly_rate,
    case
        when given_rate is not null then 'given'
        when salary is not null then 'salary'
        else 'placeholder'
    end as rate_source,
    salary,
    loading,
    hours_per_year,
    hours_per_day,
    days_per_year,
    weeks_per_year,
    months_per_year,
    headcount,
    detail_limit,
    payback_limit_months,
    worth_changing_hours
from derived
