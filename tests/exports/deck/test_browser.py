"""The deck as a client meets it: in Chromium, with the network off."""

import re
import shutil
import subprocess

import pytest
from PIL import Image

from tests.builders import ledger_of, table
from tests.exports.deck.pages import assert_equal_to_the_ledger
from tests.exports.reading import exported

A4_PRINTED_WIDTH, PHONE_WIDTH = 1017, 360
# Text or a shape that leaves its page, and two pieces of text that lie on each other.
MISPLACED = """() => [...document.querySelectorAll(".page")].flatMap(page => {
    const edge = page.getBoundingClientRect(), boxes = [], faults = [];
    const walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const range = new Range(), text = walker.currentNode.data.trim();
        range.selectNode(walker.currentNode);
        for (const box of text ? range.getClientRects() : []) {
            const beyond = Math.max(edge.left - box.left, box.right - edge.right, box.bottom - edge.bottom - 2);
            if (beyond > 1) faults.push(text);
            const under = boxes.find(([other]) => Math.min(box.right, other.right) - Math.max(box.left, other.left) > 2
                && Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > box.height / 2);
            if (under) faults.push(`${text} on ${under[1]}`);
            boxes.push([box, text]);
        }
    }
    return faults.map(fault => `${page.id}: ${fault}`);
})"""


@pytest.fixture(scope="module")
def decks(acme, team, tmp_path_factory):
    folder = tmp_path_factory.mktemp("decks")
    Image.new("RGB", (900, 200), "navy").save(folder / "logo.jpg")
    look = ("--logo", str(folder / "logo.jpg"), "--colour", "gold")
    return {
        "acme": (acme, exported(acme, "deck", folder / "acme.html", *look), ","),
        "team": (team, exported(team, "deck", folder / "team.html"), "."),
    }


@pytest.fixture(params=["acme", "team"])
def opened(request, decks, browser):
    client, path, decimal_sign = decks[request.param]
    with browser.new_context(offline=True) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda sent: requests.append(sent.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        yield page, client, decimal_sign
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        assert errors == []


def test_every_displayed_figure_is_the_ledgers_and_opens_to_that_value(opened):
    page, client, decimal_sign = opened
    figures = page.evaluate(
        """() => [...document.querySelectorAll(".figure")].map(figure => {
            figure.dispatchEvent(new MouseEvent("click", {bubbles: true}));
            const result = document.querySelector("#evidence .formula strong") ?? figure;
            return [figure.dataset.role ?? null, figure.dataset.figure, figure.textContent, result.textContent];
        })"""
    )
    assert len(figures) > 60
    assert_equal_to_the_ledger(client, [(role, path, shown) for role, path, shown, _ in figures], decimal_sign)
    assert_equal_to_the_ledger(client, [(role, path, result) for role, path, _, result in figures], decimal_sign)


def test_the_keyboard_follows_a_headline_down_to_its_runs(opened):
    page, client, decimal_sign = opened
    headline, dialog = page.locator(".headline .value .figure").nth(1), page.locator("#evidence")
    headline.focus()
    page.keyboard.press("Enter")
    titles = [dialog.locator("h2").inner_text()]
    assert dialog.locator(".value").inner_text() == headline.inner_text()
    while dialog.locator(".input").count():
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        titles.append(dialog.locator("h2").inner_text())
        assert len(titles) < 20
    assert (titles[0], titles[-1]) == ("Net saving a year", "Minutes of the median timed run")

    rows = [row.split("\t") for row in dialog.locator(".runs tbody tr").all_inner_texts()]
    shown = [(int(row[1].split()[0]), float(row[3].replace(decimal_sign, "."))) for row in rows]
    runs = table(
        client,
        """select list((day, minutes) order by first_row) as runs from (
            select person, process_id, day(min(day)) as day, round(sum(duration_ms) / 60000, 2) as minutes,
                min(row_no) as first_row
            from process_rows group by person, process_id, case_id
        ) group by person, process_id""",
    )
    assert shown in [row["runs"] for row in runs]

    dialog.get_by_text("Back", exact=True).press("Enter")
    assert dialog.locator("h2").inner_text() == titles[-2]
    page.keyboard.press("Escape")
    assert dialog.is_hidden() and headline.evaluate("figure => figure === document.activeElement")


@pytest.mark.parametrize(("media", "width"), [("screen", 1280), ("screen", PHONE_WIDTH), ("print", A4_PRINTED_WIDTH)])
def test_nothing_overflows_or_overlaps(opened, media, width):
    page = opened[0]
    page.emulate_media(media=media)
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(MISPLACED) == []


def test_it_prints_a_whole_a4_page_for_each_page_and_no_evidence(opened, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH; install poppler-utils to test printing")
    page = opened[0]
    page.locator(".figure").first.click()
    page.pdf(path=tmp_path / "deck.pdf", prefer_css_page_size=True)
    printed = subprocess.run(["pdftotext", "-bbox", tmp_path / "deck.pdf", "-"], capture_output=True, text=True).stdout
    sheets = re.findall(r'<page width="(\d+)[^"]*" height="(\d+)[^"]*">(.*?)</page>', printed, re.DOTALL)
    figures = page.eval_on_selector_all(
        ".page", "ps => ps.map(p => [...p.querySelectorAll('.figure')].map(f => f.textContent))"
    )
    assert len(sheets) == len(figures)
    for (width, height, words), own in zip(sheets, figures, strict=True):
        assert (round(int(width), -1), int(height) // 10) == (840, 59)
        text = "".join(re.findall(r">([^<]*)</word>", words))
        assert [shown for shown in own if "".join(shown.split()) not in text] == []
        assert max(map(float, re.findall(r'xMax="([\d.]+)"', words))) < int(width) - 36
    assert "Formula" not in printed and "underlined" not in printed


def test_it_reads_without_scripts_as_in_a_mail_preview(acme, decks, browser):
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(decks["acme"][1].as_uri())
        text = page.locator("main").inner_text()
    assert all(process.name in text for process in ledger_of(acme).processes) and "underlined" not in text
