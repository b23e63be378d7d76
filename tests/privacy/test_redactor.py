import json

from hypothesis import given, settings
from hypothesis import strategies as st

from procmine_dagster.markup import markdown
from procmine_dagster.privacy import Finding, Redactor
from procmine_dagster.settings import PrivacySettings
from tests.privacy.scrubbing import REDACTOR, capture

FRAGMENTS = [
    *["Jan", "Novak", "Mark", "van", "Dr.", "J.", "from", "with", "Chat |", "GmbH", "said", "says:", "İ", "ß", "张伟"],
    *["a@example.com", "+420", "601", "555", "019", "token=", "--password", "x9Yk2Lm0", "DOB", "1.2.1980", "12 Elm St"],
    *[
        " ",
        " ",
        " ",
        "_",
        ", ",
        '"',
        "'",
        "\\",
        "\n",
        "%20",
        "%C5",
        "\u0301",
        "(a person)",
        "⟦name:abcdefgh⟧",
        "@",
        "/",
    ],
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=14).flatmap(
    lambda parts: st.sampled_from(["".join(parts), " ".join(parts)])
)


@given(TEXTS)
@settings(max_examples=300)
def test_redacted_text_is_clean_and_stays_as_it_is(text):
    redacted = REDACTOR.redact(text)
    assert REDACTOR.scan(redacted) == []
    assert REDACTOR.redact(redacted) == redacted


@given(st.lists(TEXTS, max_size=3), st.booleans())
@settings(max_examples=200)
def test_redacted_json_keeps_its_shape(texts, is_ascii):
    document = json.dumps({"steps": texts, "hours": 0.4111111111111111}, ensure_ascii=is_ascii, indent=1)
    redacted = json.loads(REDACTOR.redact(document))
    assert (len(redacted["steps"]), redacted["hours"]) == (len(texts), 0.4111111111111111)


def test_a_finding_says_where_but_not_what():
    assert REDACTOR.scan("ok\nby a@example.com ⟦name:abcdefgh⟧") == [Finding("email", 6, 19), Finding("name", 20, 35)]


def test_escapes_hide_nothing():
    assert json.loads(REDACTOR.redact(json.dumps("To:\na@example.com"))) == "To:\n(email address)"
    assert REDACTOR.redact(markdown("_jan_novak_ https://example.com/?token=ab_-_cd")) == (
        "\\_(a person)\\_ https\\://example.com/?token=(secret)"
    )
    assert REDACTOR.redact(json.dumps("Jiří Dvořák")) == '"(a person)"'
    assert REDACTOR.redact(json.dumps("C:\\Users\\qbx\\Plans")) == json.dumps("C:\\Users\\(user name)\\Plans")


def test_names_learnt_from_the_capture_are_known_to_the_redactor():
    terms = capture("Chat | Qorvin Zaltrek | Microsoft Teams").terms
    assert Redactor(PrivacySettings(), terms).redact("zaltrek.csv") == "(a person).csv"
    assert REDACTOR.redact("zaltrek.csv") == "zaltrek.csv"


def test_the_wording_and_figures_of_a_report_are_not_flagged():
    report = """## Bottom line
Mark the bill as paid. Will it pay back? Low 1,204 / base 2,310.5 / high 3,002 hours, A$105/hr (x1.3 over ~1,950 h).
| p-3fa9c1d2 | Data Shuttle | 2026-09-28 to 2026-10-30 | 08:04-17:30 | 10-20-30 | +12.5% | Claude Cowork, Zapier, n8n |
Evidence: cd69e031-8f5f-49d0-aed7-36d0ce9977bc, 04915701-5612-4111-8111-411111111111, 1759046520000
"""
    terms = capture("Mark Brown", "Will Young").terms
    assert {"mark", "will"} <= set(terms)
    assert Redactor(PrivacySettings(), terms).scan(report) == []
