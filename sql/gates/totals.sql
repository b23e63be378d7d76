-- One row is a person's headline, beside the sum of its parts.
select
    t.*,
    v.is_sample,
    (
        select coalesce(sum(s.hours), 0) from savings as s
        where s.person = t.person and s.is_counted
    ) as added_hours,
    (
        select coalesce(sum(s.net), 0) from savings as s
        where s.person = t.person and s.is_counted
    ) as added_net
from totals as t
inner join coverage as v on t.person = v.person
