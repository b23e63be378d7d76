"""Work on records that is one screen, or seconds long, and things that look like it and are not."""

import pytest

from procmine_dagster.mining.evidence import CONVINCING, SUGGESTIVE, surprise
from tests.mining.streams import FIRMS, Capture, Step, invoice, person, weekdays

JOBS = {"Call after offers": 25, "Complete application": 120, "Check income": 200}


def clerk(layout: str, days: int = 4) -> Capture:
    """Batches of one job after another. Some applications go straight on to the next job."""
    capture = Capture()
    for day in weekdays(days):
        capture.day(day)
        for job in capture.random.choices(list(JOBS), k=5):
            for _ in range(4):
                number = 191_000 + 7 * capture.run_count
                record = {"number": number, "firm": capture.random.choice(FIRMS), "name": person(number)}
                for done in [job, "Call after offers"][: 1 + (job == "Complete application" and number % 3 > 0)]:
                    capture.run(done, ("Loans", layout.format(job=done, **record), JOBS[done]))
    return capture


@pytest.mark.parametrize(
    "layout",
    [
        "{job} - Application {number}",
        "{number}: {job}",
        "[LN-{number}] {job} | Loans",
        "{name} - {job} - {number}",
        "{job} - Case {number} - {firm}",
        "{job} ({name})",
        "{job} {name} {number}",
    ],
)
def test_jobs_that_share_a_layout_are_processes_of_their_own(layout):
    result = clerk(layout).discover()
    assert result.is_exact()
    assert sorted(result.run_counts()) == sorted(JOBS)
    assert len(result.routines) == len(JOBS)
    assert not any(firm in screen for firm in FIRMS for _, screen, _ in result.steps())


def test_named_steps_that_most_records_go_through_are_one_process():
    """Now and then a single step is done for a colleague's record, so no two steps have all the same records."""
    steps = ["Register request", "Check receipt", "Send confirmation", "Assess need for advice", "Close intake"]
    capture = Capture()
    for day in weekdays(8):
        capture.day(day)
        for turn in range(10):
            done = steps if turn % 2 else [steps[turn // 2]]
            number = 8_000 + 7 * capture.run_count
            capture.run("intake", *(("Permits", f"{step} - Case {number}", 25) for step in done))
            capture.pause(120)
    result = capture.discover()
    assert result.run_counts() == {"intake": [80]}
    assert len(result.routines) == 1


def test_two_small_jobs_that_always_lead_to_a_large_one_do_not_make_steps_of_all():
    capture = Capture()
    for day in weekdays(8):
        capture.day(day)
        for turn in range(12):
            number = 8_000 + 7 * capture.run_count
            for job in [*["Complete application", "Check income"][turn % 4 :][:1], "Call after offers"]:
                capture.run(job, ("Loans", f"{job} - Application {number}", 120))
    counts = {"Complete application": [24], "Check income": [24], "Call after offers": [96]}
    assert capture.discover().run_counts() == counts


def test_a_job_that_always_follows_another_is_apart_if_that_one_also_stands_alone():
    capture = Capture()
    for day in weekdays(8):
        capture.day(day)
        for turn in range(9):
            number = 8_000 + 7 * capture.run_count
            for job in ["Validate application", "Call about missing files"][: 1 + (turn % 3 > 0)]:
                capture.run(job, ("Loans", f"{job} - Application {number}", 120))
    assert capture.discover().run_counts() == {"Validate application": [72], "Call about missing files": [48]}


def test_the_number_may_be_only_in_the_address():
    capture = clerk("{job}/{number}")
    for row in capture.rows:
        row["title"], number = row["title"].split("/")
        row["url"] = f"https://loans.example/case/{number}"
    assert capture.discover().is_exact()


@pytest.mark.parametrize("address", ["https://loans.example/{job}/{number}", "https://loans.example/{job}?id={number}"])
def test_the_job_may_be_only_in_the_address_where_every_page_has_the_site_for_its_title(address):
    capture = clerk("{job}/{number}")
    for row in capture.rows:
        job, number = row["title"].split("/")
        row["title"], row["url"] = "Loans", address.format(job=job.lower().replace(" ", "-"), number=number)
    assert capture.discover().is_exact()


def test_suppliers_that_share_a_layout_are_values():
    capture = Capture()
    for day in weekdays(5):
        capture.day(day)
        for _ in range(20):
            capture.run("bill", ("Ledger", f"Bill {capture.new_id('B')} - {capture.random.choice(FIRMS)}", 90))
    result = capture.discover()
    assert result.run_counts() == {"bill": [100]}
    assert result.found.clusters["has_record_ids"].tolist() == [True]


def test_a_record_taken_up_again_that_day_is_one_run():
    capture = clerk("{job} - Application {number}")
    first = capture.rows[-12]
    capture.pause(90).add(("Loans", first["title"], 30), process=first["process"], run=first["run"])
    assert capture.discover().is_exact()


def test_ten_payments_of_a_minute_with_short_invoice_numbers():
    capture = Capture()
    for day in (0, 3):
        capture.day(day).filler()
        for _ in range(5):
            name = f"{301 + capture.run_count} - Invoice {capture.random.choice(FIRMS)}.pdf"
            capture.run("pay", ("Reader", name, 15), ("Bank", "New payment", 35), ("Bank", "Confirm", 8))
        capture.filler()
    result = capture.discover()
    assert result.is_exact()
    assert result.found.clusters.loc[0, ["doubt", "has_record_ids"]].tolist() == ["", True]


def test_turning_pages_brings_no_records():
    capture = Capture()
    for day in weekdays(4):
        capture.day(day).filler()
        capture.add(*[("Viewer", f"Probability - page {100 + 30 * day + page} of 420", 70) for page in range(30)])
    assert capture.discover().routines == []


def test_switching_between_the_windows_of_one_exercise_is_one_run():
    capture = Capture()
    for day in weekdays(4):
        capture.day(day)
        for number in range(1, 4):
            windows: list[Step] = [(app, f"Task {day}_{number}", 20) for app in ("Circuits", "Course", "Writer")]
            capture.run("lab", *capture.random.choices(windows, k=60))
    assert capture.discover().run_counts() == {"lab": [12]}


@pytest.mark.parametrize(
    "others",
    [
        [("Writer", f"{topic} notes.docx", 1800) for topic in ("Tender", "Policy", "Budget", "Launch")],
        [("Writer", "Handbook.docx", 1800)],
        [("Mail", "Calendar", 200), ("Slides", "Town hall.pptx", 200), ("Chat", "general", 200)],
    ],
)
def test_what_only_comes_next_is_no_step(others):
    capture = Capture()
    for day in weekdays(10):
        capture.day(day)
        for _ in range(3):
            capture.run("invoice", *invoice(capture))
            capture.add(capture.random.choice(others))
    assert capture.discover().is_exact()


def test_two_windows_in_turn_are_no_routine():
    capture = Capture()
    for day in weekdays(15):
        capture.day(day)
        for _ in range(3):
            capture.add(("Buddies", "Buddies", 60), ("Campus", "Lecture recordings", 400)).filler()
    assert capture.discover().routines == []


def test_one_day_of_work_is_only_a_candidate():
    clusters = clerk("{job} - Application {number}", days=1).discover().found.clusters
    doubts = clusters.loc[clusters["kind"] == "routine", "doubt"]
    assert len(doubts) and doubts.str.contains("fell on one day").all()


def test_a_rare_job_is_a_candidate_with_its_counts():
    capture = clerk("{job} - Application {number}")
    for day in (7, 8, 9):
        capture.day(day).run("fraud", ("Loans", f"Assess fraud - Application {500_000 + day}", 300))
    clusters = capture.discover().found.clusters.set_index("label")
    strength, doubt = clusters.loc["Assess fraud - Application", ["strength", "doubt"]]
    assert strength < CONVINCING
    assert doubt == "Its 3 runs on 3 days are too few to rule out a coincidence."


def test_evidence_grows_with_the_count_and_is_nothing_at_chance():
    assert surprise(5, 10, 0.5) == 0 < surprise(8, 10, 0.5) < SUGGESTIVE < surprise(10, 10, 0.5)


def test_a_break_in_each_of_a_few_runs_is_no_step():
    capture = Capture()
    for day in weekdays(20):
        capture.day(day).filler().filler()
        if day % 7 == 1:
            steps = invoice(capture)
            run = capture.run("invoice", *steps[:2])
            capture.add(("Videos", "Highlights", 40)).add(*steps[2:], process="invoice", run=run)
    assert capture.discover().is_exact()


def test_a_message_whose_screen_shows_the_next_record_is_no_step():
    capture = Capture()
    for day in weekdays(12):
        capture.day(day)
        for number in range(5):
            steps = invoice(capture.filler())
            if day % 4 == number == 0:
                capture.add(("Mail", "Webinar invitation", 20), screen_ids=steps[1][1].removesuffix(".pdf"))
            capture.run("invoice", *steps)
    assert capture.discover().is_exact()
