import pytest
from pydantic import ValidationError

from procmine_dagster import advice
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
        (BOOKINGS, {"automation_owner": True}, "gumloop", "Gumloop"),
        (THREE_APPS, {"automation_owner": "IT lead"}, "n8n", "n8n"),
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
        ([("Kitchenware", "read")], "ai_augmented", None),
        ([("Roomly", "write")], "ai_augmented", None),
        ([("Kitchenware Studio", "write")], "ai_augmented", None),
        ([("KITCHENWARE", "write")], "human_in_the_loop", ["Verify a read from Roomly."]),
        ([("Kitchenware", "write"), ("Roomly", "read")], "automated", []),
    ],
)
def test_only_a_verified_write_to_the_target_lifts_the_future_state(checks, state, needed):
    proposal = proposal_of(BOOKINGS, [check(*pair) for pair in checks], automation_tools=["Zapier"])
    assert proposal.future_state == state
    assert needed is None or proposal.checks_needed == needed


def test_creative_work_and_payments_are_never_hands_off():
    assert proposal_of(BRIEFING, [check("Word", "write"), check("Tableau", "read")]).future_state == "ai_augmented"
    payments = evidence(Screen("Zorb", "Other", "Export bills"), Screen("Quell", "Banking", "New payment"))
    checks = [check("Zorb", "read"), check("Quell", "write")]
    assert proposal_of(payments, checks, automation_tools=["Zapier"]).future_state == "human_in_the_loop"


def test_work_is_not_needed_only_if_all_it_writes_is_retired():
    assert "Kitchenware" in proposal_of(BOOKINGS, retired_tools=["Kitchenware"]).not_needed_reason
    assert proposal_of(BOOKINGS, retired_tools=["Roomly"]).not_needed_reason == ""
    assert proposal_of(PERMITS, retired_tools=["Excel"]).not_needed_reason == ""


def test_an_operators_overrides_are_followed():
    profile = profile_of(BOOKINGS)
    profile.name, profile.steps[1].is_automatable = "Order lunches", False
    (proposal,) = advice.propose([(BOOKINGS, profile)], Settings(), [])
    assert proposal.removes_steps == [1]
    assert "step 2" in proposal.human_remainder
    assert proposal.skill.process == "Order lunches"


def test_without_a_mechanical_step_there_is_no_mechanism():
    proposal = proposal_of(evidence(Screen("Zorb", "Other", "{id}", 5)))
    assert (proposal.mechanism, proposal.feasibility, proposal.skill) == ("", "none", None)
    assert "does not show" in proposal.approach["redesign"]


def test_a_skill_follows_connect_create_run_and_needs_no_pdf_viewer():
    skill = proposal_of(PERMITS, [check("Civica", "write")]).skill
    assert skill.connectors == ["Outlook", "Civica", "Excel"]
    assert skill.benefit_line.startswith(
        "Use AI to draft the entries for “New Permit” in Civica for human review instead"
    )
    assert "No connector has been verified for Outlook and Excel." in skill.notes
    assert "approve" in skill.steps.run


@pytest.mark.parametrize(
    ("settings", "monthly", "said"),
    [
        ({}, 30, "not a quoted price"),
        ({"currency": "usd", "hourly_rate": 90}, 30, "not a quoted price"),
        ({"currency": "JPY", "hourly_rate": 6000}, 3600, "no price in JPY"),
        ({"currency": "CZK", "salary": 750_000}, 300, "no price in CZK"),
        ({"currency": "JPY", "hourly_rate": 6000, "costs": {"claude_cowork": {"tool_monthly": 4500}}}, 4500, "own"),
        ({"tools": ["Claude Team"]}, 0, "already has"),
    ],
)
def test_the_subscription_is_in_the_clients_currency_and_says_how(settings, monthly, said):
    proposal = proposal_of(BOOKINGS, **settings)
    assert proposal.tool_monthly == monthly
    assert said in proposal.cost_assumption


def test_bands_can_be_overridden():
    costs = {
        "claude_cowork": {"build_hours": 40, "upkeep_hours_per_year": 0},
        "removal": {"ai_augmented": [0.1, 0.2, 0.4]},
    }
    proposal = proposal_of(BOOKINGS, costs=costs)
    assert (proposal.build_hours_low, proposal.build_hours, proposal.build_hours_high) == (15, 30, 60)
    assert (proposal.removal_low, proposal.removal_base, proposal.removal_high) == (0.1, 0.2, 0.4)
    assert proposal.upkeep_hours_per_year == 0
    with pytest.raises(ValidationError, match="low, base, high"):
        Settings(costs={"removal": {"automated": [0.9, 0.5, 1]}})


def test_inferred_steps_lower_the_share_that_is_removed():
    inferred = evidence(Screen("Roomly", "Other", "Reservation {id}", 1), Screen("Kitchenware", "Other", "Catering", 3))
    assert (proposal_of(BOOKINGS).removal_base, proposal_of(inferred).removal_base) == (0.5, 0.35)


def test_a_client_with_a_tool_and_an_owner_uses_it_and_a_hard_build_is_no_quick_win():
    apps = [Screen(name, "Other", "New entry") for name in ("Zorb", "Quell", "Roomly")]
    process = evidence(Screen("Outlook", "Mail", "{id}"), Screen("Adobe Acrobat", "PDF", "{id}.pdf"), *apps)
    proposal = proposal_of(process, automation_tools=["Zapier"], automation_owner=True)
    assert (proposal.tool, proposal.effort_tier) == ("Zapier", "extra_engagement")
    assert "read the PDFs" in proposal.approach["automate"]
    assert proposal_of(process, automation_tools=["Zapier"]).tool == "Claude"
