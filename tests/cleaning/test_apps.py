import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from procmine_dagster import knowledge
from procmine_dagster.cleaning import browser_names, is_browser, known_app_names, resolve_apps
from procmine_dagster.settings.client import AppSettings

PERSON = "⟦person:abcdefgh⟧"


def resolve(*rows, **settings):
    """Each row is app, title, url and summary, of which the later ones may be left out."""
    padded = [(*row, "", "", "")[:4] for row in rows]
    frame = pd.DataFrame(padded, columns=["app", "title", "url", "summary"], dtype="str")
    return resolve_apps(frame, AppSettings(**settings))


def one(*row, **settings):
    return resolve(row, **settings).iloc[0]


@pytest.mark.parametrize(
    ("program", "title", "url", "app", "steady_title"),
    [
        ("EXCEL.EXE", "Budget (2024).xlsx  -  Protected View - Excel", "", "Excel", "Budget (2024).xlsx"),
        ("com.microsoft.Excel", "Plan [Schreibgeschützt]", "", "Excel", "Plan"),
        (r"C:\Office16\WINWORD.EXE", "Brief.docx - Word", "", "Word", "Brief.docx"),
        ("soffice.bin", "Log.ods — LibreOffice Calc", "", "LibreOffice Calc", "Log.ods"),
        ("Acrobat", "a.pdf - Adobe Acrobat Reader (64-bit)", "", "Adobe Acrobat", "a.pdf"),
        ("Slack", "ops - Acme - 3 new items - Slack", "", "Slack", "ops - Acme"),
        ("ApplicationFrameHost.exe", "a.jpg \u200e- Photos", "", "Photos", "a.jpg"),
        ("ApplicationFrameHost.exe", "Inbox - Work \u200e- Mail", "", "Windows Mail", "Inbox - Work - Mail"),
        ("ApplicationFrameHost.exe", "New bill - Xero \u200e- Microsoft Edge", "", "Xero", "New bill"),
        ("wfica32.exe", r"Log.xlsx - Excel - \\Remote", "", "Excel", "Log.xlsx"),
        ("mstsc.exe", "Bills - Xero - Google Chrome (Remote)", "", "Xero", "Bills"),
        ("mstsc.exe", "desk-7 - Remote Desktop Connection", "", "Remote Desktop", "desk-7"),
        ("Microsoft-edge-beta", "Bills - Xero", "", "Xero", "Bills"),
        ("org.mozilla.firefox_beta", "", "", "Other website", ""),
        ("com.sec.android.app.sbrowser", "", "", "Other website", ""),
        ("MS Excel", "", "", "Excel", ""),
        ("DispoWin.exe", "DispoWin - Auftrag 4711", "", "DispoWin", "Auftrag 4711"),
        ("chrome", "[OPS-7] Fix - Jira - Google Chrome", "x.atlassian.net", "Jira", "[OPS-7] Fix"),
        ("chrome", "Notes - Confluence - Google Chrome", "x.atlassian.net", "Confluence", "Notes"),
        ("Arc", "Plan - Google Tabellen", "docs.google.com", "Google Sheets", "Plan"),
        ("Safari", "Plan", "https://docs.google.com/spreadsheets/d/1?x=2", "Google Sheets", "Plan"),
        ("Safari", "Kettle", "www.amazon.co.jp", "Amazon", "Kettle"),
        ("Safari", "Orders", "sellercentral.amazon.de", "Amazon Seller Central", "Orders"),
        ("Safari", "Jira - YouTube", "www.youtube.com", "YouTube", "Jira"),
        ("firefox", "Xero | Bills — Mozilla Firefox", "", "Xero", "Bills"),
        ("Google Chrome", "Board - Trello - Google Chrome – Sam (Work)", "", "Trello", "Board"),
        ("msedge", "Deals | HubSpot and 3 more pages - Work - Microsoft\u200b Edge", "", "HubSpot", "Deals"),
        ("msedge", "Deals | HubSpot und 2 weitere Seiten – Büro – Microsoft\u200b Edge", "", "HubSpot", "Deals"),
        ("chrome", "https://app.asana.com/0/1 - Google Chrome", "", "Asana", "https://app.asana.com/0/1"),
        ("chrome", "Rates", "www.blue-freight.co.uk", "Blue Freight", "Rates"),
        ("chrome", "Leave", "hr.acme.com", "Acme HR", "Leave"),
        ("chrome", "Diary", "jane-doe.blogpress.com", "Blogpress", "Diary"),
        ("chrome", "Avisos - Portal Cierzo", "r.cierzo.es", "Portal Cierzo", "Avisos"),
        ("chrome", "Rota", "shifts.acme.local:8080", "Shifts", "Rota"),
        ("chrome", "Router", "192.168.1.1", "Other website", "Router"),
        ("chrome", "New Tab - Google Chrome", "newtab", "Start page", "New Tab"),
        ("chrome", "Download", "www.opera.com", "Other website", "Download"),
        ("chrome", "Messages - Google Chrome", "", "Other website", "Messages"),
        ("chrome", "About", f"{PERSON}.com", "Other website", "About"),
    ],
)
def test_names_the_app_and_steadies_the_title(program, title, url, app, steady_title):
    row = one(program, title, url)
    assert (row["app"], row["title"]) == (app, steady_title)


def test_counters_and_unsaved_marks_do_not_split_a_window():
    mail = [("Mail", title) for title in ("(3) Inbox", "(4) Inbox", "Inbox (12)", "Inbox (1,204)")]
    code = [("Code", title) for title in ("● a.py - Code", "a.py - Code", "*a.py - Code", "a.py* - Code")]
    assert resolve(*mail, *code)["title"].tolist() == ["Inbox"] * 4 + ["a.py"] * 4


@pytest.mark.parametrize("title", ["Order (123)", "Invoice (10432) - Acme", "(020) 7946 0000", "(2024) Annual report"])
def test_numbers_that_are_content_stay(title):
    assert one("OUTLOOK", title)["title"] == title


def test_an_unknown_site_has_one_name_with_and_without_its_host():
    pages = [f"Claim {n} - ClaimDesk - Google Chrome" for n in range(3)]
    hosted = resolve(*(("chrome", page, "apps.insurer.example") for page in pages))
    hostless = resolve(*(("chrome", page) for page in pages))
    assert set(hosted["app"]) == set(hostless["app"]) == {"ClaimDesk"}
    assert hostless["title"].tolist() == ["Claim 0", "Claim 1", "Claim 2"]


def test_an_unknown_program_behind_citrix_is_named_from_its_titles():
    assert set(resolve(*(("wfica32", rf"Claim {n} - ClaimDesk - \\Remote") for n in range(3)))["app"]) == {"ClaimDesk"}


@pytest.mark.parametrize("program", ["wfica32", "Safari"])
@pytest.mark.parametrize("places", [["Page 1 of 3", "Page 2 of 3"], ["Folie 1", "Folie 2", "Folie 7"]])
def test_a_place_in_a_document_is_no_app(program, places):
    titles = [f"{name}.pdf – {place}" for name in ("Lease", "Offer", "Manual") for place in places]
    assert set(resolve(*((program, title) for title in titles))["app"]) == {"PDF viewer"}


@pytest.mark.parametrize("ending", ["Message (HTML)", "Nachricht (Nur-Text)"])
def test_an_open_message_behind_citrix_is_mail(ending):
    assert set(resolve(("wfica32", rf"Lunch - {ending} - \\Remote"))["app"]) == {"Outlook"}


def test_a_site_that_opens_its_titles_outranks_its_sections():
    titles = [f"Tollway | {n} | {section}" for n in range(4) for section in ("Trips", "Cards")]
    assert set(resolve(*(("Safari", title) for title in titles))["app"]) == {"Tollway"}


@pytest.mark.parametrize("ending", [PERSON, "Acme Ltd", "Dashboard", "INV-20431"])
def test_a_recurring_person_company_or_section_is_not_a_site(ending):
    assert set(resolve(*(("Safari", f"Page {n} - {ending}") for n in range(5)))["app"]) == {"Other website"}


@pytest.mark.parametrize("layout", ["{job} - Application {number}", "Application {number} | {job}"])
def test_jobs_that_take_turns_beside_a_record_are_not_sites(layout):
    jobs = ["Call after offers", "Validate application"]
    titles = [layout.format(job=job, number=191_790 + n) for job in jobs for n in range(4)]
    resolved = resolve(*(("Safari", title) for title in titles))
    assert (set(resolved["app"]), resolved["title"].tolist()) == ({"Other website"}, titles)


def test_two_sites_that_show_one_record_stay_sites():
    rows = [("Safari", f"Order {4_100 + n} - {site}") for site in ("Packwise", "Mijn boekhouding") for n in range(4)]
    assert set(resolve(*rows)["app"]) == {"Packwise", "Mijn boekhouding"}


def test_one_page_seen_often_is_not_a_site():
    assert set(resolve(*[("Safari", "Soup - Good Recipes")] * 9)["app"]) == {"Other website"}


def test_a_customer_seen_in_other_apps_is_not_a_site():
    rows = [("Safari", f"Page {n} - Dunlin Foods") for n in range(3)] + [("Safari", "Xero | Dunlin Foods | Bills")]
    assert "Dunlin Foods" not in set(resolve(*rows)["app"])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (("LockApp.exe", "Windows Default Lock Screen"), "lock_screen"),
        (("loginwindow",), "lock_screen"),
        (("MemoryLane Enterprise", "Settings"), "capture_tool"),
        (("Finder", "Downloads"), "system"),
        (("explorer", "Task Switching"), "system"),
        (("ApplicationFrameHost", "Settings"), "system"),
        (("EXCEL",), ""),
        (("explorer.exe",), "system"),
        (("Betriebssystem Microsoft® Windows®",), "system"),
        (("",), "unlabelled"),
        (("EXCEL", "", "", "Filled in a sheet"), ""),
        (("chrome", "", "go.xero.com"), ""),
        (("chrome", "Settings - Google Chrome"), ""),
    ],
)
def test_noise(row, reason):
    assert one(*row)["noise_reason"] == reason


@pytest.mark.parametrize(
    ("row", "group", "reason"),
    [
        (("WhatsApp.Root", "Chat"), "Chat", "personal_messaging"),
        (("Slack", "ops"), "Chat", ""),
        (("chrome", "Lesson", "www.udemy.com"), "Learning", "learning"),
        (("chrome", "Feed", "www.linkedin.com"), "Social", "browsing"),
        (("chrome", "Projects", "https://www.linkedin.com/talent/hire"), "HR", ""),
        (("iTerm2", "zsh"), "Development", "programming"),
        (("explorer", "Downloads"), "Files", "file_management"),
        (("Spotify", "A song"), "Entertainment", "entertainment"),
    ],
)
def test_groups_and_discards(row, group, reason):
    assert one(*row)[["function_group", "discard_reason"]].tolist() == [group, reason]


def test_the_operator_overrides_the_lists():
    assert one("chrome", "Bills", "eu.erp.acme.com", names={"ERP.acme.com": "NetSuite"})["function_group"] == "ERP"
    assert one("PolAdm32.exe", "Policy", names={"poladm32": "Policy Admin"})["app"] == "Policy Admin"
    assert one("chrome", "Bills", "go.xero.com", names={"xero.com": "Chrome"})["app"] == "Xero"
    assert one("ms-teams", "Chat", noise=("Teams",))["noise_reason"] == "client_list"
    assert one("chrome", "Bills", "go.xero.com", discard=("https://xero.com/",))["discard_reason"] == "client_list"
    assert one("chrome", "Chat", "web.whatsapp.com", keep=("whatsapp",))["discard_reason"] == ""
    assert one("Finder", "Scans", keep=("finder",))["noise_reason"] == ""


def test_keeps_the_index_and_takes_no_rows():
    rows = pd.DataFrame({"app": ["EXCEL", "Slack"], "title": "x", "url": "", "summary": ""}, index=[7, 3])
    assert resolve_apps(rows, AppSettings())["app"].to_dict() == {7: "Excel", 3: "Slack"}
    assert resolve().shape == (0, 5)


fragments = st.sampled_from(
    [PERSON, " - ", " | ", "Chrome", "Safari", "Edge", ".", "/", "(3) ", "http://", "Acme", " "]
)
texts = st.lists(fragments | st.text(max_size=3), max_size=6).map("".join)


@given(st.lists(st.tuples(st.sampled_from(["chrome", "msedge", ""]) | texts, texts, texts), max_size=8))
def test_an_app_is_never_empty_a_browser_or_a_pseudonym_whatever_the_order(rows):
    apps = resolve(*rows)["app"].tolist()
    assert not [app for app in apps if not app or is_browser(app) or "⟦" in app or "abcdefgh" in app]
    assert resolve(*reversed(rows))["app"].tolist() == apps[::-1]


def test_the_catalogue_is_consistent():
    names = [name for apps in knowledge.load("apps").values() for name in apps]
    rules = knowledge.load("apps_rules")
    assert len(names) == len(known_app_names())
    assert not any(map(is_browser, names))
    assert all(map(is_browser, browser_names()))
    assert {*rules["frames"], *rules["discard"]["personal_messaging"]} <= known_app_names()
    assert set(rules["discard"]["groups"]) <= set(knowledge.load("apps"))
