-- One row is a person's rows in processes, beside how many different rows those are.
select
    count(*) as row_count,
    count(distinct row_no) as distinct_row_count
from process_rows
group by person
