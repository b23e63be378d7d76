-- One row is a process whose automation went live: its time before that date and from it on, each scaled to a year by
-- the working days captured on that side. A side with no working day gives no figure. It feeds changes.md.
with sides as (
    select
        d.person,
        d.process_id,
        d.live_since,
        b.days_per_year,
        len(list_filter(v.working_dates, lambda day: day < d.live_since)) as days_before,
        len(list_filter(v.working_dates, lambda day: day >= d.live_since)) as days_after
    from live_dates as d
    inner join coverage as v on d.person = v.person
    inner join cost_basis as b on d.person = b.person
),

measured as (
    select
        s.person,
        s.process_id,
        s.live_since,
        s.days_before,
        s.days_after,
        count(distinct r.case_no) filter (r.day < s.live_since) as runs_before,
        count(distinct r.case_no) filter (r.day >= s.live_since) as runs_after,
        round(
            coalesce(sum(r.duration_ms) filter (r.day < s.live_since), 0) / 3600000
            * s.days_per_year / nullif(s.days_before, 0),
            1
        ) as yearly_hours_before,
        round(
            coalesce(sum(r.duration_ms) filter (r.day >= s.live_since), 0) / 3600000
            * s.days_per_year / nullif(s.days_after, 0),
            1
        ) as yearly_hours_after
    from sides as s
    left join process_rows as r on s.person = r.person and s.process_id = r.process_id
    group by s.person, s.process_id, s.live_since, s.days_before, s.days_after, s.days_per_year
)

select
    *,
    round(yearly_hours_before - yearly_hours_after, 1) as yearly_hours_freed
from measured
order by person, live_since, process_id
