import base64
import io
import re

import pytest
from PIL import Image, PngImagePlugin

from procmine_dagster.errors import InputError
from procmine_dagster.explain.paths import spelt
from procmine_dagster.exports.deck import brand, conventions, evidence
from procmine_dagster.exports.deck.figures import Place, Printer, tree
from tests.builders import analyse, ledger_of, make_client, office_rows, write_capture
from tests.exports.deck.pages import (
    assert_equal_to_the_ledger,
    deck_of,
    evidence_of,
    figures_of,
    page_ids,
    pages_of,
    text_of,
)
from tests.exports.reading import run

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def deck(acme, tmp_path_factory):
    return deck_of(acme, tmp_path_factory.mktemp("deck"))


def test_the_pages_come_in_order(deck):
    pages = [name for name in page_ids(deck) if name not in ("themes", "remaining")]
    assert pages == ["cover", "summary", "time", "impact", "build-order", "process-1", "process-2", "systems", "method"]
    assert {target for target in re.findall(r'href="#([^"]+)"', deck) if f'id="{target}"' not in deck} == set()


def test_each_headline_has_its_basis_and_caveat_and_the_reasoning_is_counted(acme, deck):
    ledger = ledger_of(acme)
    cover = pages_of(deck).split("</section>")[0]
    headlines = re.findall(r'<div class="headline">(.*?)</div>', cover, re.DOTALL)
    assert [('class="basis ' in one, bool(re.search(r'"note">\s*\w', one))) for one in headlines] == [(True, True)] * 4
    assert ledger.exec_rollup.shown_caveat.replace(".", "") in re.sub("[.,]", "", text_of(f"{cover}</main>"))
    verdicts = [entry.verdict for entry in ledger.reasoning_log]
    counts = dict(re.findall(r'data-count="(\w+)">(\d+)', deck))
    assert counts == {kind: str(verdicts.count(kind)) for kind in ("process", "candidate", "not_a_process")}


def test_no_title_or_row_id_is_embedded(deck):
    words = pages_of(deck) + " ".join(evidence_of(deck)["texts"])
    assert re.findall(r"SO-4\d+|RMA-4\d+|plan\.docx|\br\d+\b", words) == []


def test_an_analysis_writes_no_deck(acme):
    assert list(acme.home.rglob("*.html")) == []


def test_markup_in_titles_and_settings_stays_text(tmp_path):
    rows = [row | {"title": row["title"].replace("New Sales Order", "<b>New Order</b>")} for row in office_rows()]
    settings = f"company = '{MARKUP}'\nrole = '\"><i>{{{{ 7*7 }}}}'\ncurrency = '<u>'\nhourly_rate = 60\n"
    deck = deck_of(analyse(make_client(tmp_path / "home", rows, settings)), tmp_path)
    assert MARKUP in text_of(deck) and "{{ 7*7 }}" in text_of(deck)
    assert (deck.count("</script>"), re.findall("<(?:img|b|i|u)[ >]", deck.replace("an <a>", ""))) == (2, [])


def test_a_remedy_for_the_operator_stays_out_of_the_deck(tmp_path):
    rows = [row | {name: row[name][:19] for name in ("start", "end")} for row in office_rows(days=2)]
    client = analyse(make_client(tmp_path / "home", rows))
    assert "`timezone`" in ledger_of(client).meta.data_coverage_notes
    assert "timezone" not in text_of(deck_of(client, tmp_path))


def test_the_finished_text_is_redacted(tmp_path):
    settings = "[privacy]\nalways_strip = ['Zorblatt']"
    deck = deck_of(analyse(make_client(tmp_path / "home", office_rows(days=2), settings, "zorblatt")), tmp_path)
    assert "zorblatt" not in deck.lower()


@pytest.mark.parametrize(
    ("rows", "settings", "says", "lacks"),
    [
        (office_rows(orders=0, returns=0), "", "No repeated process was confirmed", "process-1"),
        (office_rows()[:3], "", "Too little was captured", "systems"),
        (office_rows(), "hourly_rate = 0.5\nworth_changing_hours = 9999", "no automation is advised", "build-order"),
        ([row for row in office_rows(returns=0) if row["app"] != "WINWORD"], "", "This is a sample", "impact"),
    ],
    ids=["no process", "too thin", "nothing to automate", "a sample with one process"],
)
def test_with_little_to_say_it_says_so(rows, settings, says, lacks, tmp_path):
    client = analyse(make_client(tmp_path / "home", rows, settings))
    deck = deck_of(client, tmp_path)
    assert says in text_of(deck) and lacks not in page_ids(deck)
    assert pages_of(deck).split("</section>")[0].count('<div class="headline">') == 4
    assert_equal_to_the_ledger(client, figures_of(deck), ".")


def test_a_team_gets_a_page_for_each_role_and_its_currencies_stay_apart(team, tmp_path):
    deck = deck_of(team, tmp_path)
    assert [name for name in page_ids(deck) if name.startswith("role")] == ["role-1-1", "role-2-1"]
    assert "paid in EUR" in text_of(deck) and "paid in GBP" in text_of(deck)
    assert "=SUM(1,2) <b>&clerk" in text_of(deck)


def test_one_role_of_a_team_gets_a_persons_deck(team, tmp_path):
    deck = deck_of(team, tmp_path, "--role", "returns desk")
    assert "Returns desk" in text_of(deck) and "clerk" not in text_of(deck)
    assert not any(name.startswith("role") for name in page_ids(deck))
    assert_equal_to_the_ledger(team, [("Returns desk", path, shown) for _, path, shown in figures_of(deck)], ".")


def test_past_its_size_limits_a_deck_cuts_inputs_and_lists_but_keeps_the_counts(acme, deck, tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_QUANTITIES", 10)
    monkeypatch.setattr(evidence, "MOST_RUNS_OF_PERSON", 200)
    whole, cut = evidence_of(deck), evidence_of(deck_of(acme, tmp_path))
    assert len(cut["quantities"]) <= len(cut["figures"]) < len(whole["quantities"])
    assert {quantity[-1] == -1 for quantity in whole["quantities"]} == {False}
    assert [count for *_, count, _ in cut["citations"]] == [len(runs) for *_, runs in whole["citations"]]
    assert 180 < sum(len(runs) for *_, runs in cut["citations"]) <= 200


def test_a_later_analysis_adds_what_changed_and_what_was_measured(client, tmp_path):
    promised = ledger_of(client).processes[0]
    (client.inbox / "decisions.toml").write_text(f'[[decision]]\nprocess = "{promised.id}"\nlive_since = 2026-03-16\n')
    later = [row | {"id": f"n{row['id']}"} for row in office_rows(15, orders=1) if row["start"] >= "2026-03-16"]
    write_capture(client.inbox / "capture.csv", office_rows() + later)
    deck = deck_of(analyse(client), tmp_path, "--locale", "en-GB")
    assert page_ids(deck)[2:4] == ["changes-headline", "changes-measured"]
    measured = ledger_of(client).go_lives[0].hours_saved_per_year
    assert f"Promised {promised.savings.annual_hours_saved.base:g} (" in text_of(deck)
    assert f"Measured {measured.base:g} (" in text_of(deck)
    assert_equal_to_the_ledger(client, figures_of(deck), ".")


def test_a_corrected_setting_is_no_change_to_show(client, tmp_path):
    (client.inbox / "client.toml").write_text("hourly_rate = 99", encoding="utf-8")
    assert "changes-headline" not in page_ids(deck_of(analyse(client), tmp_path))


@pytest.mark.parametrize("changed", ["capture", "settings"])
def test_a_stale_analysis_is_refused(changed, client, tmp_path):
    if changed == "capture":
        write_capture(client.inbox / "capture.csv", office_rows(days=3))
    else:
        (client.inbox / "client.toml").write_text("hourly_rate = 99", encoding="utf-8")
    result = run(client, "deck", tmp_path / "deck.html")
    assert (result.exit_code, "out of date" in result.output, (tmp_path / "deck.html").exists()) == (1, True, False)


def test_it_is_the_same_once_the_captures_have_left_the_inbox(client, deck, tmp_path):
    (client.inbox / "capture.csv").unlink()
    assert deck_of(client, tmp_path) == deck


@pytest.mark.parametrize(
    ("kind", "out", "options", "cause"),
    [
        ("deck", "deck.html", ["--logo", "missing.png"], "does not exist"),
        ("deck", "deck.html", ["--logo", __file__], "not an image"),
        ("deck", "deck.html", ["--colour", "red;}</style>"], "not a colour"),
        ("deck", "deck.html", ["--locale", "klingon"], "not a locale"),
        ("deck", "deck.html", ["--process", "p-000000"], "takes no --process"),
        ("deck", "deck.pdf", [], "print it"),
        ("xes", "log.xes", ["--colour", "red"], "Only the deck"),
    ],
)
def test_a_wrong_option_is_refused(kind, out, options, cause, acme, tmp_path):
    result = run(acme, kind, tmp_path / out, *options)
    assert (result.exit_code, cause in result.output, list(tmp_path.iterdir())) == (2, True, [])


def test_a_logo_is_shrunk_and_loses_its_metadata(tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Author", "Dana Whitfield")
    Image.new("RGB", (4000, 1000), "teal").save(tmp_path / "logo.png", pnginfo=notes)
    embedded = base64.b64decode(brand.logo_address(tmp_path / "logo.png").split(",")[1])
    assert Image.open(io.BytesIO(embedded)).size == (660, 165) and b"Whitfield" not in embedded

    (tmp_path / "cut.png").write_bytes((tmp_path / "logo.png").read_bytes()[:400])
    with pytest.raises(InputError, match="damaged"):
        brand.logo_address(tmp_path / "cut.png")


def test_an_svg_is_a_logo_and_other_markup_is_not(tmp_path):
    (tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>')
    assert brand.logo_address(tmp_path / "logo.svg").startswith("data:image/svg+xml;base64,")
    (tmp_path / "page.svg").write_text("<html><body>Not found</body></html>")
    with pytest.raises(InputError, match="not an image"):
        brand.logo_address(tmp_path / "page.svg")


def test_a_pale_colour_is_kept_for_the_cover_and_darkened_for_text():
    assert brand.palette("ffd700") == brand.Palette("#ffd700", "#000000", brand.palette("gold").accent)
    assert int(brand.palette("gold").accent[1:3], 16) < 0x80
    assert brand.palette("navy") == brand.Palette("#000080", "#ffffff", "#000080")


@pytest.mark.parametrize(
    ("zone", "currency", "money", "day"),
    [
        ("Europe/Berlin", "EUR", "−1.234.567,50 €", "2 Mar 2026"),
        ("Europe/Zurich", "CHF", "−CHF 1'234'567.50", "2 Mar 2026"),
        ("Asia/Kolkata", "INR", "−INR 12,34,567.50", "2 Mar 2026"),
        ("America/Sao_Paulo", "BRL", "−BRL 1.234.567,50", "02/03/2026"),
        (None, "USD", "−US$1,234,567.50", "Mar 2, 2026"),
        ("UTC", "£", "−£1,234,567.50", "2 Mar 2026"),
    ],
)
def test_money_and_dates_follow_the_clients_country(zone, currency, money, day):
    style = conventions.implied(zone, currency)
    assert (style.money(-1234567.5, currency).replace("\u00a0", " "), style.day("2026-03-02")) == (money, day)


def test_a_ledgers_sentence_takes_the_clients_conventions_but_names_do_not():
    printer = Printer(conventions.chosen("de-DE"), ["EUR"], is_team=False)
    ledger = tree({"net": 1200}, Place("Clerk", ()), "EUR")
    sentence = "On 2026-03-02, “Form 1.5” and Plan_2.1.xlsx in 365 take 1,950.5 h, at €21.33/hr, worth €1,200."
    shown = printer.prose(sentence, ledger["net"]).striptags()
    assert shown == "On 2.3.2026, “Form 1.5” and Plan_2.1.xlsx in 365 take 1.950,5 h, at 21,33 €/hr, worth 1.200 €."
    assert [spelt(place.path) for place in printer.shown] == ["net"]


def test_a_number_worked_out_in_a_template_cannot_be_printed():
    figure = tree(2.5, Place("Clerk", ("hours",)))
    with pytest.raises(TypeError, match="only figures of the ledger"):
        Printer(conventions.chosen("en"), ["EUR"], is_team=False).printed(figure * 2)
