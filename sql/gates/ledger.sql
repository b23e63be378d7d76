-- One row is a person of the team, with their report.
select
    l.file_name,
    coalesce(l.report, '') as report
from team as t
left join ledger as l on t.member = l.person
where t.level = 'person'
