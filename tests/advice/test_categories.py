"""The shapes that tell categories apart when no word of a title or summary does."""

import pytest

from tests.advice.evidence import Screen, evidence, profile_of

DAILY = {"per_day": 1}
WEEKLY = {"runs": 6, "per_day": 1, "cadence": "weekly"}


def mail(title, minutes, **more):
    return Screen("Outlook", "Mail", title, minutes, **more)


def system(app, title, minutes, **more):
    return Screen(app, "Other", title, minutes, **more)


SHAPES = {
    "a question is looked up and answered": (
        "Alert Response",
        evidence(mail("Kosa {id}", 0.5), system("Zorb", "Tila {id}", 1), mail("Vastaus {id}", 1.5)),
    ),
    "a message delivers data for a new record": (
        "Data Entry",
        evidence(mail("{id}", 1), system("Zorb", "New member", 3), mail("Welcome {id}", 1)),
    ),
    "an alarm outweighs the decision that ends it": (
        "Alert Response",
        evidence(mail("Alarm {id}", 0.5), system("Zorb", "Verify {id}", 3), system("Zorb", "Decision {id}", 1)),
    ),
    "the message is caught in only some runs": (
        "Alert Response",
        evidence(mail("Leak {id}", 0.5, every=3), system("Zorb", "Site {id}", 2), mail("RE: Leak {id}", 2)),
    ),
    "a record is opened, held against a document and closed": (
        "Review Pipeline",
        evidence(
            system("Zorb", "Hakemus {id}", 2),
            Screen("Adobe Acrobat", "PDF", "Ohjeet.pdf", 1),
            system("Zorb", "Ratkaisu {id}", 0.5),
        ),
    ),
    "takings meet the bank": (
        "Review Pipeline",
        evidence(
            system("Zorb", "Kassa", 3),
            Screen("Nordbank", "Banking", "Tapahtumat", 3),
            Screen("Excel", "Spreadsheets", "Kassa.xlsx", 3),
            **DAILY,
        ),
    ),
    "several systems feed a deck": (
        "Reporting Ritual",
        evidence(
            system("Zorb", "Visitors", 4),
            system("Quell", "Takings", 4),
            Screen("PowerPoint", "Presentations", "Trustees.pptx", 8),
            **WEEKLY,
        ),
    ),
    "the same document is written once every day": (
        "Reporting Ritual",
        evidence(system("Zorb", "Wards", 3), Screen("Word", "Documents", "Nights.docx", 5), **DAILY),
    ),
    "a search and its results feed a sheet": (
        "Research & Synthesis",
        evidence(
            Screen("Google Search", "Search", "{customer} prices", 4),
            system("Other website", "{customer} compared", 6),
            Screen("Excel", "Spreadsheets", "Options.xlsx", 5),
            **WEEKLY,
        ),
    ),
    "long writing in an app of forms": (
        "Content Generation",
        evidence(
            Screen("Adobe Acrobat", "PDF", "{id}.pdf", 2),
            system("Zorb", "Artikel {id}", 7, summaries=("Schrieb die Merkmale auf.",)),
        ),
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_shape_of_a_run_gives_its_category(shape):
    category, process = SHAPES[shape]
    assert profile_of(process).category == category
