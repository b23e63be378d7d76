"""Gives each row its logical app and a steady title, and says whether it is noise or presumed not to be work."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from procmine_dagster.cleaning.catalogue import RULES, catalogue, host_patterns, is_browser, key, keys, program_keys
from procmine_dagster.cleaning.sites import Page, app_in_title, name_sites, page_of, parse_address
from procmine_dagster.cleaning.titles import Pieces, split_title, without_app, without_browser
from procmine_dagster.settings.client import AppSettings

OTHER_WEBSITE = "Other website"
OTHER_APP = "Other app"

_NOISE = {key(name): why for why in ("capture_tool", "lock_screen", "system") for name in RULES["noise"][why]}
_DESKTOP_TITLES = keys(RULES["noise"]["desktop_titles"])
_WINDOWS_APPS = {key(title): app for title, app in RULES["windows_apps"].items()}
_REMOTE_MARK = re.compile(RULES["patterns"]["remote_mark"], re.IGNORECASE)
_OUTLOOK_MESSAGE = re.compile(RULES["patterns"]["outlook_message"])
_PSEUDONYM = re.compile(r"⟦[^⟧]*⟧?")


class _Window(NamedTuple):
    program: str
    title: str
    url: str


class _Resolved(NamedTuple):
    app: str
    title: str
    function_group: str
    noise_reason: str
    discard_reason: str


class _Overrides:
    """The operator's lists. An entry may be a program, a host or the name of an app."""

    def __init__(self, settings: AppSettings) -> None:
        self.names = {self._entry(old): new for old, new in settings.names.items() if new and not is_browser(new)}
        self.noise, self.discard, self.keep = (
            set(map(self._entry, entries)) for entries in (settings.noise, settings.discard, settings.keep)
        )

    @staticmethod
    def _entry(text: str) -> str:
        return parse_address(text)[0] if "://" in text else key(text.removeprefix("*."))


class _Verdict(NamedTuple):
    app: str
    function_group: str
    noise_reason: str
    discard_reason: str
    own_names: set[str]  # what the app may call itself in a title


def resolve_apps(rows: pd.DataFrame, settings: AppSettings) -> pd.DataFrame:
    """Resolve rows that have `app`, `title`, `url` and `summary`, keeping their index.

    The result has `app`, `title`, `function_group`, `noise_reason` and `discard_reason`. Pass all of a person's
    rows at once: a site that is not in the catalogue is recognised by its name recurring across pages.
    """
    columns = rows[["app", "title", "url"]].fillna("")
    codes = columns.groupby(list(columns), sort=False).ngroup().to_numpy()
    firsts = columns.take(np.unique(codes, return_index=True)[1])
    windows = list(map(_Window, *(map(str.strip, firsts[name].tolist()) for name in columns)))
    distinct = pd.DataFrame(_resolve(windows, _Overrides(settings)), columns=list(_Resolved._fields), dtype="str")
    resolved = distinct.take(codes).set_axis(rows.index)
    # A summary is content enough, and it is the only column that varies between rows of one window.
    has_summary = rows["summary"].fillna("").astype("str").str.strip().ne("").to_numpy()
    resolved.loc[has_summary & resolved["noise_reason"].eq("unlabelled").to_numpy(), "noise_reason"] = ""
    return resolved


def _resolve(windows: list[_Window], overrides: _Overrides) -> list[_Resolved]:
    programs = {window.program for window in windows}
    browsers = {program for program in programs if is_browser(program)}
    listed = {program: catalogue().by_program(program) for program in programs}
    on_web = [
        window
        for window in windows
        if window.program in browsers
        or (listed[window.program] in RULES["frames"] and _frames_a_browser(window.title))
        or not window.program
        or (not listed[window.program] and "." in parse_address(window.url)[0])
    ]
    unmarked = {window.title: _REMOTE_MARK.sub("", window.title) for window in on_web}
    web_titles = without_browser(set(unmarked.values()))
    pages = {window: page_of(window.url, web_titles[unmarked[window.title]][::2]) for window in on_web}
    sites = name_sites(pages.values())
    # An in-house program that is run remotely is known as an in-house site is: by its name recurring in titles.
    framed = {
        window: split_title(_REMOTE_MARK.sub("", window.title))
        for window in windows
        if listed[window.program] in RULES["frames"]
    }
    recurring = name_sites(page_of("", pieces[::2]) for pieces in framed.values())

    verdicts: dict[tuple[str, str, str], _Verdict] = {}
    resolved = []
    for window in windows:
        page: Page | None = pages.get(window)
        if page:
            pieces = web_titles[unmarked[window.title]]
            app = sites[page] or (OTHER_WEBSITE if window.program or page.host else OTHER_APP)
        else:
            pieces = framed.get(window) or split_title(window.title)
            app = _name_program(window.program, listed[window.program], pieces)
            if app in RULES["frames"] and window in framed:
                app = recurring[page_of("", pieces[::2])] or app
        subject = (app, window.program, page.host if page else "")
        if subject not in verdicts:
            verdicts[subject] = _judge(*subject, overrides)
        verdict = verdicts[subject]
        title = without_app(pieces, verdict.own_names)
        noise = verdict.noise_reason or _noise_in_window(window, app)
        resolved.append(_Resolved(verdict.app, title, verdict.function_group, noise, verdict.discard_reason))
    return resolved


def _frames_a_browser(title: str) -> bool:
    return any(map(is_browser, split_title(_REMOTE_MARK.sub("", title))[2::2][-2:]))


def _name_program(program: str, listed: str, pieces: Pieces) -> str:
    if listed in RULES["frames"]:
        if listed == "Windows app" and key(pieces[-1]) in _NOISE:
            return pieces[-1]
        if listed == "Windows app" and key(pieces[-1]) in _WINDOWS_APPS:
            return _WINDOWS_APPS[key(pieces[-1])]
        if _OUTLOOK_MESSAGE.fullmatch(pieces[-1]):
            return "Outlook"
        # Only Windows ends a hosted app's title with the program's name. Elsewhere "Mail" may be any window's.
        last = catalogue().by_program(pieces[-1]) if listed == "Windows app" else catalogue().by_title(pieces[-1])
        return (last if last not in RULES["frames"] else "") or app_in_title(tuple(pieces[::2])) or listed
    if listed == "LibreOffice":
        return catalogue().by_title(pieces[-1]) or listed
    if listed:
        return listed
    name = _PSEUDONYM.sub("", program)
    bare = program_keys(name)[-1]
    spelt = re.findall(re.escape(bare), name, re.IGNORECASE)
    name = " ".join((spelt[-1] if spelt else bare).replace("_", " ").split()).strip("-. ")
    return name[0].upper() + name[1:] if name and not is_browser(name) else OTHER_APP


def _judge(app: str, program: str, host: str, overrides: _Overrides) -> _Verdict:
    """Apply the lists to one app. The operator's `noise` and `discard` outrank `keep`, which outranks ours."""
    programs = () if is_browser(program) else program_keys(program)
    labels = [*(host_patterns(host) if host else ()), *programs, key(app)]
    name = next((overrides.names[label] for label in labels if label in overrides.names), app)
    known = catalogue().by_title(name) or app
    group = catalogue().groups.get(known, "Other")
    noise = next((_NOISE[label] for label in (*programs, key(app) if programs else "") if label in _NOISE), "")
    if _NOISE.get(key(app)) == "capture_tool":
        noise = "capture_tool"
    personal = known in RULES["discard"]["personal_messaging"]
    discard = "personal_messaging" if personal else RULES["discard"]["groups"].get(group, "")

    def is_in(entries: set[str]) -> bool:
        spelt_otherwise = any(catalogue().spellings.get(entry) == app for entry in entries if "." not in entry)
        return spelt_otherwise or not entries.isdisjoint([*labels, key(name), *program_keys(program)])

    if is_in(overrides.keep):
        noise = discard = ""
    if is_in(overrides.noise):
        noise = "client_list"
    if is_in(overrides.discard):
        discard = "client_list"
    return _Verdict(name, group, noise, discard, {app.casefold(), key(app), key(name), *programs})


def _noise_in_window(window: _Window, app: str) -> str:
    if not any(window):
        return "unlabelled"
    if app == "File Explorer" and (not window.title or key(window.title) in _DESKTOP_TITLES):
        return "system"
    return (
        "lock_screen" if app in ("File Explorer", OTHER_APP) and _NOISE.get(key(window.title)) == "lock_screen" else ""
    )
