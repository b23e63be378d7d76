-- One row is a person's headline: the sum over detailed, confirmed processes with the verdict automate.
-- Overall confidence is the median grade of the confirmed processes. It is Low for a sample, with sampled days, or
-- with under five working days. Confidence in the money is that of the least sure process in the headline.
with confirmed as (
    select
        w.*,
        v.active_ms
    from workload as w
    inner join coverage as v on w.person = v.person
    where w.tier = 'process'
),

repetitive as (
    select
        person,
        count(*) as process_count,
        round(sum(annual_hours_low), 1) as hours_low,
        round(sum(annual_hours), 1) as hours,
        round(sum(annual_hours_high), 1) as hours_high,
        pct_of(sum(duration_ms), any_value(active_ms)) as observed_pct,
        quantile_disc(list_position(['Low', 'Medium', 'High'], confidence), 0.5) as median_grade
    from confirmed
    group by person
),

saved as (
    select
        s.person,
        count(*) as automate_count,
        round(sum(s.hours_low), 1) as hours_low,
        round(sum(s.hours), 1) as hours,
        round(sum(s.hours_high), 1) as hours_high,
        sum(s.net_low) as net_low,
        sum(s.net) as net,
        sum(s.net_high) as net_high,
        sum(s.build_cost_low) as build_cost_low,
        sum(s.build_cost) as build_cost,
        sum(s.build_cost_high) as build_cost_high,
        min(list_position(['Low', 'Medium', 'High'], s.money_confidence)) as money_grade,
        -- The share's own range is taken at the base workload, so that it shows doubt about the share alone.
        round(sum(hours_freed(s.per_run_min, s.runs_per_year, a.automatable_pct_low)), 1) as hours_at_low_share,
        round(sum(hours_freed(s.per_run_min, s.runs_per_year, a.automatable_pct_high)), 1) as hours_at_high_share
    from savings as s
    inner join automation as a on s.person = a.person and s.process_id = a.process_id
    where s.is_counted
    group by s.person
),

stoppable as (
    select
        s.person,
        round(sum(s.stop_hours) filter (s.outcome = 'proposed_to_stop'), 1) as proposed_stop_hours,
        sum(s.stop_value) filter (s.outcome = 'proposed_to_stop') as proposed_stop_value,
        round(sum(s.stop_hours) filter (s.outcome = 'stopped'), 1) as accepted_stop_hours,
        sum(s.stop_value) filter (s.outcome = 'stopped') as accepted_stop_value
    from steps as s
    inner join confirmed as c on s.person = c.person and s.process_id = c.process_id
    group by s.person
),

joined as (  -- noqa: ST03
    select
        b.person,
        b.weeks_per_year,
        b.hours_per_year,
        b.headcount,
        b.payback_limit_months,
        v.is_sample or v.sampled_day_count > 0 or v.has_large_loss or v.working_days < 5 as is_incomplete,
        r.median_grade,
        s.hours_at_low_share,
        s.hours_at_high_share,
        coalesce(r.process_count, 0) as process_count,
        coalesce(r.observed_pct, 0) as observed_pct,
        coalesce(r.hours_low, 0) as repetitive_hours_low,
        coalesce(r.hours, 0) as repetitive_hours,
        coalesce(r.hours_high, 0) as repetitive_hours_high,
        coalesce(s.automate_count, 0) as automate_count,
        coalesce(s.hours_low, 0) as hours_low,
        coalesce(s.hours, 0) as hours,
        coalesce(s.hours_high, 0) as hours_high,
        coalesce(s.net_low, 0) as net_low,
        coalesce(s.net, 0) as net,
        coalesce(s.net_high, 0) as net_high,
        coalesce(s.build_cost_low, 0) as build_cost_low,
        coalesce(s.build_cost, 0) as build_cost,
        coalesce(s.build_cost_high, 0) as build_cost_high,
        coalesce(s.money_grade, 1) as money_grade,
        coalesce(p.proposed_stop_hours, 0) as proposed_stop_hours,
        coalesce(p.proposed_stop_value, 0) as proposed_stop_value,
        coalesce(p.accepted_stop_hours, 0) as accepted_stop_hours,
        coalesce(p.accepted_stop_value, 0) as accepted_stop_value
    from cost_basis as b
    inner join coverage as v on b.person = v.person
    left join repetitive as r on b.person = r.person
    left join saved as s on b.person = s.person
    left join stoppable as p on b.person = p.person
),

returns as (
    select * from with_returns(joined)
)

select
    * exclude (
        weeks_per_year, hours_per_year, headcount, payback_limit_months, is_incomplete, median_grade, money_grade,
        hours_at_low_share, hours_at_high_share, repetitive_hours_low, repetitive_hours_high
    ),
    tenths(repetitive_hours_low / weeks_per_year) as weekly_hours_low,
    tenths(repetitive_hours / weeks_per_year) as weekly_hours,
    tenths(repetitive_hours_high / weeks_per_year) as weekly_hours_high,
    pct_of(hours_at_low_share, repetitive_hours) as automatable_pct_low,
    pct_of(hours, repetitive_hours) as automatable_pct,
    pct_of(hours_at_high_share, repetitive_hours) as automatable_pct_high,
    pct_of(hours_low, hours_per_year) as capacity_pct_low,
    pct_of(hours, hours_per_year) as capacity_pct,
    pct_of(hours_high, hours_per_year) as capacity_pct_high,
    round(hours_low / hours_per_year, 2) as fte_low,
    round(hours / hours_per_year, 2) as fte,
    round(hours_high / hours_per_year, 2) as fte_high,
    net * headcount as extrapolated_net,
    if(is_incomplete, 'Low', (['Low', 'Medium', 'High'])[money_grade]) as money_confidence,
    if(is_incomplete or median_grade is null, 'Low', (['Low', 'Medium', 'High'])[median_grade]) as confidence
from returns
order by person
