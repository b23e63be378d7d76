-- One row is a detailed process's line in the workbook: its inputs, and the result that each formula must come to.
select
    s.person,
    s.process_id,
    w.tier,
    a.verdict,
    if(s.is_counted, 'yes', 'no') as counted,
    w.per_run_min_low,
    w.per_run_min,
    w.per_run_min_high,
    w.runs_per_year_low,
    w.runs_per_year,
    w.runs_per_year_high,
    a.automatable_pct_low,
    a.automatable_pct,
    a.automatable_pct_high,
    w.per_run_min as reported_min,
    w.runs_per_year as reported_runs,
    a.automatable_pct as reported_pct,
    1 as scale,
    0 as pct_shift,
    a.build_hours,
    o.upkeep_hours_per_year as upkeep_hours,
    a.tool_yearly,
    dense_rank() over (order by s.person, a.tool, w.tier) as pool_no,
    a.pool_gross,
    s.hours_low,
    s.hours,
    s.hours_high,
    s.gross,
    a.tool_cost,
    a.upkeep_cost,
    s.net_low,
    s.net,
    s.net_high,
    s.build_cost,
    s.payback_months
from savings as s
inner join automation as a on s.person = a.person and s.process_id = a.process_id
inner join workload as w on s.person = w.person and s.process_id = w.process_id
inner join proposals as o on s.person = o.person and s.process_id = o.process_id
order by s.person, a.priority_rank
