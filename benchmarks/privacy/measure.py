"""Recall and lost working names on the labelled titles, and with --speed the CPU time of both layers.

    python benchmarks/privacy/measure.py [--speed]

Each title is scrubbed as a capture of its own, so no other row helps. A detail counts as removed only if none of its
words is left. Misses are shown for the tuning set alone, so that the other stays unseen.
"""

import random
import re
import sys
import time
from collections import Counter
from pathlib import Path

import pandas as pd

from procmine_dagster.privacy import PSEUDONYM, Screen, pseudonymise
from procmine_dagster.privacy.lexicon import cue
from procmine_dagster.settings import PrivacySettings

LABEL = re.compile(r"\{([nipk]):(.+?)\}")
MEASURES = {
    "i": "structured identifiers removed",
    "n": "names removed",
    "p": "addresses, health details and messages removed",
    "k": "working names lost",
}
# A title such as "Dr" is labelled with the name but identifies nobody.
HONORIFICS = {"jr", *cue("titles").words}
TARGETS = {"i": (100, 100), "n": (97, 100), "k": (0, 3)}
SETTINGS = PrivacySettings()


def labelled(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def scrub(texts):
    return pseudonymise(pd.DataFrame({"title": texts}), ["title"], b"key", SETTINGS)


def words(text):
    return Counter(re.findall(r"[^\W_]+", text.lower()))


def score(name, show_misses):
    """Print one set's figures and return the measures that miss their target."""
    counted, total, in_review = Counter(), Counter(), Counter()
    for line in labelled(name):
        result = scrub([LABEL.sub(r"\2", line)])
        marked = result.rows.title[0]
        shown = Screen(SETTINGS, result.terms).redact(marked)
        left = words(PSEUDONYM.sub(" ", marked)) & words(shown)
        left -= words(LABEL.sub(lambda label: label[2] if label[1] == "k" else " ", line))
        for kind, value in LABEL.findall(line):
            if kind == "k":
                is_gone = value not in shown
            else:
                is_gone = not any(part in word for part in words(value).keys() - HONORIFICS for word in left)
            total[kind] += 1
            counted[kind] += is_gone
            in_review[kind] += is_gone and any(text in value or value in text for text, _, _ in result.doubtful)
            if show_misses and is_gone == (kind == "k"):
                print(f"  miss: {value!r} in {shown!r}")
    print(f"{name}: {len(labelled(name))} titles")
    shares = {kind: 100 * counted[kind] / max(1, total[kind]) for kind in MEASURES}
    for kind, measure in MEASURES.items():
        print(f"  {measure}: {counted[kind]} of {total[kind]}, {shares[kind]:.1f}% ({in_review[kind]} sent to review)")
    return [MEASURES[kind] for kind, (low, high) in TARGETS.items() if not low <= shares[kind] <= high]


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def speed():
    screen = Screen(SETTINGS)
    print(f"first use: {seconds(screen.redact, 'Call Jan Novak on 0491 570 156'):.2f} s")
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
        worst = max((seconds(screen.redact, unit * (size // len(unit))), unit) for unit in units)
        print(f"slowest of {len(units)} repetitive texts of {size:,} characters: {worst[0]:.2f} s ({worst[1]!r})")


if __name__ == "__main__":
    if "--speed" in sys.argv:
        speed()
    else:
        score("tuning", show_misses=True)
        if "--tuning" not in sys.argv and (missed := score("held_out", show_misses=False)):
            sys.exit(f"Off target: {', '.join(missed)}")
