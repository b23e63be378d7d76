-- One row is a selected process's plan, beside the automatable share worked out again from its steps.
with rederived as (
    select
        person,
        process_id,
        100 * coalesce(sum(time_min) filter (is_removed), 0) / sum(time_min) as mechanical_pct
    from steps
    group by person, process_id
)

select
    a.verdict,
    a.future_state,
    a.automatable_pct,
    a.automatable_pct_high,
    t.category,
    p.is_boilerplate,
    p.work_nature,
    r.mechanical_pct * o.removal_base as rederived_pct,
    exists(
        select 1 from connector_checks as c
        where c.person = a.person and c.write
    ) as has_verified_write
from automation as a
inner join rederived as r on a.person = r.person and a.process_id = r.process_id
inner join triage as t on a.person = t.person and a.process_id = t.process_id
inner join profiles as p on a.person = p.person and a.process_id = p.process_id
inner join proposals as o on a.person = o.person and a.process_id = o.process_id
