"""Turn titles into screens by blanking the parts that vary. What is blanked becomes the title's values.

Numbers and pseudonyms vary by their form. `jobs` and `merging` find which words do.
"""

import re
from collections import Counter
from dataclasses import dataclass

from procmine_dagster import knowledge
from procmine_dagster.mining.evidence import SEVERAL
from procmine_dagster.mining.hints import BLANK, DATE, TEXT, Token, Value, id_kind, is_id, is_value, split_title
from procmine_dagster.mining.jobs import find_jobs
from procmine_dagster.mining.merging import merge_forms
from procmine_dagster.mining.model import Stay
from procmine_dagster.mining.templates import (
    PERSON,
    Form,
    mask,
    without_versions,
    word_count,
)

UNKNOWN_GROUPS = ("", "Other")  # the function groups of apps that the catalogue does not know

_BLANKS = re.compile(rf"{BLANK}(?:[\s,./:_-]*{BLANK})+")


@dataclass(frozen=True)
class Screen:
    app: str
    text: str
    has_free_text: bool  # words vary in its title, and not only numbers; or it is a bare name, or has no title
    is_general: bool  # it serves any topic, as a word processor does
    is_job: bool  # its title names one of several jobs that are done on records

    @property
    def is_open_ended(self) -> bool:
        """It stands for any document or message at all."""
        return self.is_general and self.has_free_text


def find_screens(
    windows: list[tuple[str, str]], stays: list[Stay], groups: dict[str, str]
) -> tuple[list[Screen], list[int], list[list[Value]]]:
    """The screens, and the screen and values of each window, which is an app and a title.

    `groups` gives each app's function group.
    """
    general_apps = {app for app, group in groups.items() if group in knowledge.load("mining")["general_groups"]}
    apps = [app for app, _ in windows]
    split = without_versions(apps, [split_title(title) for _, title in windows])
    jobs = find_jobs(apps, split, stays, general_apps)
    split = [jobs.get(window, tokens) for window, tokens in enumerate(split)]
    series = Counter(kind for kind, _ in {(kind, text) for tokens in split for _, text, kind in tokens if is_id(kind)})
    forms: dict[tuple[str, tuple[str, ...]], Form] = {}
    form_of = []
    for (app, _), tokens in zip(windows, split, strict=True):
        key = (app, tuple([mask(text, kind, series) if kind else text for _, text, kind in tokens]))
        if key not in forms:
            forms[key] = Form(*key, [space for space, _, _ in tokens], group=len(forms))
        form_of.append(form := forms[key])
        for kind, text in _values(form, tokens):
            (form.dates if kind == DATE else form.records).add(text)
    for place, stay in enumerate(stays):
        form_of[stay.window].places.append(place)
        form_of[stay.window].days.add(stay.day)
    job_groups = {form_of[window].group for window in jobs}
    others = [form for form in forms.values() if form.group not in job_groups]
    merge_forms(others, [form_of[stay.window] for stay in stays], [stay.seconds for stay in stays], general_apps)

    numbers: dict[int, int] = {}
    screens: list[Screen] = []
    for form in form_of:
        if form.group not in numbers:
            numbers[form.group] = len(screens)
            text = _text(form)
            is_general = form.app in general_apps or (
                groups[form.app] in UNKNOWN_GROUPS and not _has_words(text if form.frame else "".join(form.tokens))
            )
            is_name = is_general and PERSON in form.tokens and word_count(form.tokens) < 3
            has_free_text = bool(form.frame) or not form.tokens or is_name
            screens.append(Screen(form.app, text, has_free_text, is_general, form.group in job_groups))
    values = [_values(form, tokens) for form, tokens in zip(form_of, split, strict=True)]
    return screens, [numbers[form.group] for form in form_of], values


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, re.sub(r"https?://(www\.)?", "", text)))


def _values(form: Form, tokens: list[Token]) -> list[Value]:
    values = [(id_kind(text) if is_id(kind) else kind, text) for _, text, kind in tokens if is_value(text, kind)]
    if form.frame:
        inside = tokens[len(form.frame[1]) : len(tokens) - len(form.frame[2])]
        if free := "".join(space + text for space, text, kind in inside if not kind).strip(" -|:,").casefold():
            values.append((TEXT, free))
    return values


def _text(form: Form) -> str:
    parts = [space + token for space, token in zip(form.spaces, form.tokens, strict=True)]
    if form.frame:
        start, stop = len(form.frame[1]), len(parts) - len(form.frame[2])
        parts[start:stop] = [form.spaces[start] + BLANK]
    elif parts and len(form.days) < 2 and len(form.places) < SEVERAL:
        return BLANK  # nothing shows any of it to be constant
    return _BLANKS.sub(BLANK, "".join(parts).strip().replace(PERSON, BLANK))
