-- One row is a check of a person's drafted report: its figures against the tables, and the privacy scan of its text.
with drafted as (
    select
        d.*,
        t.hours,
        t.net,
        (d.ledger ->> '$.exec_rollup.hours_saved_per_year.base')::double as drafted_hours,
        (d.ledger ->> '$.exec_rollup.dollars_saved_per_year_net.base')::double as drafted_net,
        json_array_length(d.ledger, '$.processes') as drafted_process_count,
        (
            select count(*) from triage as g
            where g.person = d.person
        ) as process_count
    from drafts as d
    inner join totals as t on d.person = t.person
)

select
    person,
    unnest(['privacy_scan', 'headline_matches_tables', 'every_process_listed']) as check_name,
    unnest([
        privacy_finding_count = 0,
        drafted_hours = hours and drafted_net = net,
        drafted_process_count = process_count
    ]) as is_passed
from drafted
order by person, check_name
