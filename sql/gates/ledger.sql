-- One row is a person of the team, with their report.
-- `team` lists everyone, and `totals` narrows it to the people whose reports are being checked.
select
    l.file_name,
    coalesce(l.report, '') as report
from team as t
inner join totals as own on t.member = own.person
left join ledger as l on t.member = l.person
where t.level = 'person'
