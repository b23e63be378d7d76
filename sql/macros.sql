-- Formulas that several queries share. Inputs are rounded before they are multiplied, so printed figures reproduce.

create or replace temp macro tidy_minutes(minutes) as round(minutes, if(minutes < 1, 2, 1));

create or replace temp macro yearly_hours(minutes, runs_per_year) as round(minutes * runs_per_year / 60, 1);

create or replace temp macro hours_freed(minutes, runs_per_year, pct) as round(minutes * runs_per_year * pct / 6000, 1);

create or replace temp macro pct_of(part, whole) as coalesce(round(100 * part / nullif(whole, 0), 1), 0);

-- A run is a process, not a coincidence, at three clean sightings, or at two that are a week or a month apart.
-- One day's batch in a capture of a week or more shows no recurrence, however many runs it has.
create or replace temp macro passes_cadence_gate(clean_count, cadence, run_days, working_days) as
(clean_count >= 3 and (run_days > 1 or working_days < 5)) or (clean_count >= 2 and cadence in ('weekly', 'monthly'));
