-- One row is a person's activity rows, beside the rows that their sessions hold.
with activity as (
    select
        a.person,
        count(distinct a.row_no) as row_count,
        count(l.row_no) as label_count
    from clean_activities as a
    left join row_labels as l on a.person = l.person and a.row_no = l.row_no
    group by a.person
)

select
    a.row_count,
    a.label_count,
    coalesce(sum(s.row_count), 0)::bigint as session_row_count,
    count(s.session_no) filter (s.has_hint is null) as unrecorded_hint_count
from activity as a
left join sessions as s on a.person = s.person
group by a.person, a.row_count, a.label_count
