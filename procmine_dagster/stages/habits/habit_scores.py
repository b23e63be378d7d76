"""What each habit costs, and its rank."""

from collections.abc import Mapping

import pandas as pd

from procmine_dagster.engine.schemas import column, is_close, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.settings.habits import HabitSettings


def _is_rederived(rows: pd.DataFrame) -> pd.Series:
    freq, minutes, value, score = (rows[name].astype(float) for name in ("freq", "minutes", "weekly_value", "score"))
    follows = is_close(freq * minutes * 4.33, value, 0.011) & is_close(value / rows["variance"] ** 1.5, score, 0.011)
    return follows | ((freq.isna() | minutes.isna()) & value.isna() & score.isna())


def _is_grounded(rows: pd.DataFrame) -> pd.Series:
    has_rate = (rows["freq_basis"] != "measured") | (rows["day_count"] >= 3)
    has_minutes = (rows["minutes_basis"] != "measured") | (rows["timed_count"] >= 2)
    return has_rate & has_minutes & (rows["freq"].isna() == (rows["freq_basis"] == "unknown"))


HABIT_SCORES = table(
    "habit_scores",
    rule(_is_rederived, "A score does not follow from its frequency, minutes and variance."),
    rule(
        lambda t: is_close(t.seconds_saved * t.uses / 60, t.minutes_saved, 0.011) & (t.uses < t.occurrence_count),
        "A saving does not follow from its seconds and uses.",
    ),
    rule(_is_grounded, "A rate or a time is called measured without the times to measure it."),
    rule(lambda t: t.variance.between(1, 5), "A variance is outside 1 to 5."),
    habit_id=column("varchar", "The habit's id, made of its own words."),
    kind=column("varchar", "request, conversation, command, sequence, tool_sequence or after_edit."),
    is_candidate=column("boolean", "False for what cron runs, and for a series of requests."),
    rank=column("bigint", "Its place among the candidates, from 1."),
    occurrence_count=column("bigint", "How often it happened."),
    dated_count=column("bigint", "Occurrences with a date."),
    timed_count=column("bigint", "Occurrences with a length."),
    session_count=column("bigint", "Conversations, shell sessions or files that have it."),
    day_count=column("bigint", "Distinct days that have it."),
    first_seen=column("date", "The day of its first dated occurrence."),
    last_seen=column("date", "The day of its last dated occurrence."),
    period_start=column("date", "The first day of the histories that have it."),
    period_end=column("date", "Their last day."),
    weeks=column("double", "The length of that period, and at least 1."),
    freq=column("double", "Occurrences a week; null if seen on under three days and not supplied."),
    freq_basis=column("varchar", "measured, supplied or unknown."),
    median_seconds=column("double", "The median length of its timed occurrences."),
    minutes=column("double", "Minutes that an occurrence takes; null if unknown."),
    minutes_basis=column("varchar", "measured, supplied or unknown."),
    consistency=column("double", "The mean similarity of its occurrences."),
    variance=column("bigint", "1 (always the same) to 5, from consistency."),
    weekly_value=column("double", "freq × minutes × 4.33, which is minutes a month."),
    score=column("double", "weekly_value ÷ variance^1.5."),
    occasion_count=column("bigint", "Separate occasions that have it."),
    keystrokes=column("bigint", "The keys that a fix would save each time."),
    waiting_seconds=column("double", "The waiting and thinking that a fix would save each time; an estimate."),
    seconds_saved=column("double", "keystrokes × 0.3 + waiting_seconds, or the minutes supplied."),
    uses=column("double", "Occurrences after the first, with repeats on one occasion and old ones counting less."),
    minutes_saved=column("double", "seconds_saved × uses ÷ 60."),
    minutes_ahead=column(
        "double", "What a fix can repay: a year's minutes_saved, or ten times it where there is no rate."
    ),
    worth=column("double", "minutes_saved, marked down for few occurrences and for a saving under three seconds."),
)

HABIT_SUPPLIED = table(
    "habit_supplied",
    habit_id=column("varchar", "The habit's id, made of its own words."),
    minutes_each=column("double", "The minutes that the settings supply, if any."),
    per_week=column("double", "The rate that the settings supply, if any."),
)


def supply(task: Task) -> Mapping[str, Rows]:
    settings: HabitSettings = task.given
    return {
        "habit_supplied": [
            {
                "habit_id": name,
                "minutes_each": settings.minutes.get(name, settings.default_minutes),
                "per_week": settings.per_week.get(name),
            }
            for name in task.tables["habit_forms"]["habit_id"]
        ]
    }


STAGE = Stage(
    HABIT_SCORES,
    gate="Scores re-derive, and nothing is called measured that was not.",
    step=Step(
        supply,
        reads={"habit_forms": "habit_id"},
        feeds=[HABIT_SUPPLIED],
    ),
    given_to_client=lambda plan: plan.settings("histories").habits,
    per_person=False,
)
