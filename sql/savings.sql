-- One row is what automating a selected process would save in a year, as low, base and high, whatever its verdict.
-- Hours freed = minutes a run x runs a year / 60 x automatable share. Net = hours x rate, less tool share and upkeep.
with stepped as (
    select
        s.person,
        s.process_id,
        round(sum(s.minutes_after), 2) as minutes_after,
        round(coalesce(sum(s.time_min) filter (s.is_redesigned), 0), 2) as redesigned_min,
        -- A step that is stopped goes altogether. A change of habit is assumed to trim a tenth to three tenths.
        if(bool_or(s.is_redesigned and s.may_stop), 100, 10) as trimmed_pct_low,
        if(bool_or(s.is_redesigned and s.may_stop), 100, 20) as trimmed_pct,
        if(bool_or(s.is_redesigned and s.may_stop), 100, 30) as trimmed_pct_high
    from steps as s
    group by s.person, s.process_id
),

freed as (
    select
        a.person,
        a.process_id,
        a.is_counted,
        a.share_source,
        a.is_quoted,
        a.automatable_pct,
        a.build_cost_low,
        a.build_cost,
        a.build_cost_high,
        a.payback_months as build_payback_months,
        w.per_run_min,
        w.runs_per_year,
        w.confidence,
        b.hourly_rate,
        b.rate_source,
        b.payback_limit_months,
        s.minutes_after,
        s.redesigned_min,
        s.trimmed_pct,
        a.tool_cost + a.upkeep_cost as running_cost,
        hours_freed(w.per_run_min_low, w.runs_per_year_low, a.automatable_pct_low) as hours_low,
        hours_freed(w.per_run_min, w.runs_per_year, a.automatable_pct) as hours,
        hours_freed(w.per_run_min_high, w.runs_per_year_high, a.automatable_pct_high) as hours_high,
        hours_freed(s.redesigned_min, w.runs_per_year_low, s.trimmed_pct_low) as redesign_hours_low,
        hours_freed(s.redesigned_min, w.runs_per_year, s.trimmed_pct) as redesign_hours,
        hours_freed(s.redesigned_min, w.runs_per_year_high, s.trimmed_pct_high) as redesign_hours_high
    from automation as a
    inner join workload as w on a.person = w.person and a.process_id = w.process_id
    inner join stepped as s on a.person = s.person and a.process_id = s.process_id
    inner join cost_basis as b on a.person = b.person
),

priced as (
    select
        *,
        whole(hours_low * hourly_rate) as gross_low,
        whole(hours * hourly_rate) as gross,
        whole(hours_high * hourly_rate) as gross_high
    from freed
),

netted as (  -- noqa: ST03
    select
        *,
        gross_low - running_cost as net_low,
        gross - running_cost as net,
        gross_high - running_cost as net_high,
        -- The money is never surer than the count, and stays Low until a rate and a real cost or share are known.
        least(
            list_position(['Low', 'Medium', 'High'], confidence),
            if(rate_source = 'placeholder', 1, 1 + is_quoted::bigint + (share_source = 'pilot')::bigint)
        ) as money_grade
    from priced
),

returns as (
    select * from with_returns(netted)
)

select
    * exclude (
        share_source, is_quoted, confidence, rate_source, payback_limit_months, money_grade, payback_months,
        build_payback_months
    ),
    -- Rounding a person's part of a shared build must not give them a payback of their own.
    build_payback_months as payback_months,
    whole(per_run_min * runs_per_year * automatable_pct / 6000 * hourly_rate) as gross_before_rounding_hours,
    (['Low', 'Medium', 'High'])[money_grade] as money_confidence,
    if(is_counted, row_number() over quickest_first, null) as build_rank,
    if(is_counted, sum(build_cost) over quickest_first, null) as cumulative_build_cost,
    if(is_counted, sum(net) over quickest_first, null) as cumulative_net,
    whole(redesign_hours_low * hourly_rate) as redesign_value_low,
    whole(redesign_hours * hourly_rate) as redesign_value,
    whole(redesign_hours_high * hourly_rate) as redesign_value_high
from returns
window quickest_first as (partition by person, is_counted order by build_payback_months asc nulls last, process_id asc)
order by person, process_id
