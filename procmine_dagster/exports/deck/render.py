"""Put the deck together: read the ledgers, lay out the pages, redact their text, and pack the evidence."""

import base64
import hashlib
import html
import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup, escape

from procmine_dagster import wording
from procmine_dagster.explain.paths import spelt
from procmine_dagster.explain.team import TeamExplainer
from procmine_dagster.exports.analysis import Analysis
from procmine_dagster.exports.deck import Look, brand, conventions, evidence
from procmine_dagster.exports.deck.charts import Charts
from procmine_dagster.exports.deck.contents import Contents
from procmine_dagster.exports.deck.figures import Place, Printer, tree
from procmine_dagster.exports.output import Output
from procmine_dagster.pictures.canvas import share
from procmine_dagster.stages.redaction import stored_redactor
from procmine_dagster.stages.report.published import read_changes

_FONTS = {400: "SourceSans3-Regular.ttf.woff2", 600: "SourceSans3-Semibold.ttf.woff2"}
# A tag and the text after it. Every other < and > of the page is escaped.
_TEXT = re.compile(r"(<[^>]*>)([^<]+)")
# Amounts and dates that the deck itself has written. Grouped by spaces or dots, they could pass for phone numbers.
_FIGURE_TAG = re.compile(r'<(?:a class="figure"|time |data |text [^>]*class="tick")')


def export(analysis: Analysis, look: Look) -> Output:
    palette, logo = brand.palette(look.colour), brand.logo_address(look.logo) if look.logo else ""
    analysis.require_current()
    published, first = analysis.published, analysis.people[0]
    team = TeamExplainer(published) if len(analysis.people) > 1 else None
    contents = _contents(analysis, team)
    currencies = [case.currency for case in contents.cases]
    [(zone, _)] = Counter(published.settings(person.key).timezone for person in analysis.people).most_common(1)
    style = conventions.chosen(look.locale) if look.locale else conventions.implied(zone, currencies[0])
    printer = Printer(style, currencies, is_team=bool(team))
    # Each person's words have passed their own redactor. A name from one capture may be a plain word in another.
    redactor = stored_redactor(analysis.connection, "" if team else first.key, published.settings(first.key))
    redact = cache(redactor.redact)

    title = redact(first.ledger.meta.company or wording.sentence(analysis.client.name).removesuffix("."))
    environment = _environment(printer, contents)
    pages = environment.get_template("pages.html.j2").render(title=title, logo=logo)

    explainers = {person.role: published.explainer_of(person.key) for person in analysis.people}
    packer = evidence.Packer(
        explain=lambda place: (team if team and not place.role else explainers[place.role]).explain(spelt(place.path)),
        subject=cache(published.subject),
        redact=redact,
        worded=cache(lambda text: printer.prose(text).striptags()),
        conventions=style,
        most_runs=evidence.MOST_RUNS_OF_TEAM if team else evidence.MOST_RUNS_OF_PERSON,
    )
    script = _static("evidence.js") + _static("print.js")
    page = environment.get_template("deck.html.j2").render(
        title=title,
        palette=palette,
        pages=_redacted(pages, redact),
        evidence=packer.packed(printer.shown),
        style=Markup(_static("deck.css").decode()),
        script=Markup(script.decode()),
        script_digest=base64.b64encode(hashlib.sha256(script).digest()).decode(),
        fonts={weight: base64.b64encode(_static(name)).decode() for weight, name in _FONTS.items()},
    )
    return Output({"deck.html": page.encode()}, f"a deck of {wording.counted(pages.count('<section '), 'page')}")


def _contents(analysis: Analysis, team: TeamExplainer | None) -> Contents:
    people = [
        tree(analysis.published.evidence(one.key).ledger, Place(one.role, ()), one.ledger.meta.cost_basis.currency)
        for one in analysis.people
    ]
    roles = {person.ledger.meta.user_role for person in analysis.people}
    recorded = read_changes(analysis.client)
    changes = tree(recorded.model_dump(mode="json"), Place("", ("changes",)))["people"] if recorded else []
    own = [change for change in changes if change["role"] in roles]
    return Contents(people, tree(team.ledger, Place("", ("team",))) if team else None, own)


def _environment(printer: Printer, contents: Contents) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("procmine_dagster.exports.deck"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=printer.printed,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    shown: dict[str, Any] = {name: getattr(printer, name) for name in ("number", "money", "pct", "prose")}
    words = {"counted": wording.counted, "listed": wording.listed, "sentence": wording.sentence}
    environment.globals |= shown | words | {"deck": contents, "charts": Charts(printer), "share": share}
    environment.filters |= {"day": printer.day, "without_remedies": _without_remedies}
    environment.tests["containing"] = str.__contains__
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def _without_remedies(notes: str) -> str:
    """A sentence that names a setting or a command is for the operator, who has it in the report."""
    return " ".join(part for part in re.split(r"(?<=\.) ", notes) if not re.search(r"`|\.toml|\s--\w", part))


def _redacted(pages: str, redact: Callable[[str], str]) -> Markup:
    """As with the report, the finished text is scanned, since fields that are harmless apart may not be together."""

    def redacted(match: re.Match[str]) -> str:
        tag, text = match.groups()
        return match[0] if text.isspace() or _FIGURE_TAG.match(tag) else tag + str(escape(redact(html.unescape(text))))

    return Markup(_TEXT.sub(redacted, pages))


def _static(name: str) -> bytes:
    return resources.files(__package__).joinpath("static", name).read_bytes()
