-- One row is a habit's pattern in time: whether it keeps to a day, week, month or quarter, and whether it is growing.
-- The trend sets the later half of the period watched against the earlier half.
with days as (
    select distinct
        o.habit_id,
        o.day
    from habit_occurrences as o
    where o.day is not null
),

gaps as (
    select
        d.habit_id,
        d.day,
        d.day - lag(d.day) over (partition by d.habit_id order by d.day) as gap_days
    from days as d
),

cadences as (
    select
        g.habit_id,
        case
            when count(*) < 3 then null
            when count(*) >= 5 and avg((g.gap_days = 1 or (g.gap_days = 3 and isodow(g.day) = 1))::int) >= 0.8
                then 'daily'
            when avg((g.gap_days between 6 and 8)::int) >= 0.7 then 'weekly'
            when avg((g.gap_days between 26 and 35)::int) >= 0.7 then 'monthly'
            when avg((g.gap_days between 84 and 98)::int) >= 0.7 then 'quarterly'
        end as cadence,
        if(cadence = 'weekly' and count(distinct isodow(g.day)) = 1, min(dayname(g.day)), null) as weekday
    from gaps as g
    group by g.habit_id
),

halves as (
    select
        s.person,
        s.habit_id,
        s.period_end - s.period_start + 1 as period_days,
        count(*) filter (o.day - s.period_start < s.period_end - o.day) as earlier_count,
        count(*) filter (o.day - s.period_start > s.period_end - o.day) as later_count
    from habit_scores as s
    inner join habit_occurrences as o on s.habit_id = o.habit_id
    group by s.person, s.habit_id, s.period_start, s.period_end
)

select
    h.person,
    h.habit_id,
    c.cadence,
    c.weekday,
    h.earlier_count,
    h.later_count,
    case
        when h.period_days is null or h.period_days < 14 or h.earlier_count + h.later_count < 4 then 'unknown'
        when h.later_count >= greatest(2 * h.earlier_count, h.earlier_count + 3) then 'emerging'
        when h.earlier_count >= greatest(2 * h.later_count, h.later_count + 3) then 'declining'
        else 'stable'
    end as trend
from halves as h
left join cadences as c on h.habit_id = c.habit_id
order by h.habit_id
