import base64
import re
from xml.etree import ElementTree

from procmine_dagster import previews
from procmine_dagster.engine import warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.home.client import Client
from procmine_dagster.previews.view import Team
from tests.builders import analyse, ledger_of, make_client, office_rows, table, write_capture


def shown(client, *assets):
    with warehouse.connect(client) as connection:
        team = Team(connection, Plan(client))
        chosen = [preview for asset in assets or previews.PREVIEWS for preview in previews.PREVIEWS[asset]]
        return {name: value for preview in chosen for name, value in preview.entries(team).items()}


def drawn_text(markdown):
    images = [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall(r"base64,([\w+/=]+)", markdown)]
    tags = {element.tag.split("}")[1] for image in images for element in image.iter()}
    assert tags <= {"svg", "rect", "text", "line", "path", "circle"}
    return " ".join(text for image in images for text in image.itertext())


def test_the_previews_show_the_ledgers_figures(client):
    ledger, pages = ledger_of(client), shown(client)
    assert f"{ledger.baseline.app_time_share[0].pct}%" in drawn_text(pages["time_per_app"])
    assert "Europe/Berlin" in drawn_text(pages["day_timeline"])
    for process in ledger.processes:
        assert process.id in pages["triage_table"]
        assert process.name[:20] in drawn_text(pages["day_timeline"])
        assert all(f"{step.time_min} min" in drawn_text(pages["process_maps"]) for step in process.steps)
        assert f"{process.savings.annual_hours_saved.high} h" in drawn_text(pages["savings_ranges"])
    assert ledger.processes[0].savings.formula in pages["headline_explained"]
    assert pages["report"].startswith("# Process analysis") and "```json" not in pages["report"]


def test_text_is_redacted_and_stays_text(client):
    table(client, "update triage set name = '<b>[x](y)|&\x01 jana@example.com'")
    pages = shown(client, "triage", "steps", "savings")
    assert r"\<b\>\[x\](y)\|&" in pages["triage_table"]
    for name in ("day_timeline", "process_maps", "savings_ranges"):
        assert "<b>[x](y)|&" in drawn_text(pages[name])
    assert not any("jana" in page + drawn_text(page) for page in map(str, pages.values()))


def test_the_triage_table_shows_while_a_client_waits(tmp_path):
    client = analyse(make_client(tmp_path, settings="wait_for_review = true"))
    page = shown(client, "triage")["triage_table"]
    assert "Waiting for review" in page and "approve: true" in page
    assert all(f"({row['process_id']})" in page for row in table(client, "from triage"))
    assert "| 4 | Excel: Order_Log.xlsx |" in page


def test_a_persons_part_of_the_triage_table_is_made_anew_only_when_it_has_changed(client):
    first = shown(client, "triage")["triage_table"]
    table(client, "update triage set name = 'Not rebuilt'")
    assert shown(client, "triage")["triage_table"] == first
    process = ledger_of(client).processes[0].id
    (client.inbox / "decisions.toml").write_text(f'[[decision]]\nprocess = "{process}"\nname = "Key orders"\n')
    assert (
        shown(analyse(client), "triage")["processes"][0].items() >= {"name": "Key orders", "review": "reviewed"}.items()
    )


def test_the_ledgers_page_begins_with_plain_values(client):
    rollup, page = ledger_of(client).exec_rollup, shown(client, "ledger")
    assert [entry for entry in page.items() if entry[1] != ""][:4] == [
        ("status", "Published. Nobody has reviewed the triage table, so it passed by itself."),
        ("headline", rollup.headline),
        ("hours_saved_per_year", rollup.hours_saved_per_year.base),
        ("net_per_year_EUR", rollup.dollars_saved_per_year_net.base),
    ]


def test_the_page_says_what_changed_and_why(client):
    assert shown(client, "ledger")["what_changed"] == "This is the first analysis."
    before = ledger_of(client).exec_rollup.hours_saved_per_year.base
    write_capture(client.inbox / "capture.csv", office_rows(days=4, returns=0))
    now = ledger_of(analyse(client)).exec_rollup.hours_saved_per_year.base
    expected = f"Hours saved a year went from {before:g} to {now:g}. Processes: 1 gone. Cause: data."
    assert shown(client, "ledger")["what_changed"] == expected


def test_everyone_of_a_team_is_in_the_triage_table_and_has_their_report_on_the_page(tmp_path):
    client = Client(tmp_path, "acme")
    for number in range(4):
        write_capture(client.inbox / f"desk{number}" / "capture.csv", office_rows(days=3, returns=0))
    page = shown(analyse(client), "ledger")
    assert page["headline"] in page["report"].replace("\\", "")
    for number in range(1, 5):
        assert f"Person {number}" in page[f"process-analysis-person-{number}.md"]
    assert {row["role"] for row in shown(client, "triage")["processes"]} == {row["role"] for row in page["people"]}
