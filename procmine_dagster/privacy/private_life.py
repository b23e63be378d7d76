"""Details that are personal by their content: where someone lives, their health, and what they wrote."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from procmine_dagster.privacy import signs
from procmine_dagster.privacy.lexicon import compiled, cue, endings, listed, look_up
from procmine_dagster.privacy.name_parts import is_usual_given
from procmine_dagster.privacy.rules import REACH, Hit, Rule, RuleSet, with_cues
from procmine_dagster.privacy.text import BLANK, WORD

_PROPER = r"[A-ZÀ-ÞČĎĽŇŘŠŤŽА-Я][^\W\d_]{1,24}"
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[/-]\d{1,4}[A-Za-z]?)?(?!\w)"
_POSTCODE = r"(?:\d{4} ?[A-Z]{2}\b|\d{3} \d\d\b|\d{4,5}\b)"
_FLAT = r"(?i:apt|apartment|unit|flat|blk|block|lot|no|purok|phase)\.? ?\w{1,5}"
_TOWN = (
    rf"(?:, \d{{1,2}}[ºª°] ?[A-Z]?\b)?(?:, (?:{_POSTCODE} |Brgy\. )?{_PROPER}(?: {_PROPER}){{0,2}}){{0,3}}"
    rf"(?:,? [A-Z]{{2,3}}(?= \d))?(?: {_POSTCODE}| [A-Z]{{1,2}}\d\w? \d[A-Z]{{2}}\b)?"
)
_IN_PART = rf"(?:(?! [-–—|·] )[^\"|;()\\{BLANK}])"  # a character of one part of a title
_ADDRESS_REACH = 80


def _has_proper_street(match: re.Match[str]) -> bool:
    """False for the likes of "2024 Spring Drive" and "3 Google Drive"."""
    is_other_drive = re.match(r"(?:(?:19|20)[0-3]\d .*|.*(?:Google|Shared|Hard|Test|My) )Drive", match[0])
    return match["type"][0].isupper() and not is_other_drive


def _is_whole_address(match: re.Match[str]) -> bool:
    """A street with a house number, and then a town."""
    value = match["value"]
    if match[0].lower().startswith(("address ", "home ")) and value.split()[0].lower() in compiled("english"):
        return False  # an address book, or a home page
    return bool(re.search(rf"(?<![\w.]){_HOUSE}", value) and re.search(r"[^\W\d]{3}.*, ", value))


_STREETS = RuleSet(
    Rule(
        "address",
        rf"(?<![\w.,:-])(?:{_FLAT},? ){{0,2}}(?:(?i:lot|no\.?) )?{_HOUSE},? "
        rf"(?:(?:{_PROPER}|\d{{1,3}}(?:st|nd|rd|th)|[NSEW]\.?) ){{1,3}}"
        rf"(?P<type><street_types>)(?:\.?,? {_FLAT})?(?:\.(?=,))?{_TOWN}",
        _has_proper_street,
        after="street_types",
    ),
    Rule(
        "address",
        rf"(?<!\w)(?:(?:{_FLAT}|{_HOUSE}),? ){{0,2}}<street_prefixes>\.? (?:(?:de|du|des|la|del) ){{0,2}}{_PROPER}"
        rf"(?: {_PROPER}){{0,2}}(?: {_HOUSE}|, (?!{_POSTCODE}){_HOUSE})?{_TOWN}",
        lambda match: re.search(r"\d", match[0]),
        after="street_prefixes",
    ),
    # A street with no word for "street" is known by the postcode after it.
    Rule("address", rf"(?<!\w)(?:<street_openings> )?{_PROPER} {_HOUSE}(?=, {_POSTCODE} {_PROPER}){_TOWN}", needs=", "),
    Rule(
        "address",
        rf"(?<![\w.,:-]){_HOUSE}(?: {_PROPER}){{1,3}},(?: {_PROPER}){{1,3}},? "
        r"(?:[A-Z]{2} \d{5}|(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT) \d{4})\b",
        needs=", ",
    ),
    # And one of any shape by its label.
    Rule(
        "address",
        rf"<address>(?: ?: | [-–] | (?:is |to )?)(?P<value>(?:{_PROPER}|\d|C/|ул){_IN_PART}{{5,90}}?)"
        rf"(?=\.[a-z]{{3,4}}\b|\.?$|(?<=\w{{5}})\. | [a-z]{{2,12}} [a-z]|(?!{_IN_PART}))",
        _is_whole_address,
        after="address",
    ),
)


def _is_complaint(match: re.Match[str]) -> bool:
    """Whether the words say what is wrong with someone, and do not just go on naming a form."""
    first = look_up(WORD.findall(match["value"])[0])
    if first.key in listed("words") or first.key in cue("paperwork").words or first.is_given:
        return False
    is_plain = not first.is_capitalised or first.key not in compiled("english")
    return is_plain and _near("care", match.string, *match.span())


_COMPLAINT = r"(?P<value>(?:an? )?[^\W\d_]{3,30}(?: (?!<clause_starts>)[^\W\d_]{2,30}){0,3})"
_HEALTH = RuleSet(
    Rule("health", r"(?i:type [12] )?<conditions>", after="conditions"),
    Rule("health", "<ailments>", lambda match: _near("care", match.string, *match.span()), after="ailments"),
    Rule("health", r"<diagnoses> ?(?P<value>\w[\w'’/+]{0,30}(?:[ .-]\w[\w'’/+]{0,30}){0,5})", after="diagnoses"),
    Rule(
        "health",
        r"(?<!\w)[^\W\d]\w{2,30} \d{1,4}(?:[.,/]\d{1,3})? ?(?i:mg|mcg|mmol|mmhg)(?:/\w{1,3})?\b",
        after="doses",
    ),
    Rule("health", "<injuries> (?:(?i:left|right) )?<body_parts>|<body_parts> <injuries>", after="body_parts"),
    Rule("health", rf"<complaints>(?::| [-–])? {_COMPLAINT}", _is_complaint, after="complaints"),
)


def _is_chat(match: re.Match[str]) -> bool:
    return match["value"].count(" ") >= 2 and bool(with_cues("<chat_words>").search(match["value"]))


def _is_preview(match: re.Match[str]) -> bool:
    """Whether "Anna: ..." is someone speaking, as in a notification, and not a label with its value."""
    first, last = (look_up(word) for word in (match["first"], match["last"] or match["first"]))
    if not (is_usual_given(first) or is_usual_given(last) or last.is_name_like):
        return False
    in_messenger = with_cues(" [-–|] <messengers>").match(match.string, match.end())
    return _is_chat(match) or bool(in_messenger and match["value"][0].islower() and match["value"].count(" ") >= 2)


_PREVIEW = Rule(
    "message",
    rf"(?<!\w)(?P<first>{_PROPER})(?: (?P<last>{_PROPER}))?: (?P<value>\w{_IN_PART}{{6,300}}+)",
    _is_preview,
)
_SPEECH = RuleSet(
    Rule("message", r"<showing>[:,]? [\"“„](?P<value>\w[^\"”“]{8,1000}+)", _is_chat, after="showing"),
    Rule(
        "message",
        r"(?<!rror )(?<!ommit )(?<!-)<speech>(?: (?:to|from|back)\b[^\"“:|.]{0,40}?)?[:,]? "
        r"(?:[\"“„]|(?P<single>['‘]))(?P<value>[\w@\ufffc](?(single)(?:[^\"'’]|['’](?=\w)){8,1000}+|[^\"”“]{8,1000}+))"
        r"(?(single)(?=['’]))",
        lambda match: " " in match["value"],
        after="speech",
    ),
    Rule(
        "message",
        rf"(?:{BLANK}|\b(?:{_PROPER}|s?he|they|customer|client|colleague)) "
        r"(?:(?:said|says|wrote|replied|texted|commented|schrieb|schreef|napsala?)|on LinkedIn): "
        r"(?P<value>\w[^\"|]{1,1000}+)(?<! \\)",
        after="speech",
    ),
)
_QUOTE = re.compile(r"^[\"“„'‘]|:$")
_BEFORE_TOWN = re.compile(f"{_HOUSE},|{_PROPER},")
_NUMBERED = re.compile(r"\d,? [^\W\d]|[^\W\d]\.? \d")


def _near(cue_name: str, text: str, start: int, end: int) -> bool:
    return bool(with_cues(f"<{cue_name}>").search(text, max(0, start - _ADDRESS_REACH), end + _ADDRESS_REACH))


@cache
def _joined_street() -> Rule:
    """German and Dutch write a street as one word, with the number after it."""
    ending = "|".join(endings("street_endings"))
    return Rule("address", rf"(?<!\w){_PROPER}(?:-{_PROPER})??[ -]?(?i:{ending})\.? {_HOUSE}{_TOWN}")


@cache
def _street_ending() -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(endings('street_endings'))})\.?(?: \d|$)")


def _addresses(text: str) -> Iterator[Hit]:
    hits = _STREETS.hits(text)
    if _street_ending().search(text.lower()):
        hits += _joined_street().hits(text)
    for hit in hits:
        if _near("home", text, hit.start, hit.end):
            yield hit
        elif not _near("business", text, hit.start, hit.end):
            yield Hit("doubtful", hit.start, hit.end, "an address that may be a home")


@cache
def _condition_endings() -> tuple[str, ...]:
    return endings("condition_endings")


@lru_cache(maxsize=200_000)
def _is_medical(word: str) -> bool:
    """Whether a lower-case word is built like the name of a disease, an operation or a drug."""
    return (
        len(word) > 7
        and word.endswith(_condition_endings())
        and word not in listed("not_medical")
        and not look_up(word).is_listed
    )


def _in_full(hit: Hit, text: str) -> Hit:
    """A condition with the words that narrow it, as in "acute myeloid leukaemia"."""
    narrowing = r"(?:(?:<condition_parts>|<body_parts>|(?i:stage|type|grade) [\dIV]{1,3})[ _-]){1,4}\Z"
    before = with_cues(narrowing).search(text, max(0, hit.start - REACH), hit.start)
    after = with_cues(r"[ -]<condition_ends>").match(text, hit.end)
    return hit._replace(start=before.start() if before else hit.start, end=after.end() if after else hit.end)


def _may_speak(word: str) -> bool:
    known = look_up(word.title())
    return known.is_name_like or known.is_given or known.is_surname


def private_signs(chunk: str, words: set[str]) -> int:
    """What one chunk, whose lower-case words are given, shows of an address, a health detail or a quoted message."""
    is_street = not _STREETS.keys.isdisjoint(words) or _street_ending().search(chunk.lower())
    return (
        (signs.HEALTH if not _HEALTH.keys.isdisjoint(words) or any(map(_is_medical, words)) else 0)
        | (0 if _SPEECH.keys.isdisjoint(words) else signs.SPEECH)
        | (signs.SPEAKER if chunk.endswith(":") and any(map(_may_speak, words)) else 0)
        | (signs.QUOTE if _QUOTE.search(chunk) else 0)
        | (signs.STREET if is_street or _BEFORE_TOWN.fullmatch(chunk) else 0)
    )


def private_details(text: str, shown: int) -> list[Hit]:
    """Every address, health detail and quoted message in a text that shows these signs."""
    hits = []
    if shown & signs.HEALTH:
        medical = [Hit("health", *word.span()) for word in WORD.finditer(text) if _is_medical(word[0].lower())]
        hits += [_in_full(hit, text) for hit in _HEALTH.hits(text) + medical]
    if shown & signs.SPEECH and shown & signs.QUOTE:
        hits += _SPEECH.hits(text)
    if shown & signs.SPEAKER:
        hits += _PREVIEW.hits(text)
    if shown & signs.STREET and shown & signs.DIGIT and _NUMBERED.search(text):
        hits += _addresses(text)
    return hits
