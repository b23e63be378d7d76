"""The measured saving of a go-live, on a routine of three screens: read (2 min), enter (4 min) and file (1 min)."""

from datetime import date, timedelta

import pytest

from tests.queries.tables import run_queries

DAYS = [date(2026, 3, 2) + timedelta(day) for day in range(40)]
BEFORE = (("Mail", "Order", 2), ("Books", "New order", 4), ("Drive", "Orders", 1))
WITHOUT_READING = (("Books", "Prefilled order", 4), ("Drive", "Orders", 1))


def measured(after, pieces_a_day=10, pieces_a_run=1, found_on=DAYS):
    """Ten pieces of work a day before. `pieces_a_run` is how many of them discovery has taken for one run since."""
    activities, rows = [], []
    for number, day in enumerate(DAYS):
        steps, count, joined = (after, pieces_a_day, pieces_a_run) if number >= 20 else (BEFORE, 10, 1)
        for piece in range(count):
            for app, title, minutes in steps:
                row = {"row_no": len(rows), "day": day, "duration_ms": (minutes * 60 + number % 3 - 1) * 1000}
                activities.append(row | {"app": app, "title": f"{title} {len(rows)}"})
                rows.append(row | {"process_id": "p", "case_no": number * 100 + int(piece / joined)})
    [found] = run_queries(
        "go_lives",
        live_dates=[{"process_id": "p", "live_since": DAYS[20]}],
        live_processes=[{"process_id": "p", "live_id": "p"}],
        coverage=[{"working_dates": DAYS}],
        cost_basis=[{"days_per_year": 240, "hourly_rate": 50}],
        earlier_workloads="process_id varchar, per_run_min double, runs_per_year double, run_count bigint",
        clean_activities=activities,
        process_rows=[row for row in rows if row["day"] in found_on],
    )
    return found


@pytest.mark.parametrize(
    ("after", "pieces_a_day", "pieces_a_run", "hours"),
    [
        (WITHOUT_READING, 10, 1, 80),
        (WITHOUT_READING, 10, 1.25, 80),
        (WITHOUT_READING, 10, 5, 80),
        (WITHOUT_READING, 7, 1, 56),
        (WITHOUT_READING, 15, 1, 120),
        (BEFORE, 10, 1, 0),
        (BEFORE, 2, 1, 224),
        ([(app, title, minutes / 2) for app, title, minutes in BEFORE], 10, 1, 140),
        ((("Books", "Prefilled order", 8), ("Drive", "Orders", 1)), 10, 1, -80),
    ],
    ids=[
        "a step is gone",
        "runs are miscounted",
        "batches are read as runs",
        "less work came",
        "more work came",
        "nothing changed",
        "most runs went",
        "every screen is quicker",
        "the new screen is slower",
    ],
)
def test_the_saving_is_the_time_taken_out_of_the_work_that_came(after, pieces_a_day, pieces_a_run, hours):
    found = measured(after, pieces_a_day, pieces_a_run)
    assert found["hours"] == pytest.approx(hours, abs=1 if pieces_a_run == 1 else 10)
    assert found["hours_low"] <= hours <= found["hours_high"]


def test_with_no_run_found_before_it_nothing_is_measured():
    assert measured(WITHOUT_READING, found_on=DAYS[20:])["hours"] is None


def test_what_is_left_of_a_routine_is_measured_though_no_run_of_it_is_found():
    found = measured(WITHOUT_READING, pieces_a_day=7, found_on=DAYS[:20])
    assert (found["runs_after"], found["hours"]) == (0, pytest.approx(56, abs=1))
