-- One row is a process whose automation went live, with what it has saved net of the work that carries it on.
-- That work is the runs of the process and of its successors, and any other time on its old screens or on the new ones.
-- The workload varies, so the saving is what the runs since then would have taken at the earlier pace, less what they
-- took. Only where the automation has evidently taken whole runs away are days compared instead.
with days as (
    select
        d.person,
        d.process_id,
        d.live_since,
        unnest(v.working_dates) as day
    from live_dates as d
    inner join coverage as v on d.person = v.person
),

own_rows as (
    select
        l.person,
        l.live_id as process_id,
        r.process_id as run_process_id,
        r.case_no,
        r.row_no,
        r.day,
        r.duration_ms,
        a.app
    from live_processes as l
    inner join process_rows as r on l.person = r.person and l.process_id = r.process_id
    inner join clean_activities as a on r.person = a.person and r.row_no = a.row_no
),

live_apps as (
    select distinct
        person,
        process_id,
        app
    from own_rows
),

-- Discovery may miss part of a changed routine, which would pass for a saving. So rows are also known by their title
-- without its numbers and names, whole or by its opening words, or by being in no process and leading into a run.
-- Titles are only compared here, and never shown.
titled as (
    select
        d.person,
        d.process_id,
        d.day,
        a.row_no,
        a.app,
        a.duration_ms,
        d.day >= d.live_since as is_after,
        o.row_no is not null as is_own,
        p.row_no is null as is_in_no_process,
        n.row_no is not null as leads_in,
        bool_or(o.row_no is not null and d.day >= d.live_since) over (partition by d.person, d.process_id)
            as has_runs_since,
        regexp_extract_all(regexp_replace(lower(a.title), '⟦[^⟧]*⟧|\S*\d\S*', ' ', 'g'), '\pL+') as words
    from days as d
    inner join clean_activities as a on d.person = a.person and d.day = a.day
    left join own_rows as o on d.person = o.person and d.process_id = o.process_id and a.row_no = o.row_no
    left join own_rows as n on d.person = n.person and d.process_id = n.process_id and a.row_no + 1 = n.row_no
    left join process_rows as p on a.person = p.person and a.row_no = p.row_no
    inner join live_apps as u on d.person = u.person and d.process_id = u.process_id and a.app = u.app
),

keyed as (
    select
        * exclude (words),
        unnest([hash(app, words), hash(app, words[:2], 'opening')]) as screen_key,
        hash(app, words) as title_key
    from titled
),

sides as (
    select
        d.person,
        d.process_id,
        d.live_since,
        count(w.day) filter (w.day < d.live_since) as days_before,
        count(w.day) filter (w.day >= d.live_since) as days_after
    from live_dates as d
    left join days as w on d.person = w.person and d.process_id = w.process_id
    group by d.person, d.process_id, d.live_since
),

-- An old screen was mostly the process's. A new one was never seen before, is seen on most days since and, if any
-- runs are found, often beside them: a new project also opens new screens.
screens as (
    select
        k.person,
        k.process_id,
        k.screen_key,
        count(distinct k.day) > 2 and count(distinct k.is_after) = 1 as is_gone_or_new
    from keyed as k
    inner join sides as s on k.person = s.person and k.process_id = s.process_id
    where s.days_before >= 5
    group by k.person, k.process_id, k.screen_key, s.days_after
    having
        sum(k.duration_ms) filter (k.is_own and not k.is_after) >= 0.6 * sum(k.duration_ms) filter (not k.is_after)
        or bool_and(k.is_after) and count(distinct k.day) > greatest(s.days_after / 2, 2)
        and (not bool_or(k.has_runs_since) or avg((k.is_own or k.leads_in)::int) > 0.2)
),

-- A row of another process stays that process's, unless it is on a screen that came or went with the go-live.
attributed as (
    select
        k.person,
        k.process_id,
        k.day,
        k.row_no,
        k.app,
        k.duration_ms,
        k.is_after,
        k.title_key,
        coalesce(bool_or(s.is_gone_or_new), false) as is_gone_or_new
    from keyed as k
    left join screens as s on k.person = s.person and k.process_id = s.process_id and k.screen_key = s.screen_key
    where k.is_own or s.is_gone_or_new or k.is_in_no_process and (k.leads_in or s.screen_key is not null)
    group by k.person, k.process_id, k.day, k.row_no, k.app, k.duration_ms, k.is_after, k.title_key
),

-- Each app's time is measured in two parts, so that chance in the screens that stayed does not blur those that changed.
parts as (
    select distinct
        person,
        process_id,
        app,
        is_gone_or_new
    from attributed
),

runs as (
    select
        person,
        process_id,
        run_process_id,
        case_no,
        min(day) as day,
        sum(duration_ms) / 60000 as minutes
    from own_rows
    group by person, process_id, run_process_id, case_no
),

-- Several successors may each hold a part of one piece of work, so only the runs of the one with most are counted.
live_successors as (
    select
        r.person,
        r.process_id,
        r.day >= s.live_since as is_after,
        mode(r.run_process_id order by r.run_process_id) as successor_id
    from runs as r
    inner join sides as s on r.person = s.person and r.process_id = s.process_id
    where r.run_process_id <> r.process_id
    group by r.person, r.process_id, r.day >= s.live_since
),

found_runs as (
    select
        d.person,
        d.process_id,
        d.day,
        d.day >= d.live_since as is_after,
        count(r.case_no) filter (r.run_process_id in (d.process_id, m.successor_id)) as run_count
    from days as d
    left join runs as r on d.person = r.person and d.process_id = r.process_id and d.day = r.day
    left join live_successors as m
        on d.person = m.person and d.process_id = m.process_id and m.is_after = (d.day >= d.live_since)
    group by d.person, d.process_id, d.day, d.live_since
),

visited as (
    select distinct
        person,
        process_id,
        title_key,
        is_after,
        count(*) over screen as visit_count,
        sum(duration_ms) over screen / sum(duration_ms) over (partition by person, process_id, is_after) as share
    from attributed
    window screen as (partition by person, process_id, title_key, is_after)
),

-- The screens that are a real part of the work on both sides.
stayed as (
    select
        person,
        process_id,
        title_key,
        sum(visit_count) filter (not is_after) as visits_before,
        sum(visit_count) filter (is_after) as visits_after
    from visited
    where share > 0.05
    group by person, process_id, title_key
    having count(*) = 2
),

daily_visits as (
    select
        a.person,
        a.process_id,
        a.day,
        count(*) as visit_count
    from attributed as a
    inner join stayed as s on a.person = s.person and a.process_id = s.process_id and a.title_key = s.title_key
    group by a.person, a.process_id, a.day
),

-- What is left of a routine may be too short to be found. Its runs are then told from the visits to those screens.
daily_runs as (
    select
        r.* exclude (run_count),
        r.run_count as found_count,
        if(
            r.is_after and sum(r.run_count) filter (r.is_after) over live = 0,
            coalesce(
                v.visit_count * sum(r.run_count) over live / sum(v.visit_count) filter (not r.is_after) over live, 0
            ),
            r.run_count
        ) as run_count
    from found_runs as r
    left join daily_visits as v on r.person = v.person and r.process_id = v.process_id and r.day = v.day
    window live as (partition by r.person, r.process_id)
),

counted as (
    select
        s.*,
        coalesce(sum(r.run_count) filter (not r.is_after), 0)::bigint as runs_before,
        coalesce(sum(r.run_count) filter (r.is_after), 0)::bigint as runs_after,
        coalesce(sum(r.found_count) filter (r.is_after), 0)::bigint as found_after,
        s.days_before < 5 or coalesce(sum(r.run_count) filter (not r.is_after), 0) = 0 as lacks_before,
        coalesce(var_samp(r.run_count) filter (not r.is_after) / s.days_before, 0)
        + coalesce(var_samp(r.run_count) filter (r.is_after) / s.days_after, 0) as daily_error
    from sides as s
    left join daily_runs as r on s.person = r.person and s.process_id = r.process_id
    group by s.person, s.process_id, s.live_since, s.days_before, s.days_after
),

-- Discovery miscounts a changed routine, mostly by joining runs that the removed step used to part. Each screen that
-- stayed gives a second count, from its visits.
recounts as (
    select
        c.person,
        c.process_id,
        s.visits_after / c.runs_after / (s.visits_before / c.runs_before) as work_per_run
    from counted as c
    inner join stayed as s on c.person = s.person and c.process_id = s.process_id
    where c.runs_before > 0 and c.runs_after > 0
),

-- An automation may itself spare or add visits, so the count of runs has a vote, and a correction goes only so far, or
-- back to the earlier rate. Where the visits show that whole batches were read as one run, the lowest decides.
corrections as (
    select
        c.person,
        c.process_id,
        c.runs_before * c.days_after / nullif(c.runs_after * c.days_before, 0) as to_earlier_rate,
        if(
            min(r.work_per_run) > 2, least(min(r.work_per_run), 1.35 * greatest(to_earlier_rate, 1)),
            greatest(least(list_median(list(r.work_per_run) || [1]), 1.35), least(0.9, to_earlier_rate))
        ) as work_per_run
    from counted as c
    left join recounts as r on c.person = r.person and c.process_id = r.process_id
    group by c.person, c.process_id, c.runs_before, c.runs_after, c.days_before, c.days_after
),

-- Once the window has moved past the go-live, or its earlier runs are no longer told from other work, the last analysis
-- before it stands in for the earlier days.
rates as (
    select
        c.*,
        b.days_per_year,
        b.hourly_rate,
        e.per_run_min as earlier_run_min,
        e.process_id is not null and c.lacks_before as is_from_earlier,
        if(e.process_id is not null and c.lacks_before, e.run_count, c.runs_before) as count_before,
        if(
            e.process_id is not null and c.lacks_before, e.runs_per_year,
            c.runs_before * b.days_per_year / nullif(c.days_before, 0)
        ) as rate_before,
        c.runs_after * if(c.lacks_before, 1, w.work_per_run) * b.days_per_year / nullif(c.days_after, 0)
            as rate_after
    from counted as c
    inner join corrections as w on c.person = w.person and c.process_id = w.process_id
    inner join cost_basis as b on c.person = b.person
    left join earlier_workloads as e on c.person = e.person and c.process_id = e.process_id
),

-- Counts vary at least as chance events do, and more where work comes in waves.
rate_errors as (
    select
        *,
        greatest(
            pow(rate_before, 2) / greatest(count_before, 1) + pow(rate_after, 2) / greatest(runs_after, 1),
            daily_error * pow(days_per_year, 2)
        ) as rate_error
    from rates
),

part_days as (
    select
        r.person,
        r.process_id,
        p.app,
        p.is_gone_or_new,
        r.day,
        r.is_after,
        r.run_count * if(r.is_after, w.work_per_run, 1) as run_count,
        coalesce(sum(a.duration_ms), 0) / 60000 as minutes
    from daily_runs as r
    inner join corrections as w on r.person = w.person and r.process_id = w.process_id
    inner join parts as p on r.person = p.person and r.process_id = p.process_id
    left join attributed as a
        on
            r.person = a.person and r.process_id = a.process_id and r.day = a.day and p.app = a.app
            and p.is_gone_or_new = a.is_gone_or_new
    group by r.person, r.process_id, p.app, p.is_gone_or_new, r.day, r.is_after, r.run_count, w.work_per_run
),

part_rates as (
    select
        *,
        sum(minutes) over side / greatest(sum(run_count) over side, 1) as run_min,
        greatest(sum(run_count) over side, 1) as side_runs,
        count(*) over side as side_days
    from part_days
    window side as (partition by person, process_id, app, is_gone_or_new, is_after)
),

-- The error is the squared standard error of a difference of two ratios, from how the days vary.
part_changes as (
    select
        person,
        process_id,
        app,
        is_gone_or_new,
        sum(minutes) filter (not is_after) as minutes_before,
        sum(minutes) filter (is_after) as minutes_after,
        any_value(run_min) filter (not is_after) as run_before,
        any_value(run_min) filter (is_after) as run_after,
        sum(pow((minutes - run_min * run_count) / side_runs, 2) * side_days / greatest(side_days - 1, 1)) as error
    from part_rates
    group by person, process_id, app, is_gone_or_new
),

-- A fall that chance explains at 90% is no change. The count of runs is itself good to about 8%. A rise needs more
-- proof, since the looks at mail and chat between steps are counted in and come in waves; the range still covers it.
part_kinds as (
    select
        *,
        abs(run_before - run_after)
        > if(run_after < run_before, 1.645, 3) * sqrt(error + pow(0.08 * run_before, 2)) as is_changed
    from part_changes
),

changes as (
    select
        person,
        process_id,
        sum(minutes_before) as minutes_before,
        sum(minutes_after) as minutes_after,
        sum(error) + pow(0.08 * coalesce(sum(run_before) filter (is_changed), 0), 2) as error,
        coalesce(sum(run_before - run_after) filter (is_changed), 0) as run_saved_min,
        sum(run_before - run_after) as run_fall_min
    from part_kinds
    group by person, process_id
),

-- An earlier analysis gives the median run, so that is what it is compared with.
medians as (
    select
        r.person,
        r.process_id,
        median(r.minutes) as run_min_after,
        coalesce(var_samp(r.minutes), 0) / count(*) as error
    from runs as r
    inner join sides as s on r.person = s.person and r.process_id = s.process_id
    where r.day >= s.live_since
    group by r.person, r.process_id
),

compared as (
    select
        r.*,
        r.runs_after > 0 and r.count_before > 0 as has_runs,
        pow(r.rate_before - r.rate_after, 2) <= 9 * r.rate_error as is_steady,
        if(
            r.is_from_earlier, r.earlier_run_min * r.rate_before,
            coalesce(c.minutes_before, 0) * r.days_per_year / nullif(r.days_before, 0)
        ) / 60 as hours_before,
        if(
            r.is_from_earlier, coalesce(m.run_min_after, 0) * r.rate_after,
            coalesce(c.minutes_after, 0) * r.days_per_year / nullif(r.days_after, 0)
        ) / 60 as hours_after,
        coalesce(if(r.is_from_earlier, r.earlier_run_min - m.run_min_after, c.run_saved_min), 0) as run_saved_min,
        coalesce(if(r.is_from_earlier, r.earlier_run_min - m.run_min_after, c.run_fall_min), 0) as run_fall_min,
        coalesce(if(r.is_from_earlier, 2 * m.error, c.error), 0) as run_error
    from rate_errors as r
    left join changes as c on r.person = c.person and r.process_id = c.process_id
    left join medians as m on r.person = m.person and r.process_id = m.process_id
),

-- No capture tells runs that an automation took from a workload that fell. They are credited to it only if over 40%
-- went, or if it left no other trace.
units as (
    select
        *,
        coalesce(
            has_runs
            and (is_steady or rate_after > rate_before or rate_after >= 0.6 * rate_before and run_saved_min > 0), false
        ) as is_by_run
    from compared
),

sized as (
    select
        *,
        round(if(is_by_run, run_saved_min, coalesce(hours_before - hours_after, 0) * 60 / days_per_year), 2)
            as saved_min,
        if(is_by_run, whole(rate_after), days_per_year) as units_per_year
    from units
),

-- The range is at 90%. It also spans another reading: that the differences put down to chance were real or, where the
-- number of runs clearly moved, that the workload did not or did move instead.
ranged as (
    select
        *,
        case
            when hours_before + hours_after is null or count_before = 0 then null
            -- If the runs before are no longer found either, finding none since proves nothing.
            when days_before >= 5 and runs_before + runs_after = 0 then null
            else saved_min * units_per_year / 60
        end as saved,
        case
            when not has_runs or is_by_run and not is_steady then hours_before - hours_after
            else run_fall_min * rate_after / 60
        end as otherwise,
        1.645 * sqrt(
            if(runs_after = 0, 0, run_error * pow(rate_after, 2)) / 3600
            + if(is_by_run, 0, rate_error * pow(hours_before / greatest(rate_before, 1), 2))
        ) as margin
    from sized
),

rounded as (
    select
        *,
        if(saved is null, null, tenths(least(saved, otherwise) - margin)) as hours_low,
        tenths(saved) as hours,
        -- With no more runs than before, nothing saves more than all the time that they took.
        if(
            saved is null, null,
            tenths(greatest(least(greatest(saved, otherwise) + margin, if(is_by_run, null, hours_before)), saved))
        ) as hours_high
    from ranged
)

select
    person,
    process_id,
    live_since,
    days_before,
    days_after,
    runs_before,
    found_after as runs_after,
    is_from_earlier,
    coalesce(is_steady and has_runs, false) as is_steady,
    is_by_run,
    saved_min,
    units_per_year,
    tenths(hours_before) as hours_before,
    tenths(hours_after) as hours_after,
    hours_low,
    hours,
    hours_high,
    whole(hours_low * hourly_rate) as gross_low,
    whole(hours * hourly_rate) as gross,
    whole(hours_high * hourly_rate) as gross_high
from rounded
order by person, live_since, process_id
