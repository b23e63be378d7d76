"""The account of hours, from a capture's file to the report, `explain` and `procmine check`."""

from datetime import timedelta

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from procmine_dagster.cli import main
from procmine_dagster.ledger.hours import ENTRIES, figures, findings
from procmine_dagster.settings import Settings
from procmine_dagster.stages.ground.in_memory import account_of
from tests.builders import MONDAY, analyse, ledger_of, make_client, office_rows, report_of, write_capture
from tests.sources.builders import DAY, Row, at, iso, read, write_csv, write_table

HOUR = 3_600
WINDOWS = {
    "counted": ("Excel", "Budget.xlsx"),
    "untitled": ("Word", ""),
    "unlabelled": ("unknown", "unknown"),
    "noise": ("LockApp.exe", "Lock"),
}
# In hours, and within a day, so that every figure is exact and no row is left on.
SPANS = st.tuples(st.integers(0, 9), st.integers(0, 4))


def account(*paths, **options):
    return account_of(read(*paths), Settings(**options))


def ticks(pairs):
    return {tick for start, length in pairs for tick in range(start, start + length)}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(SPANS, st.sampled_from(list(WINDOWS)), st.booleans()), min_size=1, max_size=4),
    st.lists(st.tuples(SPANS, st.sampled_from(["Active", "Away"])), max_size=4),
    st.integers(0, 3),
)
def test_the_account_adds_up_for_any_mix_of_overlaps_gaps_and_statuses(tmp_path_factory, rows, statuses, old_hours):
    def times(start, length):
        return [iso(at(start * HOUR)), iso(at((start + length) * HOUR))]

    folder = tmp_path_factory.mktemp("account")
    records = [[*times(*span), *WINDOWS[kind], is_idle] for span, kind, is_idle in rows if kind != "unlabelled"]
    records += [[*times(*span), *WINDOWS[kind], False] for span, kind, _ in rows if kind == "unlabelled"]
    records += [[*times(-480, old_hours), "Excel", "Old", False], [*times(24, 1), "Excel", "Last", False]]
    windows = write_table(folder / "a", [["start", "end", "app", "title", "idle"], *records])
    away = write_table(folder / "b", [["start", "end", "status"], *([*times(*span), name] for span, name in statuses)])
    row, coverage = account(windows, away, window_days=10)
    hours = figures(row)

    recorded = sum(length for (_, length), *_ in rows) + old_hours + 1
    assert hours["recorded"] == sum(hours[entry] for entry in ENTRIES) == row["accounted_ms"] / 3_600_000 == recorded
    away_ticks, active_ticks = (ticks(span for span, name in statuses if name == one) for one in ("Away", "Active"))
    on_screen = ticks(span for span, kind, is_idle in rows if kind == "unlabelled" or not is_idle)
    assert hours["counted"] + hours["unlabelled"] + hours["noise"] == len(on_screen - (away_ticks - active_ticks)) + 1
    assert (hours["counted"], hours["outside_window"], hours["cut"]) == (coverage["active_hours"], old_hours, 0)


def test_rows_with_only_a_start_say_how_much_was_cut_but_not_the_night(tmp_path):
    starts = [day * DAY + hour * HOUR for day in range(2) for hour in range(7)]
    row, coverage = account(write_table(tmp_path / "a", [["start", "app"], *([iso(at(n)), "Excel"] for n in starts)]))
    assert (row["counted_hours"], row["cut_hours"], coverage["has_large_loss"]) == (1.2, 11, True)
    assert findings(row, has_order=True)[0].startswith("11 h are cut")


@pytest.mark.parametrize(("day", "hours", "working_days"), [(5, 1, 5), (6, 3, 5), (5, 7, 6), (7, 1, 6)])
def test_a_look_at_the_mail_at_the_weekend_is_no_working_day(tmp_path, day, hours, working_days):
    rows = [Row("", at(n * DAY), at(n * DAY + length * HOUR)) for n, length in [*enumerate([8] * 5), (day, hours)]]
    assert account(write_csv(tmp_path / "a", rows))[1]["working_days"] == working_days


def with_unlabelled_afternoons():
    rows = office_rows()
    for day in range(5):
        start = MONDAY + timedelta(days=day, hours=6)
        times = {"start": start.isoformat(), "end": (start + timedelta(hours=4)).isoformat()}
        rows.append(rows[0] | times | {"id": f"u{day}", "app": "unknown", "title": "unknown"})
    return rows


def test_a_large_loss_is_in_the_report_lowers_confidence_and_leads_to_its_rows(tmp_path):
    client = analyse(make_client(tmp_path, with_unlabelled_afternoons()))
    ledger = ledger_of(client)
    assert "counted + 20 unlabelled." in report_of(client).replace("\\", "")
    assert "Wayland" in ledger.baseline.hour_account.findings[0]
    assert ledger.exec_rollup.overall_confidence.grade == "Low"
    assert {process.confidence.grade for process in ledger.processes} <= {"Low", "Medium"}
    arguments = ["explain", "acme", "baseline.hour_account.unlabelled", "--all", "--home", str(tmp_path)]
    text = CliRunner().invoke(main, arguments, catch_exceptions=False).stdout
    assert all(f"u{day}" in text for day in range(5)) and " r1 " not in text


def test_check_needs_no_home_writes_nothing_and_names_nobody(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_capture(tmp_path / "team/ana/log.csv", with_unlabelled_afternoons())
    write_capture(tmp_path / "team/ben/log.csv", office_rows(2))
    (tmp_path / "team/ben/client.toml").write_text("role = 'Clerk'")
    before = sorted(tmp_path.rglob("*"))
    text = CliRunner().invoke(main, ["check", "team"], catch_exceptions=False).stdout
    assert sorted(tmp_path.rglob("*")) == before
    assert text.startswith("2 people") and "Clerk: 68 rows" in text and "10 working days" in text
    assert "+ 20 unlabelled" in text and "Wayland" in text
    assert not any(word in text.lower() for word in ("ana ", "ben", "netsuite", "budget"))
