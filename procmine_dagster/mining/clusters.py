"""Group the cases that get the same treatment, and label every row with the result."""

from collections import defaultdict
from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from procmine_dagster.mining import other_work
from procmine_dagster.mining.describing import describe_routine
from procmine_dagster.mining.model import Cluster, Run
from procmine_dagster.mining.piles import deal_piles
from procmine_dagster.mining.splitting import merge_variants, split
from procmine_dagster.mining.stream import Stream, rows_of


@dataclass(frozen=True)
class Labels:
    """The tables that stages/discover/clusters.py describes."""

    rows: pd.DataFrame
    cases: pd.DataFrame
    clusters: pd.DataFrame
    steps: pd.DataFrame


def find_clusters(stream: Stream, case_visits: pd.DataFrame) -> list[Cluster]:
    by_routine: dict[int, dict[int, Run]] = defaultdict(lambda: defaultdict(list))
    for place, case_no, routine_no, role in rows_of(case_visits, "visit_no", "case_no", "routine_no", "role"):
        if role == "step":
            by_routine[routine_no][case_no].append(place)
    others = list(by_routine.pop(0, {}).values())
    clusters = [
        describe_routine(stream, deal_piles(stream, kind), len(kind) / len(runs))
        for runs in merge_variants(stream, [list(cases.values()) for _, cases in sorted(by_routine.items())])
        for kind in split(stream, runs)
    ]
    return clusters + other_work.group_cases(stream, others)


def label_rows(stream: Stream, case_visits: pd.DataFrame, clusters: list[Cluster]) -> Labels:
    case_nos = dict(rows_of(case_visits, "visit_no", "case_no"))
    members: dict[int, tuple[int, int | None, str]] = {}  # a place's case, step and hint
    shared: dict[int, list[tuple[int, int | None, str]]] = {}  # the same for each run that a visit served; see piles.py
    cases: dict[int, tuple[int, int, bool, bool, bool]] = {}
    interrupted: dict[int, int] = {}
    spare = max(case_nos.values(), default=0)
    for cluster_no, cluster in enumerate(clusters, start=1):
        for case in cluster.cases:
            # Cases that were joined go by the number of the first, and a part of one gets a new number.
            case_no = case_nos.get(case.places[0])
            if case_no is None or case_no in cases:
                case_no = spare = spare + 1
            cases[case_no] = (case_no, cluster_no, case.is_clean, case.is_id_corroborated, case.is_on_path)
            interrupted |= dict.fromkeys(case.interruptions, case_no)
            for at, place in enumerate(case.places):
                member = (case_no, case.step_nos[at] if case.step_nos else None, case.hint)
                if members.setdefault(place, member) is not member:
                    shared.setdefault(place, [members[place]]).append(member)
    for place, role, host in rows_of(case_visits, "visit_no", "role", "host_visit_no"):
        if role == "detour" and host in members:
            members[place] = members[host]
        elif role == "interruption" and host in members:
            interrupted[place] = members[host][0]

    labels = []
    for place, visit in enumerate(stream.visits):
        reason = visit.discard_reason or ("interruption" if place in interrupted else "one_off")
        label = (*members[place], "") if place in members else (None, None, "", reason)
        labels.append((stream.screens[visit.screen].text, *label, interrupted.get(place)))
    label_nos = np.repeat(np.arange(len(labels)), [len(visit.rows) for visit in stream.visits])
    for place, sharers in shared.items():
        rows = stream.visits[place].rows
        label_nos[rows.start : rows.stop] = len(labels) + np.arange(len(rows)) * len(sharers) // len(rows)
        labels += [(labels[place][0], *member, "", None) for member in sharers]
    by_visit = pd.DataFrame(
        labels, columns=["screen", "case_no", "step_no", "hint", "left_out_reason", "interrupted_case_no"]
    ).astype(dict.fromkeys(["case_no", "step_no", "interrupted_case_no"], "Int64"))
    by_row = by_visit.take(label_nos)
    numbered = list(enumerate(clusters, start=1))
    return Labels(
        by_row.assign(row_no=stream.row_nos).reset_index(drop=True),
        pd.DataFrame(
            sorted(cases.values()), columns=["case_no", "cluster_no", "is_clean", "is_id_corroborated", "is_on_path"]
        ),
        pd.DataFrame(
            [(no, c.kind, c.label, c.reason, round(c.evidence, 1), c.doubt, c.has_record_ids) for no, c in numbered],
            columns=["cluster_no", "kind", "label", "reason", "strength", "doubt", "has_record_ids"],
        ),
        pd.DataFrame(
            [(no, step_no, *astuple(step)) for no, c in numbered for step_no, step in enumerate(c.steps, start=1)],
            columns=["cluster_no", "step_no", "app", "screen", "is_on_path"],
        ),
    )
