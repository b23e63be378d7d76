-- One row is a step of a selected process: what is done, in which app, for how long, and whether it is mechanical.
select
    t.person,
    t.process_id,
    t.step_no,
    p.action,
    t.app,
    t.screen,
    p.input,
    p.output,
    t.time_min,
    round(sum(t.time_min) over (partition by t.person, t.process_id, t.app), 2) as app_min,
    t.is_on_path,
    t.runs_seen,
    p.pain,
    p.is_automatable,
    p.is_automatable and p.is_removed as is_removed,
    p.reason,
    t.evidence
from step_times as t
inner join step_profiles as p on t.person = p.person and t.process_id = p.process_id and t.step_no = p.step_no
inner join triage as g on t.person = g.person and t.process_id = g.process_id
where g.is_selected
order by t.person, t.process_id, t.step_no
