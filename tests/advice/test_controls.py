"""What a controller would object to: a control advised away, a step said to be skipped, a record built twice."""

import pytest

from procmine_dagster import advice
from procmine_dagster.advice.step_kinds import overrule
from procmine_dagster.settings import Settings
from tests.advice.evidence import BRIEFING, Screen, check, evidence, profile_of, proposal_of

WEEKLY = {"runs": 6, "per_day": 1, "cadence": "weekly"}
CHECKED = (
    "Corrected the account ⟦iban:abcdefgh⟧ in the list. Checked bank details with a VLOOKUP against the vendor master."
)
PAYMENT_RUN = evidence(
    Screen("Xero", "Finance", "Bills Awaiting Payment", 12, ("Exported the list of approved bills.",)),
    Screen("Excel", "Spreadsheets", "Run_{id}.xlsx", 20, (CHECKED,)),
    Screen("Nordbank", "Banking", "Import file", 8, ("Uploaded the payment file to the bank.",)),
    Screen("Outlook", "Mail", "Run {id} for approval", 3),
    **WEEKLY,
)
FILLED = "Typed invoice {id} from {customer}. Filled in the account code, amount and due date of a bill."
BILLS = evidence(
    Screen("Outlook", "Mail", "Invoice {id} from {customer}", 1),
    Screen("Adobe Acrobat", "PDF", "{id}.pdf", 1.5),
    Screen("Xero", "Finance", "New Bill", 3, (FILLED, "Attached the PDF and submitted the bill for approval.")),
    Screen(
        "Excel", "Spreadsheets", "AP_Register.xlsx", 1, ("Logged the bill number in the register.",), terms="=SUMIFS"
    ),
)


def test_a_payment_run_keeps_its_named_controls_on_every_route():
    profile = profile_of(PAYMENT_RUN)
    assert [step.control and step.control.kind for step in profile.steps] == [
        None,
        "master_data",
        "payment",
        "approval",
    ]
    assert "against the vendor master" in profile.steps[1].action
    assert "6 of its 6 rows" in profile.steps[1].control.description
    assert "ask who else checks" in profile.steps[1].control.description
    for proposal in advice.propose([(PAYMENT_RUN, profile)], Settings(automation_tools=["Zapier"]), []):
        assert proposal.removes_steps == proposal.redesigned_steps == [1]
        assert "drops in unchanged" not in proposal.approach["redesign"]
        assert "Steps 2 to 4 are controls" in proposal.human_remainder


@pytest.mark.parametrize(
    ("title", "summary", "kind"),
    [
        ("Supplier {id}", "Updated the supplier's bank details after a call.", "bank_details"),
        (
            "Supplier {id}",
            "Opened the record, then verified the address against the supplier master file.",
            "master_data",
        ),
        ("Order {id}", "Signed off the purchase order.", "approval"),
        ("Order {id}", "Issued a partial refund to {customer}.", "payment"),
        ("Neue Überweisung", "", "payment"),
        ("Rechnung freigeben", "", "approval"),
        ("Edit bank details", "", "bank_details"),
        ("Contact {id}", "Checked the planned payment date.", None),
        ("Contact {id}", "Sent a payment reminder.", None),
        ("New Bill", "Typed the bill and submitted it for approval.", None),
    ],
)
def test_a_control_is_told_by_what_is_done_and_not_by_a_word(title, summary, kind):
    process = evidence(Screen("Gmail", "Mail", "{id}", 1), Screen("Zorb", "Other", title, 3, (summary,)))
    step = profile_of(process).steps[1]
    assert (step.control and step.control.kind, step.is_automatable) == (kind, not kind)


def test_a_step_that_a_merged_row_hides_is_not_reported_as_skipped():
    said = ("Compared the receipts. Looked up the limits.", "Compared the receipts.")
    report = Screen("Zorb", "Other", "Report {id}", 3, said[::-1])
    limits = Screen("Zorb", "Other", "Limits", 1, ("Looked up the limits.",), every=2)
    approve = Screen("Zorb", "Other", "Approve {id}", 1, ("Approved the report.",), every=2)
    profile = profile_of(evidence(report, limits, approve))
    assert profile.decision_points == []
    assert "step 2" not in profile.what_varies


def test_a_copy_into_a_register_is_a_question_and_is_not_built():
    profile = profile_of(BILLS)
    assert [bool(step.stop_question) for step in profile.steps] == [False, False, False, True]
    assert "AP_Register.xlsx" in profile.steps[3].stop_question
    proposals = advice.propose([(BILLS, profile)], Settings(), [])
    assert {tuple(proposal.removes_steps) for proposal in proposals} == {(1, 2, 3)}
    overrule(profile.steps[3], is_automatable=True, is_stopped=False)
    assert 4 in advice.propose([(BILLS, profile)], Settings(), [])[1].removes_steps


def test_a_sheet_that_is_the_only_record_is_no_copy():
    process = evidence(
        Screen("Zorb", "Other", "Export guests", 3), Screen("Excel", "Spreadsheets", "Guest_Log.xlsx", 2)
    )
    assert not any(step.stop_question for step in profile_of(process).steps)


def test_recurring_fields_rules_formulas_and_exceptions_are_listed_with_their_rows():
    notes = profile_of(BILLS).build_notes
    [code] = [field for field in notes.fields if field.text == "account code"]
    assert (code.step, code.seen_in, code.evidence) == (3, "10 of 20 rows", ["r0-3", "r2-3", "r4-3"])
    assert [rule.text for rule in notes.rules] == ["Submitted the bill for approval"]
    assert [formula.text for formula in notes.formulas] == ["=SUMIFS"]
    assert any("account code" in unknown for unknown in notes.unknowns)
    [exception] = profile_of(PAYMENT_RUN).build_notes.exceptions
    assert exception.text == "Corrected the account … in the list"


@pytest.mark.parametrize(
    ("operation", "is_lifted"),
    [
        ("create a draft bill", True),
        ("POST /Bills (createBill)", True),
        ("PUT /Invoices (updateOrCreateInvoices)", True),
        ("POST /v2/bills", True),
        ("xero_create_bill", True),
        ("upload a company logo", False),
        ("create a bill payment", False),
        ("add an attachment to a bill", False),
        ("POST /Bills/{id}/Attachments (createBillAttachment)", False),
        ("approve a bill", False),
        ("void a bill", False),
    ],
)
def test_a_check_lifts_only_a_process_that_needs_its_operation(operation, is_lifted):
    proposal = proposal_of(BILLS, [check("Xero", "write", operation)])
    assert proposal.future_state == ("human_in_the_loop" if is_lifted else "ai_augmented")
    assert [operation in text for text in proposal.checks_used] == [True] * is_lifted


@pytest.mark.parametrize(("attached_to", "state"), [("p-1", "human_in_the_loop"), ("p-2", "ai_augmented")])
def test_an_attached_check_lifts_that_process_alone(attached_to, state):
    checks = [check("Xero", "write", name, [attached_to]) for name in ("ACCPAY", "createBill")]
    assert proposal_of(BILLS, checks).future_state == state


def test_the_write_to_verify_is_not_to_a_form_that_saves_nothing():
    process = evidence(
        Screen("Jira", "Projects", "Tracking links {id}", 1),
        Screen("Campaign URL Builder", "Other", "", 3, ("Filled in source, medium and campaign.",)),
        Screen("Bitly", "Other", "Create link", 1),
    )
    assert proposal_of(process).checks_needed == ["Verify a write to Bitly that can save to “Create link”."]


def test_writing_is_valued_as_assisted_and_only_with_ai():
    proposals = advice.propose([(BRIEFING, profile_of(BRIEFING))], Settings(automation_tools=["Zapier"]), [])
    assert [(proposal.tool, proposal.removes_steps) for proposal in proposals] == [("Claude", [1, 2])]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Validate application - Application {id}", "Validate application in LoanDesk"),
        ("Call after offers - Application {id}", "Call after offers in LoanDesk"),
        ("Nabellen offertes - Application {id}", "Work on “Nabellen offertes” in LoanDesk"),
    ],
)
def test_one_screen_is_too_little_to_call_mechanical_and_keeps_its_own_words(title, name):
    process = evidence(Screen("LoanDesk", "Other", title, 2))
    profile = profile_of(process)
    assert (profile.name, profile.steps[0].is_automatable, proposal_of(process).mechanism) == (name, False, "")


@pytest.mark.parametrize(("summary", "name"), [("", "Work on"), ("Entered the story points.", "Update")])
def test_a_board_is_not_entered(summary, name):
    process = evidence(
        Screen("Excel", "Spreadsheets", "Plan.xlsx", 1), Screen("Zorb", "Other", "APP board", 4, (summary,))
    )
    assert profile_of(process).name == f"{name} “APP board” in Zorb"


def test_setting_an_estimate_is_judgment():
    board = Screen("Zorb", "Other", "Story {id}", 4, ("Set the story points.",))
    assert profile_of(evidence(Screen("Excel", "Spreadsheets", "Plan.xlsx", 1), board)).steps[1].kind == "judgment"
