-- One row is a person's app, with its rows that overlap an earlier one or are marked as noise.
with ordered as (
    select
        person,
        row_no,
        app,
        ended_ms < started_ms
        or started_ms < lag(ended_ms) over (partition by person order by row_no) as is_overlapping
    from clean_activities
)

select
    o.app,
    count(*) filter (o.is_overlapping) as overlap_count,
    count(n.row_no) as noise_count
from ordered as o
left join noise_rows as n on o.person = n.person and o.row_no = n.row_no
group by o.person, o.app
