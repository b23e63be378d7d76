"""Whether a table is up to date and has passed its gate.

Each build of a table for a person records digests of its outside inputs, of the builds it read and of the code, and a
new id. So a change spreads to exactly what lies downstream of it, for exactly the people it concerns.
"""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from procmine_dagster.engine.graph import Graph
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.queries import SQL_FOLDER
from procmine_dagster.engine.stage import Stage
from procmine_dagster.errors import GateError

WHOLE_CLIENT = ""


@dataclass(frozen=True)
class Build:
    inputs: str
    upstream: str
    build_id: str
    code: str


def given(stage: Stage, plan: Plan) -> dict[str, Any]:
    """The stage's outside inputs, for each person that it is built for."""
    if not stage.per_person:
        return {WHOLE_CLIENT: stage.given_to_client(plan) if stage.given_to_client else None}
    return {person.key: stage.given(plan, person) if stage.given else None for person in plan.people}


class Freshness:
    """The warehouse's record of builds and verdicts, as it stood when this was made."""

    def __init__(self, connection: DuckDBPyConnection, graph: Graph, of: Collection[Stage] | None = None) -> None:
        """With `of`, it can answer for those stages only."""
        self.graph = graph
        names = [*graph.stages] if of is None else [s.name for stage in of for s in (stage, *graph.parents[stage.name])]
        self.builds: dict[str, dict[str, Build]] = defaultdict(dict)
        for asset, person, *build in connection.execute("from builds where asset in ?", [names]).fetchall():
            self.builds[asset][person] = Build(*build)
        digests = connection.execute("select asset, person, digest from row_digests").fetchall()
        self.row_digests = {(asset, person): found for asset, person, found in digests}
        verdicts = connection.execute("select asset, is_passed, reason from verdicts").fetchall()
        self.verdicts = {asset: (is_passed, reason) for asset, is_passed, reason in verdicts}

    def wanted(self, stage: Stage, plan: Plan) -> dict[str, tuple[str, str]]:
        """The two digests that an up-to-date build would have, for each person."""
        if stage.name not in plan.digests:
            plan.digests[stage.name] = {person: digest(value) for person, value in given(stage, plan).items()}
        return {person: (inputs, self._upstream(stage, person)) for person, inputs in plan.digests[stage.name].items()}

    def stale_people(self, stage: Stage, plan: Plan) -> list[str]:
        """Who needs the table built, followed by who is in it but no longer in the inbox."""
        built = {person: (b.inputs, b.upstream, b.code) for person, b in self.builds[stage.name].items()}
        wanted = {person: (*digests, code_digest()) for person, digests in self.wanted(stage, plan).items()}
        return [person for person in wanted | built if built.get(person) != wanted.get(person)]

    def out_of_date(self, plan: Plan, among: Collection[str] | None = None) -> list[str]:
        """The stages that a run would have to build or check, in order."""
        stale: list[str] = []
        for name, stage in self.graph.stages.items():
            if (among is None or name in among) and (
                any(parent.name in stale for parent in self.graph.parents[name])
                or not self.verdicts.get(name, (False,))[0]
                or self.stale_people(stage, plan)
            ):
                stale.append(name)
        return stale

    def has_new_inputs(self, plan: Plan) -> bool:
        """Whether captures, settings, decisions or checks differ from those that any table was built from."""
        return any(
            {person: inputs for person, (inputs, _) in self.wanted(stage, plan).items()}
            != {person: build.inputs for person, build in self.builds[name].items()}
            for name, stage in self.graph.stages.items()
        )

    def require_sound(self, stages: list[Stage], plan: Plan | None = None) -> None:
        """Raise unless each table passed its gate and was built from the tables, and any plan, as they now are."""
        for stage in stages:
            is_passed, reason = self.verdicts.get(stage.name, (None, ""))
            if is_passed is False:
                raise GateError(f"The gate of {stage.name} failed, so nothing is built on it. {reason}")
            builds = self.builds[stage.name]
            is_current = all(build.upstream == self._upstream(stage, person) for person, build in builds.items())
            if not (is_passed and is_current) or (plan and self.stale_people(stage, plan)):
                raise GateError(
                    f"{stage.name} is missing or out of date. Run the client again, or materialize it and "
                    "everything downstream."
                )

    def _upstream(self, stage: Stage, person: str) -> str:
        ids = []
        for parent in self.graph.parents[stage.name]:
            if stage.per_person and parent.is_split_by_person:
                ids += [self.row_digests.get((parent.name, key), "") for key in (person, WHOLE_CLIENT)]
                continue
            builds = self.builds[parent.name]
            people = [person] if stage.per_person and parent.per_person else sorted(builds)
            ids += [builds[key].build_id if key in builds else "" for key in people]
        return digest(ids)


def record_builds(connection: DuckDBPyConnection, stage: Stage, wanted: dict[str, tuple[str, str]]) -> None:
    """`wanted` holds the people just built, as `Freshness.wanted` gives them."""
    records = [[person, *digests, uuid.uuid4().hex] for person, digests in wanted.items()]
    connection.execute(
        "insert into builds select ?, r[1], r[2], r[3], r[4], ? from unnest(?::varchar[][]) as t (r)",
        [stage.name, code_digest(), records],
    )


def data_version(connection: DuckDBPyConnection, stage: Stage) -> str:
    """Changes whenever the stage is rebuilt for anyone, which is when the stages below it go out of date."""
    return digest(connection.execute("select build_id from builds where asset = ? order by 1", [stage.name]).fetchall())


def digest(*values: Any) -> str:
    return hashlib.sha1(repr(values).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Another release may compute or lay out a table differently, so it rebuilds them all."""
    code = hashlib.sha1()
    for path in sorted({*Path(__file__).resolve().parent.parent.rglob("*.*"), *SQL_FOLDER.rglob("*.sql")}):
        if path.is_file() and "__pycache__" not in path.parts:
            code.update(path.read_bytes())
    return code.hexdigest()
