import csv
import json
import re
import statistics
from collections import defaultdict
from datetime import datetime

import pytest
from click.testing import CliRunner

from procmine_dagster import knowledge
from procmine_dagster.cli import main
from procmine_dagster.engine import lineage, queries, warehouse
from procmine_dagster.explain import paths, render
from procmine_dagster.explain.model import walk
from procmine_dagster.explain.published import Published
from procmine_dagster.explain.team import TeamExplainer
from procmine_dagster.home.client import REPORT_NAME, Client
from procmine_dagster.stages import ANALYSIS
from tests.builders import analyse, ledger_of, make_client, office_rows, table, write_capture

HEADLINE = "exec_rollup.hours_saved_per_year"


def run(client, *arguments):
    return CliRunner().invoke(main, ["explain", client.name, *arguments, "--home", str(client.home)])


def numbers(value, path=""):
    if isinstance(value, dict | list):
        for name, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(part, f"{path}.{name}")
    elif type(value) in (int, float):
        yield path[1:], value


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """The clerk's frequency is decided; the lead, paid a salary, has a process that is only a candidate."""
    client = Client(tmp_path_factory.mktemp("team"), "acme")
    write_capture(client.inbox / "maria" / "capture.csv", office_rows())
    rare = [row for row in office_rows() if "RMA-" not in row["title"] or row["start"] < "2026-03-03"]
    write_capture(client.inbox / "tomas" / "capture.csv", rare)
    people = '[people.maria]\nrole = "Clerk"\nhourly_rate = 60\n[people.tomas]\nrole = "Lead"\nsalary = 90000\n'
    (client.inbox / "client.toml").write_text(f"headcount = 5\n{people}")
    first = ledger_of(analyse(client), "process-analysis-clerk.md").processes[0].id
    decision = f'[[decision]]\nprocess = "{first}"\nrole = "Clerk"\nruns_per_year = 900\n'
    (client.inbox / "decisions.toml").write_text(decision)
    return analyse(client)


@pytest.mark.parametrize("role", ["Clerk", "Lead"])
def test_every_number_is_explained_and_every_formula_gives_its_value(team, role):
    ledger = ledger_of(team, f"process-analysis-{role.lower()}.md").model_dump(mode="json")
    assert ledger["review"]["decisions" if role == "Clerk" else "demoted"]
    with warehouse.connect(team) as connection:
        explainer, quantities = Published(connection, team).explainer(role), set()
        for path, value in numbers(ledger):
            explanation = explainer.explain(path)
            assert explanation.value == value
            assert explanation.note or explanation.quantities[0].value == pytest.approx(value), path
            if any(part.is_measured for part in walk(explanation.quantities)):
                assert explanation.citations[0].rows, path
        for path in explainer.figures:
            explanation = explainer.explain(paths.spelt(path))
            assert not re.search("maria|tomas|⟦", render.as_text(explanation))
            quantities |= set(walk(explanation.quantities))
        worked = [part for part in quantities if part.worked and not isinstance(part.value, str)]
        assert len(worked) > 50
        for part in worked:
            wide = re.sub(r"(?<![\d.])\d{6,}(?![\d.])", r"\g<0>::bigint", part.worked)
            by_hand = wide.replace("round(", "round(1e-9 + ")  # an exact half can fall either way
            [values] = connection.execute(f"select ({wide})::double, ({by_hand})::double").fetchall()
            assert (part.value and pytest.approx(float(part.value), rel=1e-3, abs=1e-5)) in values, part


def test_a_column_is_described_in_one_place():
    declared = {column for columns in lineage.declared_columns(ANALYSIS).values() for column in columns}
    text = " ".join(map(queries.query, ANALYSIS.stages))
    assert [name for name in knowledge.load("figures")["intermediates"] if name in declared or name not in text] == []


def test_the_headline_follows_from_the_cited_rows_of_the_capture(client):
    answer = json.loads(run(client, HEADLINE, "--json").stdout)
    with (client.inbox / "capture.csv").open(encoding="utf-8") as file:
        capture = {row["id"]: row for row in csv.DictReader(file)}
    days = len({row["start"][:10] for row in capture.values()})
    ledger, total = ledger_of(client), 0
    processes = {process.id: process for process in ledger.processes}
    for citation in answer["evidence"]:
        runs, steps = defaultdict(float), defaultdict(float)
        for cited in (row for row in citation["rows"] if row["is_clean"]):
            start, end = (datetime.fromisoformat(capture[cited["id"]][name]) for name in ("start", "end"))
            runs[cited["run"]] += (end - start).total_seconds() / 60
            steps[cited["step"]] += (end - start).total_seconds() / 60
        # Which steps an automation takes over, and how much of each, are judgments that the rows cannot give.
        removed = processes[citation["process"]].automation.removes_manual_steps
        [removal] = [q["value"] for q in answer["quantities"] if f".assumed_pct[{citation['process']}," in q["id"]]
        share = round(removal * round(100 * sum(steps[step] for step in removed) / sum(steps.values())) / 100 + 1e-9)
        total += round(round(statistics.median(runs.values()), 1) * round(len(runs) / days * 220) * share / 6000, 1)
    assert len(answer["working_days"]) == days
    assert total == pytest.approx(ledger.exec_rollup.hours_saved_per_year.base, abs=0.11) and total > 0


def test_a_sample_is_shown_and_all_lists_every_row(client):
    cited = {
        row["activity_id"]
        for row in table(client, "from process_rows join savings using (process_id) where is_counted")
    }
    sample, complete = run(client, HEADLINE).stdout, run(client, HEADLINE, "--all").stdout
    assert set(re.findall(r"\br\d+\b", complete)) == cited > set(re.findall(r"\br\d+\b", sample))
    for expected in ("sql/totals.sql", "sql/savings.sql", "sql/workload.sql", "[reasoned;", "A year is 220"):
        assert expected in sample


def test_a_path_has_several_spellings(client):
    key = ledger_of(client).processes[0].id
    with warehouse.connect(client) as connection:
        explainer = Published(connection, client).explainer()
        for start in ("processes[0]", "processes.0", f"processes[{key}]", f"Processes.{key}", key):
            for end in ("", ".base"):
                assert explainer.explain(f"{start}.annual_hours{end}").figure == "processes[0].annual_hours.base"
    assert f"{HEADLINE}.low = " in run(client, "--list").stdout


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("exec_rollup.hours_saved", HEADLINE), ("hours_saved_per_year", HEADLINE), ("exec_rollup", "several figures"),
     ("processes[99].annual_hours", "processes[0].annual_hours"), ("", "--list"), ("team.people_count", "one person")],
)  # fmt: skip
def test_an_unknown_figure_gets_a_hint(client, typed, hint):
    result = run(client, typed)
    assert result.exit_code == 2 and hint in result.stderr


@pytest.mark.parametrize(
    "change",
    ["update totals set hours = hours + 1", "update process_rows set duration_ms = duration_ms * 2",
     "update builds set build_id = 'newer' where asset = 'workload'", None],
)  # fmt: skip
def test_a_report_that_the_warehouse_does_not_bear_out_is_refused(client, change):
    if change:
        table(client, change)
    else:
        (client.reports / REPORT_NAME).write_text("edited")
    result = run(client, HEADLINE)
    assert result.exit_code == 1 and "again" in result.stderr and not result.stdout


def test_personal_details_in_row_ids_are_withheld(tmp_path):
    rows = [row | {"id": f"{row['id']} jana.novak@example.com"} for row in office_rows(days=5)]
    result = run(analyse(make_client(tmp_path, rows)), "meta.activities_analyzed", "--all")
    assert "r1 " in result.stdout and "novak" not in result.stdout


def test_a_decision_is_named_as_the_source(team):
    assert "Clerk, Lead" in run(team, "meta.active_days").stderr
    text = run(team, HEADLINE, "--role", "clerk").stdout
    assert "decisions.toml" in text and "Frequency set to 900" in text


def test_the_roll_up_is_the_sum_of_its_inputs(team):
    with warehouse.connect(team) as connection:
        published = Published(connection, team)
        explainer = TeamExplainer(published)
        for path in explainer.figures:
            explanation = explainer.explain(paths.spelt(path))
            assert not any(key in render.as_text(explanation) + render.as_json(explanation) for key in published.roles)
        for figure in ("team.hours_saved_per_year", "team.build_cost"):
            [total] = explainer.explain(figure).quantities
            assert total.value == pytest.approx(sum(part.value for part in total.inputs)) and total.value > 0


def test_a_teams_headline_is_explained_without_a_role(team):
    own = [ledger_of(team, f"process-analysis-{role}.md").exec_rollup for role in ("clerk", "lead")]
    answer = json.loads(run(team, HEADLINE, "--json").stdout)
    assert answer["figure"].startswith("team.")
    assert answer["value"] == pytest.approx(sum(rollup.hours_saved_per_year.base for rollup in own))


def test_a_run_can_be_checked_by_hand_against_the_capture(client):
    text = run(client, "processes.0.time_per_instance_min").stdout
    assert "2026-03-02, clean, 7.5 min\n      10:00:00+01:00      60 s  step 1  Outlook  row r1\n" in text
    assert "10:02:34+01:00     240 s  step 3  NetSuite  row r3" in text
