"""Names the site behind a browser's window, from its address or, failing that, from its title."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from procmine_dagster.cleaning.catalogue import RULES, catalogue, is_browser, key, keys, split_domain

# Fewer pages than this could share a last part by chance, as two pages about one customer do.
MIN_PAGES = 3

_ADDRESS = re.compile(r"(?:https?://)?(?:[^/@\s]*@)?([\w⟦⟧.-]+(?::[a-z0-9]+⟧[\w.-]*)?)(?::\d+)?(/[^?#]*)?(?:[?#].*)?")
_ADDRESS_AS_TITLE = re.compile(r"https?://\S+|(?:[a-z0-9-]+\.)+[a-z]{2,}/\S*|www\.\S+")
_NAME = re.compile(r"(?!.*\d{3})(?=.*[^\W\d])\w[\w&+.'’ -]{1,31}")
_NUMBER = re.compile(r"\d{3,}")
_DIGITS = re.compile(r"\d+")
_PLACE = re.compile(r"\d \w{1,3} \d")  # "Page 2 of 3", in any language
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|csv|txt|png|jpe?g)$", re.IGNORECASE)
_OPENED_WITH = {"docx": "Word", "xlsx": "Excel", "xlsm": "Excel", "pptx": "PowerPoint"}
_NOT_SITES = keys(RULES["page_words"]) | keys(RULES["everyday_words"])
_COMPANY_FORMS = keys(RULES["company_forms"])


class Page(NamedTuple):
    host: str
    path: str
    parts: tuple[str, ...]


@lru_cache(maxsize=1 << 14)
def parse_address(url: str) -> tuple[str, str]:
    """The host and path of a web address; both are empty for anything else, such as a local file."""
    found = _ADDRESS.fullmatch(url.strip().lower())
    if not found or found[1] in RULES["domains"]["built_in"]:
        return "", ""
    return found[1].strip("."), found[2] or ""


def page_of(url: str, parts: Iterable[str]) -> Page:
    """A page without a title shows its address instead, which serves where the capture has none."""
    parts = tuple(parts)
    if not url:
        url = next((part for part in (parts[-1], parts[0]) if _ADDRESS_AS_TITLE.fullmatch(part)), "")
    return Page(*parse_address(url), parts)


def app_in_title(parts: tuple[str, ...]) -> str:
    """The catalogued app that a title names at its end or, failing that, at its start."""
    return catalogue().by_title(parts[-1]) or catalogue().by_title(parts[0])


def _app_by_convention(parts: tuple[str, ...]) -> str:
    """Some web apps set no separator before their name, or show only the open file's."""
    last_words = parts[-1].split()[-2:]
    if len(last_words) == 2 and key(last_words[0]) in ("microsoft", "google"):
        return catalogue().by_title(" ".join(last_words))
    return _OPENED_WITH.get(parts[-1].rpartition(".")[2].lower(), "") if "." in parts[-1] else ""


def name_sites(pages: Iterable[Page]) -> dict[Page, str]:
    """The site of each page, or an empty name where nothing shows it."""
    names = {page: _catalogued(page) for page in pages}
    recurring = _recurring_ends(names)
    by_host: dict[str, list[Page]] = defaultdict(list)
    for page, name in names.items():
        if not name:
            by_host[page.host].append(page)
    hostless = by_host.pop("", [])
    sites = recurring - Counter({part: recurring[part] for part in _headings(hostless)})
    host_names = {host: _name_host(host, its_pages, recurring) for host, its_pages in by_host.items()}
    learnt = {key(name): name for name in sorted(host_names.values()) if name}
    for host, its_pages in by_host.items():
        names.update(dict.fromkeys(its_pages, host_names[host]))
    for page in hostless:
        last, first = page.parts[-1], page.parts[0]
        # A site that opens its titles with its name also has sections that recur at the end, but less often.
        end = first if sites[first] > sites[last] else last
        names[page] = (
            learnt.get(key(last))
            or learnt.get(key(first))
            or (end if sites[end] else "PDF viewer" if first.lower().endswith(".pdf") else "")
        )
    return names


def _catalogued(page: Page) -> str:
    titled = app_in_title(page.parts)
    if not page.host:
        return titled or _app_by_convention(page.parts)
    hosted = catalogue().by_address(page.host, page.path)
    if not hosted:
        return ""
    return titled if titled in hosted and not page.path else hosted[0]


@lru_cache(maxsize=1 << 14)
def _could_be_site(part: str) -> bool:
    words = key(part).split()
    return bool(
        _NAME.fullmatch(part)
        and 0 < len(words) <= 4
        and words[-1] not in _COMPANY_FORMS
        and key(part) not in _NOT_SITES
        and not (_FILE.search(part) or _PLACE.search(part))
        and not is_browser(part)
    )


def _recurring_ends(names: dict[Page, str]) -> Counter[str]:
    """How many different pages each likely site name opens or closes.

    Customers and colleagues recur too, but they also turn up inside titles and in the titles of other apps.
    """
    at_ends: Counter[str] = Counter()
    elsewhere: Counter[str] = Counter()
    for parts, is_known in {(page.parts, bool(name)) for page, name in names.items() if len(page.parts) > 1}:
        elsewhere.update(parts if is_known else parts[1:-1])
        if not is_known:
            at_ends.update({parts[0], parts[-1]})
    likely = [part for part, n in at_ends.items() if n >= MIN_PAGES and n > 3 * elsewhere[part]]
    # A name may hold a version, but a number that keeps changing counts pages or slides.
    numberings = Counter(_DIGITS.sub("#", part) for part in at_ends)
    steady = (part for part in likely if numberings[_DIGITS.sub("#", part)] < MIN_PAGES)
    return Counter({part: at_ends[part] for part in steady if _could_be_site(part)})


def _headings(pages: list[Page]) -> set[str]:
    """Phrases that take turns beside one kind of record, as jobs do in "Call after offers - Application 191797".

    Two sites may show one record too, but their names are not both written as a sentence is.
    """
    beside: dict[tuple[int, str], set[str]] = defaultdict(set)
    for parts in (page.parts for page in pages if len(page.parts) == 2):
        for side in (0, 1):
            if _is_sentence(parts[side]) and _NUMBER.search(parts[1 - side]):
                beside[side, _NUMBER.sub("#", parts[1 - side])].add(parts[side])
    return {phrase for phrases in beside.values() if len(phrases) > 1 for phrase in phrases}


def _is_sentence(part: str) -> bool:
    return part[:1].isupper() and part.split()[-1].islower()


def _name_host(host: str, pages: list[Page], recurring: Counter[str]) -> str:
    """Prefer what the site calls itself, which is also its name in rows that have no host."""
    labels = {label.replace("-", "") for label in split_domain(host)[0]}
    titles = {page.parts for page in pages}
    ends = Counter(part for parts in titles for part in {parts[0], parts[-1]})
    last = Counter(parts[-1] for parts in titles if len(parts) > 1)
    for part in sorted(ends, key=lambda part: (-ends[part], -last[part], part)):
        on_most_pages = 2 * ends[part] > len(titles)
        if on_most_pages and catalogue().by_title(part):
            return catalogue().by_title(part)  # a catalogued product on the company's own server
        words = re.findall(r"\w+", part.lower())
        spells_host = "".join(words) in labels or (on_most_pages and last[part] and not labels.isdisjoint(words))
        if (on_most_pages and recurring[part]) or (spells_host and _could_be_site(part)):
            return part
    return name_from_domain(host)


def name_from_domain(host: str) -> str:
    """What a site is called when its titles do not say, or an empty name."""
    own, ending = split_domain(host)
    if not ending or ending[-1] in RULES["domains"]["private"]:
        labels = [label for label in own if label not in ("www", "localhost")][:1]
    else:
        labels = [own[-1], *(label for label in own[:-1] if label in RULES["domains"]["systems"])]
    name = " ".join(label.upper() if len(label) <= 3 else label.replace("-", " ").title() for label in labels)
    return name if _NAME.fullmatch(name) and not is_browser(name) else ""
