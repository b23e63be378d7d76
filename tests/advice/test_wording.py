"""What a client would object to in the wording: claims beyond the evidence, and sentences that fit anyone."""

import re

import pytest

from procmine_dagster.advice import step_names
from tests.advice.evidence import BOOKINGS, BRIEFING, PERMITS, Screen, check, evidence, profile_of, proposal_of

WEEKLY = {"runs": 6, "per_day": 1, "cadence": "weekly"}
QUESTIONS = evidence(
    Screen("Gmail", "Mail", "{id}", 1),
    Screen("Zorb", "Other", "Parcel {id}", 1),
    Screen("Gmail", "Mail", "Re: {id}", 2),
)
GRANTS = evidence(
    Screen("Zorb", "Other", "Grant {id}", 3),
    Screen("Zorb", "Other", "Outcome {id}", 1, ("Approved the grant.", "Rejected the grant.")),
    Screen("Quell", "Other", "New payee", 1),
    Screen("Excel", "Spreadsheets", "Awards.xlsx", 1),
)
DUES = evidence(
    Screen("Zorb", "Other", "Dues", 4),
    Screen("Excel", "Spreadsheets", "Dues_{id}.xlsx", 9),
    Screen("Nordbank", "Banking", "File upload", 3),
    **WEEKLY,
)


@pytest.mark.parametrize("process", [PERMITS, BOOKINGS, BRIEFING, QUESTIONS, GRANTS, DUES])
def test_every_piece_of_advice_names_one_of_the_processs_own_screens_or_files(process):
    own = [step.place.split(" in ")[0] for step in profile_of(process).steps if re.search(r"“|\.\w{4}", step.place)]
    proposal = proposal_of(process)
    for text in (proposal.mechanism, proposal.approach["redesign"], *proposal.checks_needed):
        assert any(name in text for name in own)


def test_one_outcome_of_a_decision_is_not_given_as_the_step():
    assert profile_of(GRANTS).steps[1].action == "Decide on the grant in “Outcome”"
    assert proposal_of(GRANTS).mechanism.count("wait for a person and") == 1


def test_a_rule_based_tool_is_not_said_to_suggest_decisions():
    sorting = Screen("Zorb", "Other", "Outcome {id}", 1, ("Graded the grant.",))
    process = evidence(Screen("Zorb", "Other", "Grant {id}", 3), sorting, Screen("Quell", "Other", "New award", 1))
    mechanism = proposal_of(process, automation_tools=["Zapier"], automation_owner=True).mechanism
    assert "have Zapier" in mechanism
    assert "line the facts up for a decision" in mechanism


def test_an_automation_tool_among_the_clients_tools_is_used_unless_it_is_retired():
    settings = {"tools": ["Zorb", "Microsoft Power Automate"], "automation_owner": "Analyst"}
    assert proposal_of(QUESTIONS, **settings).tool == "Microsoft Power Automate"
    assert proposal_of(QUESTIONS, retired_tools=["Power Automate"], **settings).tool == "Claude"


def test_a_message_with_no_fixed_subject_is_picked_out_by_a_person():
    process = evidence(
        Screen("Gmail", "Mail", "{id}", 1, ("Read the form.",)), Screen("Zorb", "Other", "New member", 3)
    )
    proposal = proposal_of(
        process,
        [check("Zorb", "write", "addMember"), check("Gmail", "read", "getMessage")],
        automation_tools=["Zapier"],
    )
    assert proposal.mechanism.startswith("When a person picks out an email about members in Gmail")
    assert proposal.future_state == "human_in_the_loop"


def test_a_viewer_is_no_trigger():
    process = evidence(Screen("Preview", "PDF", "Order_{id}.pdf", 1), Screen("Zorb", "Other", "New order", 3))
    assert proposal_of(process).mechanism.startswith("For each new Order_QX-….pdf, have Claude read it,")


def test_no_two_steps_are_worded_alike():
    mails = [Screen(app, "Mail", "{id}", 1, ("Read it.",)) for app in ("Outlook", "Gmail", "Outlook")]
    actions = [step.action for step in profile_of(evidence(*mails, Screen("Zorb", "Other", "New member"))).steps]
    assert actions[:3] == ["Read the email", "Read the email in Gmail", "Read the email after step 2"]


def test_inferred_steps_are_owned_up_to_in_the_path_and_the_description():
    profile = profile_of(evidence(Screen("Zorb", "Other", "Guest {id}", 1), Screen("Quell", "Other", "Catering", 3)))
    assert "steps 1 and 2 is inferred" in profile.path_description
    assert profile.what_it_is.endswith("(inferred from the order of screens).")
    assert "inferred" not in profile_of(BOOKINGS).path_description + profile_of(BOOKINGS).what_it_is


def test_a_confirmation_page_is_not_filled_in():
    titles = [("Excel", "Spreadsheets", "Pupils.xlsx", 1), ("Zorb", "Other", "New pupil", 4)]
    process = evidence(*(Screen(*title) for title in titles), Screen("Zorb", "Other", "Thanks", 0.1))
    assert proposal_of(process).removes_steps == [1, 2]


def test_a_file_that_is_loaded_somewhere_is_named_for_where_it_goes():
    assert profile_of(DUES).name == "Load the Dues sheet into Nordbank"


def test_a_form_that_merged_rows_hide_still_names_the_process():
    typed = ("Entered the amount.",)
    ledger, form = Screen("Zorb", "Other", "Ledger {id}", 3, typed), Screen("Zorb", "Other", "New receipt", 1, typed, 4)
    assert profile_of(evidence(Screen("Quell", "Other", "Statement"), ledger, form)).name == "Enter receipts in Zorb"


def test_a_search_neither_names_the_process_nor_lends_it_a_word():
    said = ("Looked up the known fault, then pasted the serial number.",)
    search, form = Screen("Zorb", "Other", "Search", 3, said), Screen("Zorb", "Other", "Fault {id}", 1, said, 4)
    device, new = Screen("Quell", "Other", "Device {id}"), Screen("Zorb", "Other", "New fault", 1, said, 4)
    assert profile_of(evidence(device, search, form)).name == "Enter serial numbers in Zorb"
    assert profile_of(evidence(device, search, new)).name == "Enter faults in Zorb"


def test_a_helpdesks_list_is_no_ticket_and_a_search_query_is_no_screen():
    process = evidence(
        Screen("Zendesk", "Support", "Top searches", 3),
        Screen("Google Search", "Search", "{customer} reviews", 3),
        Screen("Word", "Documents", "Guide.docx", 9),
        **WEEKLY,
    )
    assert [step.place for step in profile_of(process).steps[:2]] == ["“Top searches” in Zendesk", "Google Search"]


def test_a_built_in_feature_is_not_credited_with_a_search_in_another_app():
    process = evidence(
        Screen("Excel", "Spreadsheets", "Pupils.xlsx", 1),
        Screen("Quell", "Other", "Address search", 1),
        Screen("Zorb", "Other", "New pupil", 4),
    )
    proposal = proposal_of(process)
    assert (proposal.route, proposal.removes_steps) == ("current_stack", [1, 3])


@pytest.mark.parametrize(
    ("screen", "label"),
    [("Solicitud AUT/…", "Solicitud"), ("Žádanka č. …", "Žádanka"), ("Rota week …", "Rota"), ("Plan B", "Plan B")],
)
def test_what_led_up_to_a_masked_value_is_dropped(screen, label):
    assert step_names.label(screen, "Zorb", frozenset()) == label
