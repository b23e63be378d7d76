from importlib.resources import files

import pytest

from procmine_dagster import knowledge
from procmine_dagster.privacy.naming import exact_screen
from procmine_dagster.privacy.phrases import StripTerms
from procmine_dagster.privacy.review import Review
from procmine_dagster.privacy.work_tools import WorkTools
from procmine_dagster.settings import PrivacySettings

REVIEW = Review(PrivacySettings(), ["Zorbex"])


def withheld(text, review=REVIEW):
    return [text[hit.start : hit.end] for hit in review.withheld(text)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Invoice for Sue Best", "Sue Best"),
        ("leave_rose_hill.pdf", "rose_hill"),
        ("kowalczyk_expenses.xlsx", "kowalczyk"),
        ("kowalczyk_travel.xlsx", "kowalczyk"),
        ("Kowalczyk Medical Certificate", "Kowalczyk"),
        ("letter j.marsh.docx", "marsh"),
        ("Approved by ⟦name:abcdefgh⟧ Long", "Long"),
        ("Portal password: Tr0ub4dor&3", "Tr0ub4dor&3"),
        ("jsmith_expenses.xlsx", "jsmith"),
        ("davidmiller_cv.pdf", "davidmiller"),
        ("Krankmeldung_Müller_01.pdf", "Müller"),
        ("Factuur van de heer Van den Berg INV-…", "Van den Berg"),
        ("Opened the email from Debs", "Debs"),
        ("Robbo's figures", "Robbo"),
        ("expenses_radici.xlsx", "radici"),
        ("scan_иванова.pdf", "иванова"),
        ("scan_7408125521.pdf", "7408125521"),
    ],
)
def test_what_cannot_be_cleared_is_withheld(text, name):
    assert withheld(text) == [name]


@pytest.mark.parametrize(
    "text",
    [
        "Grant Application.pdf",
        "Bill Pay - Xero",
        "Charles Schwab Recon.xlsx",
        "Zorbex - Open claim",
        "Fehlzeiten_2026.xlsx",
        "Stock_Count_20260314.xlsx",
        "Nabellen offertes - Application",
        "Updated Tourenplan.xlsx",
        "… - Bericht (HTML)",
        "Skimmed labour and materials.",
        "Product KPIs",
        "AP_Register.xlsx",
        "Sent the run to authorise it",
        "Nabellen incomplete dossiers - Application …",
        "Afhandelen leads - Application …",
        "rptAgedDebtors",
        "Order from Brandlhuber Logistik GmbH",
        "Invoice 20417788",
    ],
)
def test_working_names_stay_exact(text):
    assert withheld(text) == []


def test_an_operator_settles_a_doubt_by_keeping_it():
    assert withheld("kowalczyk_expenses.xlsx", Review(PrivacySettings(always_keep=("Kowalczyk",)))) == []


def test_only_a_number_that_never_changes_is_put_back():
    titles = ["Absences_2026.xlsx - row 4", "Absences_2026.xlsx - row 9"]
    assert exact_screen("Absences_….xlsx - row …", titles) == "Absences_2026.xlsx - row …"


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("NightjarTracker.xlsx", "(withheld)Tracker.xlsx"),
        ("projectnightjar.example", "project(withheld).example"),
        (r"sue\_best and SUEBEST", "(withheld) and (withheld)"),
        ("martinet", "martinet"),
    ],
)
def test_a_strip_term_is_found_however_it_is_joined(text, stripped):
    assert StripTerms(["Nightjar", "Sue Best", "Martin"]).strip(text) == stripped


def test_office_programs_are_work_tools_but_no_business_systems():
    tools = WorkTools(("Word", "claims.acme.example", "Zorbex.exe"))
    assert [tools.is_work_tool(app) for app in ("Word", "Zorbex", "Acme", "Indeed", "Netflix")] == [1, 1, 1, 0, 0]
    assert [tools.is_business_system(app) for app in ("Word", "Zorbex", "Xero", "Careers site")] == [0, 1, 1, 0]


def test_every_app_of_the_privacy_lists_is_catalogued():
    catalogued = {app for apps in knowledge.load("apps").values() for app in apps}
    lists = knowledge.load("privacy_apps").values()
    assert {app for listed in lists for app in (*listed.get("apps", ()), *listed.get("except", ()))} <= catalogued


def test_the_notices_of_the_word_lists_ship_with_them():
    notices = files(knowledge).joinpath("privacy_lexicon.LICENSE").read_text(encoding="utf-8")
    assert all(source in notices for source in ("SCOWL", "OpenTaal", "GeoNames", "Apache License"))
    assert "BY-SA" not in notices
    assert "BY-NC" not in notices
