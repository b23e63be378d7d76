-- One row is a system, and whether the baseline has it.
select
    s.status,
    b.app is not null as is_in_baseline
from systems as s
left join baseline as b on s.person = b.person and s.system = b.app
