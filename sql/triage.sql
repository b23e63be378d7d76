-- One row is a listed process or candidate, with its provisional worth and whether it is selected for detail.
-- The automatable share is the time of the mechanical steps that the route takes over, less what checking them will
-- still take. Judgment work is capped at 60% unless it is shown to be templated.
-- Provisional savings are net of upkeep, but not yet of tool costs.
-- Unless the operator selects, the confirmed processes that save most are selected. So is one given a verdict.
with shares as (
    select
        t.person,
        t.process_id,
        round(coalesce(sum(t.time_min) filter (s.is_automatable and s.is_removed), 0), 2) as automatable_min
    from step_times as t
    inner join step_profiles as s on t.person = s.person and t.process_id = s.process_id and t.step_no = s.step_no
    group by t.person, t.process_id
),

capped as (
    select
        w.*,
        p.* exclude (person, process_id),
        s.automatable_min,
        round(100 * s.automatable_min / greatest(w.per_run_min, 0.01), 6) as mechanical_pct,
        if(p.category in ('Content Generation', 'Research & Synthesis') and not p.is_boilerplate, 60, 100) as cap_pct
    from workload as w
    inner join profiles as p on w.person = p.person and w.process_id = p.process_id
    inner join shares as s on w.person = s.person and w.process_id = s.process_id
),

fractions as (
    select
        c.*,
        b.hourly_rate,
        b.hours_per_year,
        b.detail_limit,
        d.is_selected as decided_selection,
        d.verdict as decided_verdict,
        least(whole(c.mechanical_pct * o.removal_low), c.cap_pct) as automatable_pct_low,
        least(whole(c.mechanical_pct * o.removal_base), c.cap_pct) as automatable_pct,
        least(whole(c.mechanical_pct * o.removal_high), c.cap_pct) as automatable_pct_high,
        whole(o.upkeep_hours_per_year * b.hourly_rate) as upkeep_cost
    from capped as c
    inner join proposals as o on c.person = o.person and c.process_id = o.process_id
    inner join process_decisions as d on c.person = d.person and c.process_id = d.process_id
    inner join cost_basis as b on c.person = b.person
),

freed as (
    select
        *,
        hours_freed(per_run_min_low, runs_per_year_low, automatable_pct_low) as freed_low,
        hours_freed(per_run_min, runs_per_year, automatable_pct) as freed,
        hours_freed(per_run_min_high, runs_per_year_high, automatable_pct_high) as freed_high,
        tier = 'process' and per_run_min > 0 and decided_selection is null as is_eligible
    from fractions
)

select
    person,
    process_id,
    row_number() over (
        partition by person order by tier desc, annual_hours desc, clean_count desc, process_id asc
    ) as list_rank,
    name,
    what_it_is,
    category,
    tier,
    confidence,
    clean_count,
    possible_count,
    annual_hours,
    automatable_min,
    cap_pct,
    automatable_pct_low,
    automatable_pct,
    automatable_pct_high,
    difficulty,
    upkeep_cost,
    pct_of(freed, hours_per_year) as capacity_pct,
    whole(freed_low * hourly_rate) - upkeep_cost as net_low,
    whole(freed * hourly_rate) - upkeep_cost as net,
    whole(freed_high * hourly_rate) - upkeep_cost as net_high,
    case
        when per_run_min = 0 then false
        when decided_selection is not null then decided_selection
        when decided_verdict is not null then true
        when bool_or(decided_selection) over (partition by person) then false
        else
            is_eligible and row_number() over (
                partition by person, is_eligible order by freed * hourly_rate - upkeep_cost desc, process_id asc
            ) <= detail_limit
    end as is_selected
from freed
order by person, list_rank
