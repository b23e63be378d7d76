"""Recurring knowledge work: one treatment, in no fixed order, given to one subject after another."""

from collections import Counter
from types import SimpleNamespace

import pytest

from procmine_dagster.mining import other_work
from procmine_dagster.mining.evidence import CONVINCING
from procmine_dagster.mining.sessions import cut_sessions
from procmine_dagster.mining.stream import read_stream
from procmine_dagster.mining.subjects import Subject
from procmine_dagster.mining.treatments import find_treatments
from procmine_dagster.mining.visits import find_visits
from procmine_dagster.mining.windows import Window
from tests.mining.streams import FIRMS, GROUPS, Capture, weekdays

JOBS = """lease party phones brand drill desks gifts parking survey audit canteen badges printer pension fleet
roof signage podcast uniform library""".split()  # noqa: SIM905
SUBJECTS = [firm.split()[0] for firm in FIRMS]


def review(subject):
    return [
        ("Writer", f"Account review - {subject}.docx"),
        ("Dashboards", f"{subject} usage"),
        ("Sheets", "Rates.xlsx"),
    ]


def sit(capture, windows, run, minutes=45, process="review"):
    """Every window once, and then at random, with looks at the inbox."""
    stays = capture.random.sample(windows, len(windows)) + capture.random.choices(
        windows, k=minutes // 3 - len(windows)
    )
    for app, title in stays:
        capture.add((app, title, 180), process=process, run=run)
        if capture.random.random() < 0.2:
            capture.add(("Mail", "Inbox", 30))
    capture.pause(15)


def month(plan, seed=1):
    """Twenty days of mail and one-off jobs, with the sittings of `plan` on its days."""
    capture = Capture(seed)
    for number, day in enumerate(weekdays(20)):
        capture.day(day).add(("Mail", "Inbox", 900)).filler().pause(15)
        for sitting in plan.get(number, ()):
            sit(capture, *sitting)
        capture.add((capture.random.choice(["Writer", "Sheets", "Reader"]), JOBS[number], 1200)).pause(15).filler()
    rows = capture.frame()
    visits = find_visits(rows, 5)
    stream = read_stream(rows, visits, cut_sessions(visits.visits, 5), 5)
    places = [place for place, visit in enumerate(stream.visits) if not visit.discard_reason]
    clusters = other_work.group_cases(stream, other_work.find_cases(stream, places))
    by_place = rows.iloc[[visit.rows.start for visit in stream.visits]].reset_index()
    return SimpleNamespace(listed=[cluster for cluster in clusters if cluster.kind == "recurring"], visits=by_place)


def runs_of(found):
    """The true runs in each run that was found."""
    return [sorted(set(found.visits["run"][case.places])) for cluster in found.listed for case in cluster.cases]


@pytest.fixture(scope="module")
def reviews():
    days = {1: 0, 2: 0, 6: 1, 10: 2, 11: 2, 13: 2, 17: 3}
    return month({day: [(review(SUBJECTS[run]), run + 1)] for day, run in days.items()})


def test_sittings_on_several_days_are_one_run_for_each_subject(reviews):
    [process] = reviews.listed
    assert (process.label, process.doubt) == ("Account review", "")
    assert runs_of(reviews) == [[1], [2], [3], [4]]
    assert "4 runs in 7 sittings on 7 days" in process.reason


def test_steps_keep_the_fixed_words_and_no_subject(reviews):
    assert sorted((step.app, step.screen, step.is_on_path) for step in reviews.listed[0].steps) == [
        ("Dashboards", "… usage", True),
        ("Sheets", "Rates", True),
        ("Writer", "Account review - …", True),
    ]


def test_a_look_at_the_inbox_is_an_interruption(reviews):
    visits, cases = reviews.visits, reviews.listed[0].cases
    assert {title for case in cases for title in visits["title"][case.interruptions]} == {"Inbox"}
    assert [place for case in cases for place in case.places] == visits.index[visits["run"] > 0].tolist()


def test_two_subjects_in_one_day_are_two_runs():
    plan = {
        day: [(review(SUBJECTS[run]), run + 1) for run in runs] for day, runs in {1: [0, 1], 8: [2], 15: [3, 4]}.items()
    }
    assert runs_of(month(plan)) == [[1], [2], [3], [4], [5]]


def test_sittings_on_different_windows_are_joined_by_the_subject():
    plan = {4 * run: [(review(SUBJECTS[run]), run + 1)] for run in range(4)}
    plan |= {16: [(review("Gorse")[1:2], 5)], 18: [(review("Gorse")[:1], 5)]}
    assert runs_of(month(plan)) == [[1], [2], [3], [4], [5]]


def test_a_subject_that_gets_the_whole_treatment_again_is_a_new_run():
    days = {0: 0, 3: 1, 6: 2, 14: 0, 18: 1}
    plan = {day: [(review(SUBJECTS[subject]), run)] for run, (day, subject) in enumerate(days.items(), start=1)}
    assert runs_of(month(plan)) == [[1], [2], [3], [4], [5]]


@pytest.mark.parametrize(
    "windows",
    [
        lambda day: review("Alder"),
        lambda day: [("Writer", f"Harbour plan v{day}.docx"), ("Dashboards", "Harbour usage")],
        lambda day: [("Game", "Star Quest"), ("Launcher", "Library")],
    ],
    ids=["one project", "versions of one document", "two windows in turn"],
)
def test_the_same_piece_throughout_is_never_listed(windows):
    assert not month({day: [(windows(day), 0)] for day in (0, 1, 3, 4, 6, 7, 8, 11, 12, 14)}).listed


def test_one_screen_alone_is_a_near_miss_with_its_counts():
    plan = {5 * run: [([("Reader", f"Thesis draft {SUBJECTS[run]}.pdf")], run + 1)] for run in range(3)}
    result = month(plan)
    assert runs_of(result) == [[1], [2], [3]]
    assert result.listed[0].doubt.startswith("3 pieces of work have titles of one pattern")


def spaced(*sittings):
    """A sitting every fourth day, each with a subject of its own."""
    return month({4 * run: [(windows, run + 1)] for run, windows in enumerate(sittings)})


@pytest.mark.parametrize(
    "titles",
    [
        ["Final essay ⟦name:aaaa⟧.pdf", "⟦name:bbbb⟧ - proposal.pdf", "Thesis (⟦doubtful:cccc⟧) revised.pdf"],
        ["Final essay S41.pdf", "S17 - proposal.pdf", "Thesis (S23) revised.pdf"],
        ["20260302 keynote.pdf", "20260309 open day.pdf", "20260316 guest lecture.pdf"],
    ],
    ids=["people", "codes", "dates"],
)
def test_documents_named_by_one_convention_are_a_near_miss(titles):
    assert runs_of(spaced(*([("Reader", title)] for title in titles))) == [[1], [2], [3]]


@pytest.mark.parametrize(
    "titles",
    [
        ["Kiosk notes for sales", "Notes on tariffs", "Summer outing agenda notes"],
        ["kiosk tariffs", "kiosk outing", "kiosk agenda", "agenda outing", "outing tariffs"],
        ["Tariffs - ⟦name:aaaa⟧", "Outing - ⟦name:aaaa⟧", "Kiosk - ⟦name:aaaa⟧"],
    ],
    ids=["a word in no fixed place", "the usual topics in another mix", "the author's name"],
)
def test_one_off_documents_that_share_a_word_are_not_listed(titles):
    assert not spaced(*([("Reader", f"{title}.pdf")] for title in titles)).listed


def test_documents_of_one_name_that_are_opened_again_are_a_project():
    parts = [("Reader", f"Harbour {part}.pdf") for part in ("brief", "chart", "risks")]
    plan = {day: [([parts[number % 3]], 0)] for number, day in enumerate((0, 2, 4, 11, 13, 17))}
    assert not month(plan).listed


def test_an_errand_on_many_pages_is_one_run_a_day():
    def trip(town, hotel):
        pages = [f"Book flights to {town}", f"Cheap flights {town}", f"Hotel {hotel} prices", f"Hotel {hotel} rooms"]
        return [("Other website", page) for page in pages]

    result = spaced(trip("Oslo", "Alder"), trip("Lyon", "Birch"), trip("Graz", "Cedar"))
    assert runs_of(result) == [[1], [2], [3]]


def test_a_subject_goes_to_the_treatment_that_it_shows_whole():
    def deck(firm):
        return [("Slides", f"Quarterly {firm}.pptx"), ("Dashboards", f"{firm} usage"), ("Ledger", firm)]

    def offer(firm):
        return [("Writer", f"Offer - {firm}.docx"), ("Sheets", f"{firm} pricing.xlsx")]

    firms = [*SUBJECTS, "Hazel", "Juniper"]
    plan = {2 * run: [(deck(firms[run]), run + 1)] for run in range(5)}
    plan |= {2 * run + 1: [(offer(firms[run]), run + 1)] for run in range(5, 8)}
    plan[17] = [([*offer(firms[8]), *[("Ledger", firms[8])] * 8], 9, 90)]
    assert sorted(len(process.cases) for process in month(plan).listed) == [4, 5]


def test_subjects_that_are_not_taken_for_names_stay_with_those_that_are():
    firms = [*(f"⟦doubtful:{letter * 4}⟧" for letter in "abcdef"), "Alder", "Birch"]
    plan = {
        2 * run: [([("Writer", f"Reference {firm}.docx"), ("Sheets", f"Figures {firm}.xlsx")][: 2 - run // 7], run + 1)]
        for run, firm in enumerate(firms)
    }
    assert runs_of(month(plan)) == [[run] for run in range(1, 9)]


def test_a_pseudonym_carries_a_subject_to_another_app_as_a_word_does():
    def work(run):
        firm = f"⟦doubtful:{'abcdef'[run] * 4}⟧"
        return [
            ("Writer", f"Reference {firm}.docx"),
            ("Sheets", f"Figures {firm}.xlsx"),
            *[("Board", firm)] * 6 * (run == 5),
        ]

    assert runs_of(month({3 * run: [(work(run), run + 1, 90)] for run in range(6)})) == [[run] for run in range(1, 7)]


def strongest(both, notes_only, manual_only):
    """The best evidence for a treatment among a hundred subjects, of which these show notes, a manual or both."""

    def subject(*windows):
        shown = (Window(app, GROUPS[app], title, title, True, False, True) for app, title in windows)
        return Subject([], Counter(dict.fromkeys(shown, 600)))

    notes, manual, costs = ("Writer", "notes"), ("Reader", "manual"), ("Sheets", "costs")
    shown = [(notes, manual)] * both + [(notes,)] * notes_only + [(manual,)] * manual_only
    subjects = [subject(*windows) for windows in shown + [(costs,)] * (100 - len(shown))]
    return max((treatment.evidence for treatment in find_treatments(subjects)), default=0)


def test_a_tool_that_serves_any_work_makes_no_treatment_however_many_subjects_share_it():
    assert strongest(both=40, notes_only=10, manual_only=2) >= CONVINCING
    assert strongest(both=40, notes_only=10, manual_only=20) == 0


def test_features_that_only_overlap_in_good_part_are_a_near_miss_at_best():
    assert 0 < strongest(both=16, notes_only=4, manual_only=6) < CONVINCING
