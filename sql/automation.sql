-- One row is a selected process's verdict, route and part of the costs. People who do the same process share one build,
-- so they get one verdict, from everyone's saving, and split its costs by saving.
-- The verdict follows a fixed order: kill if the work is not needed; leave as is if it is live already or too small to
-- change; automate if the route pays back in time and the process is confirmed; redesign if a change of habit is known;
-- else leave as is.
with piloted as (
    select
        c.*,
        d.build_cost as own_quote,
        d.running_cost as own_running_cost,
        -- A pilot tests the build, so it also holds for those who share it. Of several pilots, the lowest is taken.
        if(d.pilot_share is null, min(d.pilot_share) over (partition by c.build_no), null) as colleagues_pilot_share
    from route_choices as c
    inner join process_decisions as d on c.person = d.person and c.process_id = d.process_id
),

chosen as (
    select
        c.*,
        r.* exclude (person, process_id),
        if(
            c.colleagues_pilot_share is null, null,
            least(c.colleagues_pilot_share, r.cap_pct, r.mechanical_pct + r.assisted_pct)
        ) as piloted_pct
    from piloted as c
    inner join routes as r on c.person = r.person and c.process_id = r.process_id and c.chosen_route_no = r.route_no
),

freed as (
    select
        c.* exclude (
            removed_pct, share_source, automatable_pct_low, automatable_pct, automatable_pct_high, hours, gross
        ),
        coalesce(whole(100 * c.piloted_pct / greatest(c.mechanical_pct + c.assisted_pct, 1)), c.removed_pct)
            as removed_pct,
        if(c.piloted_pct is null, c.share_source, 'pilot') as share_source,
        coalesce(c.piloted_pct, c.automatable_pct_low) as automatable_pct_low,
        coalesce(c.piloted_pct, c.automatable_pct) as automatable_pct,
        coalesce(c.piloted_pct, c.automatable_pct_high) as automatable_pct_high,
        coalesce(hours_freed(w.per_run_min, w.runs_per_year, c.piloted_pct), c.hours) as hours
    from chosen as c
    inner join workload as w on c.person = w.person and c.process_id = w.process_id
),

members as (
    select
        c.* exclude (build_hours, upkeep_hours, build_cost, upkeep_cost),
        c.headcount / c.observed_count as headcount_factor,
        b.currency,
        b.payback_limit_months,
        b.worth_changing_hours,
        t.tier,
        t.annual_hours,
        t.is_live,
        p.is_needed,
        p.has_redesign,
        whole(c.hours * b.hourly_rate) as gross,
        max(c.build_hours) over money as build_hours,
        max(c.upkeep_hours) over money as upkeep_hours,
        max(c.own_quote) over money as quote,
        max(c.own_running_cost) over money as decided_running_cost,
        max(b.builder_rate) over money as builder_rate,
        sum(whole(c.hours * b.hourly_rate)) over money as build_gross,
        -- Currencies are never added, so across them the split follows the hours.
        greatest(
            if(min(b.currency) over build = max(b.currency) over build, whole(c.hours * b.hourly_rate), c.hours), 0.01
        ) as weight
    from freed as c
    inner join triage as t on c.person = t.person and c.process_id = t.process_id
    inner join profiles as p on c.person = p.person and c.process_id = p.process_id
    inner join cost_basis as b on c.person = b.person
    window build as (partition by c.build_no), money as (partition by c.build_no, b.currency)
),

-- A subscription is split among the builds that use it: one person's where each needs a seat, else everyone's.
-- A process that is not built is priced as if it joined them.
shares as (
    select
        *,
        coalesce(quote, whole(build_hours * builder_rate)) as whole_build_cost,
        coalesce(decided_running_cost, whole(upkeep_hours * builder_rate)) as whole_upkeep,
        weight / sum(weight) over build as cost_share,
        sum(weight) over (build order by currency, tie_no) / sum(weight) over build as share_so_far,
        if(decided_running_cost is null, 12 * max(tool_monthly) over tool, 0) as tool_yearly,
        coalesce(sum(gross) filter (is_built and decided_running_cost is null) over tool, 0)
        + if(is_built, 0, if(is_per_seat, gross, build_gross)) as pool_gross
    from members
    window build as (partition by build_no), tool as (partition by tool, currency, tier, if(is_per_seat, person, ''))
),

fees as (
    select
        *,
        whole(tool_yearly * if(pool_gross > 0, gross / pool_gross, cost_share)) as own_fee
    from shares
),

-- Parts are differences of a rounded running total, so that they add up to the whole exactly.
split as (
    select
        *,
        whole(whole_build_cost * share_so_far) - whole(whole_build_cost * (share_so_far - cost_share)) as build_cost,
        whole(whole_upkeep * share_so_far) - whole(whole_upkeep * (share_so_far - cost_share)) as upkeep_cost,
        sum(own_fee) over money as whole_fee,
        if(build_gross > 0, whole(sum(own_fee) over money * gross / build_gross), own_fee) as tool_cost
    from fees
    window money as (partition by build_no, currency)
),

pooled as (
    select
        *,
        count(*) over build as shared_by,
        sum(annual_hours) over build as build_annual_hours,
        sum(gross - upkeep_cost - tool_cost) over money as build_net,
        months_to_repay(sum(build_cost) over money, sum(gross - upkeep_cost - tool_cost) over money) as payback_months,
        whole(build_gross * headcount_factor) - sum(upkeep_cost) over money
        - whole(sum(tool_cost) over money * if(is_per_seat, headcount_factor, 1)) as headcount_net,
        sum(build_cost) over money as pooled_build_cost
    from split
    window build as (partition by build_no), money as (partition by build_no, currency)
),

judged as (
    select
        *,
        case
            when is_live then 'live'
            when decided_verdict is not null then 'decided'
            when not bool_or(is_needed) over build then 'not_needed'
            when bool_and(automatable_pct = 0 and share_source <> 'pilot') over build then 'no_mechanism'
            when build_annual_hours < worth_changing_hours then 'too_small'
            -- A payback that only rounds down to the limit was not built, and so has no part in its tool's fee.
            when not bool_and(is_built and coalesce(payback_months <= payback_limit_months, false)) over build
                then 'does_not_pay'
            when tier = 'candidate' then 'unconfirmed'
            else 'pays'
        end as reason,
        bool_and(has_redesign) over build as can_redesign
    from pooled
    window build as (partition by build_no)
),

verdicts as (
    select
        *,
        case
            when reason = 'decided' then decided_verdict
            when reason = 'not_needed' then 'kill'
            when reason = 'pays' then 'automate'
            when reason in ('live', 'unconfirmed') then 'leave_as_is'
            when can_redesign and build_annual_hours >= worth_changing_hours then 'redesign'
            else 'leave_as_is'
        end as verdict,
        case
            when automatable_pct >= 80 then 5
            when automatable_pct > 60 then 4
            when automatable_pct >= 40 then 3
            when automatable_pct > 20 then 2
            else 1
        end as automatability
    from judged
)

select
    person,
    process_id,
    build_no,
    shared_by,
    chosen_route_no,
    verdict,
    reason,
    verdict = 'automate' and tier = 'process' as is_counted,
    route,
    tool,
    case verdict when 'automate' then future_state when 'kill' then 'eliminated' else 'no_change' end as future_state,
    -- A quick win needs no new platform or developer, and at most three days of a builder.
    route in ('internal_app', 'n8n', 'gumloop') or whole_build_cost > 24 * builder_rate as is_big_bet,
    mechanical_pct,
    assisted_pct,
    removed_pct,
    share_source,
    automatable_pct_low,
    automatable_pct,
    automatable_pct_high,
    automatability,
    difficulty,
    row_number() over (
        partition by person
        order by
            verdict = 'automate' desc, annual_hours * automatability desc,
            list_position(['Easy', 'Med', 'Hard'], difficulty) asc, process_id asc
    ) as priority_rank,
    quote is not null as is_quoted,
    decided_running_cost is not null as is_running_cost_decided,
    build_hours,
    upkeep_hours,
    whole_build_cost,
    whole_upkeep,
    builder_rate,
    share_so_far,
    cost_share,
    -- Builds overrun more often than they come in early.
    if(quote is null, whole(build_cost * 0.5), build_cost) as build_cost_low,
    build_cost,
    if(quote is null, build_cost * 2, build_cost) as build_cost_high,
    upkeep_cost,
    tool_monthly,
    tool_yearly,
    is_per_seat,
    pool_gross,
    own_fee,
    whole_fee,
    build_gross,
    tool_cost,
    build_net,
    payback_months,
    if(headcount_factor > 1, headcount, null) as headcount,
    if(headcount_factor > 1, headcount_net, null) as headcount_net,
    if(headcount_factor > 1, months_to_repay(pooled_build_cost, headcount_net), null) as headcount_payback_months,
    coalesce(months_to_repay(pooled_build_cost, headcount_net) <= payback_limit_months, false) as pays_at_headcount
from verdicts
order by person, priority_rank
