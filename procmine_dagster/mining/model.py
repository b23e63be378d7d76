"""What the steps of discovery hand to each other. All of it concerns one person; docs/discovery.md has the glossary."""

from dataclasses import dataclass, field
from typing import NamedTuple

# The input, in order of time. Rows never overlap, may have zero length, and hold no noise.
ACTIVITY_COLUMNS = (
    "row_no",  # unique and rising, with holes where rows were left out
    "started_ms",
    "ended_ms",
    "day_no",  # the local day, as days since 1970
    "app",  # the logical app, never a browser
    "function_group",  # see cleaning.apps
    "discard_reason",  # why the app's use is presumed not to be a process, or empty
    "title",  # without the app's own suffix and counters; personal details are pseudonyms
    "url",
    "summary",
    "screen_ids",  # ID-like tokens of the screen text, separated by spaces
)

LEFT_OUT_REASONS = (
    "interruption",
    "personal_messaging",
    "learning",
    "browsing",
    "programming",
    "entertainment",
    "inbox_triage",
    "file_management",
    "meeting",
    "client_list",  # the operator's own discard list
    "one_off",
)

NEVER_WORK = ("client_list", "personal_messaging", "entertainment")  # not even in the service of some topic

LISTED_KINDS = ("routine", "recurring")  # only these can become a process or a candidate
CLUSTER_KINDS = (*LISTED_KINDS, "knowledge_work", "communication", "meeting", "one_off")

GLANCE_SECONDS = 10  # a dialog or the task switcher is over in this time

Run = list[int]  # places in the stream of visits, in order


class Stay(NamedTuple):
    """Consecutive rows with one app and title: a window."""

    window: int
    day: int
    seconds: float


@dataclass(frozen=True)
class Step:
    app: str
    screen: str
    is_on_path: bool  # false for an optional step that most runs skip


@dataclass(frozen=True)
class Case:
    """One piece of work, as a member of its cluster."""

    places: Run
    hint: str = ""  # the value that ties it together
    is_clean: bool = False  # a strict match; otherwise only a possible run
    is_id_corroborated: bool = False  # one ID was seen on two or more of its screens, or on its only one
    is_on_path: bool = False
    step_nos: list[int] = field(default_factory=list)  # for each place, from 1; empty where the cluster has no steps
    interruptions: list[int] = field(default_factory=list)  # places inside it that are no part of it


@dataclass(frozen=True)
class Cluster:
    """Cases that get the same treatment."""

    kind: str
    label: str  # a few constant words that tell it from the others
    reason: str  # why it is of this kind, in counts and fixed wording only
    cases: list[Case]
    steps: list[Step] = field(default_factory=list)
    evidence: float = 0  # see evidence.py
    doubt: str = ""  # why it is only a candidate, whatever its counts
    has_record_ids: bool = False
