-- One row is a line of the team roll-up: a process, person, role, department, total or app, as `level` says.
-- Every line sums the people's own ledgers, each at their own rate; currencies are never added together.
-- People's parts of a shared build add up to one build, so costs are summed like savings.
with parts as (
    select
        g.group_no,
        w.person as member,
        w.process_id,
        b.currency,
        b.payback_limit_months,
        w.annual_hours,
        a.verdict,
        a.is_big_bet,
        a.headcount,
        a.headcount_net,
        a.headcount_payback_months,
        a.pays_at_headcount,
        coalesce(s.is_counted, false) as is_counted,
        coalesce(s.hours, 0) as possible_hours,
        if(s.is_counted, s.hours_low, 0) as hours_low,
        if(s.is_counted, s.hours, 0) as hours,
        if(s.is_counted, s.hours_high, 0) as hours_high,
        if(s.is_counted, s.net_low, 0) as net_low,
        if(s.is_counted, s.net, 0) as net,
        if(s.is_counted, s.net_high, 0) as net_high,
        if(s.is_counted, s.build_cost_low, 0) as build_cost_low,
        if(s.is_counted, s.build_cost, 0) as build_cost,
        if(s.is_counted, s.build_cost_high, 0) as build_cost_high,
        -- The member who speaks for the line: one that it is automated for, and then the one who does most of it.
        row_number() over (
            partition by g.group_no, b.currency
            order by s.is_counted desc nulls last, w.annual_hours desc, b.role asc
        ) = 1 as is_lead
    from process_groups as g
    inner join workload as w on g.person = w.person and g.process_id = w.process_id
    inner join cost_basis as b on g.person = b.person
    left join savings as s on g.person = s.person and g.process_id = s.process_id
    left join automation as a on g.person = a.person and g.process_id = a.process_id
    where w.tier = 'process'
),

people as (
    select
        t.* exclude (person),
        t.repetitive_hours as annual_hours,
        m.member,
        m.function,
        m.department,
        m.headcount,
        b.currency,
        b.hourly_rate,
        b.payback_limit_months,
        b.hours_per_year,
        count(*) over () as observed_count
    from team_members as m
    inner join totals as t on m.member = t.person
    inner join cost_basis as b on m.member = b.person
),

-- A process's line sums its parts, and every other line sums people.
summands as (
    select * from parts
    union all by name
    select * from people
),

sums as (
    select
        case
            when group_no is not null then 'process'
            when grouping(member) = 0 then 'person'
            when grouping(function) = 0 then 'role'
            when grouping(department) = 0 then 'department'
            else 'total'
        end as level,
        currency,
        group_no,
        department,
        function,
        coalesce(member, any_value(member) filter (is_lead)) as member,
        any_value(process_id) filter (is_lead) as process_id,
        any_value(verdict) filter (is_lead) as verdict,
        any_value(is_big_bet) filter (is_lead) as is_big_bet,
        min(headcount) filter (is_lead is not false) as headcount,
        any_value(headcount_net) filter (is_lead) as headcount_net,
        any_value(headcount_payback_months) filter (is_lead) as headcount_payback_months,
        any_value(pays_at_headcount) filter (is_lead) as pays_at_headcount,
        count(*) as people_count,
        sum(is_counted::bigint)::bigint as automate_count,
        if(min(hourly_rate) = max(hourly_rate), min(hourly_rate), null) as hourly_rate,
        min(payback_limit_months) as payback_limit_months,
        whole(100 * sum(possible_hours) / greatest(sum(annual_hours), 0.1)) as automatable_pct,
        round(sum(annual_hours), 1) as annual_hours,
        round(sum(hours_low), 1) as hours_low,
        round(sum(hours), 1) as hours,
        round(sum(hours_high), 1) as hours_high,
        tenths(100 * sum(hours_low) / sum(hours_per_year)) as capacity_pct_low,
        tenths(100 * sum(hours) / sum(hours_per_year)) as capacity_pct,
        tenths(100 * sum(hours_high) / sum(hours_per_year)) as capacity_pct_high,
        sum(net_low) as net_low,
        sum(net) as net,
        sum(net_high) as net_high,
        sum(build_cost_low) as build_cost_low,
        sum(build_cost) as build_cost,
        sum(build_cost_high) as build_cost_high,
        round(sum(proposed_stop_hours), 1) as proposed_stop_hours,
        sum(proposed_stop_value) as proposed_stop_value,
        round(sum(accepted_stop_hours), 1) as accepted_stop_hours,
        sum(accepted_stop_value) as accepted_stop_value,
        whole(sum(net) * min(headcount) / min(observed_count)) as extrapolated_net
    from summands
    group by currency, group_no, grouping sets ((), (department), (function), (member))
    having group_no is null or grouping(department, function, member) = 7
),

apps as (
    select
        'app' as level,
        app,
        round(sum(hours), 1) as app_hours,
        pct_of(sum(hours), sum(sum(hours)) over ()) as app_pct
    from baseline
    group by app
),

lines as (  -- noqa: ST03
    select * from sums
    union all by name
    select * from apps
),

returns as (
    select * from with_returns(lines)
)

select
    '' as person,
    * exclude (payback_limit_months),
    if(automate_count > 0, row_number() over quickest_first, null) as build_rank,
    if(automate_count > 0, sum(build_cost) over quickest_first, null) as cumulative_build_cost,
    if(automate_count > 0, sum(net) over quickest_first, null) as cumulative_net
from returns
window
    quickest_first as (
        partition by currency, automate_count > 0 order by payback_months asc nulls last, process_id asc, group_no asc
    )
order by
    currency asc, level asc, net desc, annual_hours desc, app_hours desc, app asc, department asc, function asc,
    process_id asc, member asc
