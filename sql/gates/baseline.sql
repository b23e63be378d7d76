-- One row is a person's app shares and times, added up, beside their active time.
select
    c.active_ms,
    coalesce(sum(b.duration_ms), 0)::bigint as app_ms,
    coalesce(sum(b.pct), 0) as total_pct
from coverage as c
left join baseline as b on c.person = b.person
group by c.person, c.active_ms
