-- One row is a person of the team, and whether their report ends with their ledger.
-- `team` lists everyone, and `drafts` narrows it to the people whose reports are being checked.
select
    l.file_name,
    coalesce(ends_with(l.report, d.ledger || chr(10) || '```' || chr(10)), false) as ends_with_ledger
from team as t
inner join drafts as d on t.member = d.person
left join ledger as l on t.member = l.person
where t.level = 'person'
