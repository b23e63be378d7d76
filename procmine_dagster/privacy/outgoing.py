"""Put the text of a person's shown steps through the review, and withhold from every row what it finds.

A process is worded from what recurs over its runs, so only that is reviewed: the screens, and a sample of the titles,
addresses and summaries in which a word recurs.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from procmine_dagster.mining.hints import BLANK
from procmine_dagster.privacy.doubts import UNKNOWN
from procmine_dagster.privacy.marks import PSEUDONYM, pseudonym
from procmine_dagster.privacy.naming import exact_screen
from procmine_dagster.privacy.review import Review
from procmine_dagster.privacy.text import splice

TEXT_COLUMNS = ["title", "url", "summary"]
# A word of a quarter of a step's runs is in two of this many 998 times in 1,000.
SAMPLED_RUNS = 32
CONSTANT_SHARE = 0.25  # of a step's runs; rarer text is withheld too, but is not worth an operator's time
EXAMPLES = 2  # texts in which each recurring word is reviewed

_TOKEN = re.compile(rf"{PSEUDONYM.pattern.replace('(', '(?:')}|[^\W\d_]{{2,}}|\d{{4,}}")
_BLANKS = re.compile(rf"{BLANK}(?: ?{BLANK})+")

Place = tuple[int, int]  # a cluster's number and a step's
Texts = tuple[str, ...]  # a row's TEXT_COLUMNS


class Withheld(NamedTuple):
    text: str
    reason: str
    row_count: int


class Outgoing:
    """Give it the screens and other texts first; it then knows what to withhold from the rows."""

    def __init__(self, review: Review, key: bytes) -> None:
        self._review, self._key = review, key
        self._reasons: dict[str, str] = {}
        self._constant: set[str] = set()  # withheld texts, and pseudonyms from the first layer

    def text(self, text: str) -> str:
        """One text that will be shown as it is, with a blank for whatever is withheld."""
        self._constant.update(self._find(text))
        return self._blanked(text)

    def screens(self, rows: pd.DataFrame, screens: Mapping[Place, str]) -> dict[Place, str]:
        """The screens as they may be shown. `rows` are those of their steps."""
        exact = {}
        cases = rows["case_no"].tolist()
        texts = list(zip(*(rows[column].tolist() for column in TEXT_COLUMNS), strict=True))
        for place, positions in sorted(rows.groupby(["cluster_no", "step_no"]).indices.items()):
            runs: dict[int, Texts] = {}
            for at in positions:
                runs.setdefault(cases[at], texts[at])
            self._read_sample(list(runs.values())[:: -(-len(runs) // SAMPLED_RUNS)])
            titles = list(dict.fromkeys(texts[at][0] for at in positions))
            exact[place] = exact_screen(screens[place], titles * min(2, len(runs)))  # type: ignore[index]
            self._constant.update(self._find(exact[place]))
        return {place: self._blanked(screen) for place, screen in exact.items()}  # type: ignore[misc]

    def changed_rows(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows that hold withheld text, with pseudonyms in its place."""
        changed = rows.loc[self._holding(rows, self._reasons), ["row_no", *TEXT_COLUMNS]]
        pattern = _any_of(self._reasons)
        marks = {text: pseudonym("doubtful", text, self._key) for text in self._reasons}
        for column in TEXT_COLUMNS:
            texts = changed[column].unique().tolist()
            changed[column] = changed[column].map(
                {t: pattern.sub(lambda hit: marks.get(hit[0], hit[0]), t) for t in texts}
            )
        return changed

    def withheld(self, rows: pd.DataFrame, doubtful: Iterable[Mapping[str, Any]]) -> list[Withheld]:
        """What an operator could settle, the most frequent first. `doubtful` is what the first layer withheld."""
        entries = [(text, reason, text) for text, reason in self._reasons.items()]
        entries += [(row["text"], row["reason"], row["pseudonym"]) for row in doubtful]
        found = {
            text: Withheld(text, reason, int(self._holding(rows, [written]).sum()))
            for text, reason, written in entries
            if written in self._constant
        }
        return sorted(found.values(), key=lambda entry: (-entry.row_count, entry.text))

    def _read_sample(self, runs: list[Texts]) -> None:
        counts: Counter[str] = Counter()
        examples: dict[str, dict[str, None]] = defaultdict(dict)
        quoted: dict[str, str] = {}  # the title that a summary repeats
        for texts in runs:
            title, _, summary = texts
            if title in summary and title != summary:
                quoted[summary] = title
            tokens = {token: text for text in reversed(texts) for token in _TOKEN.findall(text)}
            counts.update(tokens.keys())
            for token, text in tokens.items():
                if len(examples[token]) < EXAMPLES:
                    examples[token][text] = None
        recurring = [token for token, count in counts.items() if count > 1]
        constant = {token for token in recurring if counts[token] >= CONSTANT_SHARE * len(runs)}
        self._constant.update(filter(PSEUDONYM.fullmatch, constant))
        for text in dict.fromkeys(text for token in recurring for text in examples[token]):
            for start, end, reason in self._spans(text):
                # A German title is no stranger for being quoted in English. It is reviewed by itself.
                if reason == UNKNOWN and text[start:end] in quoted.get(text, ""):
                    continue
                tokens_in = _TOKEN.findall(text[start:end])
                if any(counts[token] > 1 for token in tokens_in):
                    self._reasons.setdefault(text[start:end], reason)
                    if constant.issuperset(tokens_in):
                        self._constant.add(text[start:end])

    def _spans(self, text: str) -> list[tuple[int, int, str]]:
        return [(hit.start, hit.end, hit.reason) for hit in self._review.withheld(text)]

    def _find(self, text: str) -> list[str]:
        found = {text[start:end]: reason for start, end, reason in self._spans(text)}
        self._reasons = found | self._reasons
        return list(found)

    def _blanked(self, text: str) -> str:
        """What is withheld anywhere is withheld here too, since one place may give away what another does not."""
        text = splice(text, ((start, end, BLANK) for start, end, _ in self._spans(text)))
        text = _any_of(self._reasons).sub(lambda hit: BLANK if hit[0] in self._reasons else hit[0], text)
        return _BLANKS.sub(BLANK, text)

    @staticmethod
    def _holding(rows: pd.DataFrame, texts: Iterable[str]) -> pd.Series:
        holds = pd.Series(False, index=rows.index)
        if pattern := "|".join(re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text) for text in texts):
            for column in TEXT_COLUMNS:
                holds |= rows[column].str.contains(pattern)
        return holds


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    """Matches the texts where they are not inside a longer word, and pseudonyms, which are to be left as they are."""
    choices = (
        ("(?<![a-z])" if text[0].islower() else "") + re.escape(text) + ("(?![a-z])" if text[-1].isalpha() else "")
        for text in sorted(texts, key=lambda text: (-len(text), text))
    )
    return re.compile("|".join([PSEUDONYM.pattern, *choices]))
