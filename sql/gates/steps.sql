-- One row is a selected process's time per run, beside its steps and the fewest rows that one of them cites.
select
    w.per_run_min,
    coalesce(sum(s.time_min), 0) as step_min,
    coalesce(min(len(s.evidence)), 0) as fewest_cited
from triage as t
inner join workload as w on t.person = w.person and t.process_id = w.process_id
left join steps as s on t.person = s.person and t.process_id = s.process_id
where t.is_selected
group by t.person, t.process_id, w.per_run_min
