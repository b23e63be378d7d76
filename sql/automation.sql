-- One row is a selected process's verdict, route, future state and cost. The verdict follows a fixed order: kill if
-- it is not needed, leave as is if it is too small to change, redesign if automating has no mechanism or does not pay
-- back in time, else automate. A tool's cost is split, by gross saving, among the processes that are automated with it.
with mechanical as (
    select
        person,
        process_id,
        count(*) filter (is_removed) as automatable_step_count
    from steps
    group by person, process_id
),

priced as (
    select
        o.* exclude (proposal),
        t.tier,
        t.category,
        t.cap_pct,
        t.automatable_pct_low,
        t.automatable_pct,
        t.automatable_pct_high,
        t.upkeep_cost,
        t.annual_hours,
        t.difficulty,
        b.payback_limit_months,
        d.verdict as decided_verdict,
        whole(hours_freed(w.per_run_min, w.runs_per_year, t.automatable_pct) * b.hourly_rate) as gross,
        whole(o.build_hours * b.hourly_rate) as build_cost,
        12 * max(o.tool_monthly) over (partition by o.person, o.tool) as tool_yearly,
        case
            when d.verdict is not null then d.verdict
            when not o.is_needed then 'kill'
            when t.annual_hours < b.worth_changing_hours then 'leave_as_is'
            when not o.has_mechanism or m.automatable_step_count = 0 then 'redesign'
        end as early_verdict
    from proposals as o
    inner join mechanical as m on o.person = m.person and o.process_id = m.process_id
    inner join triage as t on o.person = t.person and o.process_id = t.process_id
    inner join workload as w on o.person = w.person and o.process_id = w.process_id
    inner join process_decisions as d on o.person = d.person and o.process_id = d.process_id
    inner join cost_basis as b on o.person = b.person
),

-- What a process must save each year to cover its upkeep and repay its build in time, with one unit for rounding.
hurdles as (
    select
        *,
        upkeep_cost + build_cost * 12 / payback_limit_months + 1 as hurdle
    from priced
),

-- Sharing a tool helps each sharer alike, so the ones that pay are the best few by saving over hurdle.
pooled as (
    select
        *,
        row_number() over best_first as pool_rank,
        gross * (1 - tool_yearly / greatest(sum(gross) over best_first, 1)) >= hurdle as pays_with_the_better_ones
    from hurdles
    window best_first as (partition by person, tool, tier, early_verdict order by gross / hurdle desc, process_id asc)
),

judged as (
    select
        *,
        case
            when early_verdict is not null then early_verdict
            when pool_rank <= max(pool_rank) filter (pays_with_the_better_ones) over pool then 'automate'
            else 'redesign'
        end as verdict,
        case
            when automatable_pct >= 80 then 5
            when automatable_pct > 60 then 4
            when automatable_pct >= 40 then 3
            when automatable_pct > 20 then 2
            else 1
        end as automatability
    from pooled
    window pool as (partition by person, tool, tier, early_verdict)
),

shared as (
    select
        *,
        coalesce(sum(gross) filter (verdict = 'automate') over (partition by person, tool, tier), 0)
        + if(verdict = 'automate', 0, gross) as pool_gross
    from judged
)

select
    person,
    process_id,
    verdict,
    decided_verdict is not null as is_verdict_decided,
    verdict = 'automate' and tier = 'process' as is_counted,
    route,
    tool,
    case verdict when 'automate' then future_state when 'kill' then 'eliminated' else 'no_change' end as future_state,
    automatable_pct_low,
    automatable_pct,
    automatable_pct_high,
    automatability,
    row_number() over (
        partition by person
        order by
            verdict = 'automate' desc, annual_hours * automatability desc,
            list_position(['Easy', 'Med', 'Hard'], difficulty) asc, process_id asc
    ) as priority_rank,
    build_hours,
    build_cost,
    upkeep_cost,
    tool_yearly,
    pool_gross,
    whole(tool_yearly * if(pool_gross > 0, gross / pool_gross, 1)) as tool_cost
from shared
order by person, priority_rank
