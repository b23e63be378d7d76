-- One row is a line of the team roll-up: a process, a person, a role or the total, as `level` says.
-- Every line sums the people's own ledgers, each at their own rate; currencies are never added together.
-- A process that several people do is built once, at the highest of their build costs, in the currency of the person
-- for whom it frees most hours.
with builders as (
    select
        p.group_no,
        first(b.currency order by s.hours desc, b.currency asc) as build_currency
    from team_processes as p
    inner join savings as s on p.member = s.person and p.process_id = s.process_id
    inner join cost_basis as b on p.member = b.person
    where s.is_counted
    group by p.group_no
),

parts as (
    select
        p.group_no,
        g.build_currency,
        p.member,
        p.process_id,
        b.currency,
        w.annual_hours,
        s.* exclude (person, process_id),
        a.verdict = 'redesign' and not a.is_verdict_decided and s.net > 0 as is_short_of_payback
    from team_processes as p
    inner join workload as w on p.member = w.person and p.process_id = w.process_id
    inner join cost_basis as b on p.member = b.person
    left join savings as s on p.member = s.person and p.process_id = s.process_id
    left join automation as a on p.member = a.person and p.process_id = a.process_id
    left join builders as g on p.group_no = g.group_no
    where w.tier = 'process'
),

processes as (
    select
        'process' as level,
        group_no,
        currency,
        first(member order by annual_hours desc, process_id asc, member asc) as member,
        first(process_id order by annual_hours desc, process_id asc, member asc) as process_id,
        count(*) as people_count,
        round(sum(annual_hours), 1) as annual_hours,
        round(coalesce(sum(hours_low) filter (is_counted), 0), 1) as hours_low,
        round(coalesce(sum(hours) filter (is_counted), 0), 1) as hours,
        round(coalesce(sum(hours_high) filter (is_counted), 0), 1) as hours_high,
        coalesce(sum(net_low) filter (is_counted), 0) as net_low,
        coalesce(sum(net) filter (is_counted), 0) as net,
        coalesce(sum(net_high) filter (is_counted), 0) as net_high,
        coalesce(max(build_cost) filter (is_counted and currency = build_currency), 0) as build_cost,
        count(*) filter (is_counted) as automate_count,
        -- With one build for all, work that does not pay back for one person may for several.
        tenths(
            12 * max(build_cost) filter (is_counted or is_short_of_payback)
            / nullif(greatest(sum(net) filter (is_counted or is_short_of_payback), 0), 0)
        ) as pooled_payback_months
    from parts
    group by group_no, currency
),

people as (
    select
        m.member,
        m.function,
        m.headcount,
        b.currency,
        b.hourly_rate,
        t.repetitive_hours,
        t.hours_low,
        t.hours,
        t.hours_high,
        t.net_low,
        t.net,
        t.net_high
    from team_members as m
    inner join totals as t on m.member = t.person
    inner join cost_basis as b on m.member = b.person
),

subtotals as (
    select
        case when member is not null then 'person' when function is not null then 'role' else 'total' end as level,
        currency,
        function,
        member,
        count(*) as people_count,
        if(min(hourly_rate) = max(hourly_rate), min(hourly_rate), null) as hourly_rate,
        round(sum(repetitive_hours), 1) as annual_hours,
        round(sum(hours_low), 1) as hours_low,
        round(sum(hours), 1) as hours,
        round(sum(hours_high), 1) as hours_high,
        sum(net_low) as net_low,
        sum(net) as net,
        sum(net_high) as net_high,
        min(headcount) as headcount
    from people
    group by rollup (currency, function, member)
    having currency is not null
),

lines as (
    select * from processes
    union all by name
    select * from subtotals
)

select
    '' as person,
    level,
    currency,
    function,
    member,
    process_id,
    group_no,
    people_count,
    hourly_rate,
    annual_hours,
    hours_low,
    hours,
    hours_high,
    net_low,
    net,
    net_high,
    automate_count,
    if(level = 'total', coalesce(sum(build_cost) over (partition by currency), 0), build_cost) as build_cost,
    pooled_payback_months,
    if(level = 'total', headcount, null) as headcount,
    if(
        level = 'total', whole(net * headcount / sum(people_count) filter (level = 'total') over ()), null
    ) as extrapolated_net
from lines
order by currency asc, level asc, net desc, annual_hours desc, function asc, process_id asc, member asc
