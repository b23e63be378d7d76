-- One row is a person's line in the workbook: their rate, and the result that each total must come to.
select
    t.person,
    b.hourly_rate,
    b.hours_per_year,
    t.hours_low,
    t.hours,
    t.hours_high,
    t.net_low,
    t.net,
    t.net_high,
    t.net as reported_net,
    t.capacity_pct,
    t.build_cost
from totals as t
inner join cost_basis as b on t.person = b.person
order by t.person
