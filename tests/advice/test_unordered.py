"""Knowledge work is known by what it makes, whatever order its steps are listed in."""

from dataclasses import replace
from itertools import permutations

import pytest

from procmine_dagster.privacy import UNNAMED
from tests.advice.evidence import Screen, evidence, profile_of

DECK = (
    Screen("Google Slides", "Presentations", "{customer} - research readout", 90),
    Screen("Notion", "Notes", "{customer}: notes", 20),
    Screen("Amplitude", "BI", "{customer} funnel", 40),
)


def unordered(*screens, cadence="irregular"):
    return profile_of(replace(evidence(*screens, runs=4, per_day=1, cadence=cadence), is_ordered=False))


@pytest.mark.parametrize("screens", list(permutations(DECK)))
def test_the_order_of_the_steps_changes_nothing(screens):
    profile = unordered(*screens)
    assert (profile.name, profile.category) == (
        "Prepare the research readout deck (AI-assist only)",
        "Content Generation",
    )
    assert {step.kind for step in profile.steps} == {"assisted"}
    assert profile.path_description.startswith("In any order: ")


def test_a_last_look_at_mail_does_not_name_the_reading():
    profile = unordered(Screen("Adobe Acrobat", "PDF", "{customer}", 35), Screen("Outlook", "Mail", "{customer}", 3))
    assert profile.name == "Read documents in Adobe Acrobat"
    assert not any(step.is_automatable for step in profile.steps)


def test_a_weekly_document_from_standing_screens_is_a_report():
    update, figures = Screen("Notion", "Notes", "Team update {id}", 20), Screen("Amplitude", "BI", "KPIs", 10)
    profile = unordered(update, figures, cadence="weekly")
    assert profile.category == "Reporting Ritual"
    assert [step.kind for step in profile.steps] == ["assisted", "mechanical"]


def test_a_long_document_is_not_named_after_one_edit():
    deck = replace(DECK[0], summaries=("Reworded the heading.",))
    assert unordered(deck, *DECK[1:]).steps[0].action == "Write “research readout”"


def test_what_has_no_named_app_claims_no_more_than_that_it_recurs():
    profile = unordered(Screen(UNNAMED, "Other", "{customer}", 35), Screen("Google Search", "Search", "{customer}", 3))
    assert profile.name == "Unnamed recurring activity"
    assert "Google" not in profile.what_it_is


def test_new_subjects_are_claimed_only_if_the_runs_show_them():
    found = replace(evidence(*DECK, runs=4, per_day=1, cadence="irregular"), is_ordered=False)
    assert "for one subject after another" in profile_of(found).what_it_is
    selected = replace(found, rows=found.rows.assign(hint=""))
    assert profile_of(selected).what_it_is.startswith("Works on “research readout” in Google Slides again and again")
