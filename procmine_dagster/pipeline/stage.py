"""What a stage is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pandera.pandas as pa
from duckdb import DuckDBPyConnection

from procmine_dagster.home import Client
from procmine_dagster.pipeline import queries
from procmine_dagster.pipeline.plan import Person, Plan

Rows = pd.DataFrame | list[dict[str, Any]]


@dataclass(frozen=True)
class Task:
    """One call of a step. It holds only what the stage's fingerprint covers, so a skipped rebuild is always safe."""

    client: Client
    person: str  # empty in a stage that covers the whole client
    given: Any
    tables: Mapping[str, pd.DataFrame]

    def records(self, table: str) -> list[dict[str, Any]]:
        """A table as plain Python values, with None for null."""
        import pyarrow

        return pyarrow.Table.from_pandas(self.tables[table], preserve_index=False).to_pylist()


@dataclass(frozen=True)
class Step:
    """Python that runs before a stage's query and writes the tables that the query reads.

    Tables are declared by their columns, as in `create table`; `person` is added to each.
    """

    run: Callable[[Task], Mapping[str, Rows]]
    reads: Mapping[str, str] = field(default_factory=dict)  # table -> the columns wanted, or "*"
    keeps: Mapping[str, str] = field(default_factory=dict)  # stored, so later stages can read them too
    feeds: Mapping[str, str] = field(default_factory=dict)  # seen by this stage's query only
    is_heavy: bool = False  # worth spreading over the cores when there are several people


@dataclass(frozen=True)
class Stage:
    """One table, built by `sql/<name>.sql`, and the asset of the same name."""

    name: str
    group: str
    # Checked against the rows of `sql/gates/<name>.sql`, or against the table where there is no such file.
    gate: pa.DataFrameSchema
    step: Step | None = None
    # What the stage takes from outside the warehouse. Its repr is fingerprinted, and the step gets it as `given`.
    given: Callable[[Plan, Person], Any] | None = None
    given_to_client: Callable[[Plan], Any] | None = None  # in place of `given`, where `per_person` is false
    per_person: bool = True
    is_after_review: bool = False
    is_volatile: Callable[[Plan], bool] | None = None  # true when equal inputs may give another result
    publish: Callable[[DuckDBPyConnection, Plan], None] | None = None  # writes files, once the gate has passed

    @property
    def tables(self) -> list[str]:
        return [self.name, *(self.step.keeps if self.step else ())]

    @property
    def reads(self) -> frozenset[str]:
        gate = f"gates/{self.name}"
        by_gate = queries.tables_read(gate) if queries.has_query(gate) else ()
        return queries.tables_read(self.name).union(by_gate, self.step.reads if self.step else ())


class Graph:
    """Stages in an order that can be run. Who depends on whom is read off the SQL and the steps."""

    def __init__(self, *stages: Stage) -> None:
        self.stages = {stage.name: stage for stage in stages}
        self.owners = {table: stage for stage in stages for table in stage.tables}
        self.parents = {
            stage.name: [other for other in stages if other is not stage and stage.reads.intersection(other.tables)]
            for stage in stages
        }

    def drawn_parents(self, stage: Stage) -> list[Stage]:
        """The inputs of the stage's query, and those of its step and gate that no other input already implies."""
        parents = self.parents[stage.name]
        implied = {ancestor.name for parent in parents for ancestor in self.ancestors(parent)}
        queried = queries.tables_read(stage.name)
        return [parent for parent in parents if parent.name not in implied or queried.intersection(parent.tables)]

    def ancestors(self, stage: Stage) -> list[Stage]:
        """Everything a stage is built from, earliest first."""
        names = {stage.name}
        for other in reversed(self.stages.values()):
            if other.name in names:
                names.update(parent.name for parent in self.parents[other.name])
        return [other for other in self.stages.values() if other.name in names and other is not stage]
