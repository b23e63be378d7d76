"""Turn a step's masked title into a name that a sentence can hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from procmine_dagster.advice import lexicon
from procmine_dagster.markup import one_line
from procmine_dagster.privacy import UNNAMED

MAX_LABEL_CHARS = 70
MAX_TITLE_CHARS = 300
CONSTANT_SHARE = 0.6

_ITEMS = {"email": "email", "ticket": "ticket", "sheet": "sheet", "document": "document", "slides": "deck"}
_PSEUDONYM = re.compile(r"⟦[^⟧]*⟧?")
_SEPARATOR = re.compile(r"\s+[-–—|·•»>/]\s+")
_REFERENCE = re.compile(r"\[[^\]]*…[^\]]*\]|\([^)]*…[^)]*\)|#…|\b[A-Z]{1,5}[-/]?…(?!\.\w)")
_MASKS = re.compile(r"…(?:[\s,:/-]*…)+")
_LETTERS_OR_DIGITS = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"(?:https?://)?(?:[\w-]+\.)+[a-z]{2,}(/[^?#\s]*)\S*")
_MAIL_PREFIX = re.compile(r"(\w{2,6}):\s*")


def segments(screen: str, app: str) -> list[str]:
    """The parts of a title that say something besides the app's name. What follows a file's name is its sheet."""
    text = one_line(_PSEUDONYM.sub("…", screen[:MAX_TITLE_CHARS]))
    if address := _ADDRESS.fullmatch(text):
        text = next((part for part in reversed(address[1].split("/")) if part.isalpha()), "")
    own = set(lexicon.folded_words(app))
    parts = [_MASKS.sub("…", _REFERENCE.sub("…", part)).strip() for part in _SEPARATOR.split(text)]
    kept = []
    for before, part in pairwise(["", *parts]):
        words = {word for word in lexicon.folded_words(part) if len(word) > 1} - own
        if lexicon.surface_of_file(before) != "sheet":
            words -= lexicon.word_set("generic") | lexicon.word_set("breaks")
        if lexicon.surface_of_file(part) or (words and "@" not in part and "(HTML)" not in part):
            kept.append(part)
    return kept


def shared_segments(screens: Iterable[tuple[str, str]], company: str | None) -> frozenset[str]:
    """Parts that stand beside several different ones in an app, as the name of a company or workspace does."""
    beside: dict[tuple[str, str], set[str]] = defaultdict(set)
    alone = set()
    for app, screen in screens:
        parts = segments(screen, app)
        alone.update(parts if len(_SEPARATOR.split(screen)) == 1 else [])
        for part in parts:
            beside[app, part].update(other for other in parts if other != part)
    shared = {part for (_, part), others in beside.items() if len(others) > 2} - alone
    return frozenset(map(lexicon.fold, [*shared, company or ""]))


def constant_part(screen: str, titles_by_run: Sequence[Sequence[str]]) -> str:
    """The screen with every word masked that most runs' titles lack, since such a word belongs to one case."""
    seen = Counter(
        word
        for titles in titles_by_run
        for word in {word for title in titles for word in _LETTERS_OR_DIGITS.findall(title[:MAX_TITLE_CHARS].lower())}
    )
    needed = CONSTANT_SHARE * len(titles_by_run)

    def keep(match: re.Match[str]) -> str:
        is_stem = "…" in match.string[max(0, match.start() - 1) : match.end() + 1]  # the W of W…, never a whole word
        return match[0] if is_stem or seen[match[0].lower()] >= needed else "…"

    return _LETTERS_OR_DIGITS.sub(keep, _PSEUDONYM.sub("…", screen[:MAX_TITLE_CHARS]))


def steady_title(titles_by_run: Sequence[Sequence[str]]) -> str:
    """A title that nearly every run has word for word, or nothing. It names a screen whose mask left no words."""
    seen = Counter(title for titles in titles_by_run for title in dict.fromkeys(titles))
    return next((title for title, runs in seen.most_common(1) if runs >= max(4, 0.8 * len(titles_by_run))), "")


def split_mail_prefix(screen: str) -> tuple[str, str]:
    """The act that a subject's "RE:" or "FW:" shows, and the subject without it."""
    prefix = _MAIL_PREFIX.match(screen)
    for act, name in (("reply", "reply_prefixes"), ("send", "forward_prefixes")):
        if prefix and prefix[1].lower() in lexicon.word_set(name):
            return act, screen[prefix.end() :]
    return "", screen


def label(screen: str, app: str, shared: frozenset[str]) -> str:
    """The one part that names the screen. A file name is kept whole, with its sheet's name."""
    parts = segments(screen, app)
    for i, part in enumerate(parts):
        if surface := lexicon.surface_of_file(part):
            return " - ".join(parts[i : i + 1 + (surface == "sheet")])
    telling = [part for part in parts if lexicon.fold(part) not in shared]
    name = telling[0].strip("… :,-") if telling else ""
    kind, colon, rest = name.partition(": ")
    if colon and set(lexicon.folded_words(kind)) <= lexicon.word_set("generic"):  # "Ticket …: Export fails"
        name = rest
    words = name.split()
    while words and words[0] in lexicon.word_set("breaks"):
        words.pop(0)
    while words and (words[-1] == "…" or is_loose_end(words[-1], len(words) > 1)):
        words.pop()
    name = " ".join(words)
    return name if len(name) <= MAX_LABEL_CHARS else f"{name[:MAX_LABEL_CHARS].rpartition(' ')[0]} …"


def is_loose_end(word: str, follows_a_word: bool) -> bool:
    """Whether a last word only led up to a part that is now masked, as "for" and "week" do."""
    folded = lexicon.fold(word).rstrip(".")
    is_unit = follows_a_word and (folded in lexicon.word_set("periods") or (len(word) == 1 and word.islower()))
    return is_unit or folded in lexicon.word_set("breaks")


def record_kind(screen: str, app: str) -> str:
    """The noun of a part such as "Claim CL-…", which says what a run is about wherever the screen's name does not."""
    found = (re.fullmatch(r"([^\W\d_]{4,}) …", part) for part in segments(screen, app))
    return next((match[1] for match in found if match and match[1].lower() not in lexicon.word_set("commands")), "")


def file_name(label: str) -> str:
    """The file that a label names, or nothing."""
    return next((name for name in (label, label.rpartition(" - ")[0]) if lexicon.surface_of_file(name)), "")


def name_words(label: str) -> list[str]:
    """A label's own words, without a file's ending and without what is left of masked IDs."""
    stem = file_name(label).rpartition(".")[0] if file_name(label) else label
    stem = re.sub(r"[^\W_]*-?…[^\W_]*|\([^)]*\)", " ", stem)
    return lexicon.WORD.findall(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})", " ", stem))


def app_name(app: str) -> str:
    """An app as a sentence names it."""
    return "an unnamed app" if app == UNNAMED else app


def place(label: str, app: str, surface: str) -> str:
    """Where a step happens, such as `“New Bill” in Xero`."""
    app = app_name(app)
    if file_name(label):
        if name_words(label):
            return label
        return "the PDF" if surface == "pdf" else f"the {_ITEMS.get(surface, 'file')} in {app}"
    if not label:
        return f"the {_ITEMS[surface]} in {app}" if surface in _ITEMS else app
    if surface in ("email", "ticket"):
        return f"the “{label}” {surface} in {app}"
    return f"“{label}” in {app}"
