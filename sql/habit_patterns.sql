-- One row is a repeated request or series of requests, counted within the conversations in scope and given five scores
-- from 0 to 10. Complexity and error reduction are estimates from wording; time is null where nothing measured it.
with scope as (
    select
        count(*) as scope_count,
        count(c.day) as dated_count,
        round(greatest(max(c.last_day) - min(c.day) + 1, 7) / 30.3, 2) as months
    from habit_conversations as c
),

inside as (
    select
        o.*,
        c.domain,
        count(*) over (partition by o.habit_id, c.domain) as domain_count
    from habit_occurrences as o
    inner join habit_conversations as c on o.session_no = c.session_no
    inner join habit_forms as f on o.habit_id = f.habit_id
    where f.kind in ('request', 'conversation')
),

counted as (
    select
        i.habit_id,
        count(*) as instance_count,
        count(i.day) as dated_count,
        count(distinct i.session_no) as conversation_count,
        count(*) filter (i.is_corrected) as corrected_count,
        min(i.day) as first_seen,
        max(i.day) as last_seen,
        round(avg(i.similarity::decimal(7, 6)), 2) as consistency,
        first(i.domain order by i.domain_count desc, i.domain asc) as domain
    from inside as i
    group by i.habit_id
    having count(*) >= 2
),

measured as (
    select
        c.*,
        f.person,
        f.complexity,
        s.minutes,
        s.minutes_basis,
        p.scope_count,
        p.months,
        pct_of(c.conversation_count, p.scope_count) as share_pct,
        if(c.dated_count >= 3, round(s.minutes * c.dated_count / p.months, 1), null) as minutes_per_month
    from counted as c
    cross join scope as p
    inner join habit_forms as f on c.habit_id = f.habit_id
    inner join habit_scores as s on c.habit_id = s.habit_id
),

-- The linter takes a lambda's parameter for a column.
-- noqa: disable=RF03
-- Each list holds the lower limits of scores 1 to 10. Where there are two, the better reading counts.
scored as (
    select
        m.*,
        greatest(
            len(list_filter([1, 2, 2, 3, 4, 5, 7, 10, 15, 20], lambda x: m.instance_count >= x)),
            len(list_filter([1.5, 3, 4, 5, 6.5, 8, 11.5, 15, 20, 25], lambda x: m.share_pct >= x))
        ) as frequency_score,
        len(
            list_filter([0.15, 0.3, 0.38, 0.45, 0.53, 0.6, 0.68, 0.75, 0.83, 0.9], lambda x: m.consistency >= x)
        ) as consistency_score,
        least(m.complexity, 10) as complexity_score,
        if(m.minutes is null, null, greatest(
            len(list_filter([1, 2, 3.5, 5, 10, 15, 22.5, 30, 45, 60], lambda x: m.minutes >= x)),
            len(list_filter([15, 30, 45, 60, 90, 120, 210, 300, 450, 600], lambda x: m.minutes_per_month >= x))
        )) as time_score,
        round(10 * m.corrected_count / m.instance_count)::int as error_score
    from measured as m
),

-- noqa: enable=RF03

totalled as (
    select
        s.*,
        round(
            5 * (
                w.frequency * s.frequency_score + w.consistency * s.consistency_score
                + w.complexity * s.complexity_score + w.time_savings * coalesce(s.time_score, 0)
                + w.error_reduction * s.error_score
            ) / (w.frequency + w.consistency + w.complexity + w.time_savings + w.error_reduction),
            1
        ) as total_score,
        round((s.complexity_score + coalesce(s.time_score, 0) + s.error_score) / 3, 1) as impact_score
    from scored as s
    cross join habit_weights as w
)

select
    t.person,
    t.habit_id,
    t.domain,
    t.instance_count,
    t.conversation_count,
    t.scope_count,
    t.share_pct,
    t.corrected_count,
    t.first_seen,
    t.last_seen,
    t.consistency,
    t.minutes,
    t.minutes_basis,
    t.months,
    t.minutes_per_month,
    t.frequency_score,
    t.consistency_score,
    t.complexity_score,
    t.time_score,
    t.error_score,
    t.impact_score,
    t.total_score,
    case
        when t.total_score >= 40 then 'critical'
        when t.total_score >= 30 then 'high'
        when t.total_score >= 20 then 'medium'
        when t.total_score >= 10 then 'low'
        else 'not viable'
    end as priority,
    t.instance_count > 3 or (t.instance_count = 3 and t.share_pct > 5) as is_significant,
    t.consistency >= 0.7 as is_consistent,
    t.minutes_per_month > 30 as saves_enough
from totalled as t
where t.scope_count >= 10
order by t.total_score desc, t.instance_count desc, t.habit_id asc
