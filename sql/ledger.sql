-- One row is a person's report, reviewed and ready to be written: the narrative, with the JSON ledger at its end.
select
    d.person,
    d.role,
    d.file_name,
    d.summary,
    d.report
from drafts as d
where
    not exists (
        select 1 from review as r
        where r.person = d.person and not r.is_passed
    )
order by d.file_name
