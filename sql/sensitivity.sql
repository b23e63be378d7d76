-- One row is the busiest day read again with another gap threshold. A shift of over 25% in the number of processes or
-- in their time makes the result sensitive to the threshold.
with compared as (
    select
        t.person,
        t.gap_minutes,
        t.process_count,
        t.run_count,
        round(t.seconds / 60) as minutes,
        t.gap_minutes = g.gap_minutes as is_in_use,
        pct_of(abs(t.process_count - u.process_count), greatest(u.process_count, 1)) as process_shift_pct,
        pct_of(abs(t.seconds - u.seconds), greatest(u.seconds, 1)) as time_shift_pct
    from gap_trials as t
    inner join gap_choice as g on t.person = g.person
    inner join gap_trials as u on t.person = u.person and g.gap_minutes = u.gap_minutes
)

select distinct
    person,
    gap_minutes,
    is_in_use,
    process_count,
    run_count,
    minutes,
    process_shift_pct,
    time_shift_pct,
    greatest(process_shift_pct, time_shift_pct) > 25 as is_sensitive
from compared
order by person, gap_minutes
