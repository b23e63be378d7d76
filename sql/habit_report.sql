-- One row is a file of the habits report, with the number of personal details that a scan of its finished text found.
select
    d.person,
    d.path,
    d.text,
    d.finding_count,
    d.is_unproven
from habit_drafts as d
order by d.path
