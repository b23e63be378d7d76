-- Formulas that several queries share. Inputs are rounded before they are multiplied, so printed figures reproduce.

-- Halves round up, as they do by hand: in floating point, 2.3 x 25 is a hair under 57.5.
create or replace temp macro whole(figure) as round(round(figure, 6));

create or replace temp macro tenths(figure) as whole(figure * 10) / 10;

create or replace temp macro tidy_minutes(minutes) as if(minutes < 1, whole(minutes * 100) / 100, tenths(minutes));

create or replace temp macro tidy_hours(ms) as coalesce(round(ms / 3600000, if(ms < 3600000, 2, 1)), 0);

create or replace temp macro yearly_hours(minutes, runs_per_year) as tenths(minutes * runs_per_year / 60);

create or replace temp macro hours_freed(minutes, runs_per_year, pct) as tenths(minutes * runs_per_year * pct / 6000);

create or replace temp macro pct_of(part, total) as coalesce(tenths(100 * part / nullif(total, 0)), 0);

-- Null where it never pays back.
create or replace temp macro months_to_repay(cost, yearly_net) as
if(yearly_net > 0, tenths(12 * cost / yearly_net), null);

create or replace temp macro most_worth_paying(yearly_net, months) as floor(greatest(yearly_net, 0) * months / 12);

-- Adds to each line what its saving comes to once the build is paid for. Nothing is discounted.
-- A low return pairs the low saving with the high build cost.
create or replace temp macro with_returns(lines) as table
    select
        *,
        net_low - build_cost_high as first_year_net_low,
        net - build_cost as first_year_net,
        net_high - build_cost_low as first_year_net_high,
        3 * net_low - build_cost_high as three_year_net_low,
        3 * net - build_cost as three_year_net,
        3 * net_high - build_cost_low as three_year_net_high,
        months_to_repay(build_cost, net) as payback_months,
        months_to_repay(build_cost_low, net_high) as payback_months_best,
        months_to_repay(build_cost_high, net_low) as payback_months_worst,
        most_worth_paying(net_low, payback_limit_months) as most_worth_paying_low,
        most_worth_paying(net, payback_limit_months) as most_worth_paying,
        most_worth_paying(net_high, payback_limit_months) as most_worth_paying_high
    from query_table(lines);

-- A run is a process, not a coincidence, at three clean sightings, or at two that are a week or a month apart.
-- One day shows no recurrence, however many runs it has and however short the capture is.
create or replace temp macro passes_cadence_gate(clean_count, cadence, run_days) as
run_days > 1 and (clean_count >= 3 or (clean_count >= 2 and cadence in ('weekly', 'monthly')));
