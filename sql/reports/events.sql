-- One row is one person's stay on a step: a run's consecutive rows there. It is an export, not an asset.
-- Runs are named as in assignments.sql. Every time has one pattern, with milliseconds and an offset.
with people as (
    select
        person,
        if(count(*) over () > 1, '-' || row_number() over (order by role), '') as suffix
    from cost_basis
),

arrivals as (
    select
        r.*,
        p.suffix,
        r.step_no <> lag(r.step_no, 1, 0) over (partition by r.case_no order by r.row_no) as is_arrival
    from process_rows as r
    inner join people as p on r.person = p.person
    where r.person = getvariable('person')
),

stays as (
    select
        *,
        count(*) filter (is_arrival) over (partition by case_no order by row_no) as stay_no,
        min(row_no) over (partition by case_no) as first_row_no
    from arrivals
)

select
    process_id,
    case_id || suffix as case_id,
    if(is_clean, 'clean', 'possible') as match,
    step_no,
    strftime(epoch_ms(min(started_ms)), '%Y-%m-%dT%H:%M:%S.%g+00:00') as started_at,
    strftime(epoch_ms(max(started_ms + duration_ms)), '%Y-%m-%dT%H:%M:%S.%g+00:00') as ended_at,
    sum(duration_ms) / 1000 as active_seconds,
    min_by(activity_id, row_no) as row_id
from stays
group by first_row_no, stay_no, process_id, case_id, suffix, is_clean, step_no
order by first_row_no, stay_no
