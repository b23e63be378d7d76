-- One row is what automating a selected process would save in a year, as low, base and high.
-- Hours freed = minutes a run x runs a year / 60 x automatable share. Net = hours x rate, less tool share and upkeep.
with freed as (
    select
        a.person,
        a.process_id,
        a.is_counted,
        w.per_run_min,
        w.runs_per_year,
        a.automatable_pct,
        b.hourly_rate,
        a.build_cost,
        a.tool_cost + a.upkeep_cost as running_cost,
        hours_freed(w.per_run_min_low, w.runs_per_year_low, a.automatable_pct_low) as hours_low,
        hours_freed(w.per_run_min, w.runs_per_year, a.automatable_pct) as hours,
        hours_freed(w.per_run_min_high, w.runs_per_year_high, a.automatable_pct_high) as hours_high
    from automation as a
    inner join workload as w on a.person = w.person and a.process_id = w.process_id
    inner join cost_basis as b on a.person = b.person
),

priced as (
    select
        *,
        whole(hours_low * hourly_rate) as gross_low,
        whole(hours * hourly_rate) as gross,
        whole(hours_high * hourly_rate) as gross_high
    from freed
)

select
    person,
    process_id,
    is_counted,
    per_run_min,
    runs_per_year,
    automatable_pct,
    hourly_rate,
    hours_low,
    hours,
    hours_high,
    gross_low,
    gross,
    gross_high,
    whole(per_run_min * runs_per_year * automatable_pct / 6000 * hourly_rate) as gross_before_rounding_hours,
    running_cost,
    gross_low - running_cost as net_low,
    gross - running_cost as net,
    gross_high - running_cost as net_high,
    build_cost,
    if(gross > running_cost, tenths(12 * build_cost / (gross - running_cost)), null) as payback_months
from priced
order by person, process_id
