-- One row is a habit with its frequency, minutes, variance and score. A figure that the history cannot give and nobody
-- supplied is null, and so is all that would be built on it. Inputs are rounded before they are multiplied.
with periods as (
    select
        e.source,
        min(e.day) as first_day,
        max(e.day) as last_day
    from habit_events as e
    group by e.source
),

-- The period watched is that of the kinds of history in which the habit was seen, not just the habit's own span.
counted as (
    select
        o.habit_id,
        count(*) as occurrence_count,
        count(o.day) as dated_count,
        count(o.seconds) as timed_count,
        count(distinct o.session_no) as session_count,
        count(distinct o.day) as day_count,
        min(o.day) as first_seen,
        max(o.day) as last_seen,
        min(p.first_day) filter (o.day is not null) as period_start,
        max(p.last_day) filter (o.day is not null) as period_end,
        median(o.seconds) as median_seconds,
        round(avg(o.similarity::decimal(7, 6)), 2) as consistency
    from habit_occurrences as o
    inner join periods as p on o.source = p.source
    group by o.habit_id
),

-- A period under a week counts as a week, so that one busy afternoon is not multiplied up.
measured as (
    select
        c.*,
        round(greatest(c.period_end - c.period_start + 1, 7) / 7, 2) as weeks,
        if(c.dated_count >= 3, greatest(round(c.dated_count / weeks, 2), 0.01), null) as measured_freq,
        if(
            c.timed_count >= 2 and c.timed_count * 2 >= c.dated_count,
            greatest(round(c.median_seconds / 60, 2), 0.01),
            null
        ) as measured_minutes
    from counted as c
),

valued as (
    select
        m.*,
        f.person,
        f.kind,
        f.kind <> 'conversation' and not f.is_scheduled as is_candidate,
        coalesce(m.measured_freq, s.per_week) as freq,
        coalesce(m.measured_minutes, s.minutes_each) as minutes,
        if(m.measured_freq is not null, 'measured', if(freq is null, 'unknown', 'supplied')) as freq_basis,
        if(m.measured_minutes is not null, 'measured', if(minutes is null, 'unknown', 'supplied')) as minutes_basis,
        case
            when m.consistency >= 0.9 then 1
            when m.consistency >= 0.75 then 2
            when m.consistency >= 0.6 then 3
            when m.consistency >= 0.45 then 4
            else 5
        end as variance,
        round(freq * minutes * 4.33, 2) as weekly_value,
        round(weekly_value / variance ** 1.5, 2) as score
    from measured as m
    inner join habit_forms as f on m.habit_id = f.habit_id
    left join habit_supplied as s on m.habit_id = s.habit_id
)

select
    v.person,
    v.habit_id,
    v.kind,
    v.is_candidate,
    if(v.is_candidate, row_number() over (
        partition by v.is_candidate
        order by v.score desc nulls last, v.occurrence_count / v.variance ** 1.5 desc, v.habit_id asc
    ), null) as rank,
    v.occurrence_count,
    v.dated_count,
    v.timed_count,
    v.session_count,
    v.day_count,
    v.first_seen,
    v.last_seen,
    v.period_start,
    v.period_end,
    if(v.dated_count > 0, v.weeks, null) as weeks,
    v.freq,
    v.freq_basis,
    v.median_seconds,
    v.minutes,
    v.minutes_basis,
    v.consistency,
    v.variance,
    v.weekly_value,
    v.score
from valued as v
order by rank asc nulls last, v.habit_id asc
