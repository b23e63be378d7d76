import pytest
from pydantic import ValidationError

from procmine_dagster import advice
from procmine_dagster.advice.step_kinds import overrule
from procmine_dagster.settings import Settings
from tests.advice.evidence import BOOKINGS, BRIEFING, PERMITS, Screen, check, evidence, profile_of, proposal_of

THREE_APPS = evidence(
    Screen("Roomly", "Other", "Export guests"),
    Screen("Zorb", "Other", "New guest"),
    Screen("Quell", "Other", "New key"),
)


@pytest.mark.parametrize(
    ("process", "settings", "route", "tool"),
    [
        (PERMITS, {"automation_tools": ["Zapier"]}, "current_stack", "Civica"),
        (BOOKINGS, {"internal_apps": ["kitchenware"]}, "internal_app", "Kitchenware"),
        (BOOKINGS, {}, "claude_cowork", "Claude"),
        (BRIEFING, {"automation_tools": ["Zapier"], "automation_owner": True}, "claude_cowork", "Claude"),
        (BOOKINGS, {"automation_tools": ["Zapier"]}, "current_automation_tool", "Zapier"),
        (BOOKINGS, {"automation_owner": True}, "claude_cowork", "Claude"),
    ],
)
def test_the_first_route_that_fits_is_taken(process, settings, route, tool):
    proposal = proposal_of(process, **settings)
    assert (proposal.route, proposal.tool) == (route, tool)
    assert tool in proposal.mechanism
    assert tool in proposal.approach["automate"]


def test_a_mechanism_names_trigger_tool_action_steps_and_the_human_part():
    assert proposal_of(BOOKINGS).mechanism == (
        "For each item to be worked in “Reservation” in Roomly, have Claude pull the guest count from it, then fill in "
        "“New catering order” in Kitchenware, cutting the hand work in steps 1 and 2. A person checks the result "
        "against “Reservation” in Roomly and saves it in “New catering order” in Kitchenware."
    )


def test_a_built_in_feature_is_to_be_confirmed_and_is_not_credited_with_other_apps():
    proposal = proposal_of(PERMITS)
    assert "(if offered)" in proposal.mechanism
    assert "not been verified" in proposal.approach["automate"]
    assert proposal.removes_steps == [1, 2, 3]
    assert "step 4" in proposal.human_remainder


@pytest.mark.parametrize(
    ("checks", "state", "needed"),
    [
        ([], "ai_augmented", ["Verify a write to Kitchenware that can save to “New catering order”."]),
        ([("Kitchenware", "read", "listOrders")], "ai_augmented", None),
        ([("Roomly", "write", "createOrder")], "ai_augmented", None),
        ([("Kitchenware Studio", "write", "createOrder")], "ai_augmented", None),
        (
            [("KITCHENWARE", "write", "createOrder")],
            "human_in_the_loop",
            ["Verify a read from “Reservation” in Roomly."],
        ),
        ([("Kitchenware", "write", "createOrder"), ("Roomly", "read", "getReservation")], "automated", []),
    ],
)
def test_only_a_verified_write_to_the_target_lifts_the_future_state(checks, state, needed):
    proposal = proposal_of(BOOKINGS, [check(*pair) for pair in checks], automation_tools=["Zapier"])
    assert proposal.future_state == state
    assert needed is None or proposal.checks_needed == needed


def test_creative_work_and_payments_are_never_hands_off():
    assert proposal_of(BRIEFING, [check("Word", "write"), check("Tableau", "read")]).future_state == "ai_augmented"
    payments = evidence(Screen("Zorb", "Other", "Export bills"), Screen("Quell", "Banking", "New payment"))
    checks = [check("Zorb", "read", "listBills"), check("Quell", "write", "createPayment")]
    proposal = proposal_of(payments, checks, automation_tools=["Zapier"])
    assert (proposal.future_state, proposal.removes_steps) == ("ai_augmented", [1])


def test_work_is_not_needed_only_if_all_it_writes_is_retired():
    assert "Kitchenware" in proposal_of(BOOKINGS, retired_tools=["Kitchenware"]).not_needed_reason
    assert proposal_of(BOOKINGS, retired_tools=["Roomly"]).not_needed_reason == ""
    assert proposal_of(PERMITS, retired_tools=["Excel"]).not_needed_reason == ""


def test_an_operators_overrides_are_followed():
    profile = profile_of(BOOKINGS)
    profile.name = "Order lunches"
    overrule(profile.steps[1], is_automatable=False, is_stopped=False)
    proposal, *_ = advice.propose([(BOOKINGS, profile)], Settings(), [])
    assert proposal.removes_steps == [1]
    assert "step 2" in proposal.human_remainder
    assert proposal.skill.process == "Order lunches"


def test_without_a_mechanical_step_there_is_no_mechanism():
    proposal = proposal_of(evidence(Screen("Zorb", "Other", "{id}", 5)))
    assert (proposal.mechanism, proposal.feasibility, proposal.skill) == ("", "none", None)
    assert "does not show" in proposal.approach["redesign"]


def test_a_skill_follows_connect_create_run_and_needs_no_pdf_viewer():
    skill = proposal_of(PERMITS, [check("Civica", "write", "createPermit")]).skill
    assert skill.connectors == ["Outlook", "Civica"]
    assert skill.benefit_line.startswith(
        "Use AI to draft the entries for “New Permit” in Civica for human review instead"
    )
    assert "No connector has been verified for Outlook." in skill.notes
    assert "approve" in skill.steps.run


@pytest.mark.parametrize(
    ("settings", "fees"),
    [
        ({}, (30, None)),
        ({"costs": {"claude_cowork": {"tool_monthly": 4500}}}, (30, 4500)),
        ({"tools": ["Claude Team"]}, (0, None)),
    ],
)
def test_a_fee_is_a_placeholder_unless_it_is_given_or_paid_already(settings, fees):
    proposal = proposal_of(BOOKINGS, **settings)
    assert (proposal.placeholder_fee, proposal.given_fee) == fees


def test_bands_can_be_overridden():
    costs = {
        "claude_cowork": {"build_hours": 40, "upkeep_hours_per_year": 0},
        "removal": {"ai_augmented": [0.1, 0.2, 0.4]},
    }
    proposal = proposal_of(BOOKINGS, costs=costs)
    assert (proposal.medium_build_hours, proposal.given_upkeep_hours) == (40, 0)
    assert {(one.removal_low, one.removal, one.removal_high) for one in proposal.removals} == {(0.1, 0.2, 0.4)}
    with pytest.raises(ValidationError, match="low, base, high"):
        Settings(costs={"removal": {"automated": [0.9, 0.5, 1]}})


def test_inferred_steps_lower_the_share_that_is_removed():
    inferred = evidence(Screen("Roomly", "Other", "Reservation {id}", 1), Screen("Kitchenware", "Other", "Catering", 3))
    assert [proposal_of(process).removals[1].doubt_factor for process in (BOOKINGS, inferred)] == [1, 0.7]


def test_a_regulated_industry_adds_a_review_and_keeps_a_person_in_the_loop():
    checks = [check("Kitchenware", "write", "createOrder"), check("Roomly", "read", "getReservation")]
    proposal = proposal_of(BOOKINGS, checks, automation_tools=["Zapier"], industry="Private healthcare")
    assert (proposal.future_state, proposal.effort.is_regulated) == ("human_in_the_loop", True)
    assert not proposal_of(BOOKINGS, industry="Catering").effort.is_regulated


def test_a_client_with_a_tool_and_an_owner_uses_it_and_effort_follows_the_work():
    apps = [Screen(name, "Other", "New entry") for name in ("Zorb", "Quell", "Roomly")]
    process = evidence(Screen("Outlook", "Mail", "{id}"), Screen("Adobe Acrobat", "PDF", "{id}.pdf"), *apps)
    proposal = proposal_of(process, automation_tools=["Zapier"], automation_owner=True)
    assert proposal.tool == "Zapier"
    effort = proposal.effort
    assert (effort.system_count, effort.step_count, effort.document_count, effort.free_text_count) == (4, 5, 1, 1)
    assert "read the PDFs" in proposal.approach["automate"]
    assert proposal_of(process, automation_tools=["Zapier"]).tool == "Claude"


@pytest.mark.parametrize(("process", "platform"), [(BOOKINGS, "gumloop"), (THREE_APPS, "n8n")])
def test_a_new_platform_is_offered_to_an_owner_but_never_leads(process, platform):
    proposals = advice.propose([(process, profile_of(process))], Settings(automation_owner="IT lead"), ())
    assert [proposal.route for proposal in proposals if proposal.is_offered] == ["claude_cowork", platform]
