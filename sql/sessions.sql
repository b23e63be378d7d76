-- One row is a stretch of work on one thing. Rows are joined by a shared ID first, then by topic, then by the order of
-- apps, and only last by the gap between them; `boundary` says which of these began the session.
select
    l.person,
    l.session_no,
    min(a.day) as day,
    min(a.started_ms) as started_ms,
    max(a.ended_ms) as ended_ms,
    sum(a.duration_ms)::bigint as duration_ms,
    count(*) as row_count,
    count(distinct a.app) as app_count,
    min_by(l.boundary, l.row_no) as boundary,
    bool_or(l.hint <> '') as has_hint
from row_labels as l
inner join clean_activities as a on l.person = a.person and l.row_no = a.row_no
group by l.person, l.session_no
order by l.person, l.session_no
