-- One row is a step of a listed process, detailed or not, for the exports. Its words have not been redacted.
select
    t.person,
    t.process_id,
    t.step_no,
    p.action,
    t.app,
    t.time_min,
    t.is_on_path,
    t.runs_seen,
    p.runs_without,
    t.revisits
from step_times as t
inner join step_profiles as p on t.person = p.person and t.process_id = p.process_id and t.step_no = p.step_no
order by t.person, t.process_id, t.step_no
