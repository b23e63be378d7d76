-- One row sets the events that were stored beside the number that the readers reported.
select
    (
        select r.entry_count from habit_reading as r
        where r.reason = 'kept'
    ) as read_count,
    count(*) as row_count,
    count(distinct e.event_no) as distinct_count,
    count(*) filter (e.file = '' or e.line < 1) as unplaced_count,
    count(*) filter (year(e.day) < 1989 or e.seconds <= 0) as impossible_time_count
from habit_events as e
