"""Recall and lost working names on the labelled titles, and with --speed the CPU time of both layers.

    python benchmarks/privacy/measure.py [--tuning | --no-review | --speed]

Each title is scrubbed as a capture of its own, so no other row helps. A detail counts as removed only if none of its
words is left. --tuning shows the misses of the tuning set alone, so that the others stay unseen.
"""

import random
import re
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import pandas as pd

from procmine_dagster.privacy import PSEUDONYM, Redactor, pseudonymise
from procmine_dagster.privacy.lexicon import cue
from procmine_dagster.privacy.review import Review
from procmine_dagster.privacy.text import splice
from procmine_dagster.settings import PrivacySettings

LABEL = re.compile(r"\{([nipk]):(.+?)\}")
MEASURES = {
    "i": "structured identifiers removed",
    "n": "names removed",
    "p": "addresses, health details and messages removed",
    "k": "working names lost",
    "w": "working names withheld for review",
}
# A title such as "Dr" is labelled with the name but identifies nobody.
HONORIFICS = {"jr", *cue("titles").words}
TARGETS = {"i": (99, 100), "n": (99, 100), "k": (0, 3), "w": (0, 7)}
HELD_OUT = ("held_out", "held_out_hard")
SETTINGS = PrivacySettings()


def labelled(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def scrub(texts):
    return pseudonymise(pd.DataFrame({"title": texts}), ["title"], b"key", SETTINGS)


def words(text):
    return Counter(re.findall(r"[^\W_]+", text.lower()))


def outgoing(text, review):
    """A text as it would leave if it were the same in every run, and the parts of it that wait for an operator."""
    result = scrub([text])
    marked = result.rows.title[0]
    hits = review.withheld(marked) if review else []
    waiting = [*(entry[0] for entry in result.doubtful), *(marked[hit.start : hit.end] for hit in hits)]
    marked = splice(marked, ((hit.start, hit.end, "…") for hit in hits))
    return Redactor(SETTINGS, result.terms).redact(PSEUDONYM.sub("…", marked)), waiting


def score(name, show, show_misses=False):
    """Print one set's figures and return the measures that miss their target. `show` is `outgoing`, or a rival."""
    counted, total = Counter(), Counter()
    for line in labelled(name):
        shown, waiting = show(LABEL.sub(r"\2", line))
        left = words(shown) - words(LABEL.sub(lambda label: label[2] if label[1] == "k" else " ", line))
        for kind, value in LABEL.findall(line):
            if kind == "k":
                is_gone = value not in shown
                is_waiting = any(text in value or value in text for text in waiting)
                total["w"] += 1
                counted["w" if is_waiting else "k"] += is_gone
            else:
                is_gone = not any(part in word for part in words(value).keys() - HONORIFICS for word in left)
                counted[kind] += is_gone
            total[kind] += 1
            if show_misses and is_gone == (kind == "k"):
                print(f"  miss: {kind} {value!r} in {shown!r}")
    print(f"{name}: {len(labelled(name))} titles")
    shares = {kind: 100 * counted[kind] / total[kind] for kind in MEASURES if total[kind]}
    for kind, share in shares.items():
        print(f"  {MEASURES[kind]}: {counted[kind]} of {total[kind]}, {share:.1f}%")
    return [MEASURES[kind] for kind, (low, high) in TARGETS.items() if not low <= shares.get(kind, low) <= high]


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def speed():
    redactor = Redactor(SETTINGS)
    print(f"first use: {seconds(redactor.redact, 'Call Jan Novak on 0491 570 156'):.2f} s")
    titles = [LABEL.sub(r"\2", line) for line in labelled("tuning")]
    choose = random.Random(0).choice
    openings = ["Checked the totals of", "Copied the due date from", "Saved and closed", "Looked for the supplier in"]
    rows = pd.DataFrame({"title": [f"{choose(titles)} ({row % 10})" for row in range(10_000)]})
    rows["summary"] = [
        f"{choose(openings)} invoice INV-{row}. {choose(titles) if row % 4 == 0 else 'Other windows were open'}."
        for row in range(len(rows))
    ]
    took = seconds(pseudonymise, rows, list(rows), b"key", SETTINGS)
    print(f"10,000 rows, {rows.title.nunique():,} titles, every summary different: {took:.2f} s")
    units = ["a", "1", "1 ", "1-", "a.", "a@", "Aa ", "Jan Novak ", "token=", "%20", "\\", 'said "', "王", "+1 ", "A1 "]
    units += [
        "-----BEGIN PRIVATE KEY-----",
        "sk-",
        "eyJ-",
        "login ",
        "1 Elm St ",
        "a:",
        "://",
        "Aa",
        "a'",
        "Anna said: ",
        "Anna the ",
        "anna ",
        "The ",
        "knee cancer ",
        "echo a ",
        "zip ",
        "Anna: you ",
        "Adresa: A 1, ",
    ]
    for size in (100_000, 200_000):
        worst = max((seconds(redactor.redact, unit * (size // len(unit))), unit) for unit in units)
        print(f"slowest of {len(units)} repetitive texts of {size:,} characters: {worst[0]:.2f} s ({worst[1]!r})")


if __name__ == "__main__":
    if "--speed" in sys.argv:
        speed()
    else:
        reviewed = partial(outgoing, review=None if "--no-review" in sys.argv else Review(SETTINGS))
        score("tuning", reviewed, show_misses="--tuning" in sys.argv)
        if "--tuning" not in sys.argv and (missed := [m for name in HELD_OUT for m in score(name, reviewed)]):
            sys.exit(f"Off target: {', '.join(dict.fromkeys(missed))}")
