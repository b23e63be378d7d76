import pytest
from hypothesis import given
from hypothesis import strategies as st

from procmine_dagster import advice, privacy
from procmine_dagster.settings import Settings
from tests.advice.evidence import BOOKINGS, BRIEFING, CUSTOMERS, PERMITS, Screen, evidence, profile_of

WEEKLY = {"runs": 6, "per_day": 1, "cadence": "weekly"}
TITLES_ONLY = {
    "Data Entry": (PERMITS, "Enter permits in Civica"),
    "Data Shuttle": (
        evidence(
            Screen("Zorb", "Other", "Export members", 4), Screen("Quell", "Other", "Import contacts", 5), **WEEKLY
        ),
        "Load contacts into Quell",
    ),
    "Reporting Ritual": (
        evidence(
            Screen("Power BI", "BI", "Ticket Sales", 8),
            Screen("Excel", "Spreadsheets", "Box_Office_Report.xlsx", 14),
            Screen("Slack", "Chat", "managers", 2),
            **WEEKLY,
        ),
        "Update the Box Office Report",
    ),
    "Review Pipeline": (
        evidence(Screen("Zorb", "Other", "Grant application {id}", 4), Screen("Zorb", "Other", "Approve {id}", 1)),
        "Review grant applications in Zorb",
    ),
    "Alert Response": (
        evidence(
            Screen("Gmail", "Mail", "Freezer alarm {id}", 1),
            Screen("Zorb", "Other", "Sensor {id}", 3),
            Screen("Gmail", "Mail", "Re: Freezer alarm {id}", 1),
        ),
        "Handle “Freezer alarm” emails",
    ),
    "Content Generation": (BRIEFING, "Draft the Trustee briefing (AI-assist only)"),
    "Research & Synthesis": (
        evidence(
            Screen("Google Search", "Search", "{customer}", 9),
            Screen("Wikipedia", "Reference", "{customer}", 6),
            Screen("Notion", "Notes", "Donor notes: {customer}", 8),
            **WEEKLY,
        ),
        "Compile the Donor notes (AI-assist only)",
    ),
}


@pytest.mark.parametrize("category", TITLES_ONLY)
def test_titles_alone_give_each_category_and_a_name(category):
    process, name = TITLES_ONLY[category]
    profile = profile_of(process)
    assert (profile.category, profile.name) == (category, name)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Neue Rechnung", "Enter invoices in Zorb"),
        ("Auftragserfassung", "Enter orders in Zorb"),
        ("Nová objednávka", "Enter orders in Zorb"),
        ("Nieuwe vergunning", "Fill in “Nieuwe vergunning” in Zorb"),
        ("Verzuim", "Work on “Verzuim” in Zorb"),
        ("Wareneingang", "Work on “Wareneingang” in Zorb"),
        ("New payslip", "Enter payslips in Zorb"),
        ("新規登録", "Work on “新規登録” in Zorb"),
    ],
)
def test_foreign_nouns_are_translated_or_kept_but_never_given_an_english_plural(title, name):
    process = evidence(Screen("Outlook", "Mail", "{customer} {id}", 1), Screen("Zorb", "Other", title, 4))
    assert profile_of(process).name == name


def test_summaries_in_another_language_show_the_act_and_lend_no_words():
    process = evidence(
        Screen("Zorb", "Other", "Vorgang {id}", 3, ("Prüfte die Belege von {customer} und verglich die Summen.",)),
        Screen("Zorb", "Other", "Abschluss {id}", 1, ("Genehmigte den Vorgang.",)),
    )
    profile = profile_of(process)
    assert profile.category == "Review Pipeline"
    assert [step.is_automatable for step in profile.steps] == [True, False]
    assert "belege" not in profile.model_dump_json().lower()


def test_messy_summaries_give_the_phrase_that_recurs():
    summaries = (
        "Worked in the portal for {customer}, entering the meter reading for site {id} while a chat stayed open. "
        "Scrolled around and adjusted the date range. No confirmation was visible yet.",
        'Opened a note saying "typed the secret plan" and then entered the latest meter reading of {customer}.',
        "Entered a meter reading, with ⟦name:abcdefgh⟧ shown in the corner. Resized the window twice.",
        "Viewed Submit",
    )
    process = evidence(Screen("Gmail", "Mail", "{id}", 1), Screen("Zorb", "Other", "Submit", 3, summaries))
    profile = profile_of(process)
    assert profile.steps[1].action == "Enter the meter reading in “Submit”"
    assert profile.name == "Enter meter readings in Zorb"


def test_nothing_that_varies_is_worded_even_if_the_screen_still_holds_it():
    process = evidence(
        Screen("Gmail", "Mail", "Renewal for {customer} ⟦name:abcdefgh⟧", 1, ("Read the request of {customer}.",)),
        Screen("Zorb", "Other", "New policy {id}", 3, ("Typed {customer} policy {id} for ⟦name:abcdefgh⟧.",)),
    )
    process.steps.loc[0, "screen"] = "Renewal for Alder ⟦name:abcdefgh⟧"
    profile = profile_of(process)
    text = profile.model_dump_json() + advice.propose([(process, profile)], Settings(), [])[0].model_dump_json()
    assert "Renewal" in text
    assert [word for word in (*CUSTOMERS, "⟦", "abcdefgh", "QX-4") if word in text] == []


def test_workbook_and_sheet_names_stay_exact():
    assert profile_of(PERMITS).steps[3].output == "Permit_Log.xlsx - Open cases"


def test_a_workspace_name_is_not_taken_for_the_screen():
    titles = ("New Permit", "Fees", "Inspections")
    process = evidence(*(Screen("Civica", "ERP", f"Town Hall | {title}") for title in titles))
    assert [step.place for step in profile_of(process).steps] == [f"“{title}” in Civica" for title in titles]


def test_thin_evidence_is_said_to_be_thin_and_nothing_is_automatable():
    profile = profile_of(evidence(Screen("Zorb", "Other", "{id}", 5)))
    assert profile.name == "Work in Zorb"
    assert "too thin" in profile.what_it_is
    assert not profile.steps[0].is_automatable


def test_an_act_that_no_word_shows_is_marked_as_inferred():
    reasons = [step.reason for step in profile_of(PERMITS).steps]
    assert reasons[2].startswith("Mechanical")
    assert "inferred" in reasons[3]


@pytest.mark.parametrize(
    ("minutes", "is_uneven", "is_automatable"),
    [(12, False, True), (12, True, False), (50, False, False), (2, True, True)],
)
def test_a_long_or_uneven_step_is_judgment(minutes, is_uneven, is_automatable):
    sheet = Screen("Excel", "Spreadsheets", "Forecast.xlsx", minutes, ("Updated the totals.",), is_uneven=is_uneven)
    profile = profile_of(evidence(Screen("Power BI", "BI", "Sales", 5), sheet, **WEEKLY))
    assert profile.steps[1].is_automatable is is_automatable


def test_writing_is_only_assisted_unless_it_starts_from_a_template():
    plain = profile_of(BRIEFING)
    assert (plain.work_nature, plain.boilerplate_evidence) == ("creative_judgment", "")
    assert plain.steps[1].kind == "assisted"
    letter = Screen("Word", "Documents", "Offer {id}.docx", 9, ("Drafted the letter from the standard template.",))
    templated = profile_of(evidence(Screen("Zorb", "Other", "Member {id}", 1), letter))
    assert "template" in templated.boilerplate_evidence
    assert templated.steps[1].kind == "mechanical"


def test_pains_are_plain_and_decision_points_are_counted():
    process = evidence(
        Screen("Zorb", "Other", "Grant {id}", 3, revisits=12),
        Screen("Adobe Acrobat", "PDF", "Funding Policy.pdf", 1, every=4),
        Screen("Zorb", "Other", "Approve {id}", 1),
    )
    profile = profile_of(process)
    assert [step.pain for step in profile.steps] == [
        "Constant switching between Zorb and the other screens",
        "Looked up by hand",
        "None seen",
    ]
    assert profile.decision_points[0].question == "Need to consult Funding Policy.pdf?"
    assert profile.decision_points[0].branches == ["Yes: step 2 (5 of 20 runs)", "No sign of it in 15 runs"]
    assert profile_of(BOOKINGS).decision_points == []


def test_a_list_of_fields_is_kept_whole_and_a_longer_steps_words_do_not_spill():
    typed = "Typed the name, street and town, then paused."
    sheet = Screen("Excel", "Spreadsheets", "Members.xlsx", 1, (f"Read the totals. {typed}",))
    profile = profile_of(evidence(sheet, Screen("Zorb", "Other", "New member", 6, (typed,))))
    assert [step.action for step in profile.steps] == [
        "Read the totals in Members.xlsx",
        "Type the name, street and town in “New member”",
    ]


@pytest.mark.parametrize("category", TITLES_ONLY)
def test_the_wording_itself_never_looks_private(category):
    process, _ = TITLES_ONLY[category]
    profile = profile_of(process)
    proposal, *_ = advice.propose([(process, profile)], Settings(), [])
    texts = [profile.what_it_is, profile.path_description, proposal.mechanism, *proposal.approach.values()]
    assert [text for text in texts if privacy.Redactor(Settings().privacy).scan(text)] == []


def test_look_alikes_get_different_names_and_mechanisms():
    form = Screen("Civica", "ERP", "New Permit", 4)
    sources = ("Street works", "Events", "Events", "Events")
    processes = [
        evidence(Screen("Zorb", "Other", title, 1), form, process_id=f"p-{n}") for n, title in enumerate(sources)
    ]
    profiles = advice.describe(processes, Settings())
    proposals = advice.propose(list(zip(processes, profiles, strict=True)), Settings(), [])
    assert profiles[0].name == "Enter permits in Civica, using “Street works” in Zorb"
    assert len({profile.name for profile in profiles}) == 4
    assert len({proposal.mechanism for proposal in proposals if proposal.tool == "Claude"}) == 4


WORDS = [
    "New",
    "Approve",
    "RE:",
    " - ",
    " | ",
    "…",
    "a.xlsx",
    ".pdf",
    "⟦",
    "?",
    ": ",
    "the",
    "Alert",
    "Zorb",
    " ",
    "\n",
]
TEXT = st.lists(st.sampled_from(WORDS) | st.text(st.characters(exclude_characters="{}", codec="utf-8"), max_size=6))
SCREENS = st.builds(
    Screen,
    app=st.sampled_from(["Zorb", "Word", "Other website"]),
    group=st.sampled_from(["Mail", "Chat", "Support", "Spreadsheets", "Documents", "PDF", "BI", "ERP", "Other"]),
    title=TEXT.map("".join),
    minutes=st.sampled_from([0, 0.5, 4, 40]),
    summaries=st.tuples(TEXT.map("".join) | st.sampled_from(["Wrote the.", "Sent a file.", "Approved it.", "Pasted"])),
    every=st.integers(1, 3),
    revisits=st.integers(0, 9),
)


@given(st.lists(SCREENS, min_size=1, max_size=5), st.integers(1, 6))
def test_any_evidence_gets_a_whole_profile_and_a_consistent_proposal(screens, runs):
    process = evidence(*screens, runs=runs)
    profile = profile_of(process)
    proposal, *_ = advice.propose([(process, profile)], Settings(), [])
    assert len(profile.name.split()) > 1
    assert len(profile.decision_points) <= 3
    assert [step.step_no for step in profile.steps] == process.steps["step_no"].tolist()
    assert set(proposal.removes_steps) <= {step.step_no for step in profile.steps if step.is_automatable}
    assert bool(proposal.mechanism) == bool(proposal.removes_steps) == bool(proposal.skill)
    assert proposal.human_remainder
    assert "⟦" not in profile.model_dump_json() + proposal.model_dump_json()


def test_a_masked_name_that_every_run_shares_is_restored():
    process = evidence(Screen("Zorb", "Other", "Member {id}"), Screen("Excel", "Spreadsheets", "Diary.xlsx"))
    process.steps.loc[1, "screen"] = "….xlsx"
    assert profile_of(process).steps[1].place == "Diary.xlsx"
