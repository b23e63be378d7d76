"""Routines among the habits of real desks: dialogs, copying field by field, and work in a browser."""

import pytest

from tests.mining.streams import FIRMS, TOPICS, Capture, Step, invoice, person, weekdays


def to_and_fro(one: Step, other: Step, trips: int) -> list[Step]:
    return [(app, title, seconds / trips) for _ in range(trips) for app, title, seconds, *_ in (one, other)]


def test_dialogs_are_part_of_the_run_and_no_steps():
    capture = Capture()
    dialogs: list[Step] = [("Other website", "Print", 4), ("Other website", "", 4), ("Ledger", "", 4)]
    for day in weekdays(8):
        capture.day(day).filler()
        for _ in range(5):
            *steps, last = invoice(capture)
            capture.run("invoice", *(s for step in steps for s in (step, *capture.random.sample(dialogs, 1))), last)
    result = capture.discover()
    assert result.is_exact()
    assert [app for app, _, _ in result.steps()] == ["Mail", "Reader", "Ledger", "Sheets"]


def test_a_step_that_copying_cuts_into_moments_stays_a_step():
    capture = Capture()
    for day in weekdays(10):
        capture.day(day).filler().filler()
        for _ in range(2):
            message = ("Mail", f"User list for {capture.random.choice(FIRMS)} {capture.random.choice(TOPICS)}", 60)
            form = ("Ledger", f"Import {capture.new_id('IMP')}", 90)
            trips = capture.random.choice([1, 9, 9])
            capture.run("import", *to_and_fro(message, form, trips), ("Sheets", "Imports.xlsx", 30))
            capture.filler()
    assert capture.discover().is_exact()


def test_two_messages_that_are_both_copied_from_one_screen_are_two_steps():
    capture = Capture()
    alert, stock, reply = ("Mail", "Late delivery", 40), ("Ledger", "Stock", 60), ("Mail", "Reminder", 120)
    for day in weekdays(10):
        capture.day(day).filler()
        for number in range(4):
            steps = [*to_and_fro(alert, stock, 8), reply] if number % 2 else [alert, *to_and_fro(stock, reply, 8)]
            capture.run("chase", *steps)
            capture.filler()
    assert capture.discover().run_counts() == {"chase": [40]}


def test_runs_that_often_skip_their_last_step_are_not_joined_by_day():
    capture = Capture()
    for day in weekdays(12):
        capture.day(day).filler()
        for number in range(3):
            last: list[Step] = [("Bank", "Notify", 30)] * (number == 0 or day % 7 in (0, 3))
            capture.run(
                "chase", ("Mail", "Late delivery", 20), ("Ledger", "Stock", 60), ("Ledger", "Remind", 90), *last
            )
            capture.filler()
    assert capture.discover().run_counts() == {"chase": [36]}


@pytest.mark.parametrize("has_confirmation", [True, False])
def test_one_days_payments_in_a_browser_that_also_shows_the_invoices(has_confirmation):
    capture = Capture().filler()
    for topic in TOPICS:
        capture.add(("Other website", topic, 60)).filler().filler().filler()
    for number in range(301, 311):
        steps = [(f"{number} - Invoice.pdf", 15), ("Make a payment", 35), ("Payment confirmed", 8)]
        capture.run("pay", *(("Other website", *step) for step in steps[: 2 + has_confirmation]))
    assert capture.filler().discover().is_exact()


def scans(rest_seconds, is_one_row=False):
    """Piles of one to four scans, each followed by the entries in a form that names no record."""
    capture = Capture()
    for day in weekdays(10):
        capture.day(day)
        for size in (1, 4, 1, 3):
            capture.filler().filler()
            runs = [capture.run("file", ("Reader", f"Scan {capture.new_id('S')}.pdf", 30)) for _ in range(size)]
            for title in ("Find shipment", "Attach"):
                for run in runs[:1] if is_one_row else runs:
                    capture.add(("Ledger", title, rest_seconds(size)), process="file", run=run)
    return capture.discover()


def test_a_pile_that_is_worked_step_by_step_has_a_run_for_each_record():
    assert scans(lambda size: 60).is_exact()


def test_several_attachments_that_add_no_work_are_one_run():
    assert scans(lambda size: 60 / size).run_counts() == {"file": [40]}


def test_a_pile_whose_entries_share_a_row_is_not_cut_into_runs_with_no_time():
    assert scans(lambda size: 60 * size, is_one_row=True).run_counts() == {"file": [40]}


def test_a_firm_of_two_words_after_the_number_splits_no_screen():
    capture = Capture()
    names = [(firm.split()[0], other.split()[1]) for firm in FIRMS for other in FIRMS]
    for day in weekdays(12):
        capture.day(day)
        for _ in range(5):
            first, last = capture.random.choice(names)
            capture.run(
                "call", ("Loans", f"Call after offers - Case {200_000 + capture.run_count} - {first} {last}", 90)
            )
    assert capture.discover().run_counts() == {"call": [60]}


def test_one_of_three_subjects_at_the_first_step_splits_no_routine():
    capture = Capture()
    subjects = ["Locked out", "Forgot my password", "No way in"]
    for day in weekdays(10):
        capture.day(day).filler()
        for subject in subjects * 2:
            steps = [(f"Desk {subject[0]}", subject, 30), ("Directory", "Find user", 40), ("Directory", "Reset", 60)]
            capture.run("reset", *steps, ("Ledger", f"Answer {capture.new_id('T')}", 40))
            capture.filler()
    assert capture.discover().run_counts() == {"reset": [60]}


def test_month_end_work_keeps_the_workbook_that_it_shares_with_daily_work():
    capture = Capture()
    for day in weekdays(25):
        capture.day(day)
        for _ in range(6):
            capture.filler()
        capture.run("till", ("Till", "Takings", 100), ("Sheets", "Cash.xlsx", 120), ("Bank", "Card payments", 90))
        capture.filler()
        if day in (2, 32):
            copying = to_and_fro(("Ledger", "Claims by insurer", 600), ("Sheets", "Cash.xlsx", 900), 5)
            capture.run("billing", *copying, ("Portal", "Billing", 300))
            capture.filler()
    assert capture.discover().is_exact()


def test_a_pile_whose_records_go_by_names_has_a_run_for_each():
    capture = Capture()
    steps = [("Reader", "Application of {}", 60), ("Hiring", "Profile - {}", 90), ("Mail", "Reply to {}", 50)]
    for day in weekdays(12):
        capture.day(day)
        for size in (1, 4, 1, 3):
            capture.filler().filler()
            pile = [capture.run("screen") for _ in range(size)]
            for app, title, seconds in steps:
                for run in pile:
                    capture.add((app, title.format(person(run)), seconds), process="screen", run=run)
    assert capture.discover().is_exact()


def test_a_daily_workbook_is_not_lost_among_one_offs_that_end_in_the_same_word():
    capture = Capture()
    for number, day in enumerate(weekdays(20)):
        capture.day(day).filler()
        copying = to_and_fro(("Portal", "Dinner register", 120), ("Sheets", "Meal numbers", 150), 2)
        capture.run("meals", *copying, ("Mail", "Meal numbers", 50))
        capture.filler().filler()
        if number < len(TOPICS):
            capture.add(("Sheets", f"{TOPICS[number]} numbers", 600), ("Writer", TOPICS[number], 600)).filler()
    assert ("Sheets", "Meal numbers", True) in capture.discover().steps()


def test_a_list_that_is_opened_once_for_each_pile_does_not_make_the_pile_one_run():
    capture = Capture()
    steps = [("Reader", "CV {}.pdf", 80), ("Hiring", "Profile {}", 55)]
    for day in weekdays(15):
        capture.day(day)
        for _ in range(2):
            pile = range(capture.run_count, capture.run_count + capture.random.randint(1, 12))
            capture.filler().filler().add(("Hiring", "Queue", 60), process="screen")
            for app, title, seconds in steps:
                capture.add(*((app, title.format(person(number)), seconds) for number in pile), process="screen")
            capture.add(("Sheets", "Pipeline", 25 * len(pile)), process="screen")
            capture.run_count = pile.stop
    assert capture.discover().run_counts() == {"screen": [capture.run_count]}
