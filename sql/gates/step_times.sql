-- One row is a listed process's time per run, beside the sum of its steps.
select
    w.per_run_min,
    coalesce(sum(t.time_min), 0) as step_min
from workload as w
left join step_times as t on w.person = t.person and w.process_id = t.process_id
group by w.person, w.process_id, w.per_run_min
