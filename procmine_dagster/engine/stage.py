"""What a stage is made of."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import pandas as pd
import pandera.pandas as pa
import pyarrow
from duckdb import DuckDBPyConnection

from procmine_dagster.engine import queries
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.schemas import Table
from procmine_dagster.home.client import Client

Inputs = TypeVar("Inputs")
Rows = pd.DataFrame | list[dict[str, Any]]


class Frames(Mapping[str, pd.DataFrame]):
    """Tables that become data frames when first asked for. Until then they are cheap to send to a worker."""

    def __init__(self, arrow: Mapping[str, pyarrow.Table]) -> None:
        self.arrow = arrow
        self._frames: dict[str, pd.DataFrame] = {}

    def __getitem__(self, table: str) -> pd.DataFrame:
        if table not in self._frames:
            self._frames[table] = self.arrow[table].to_pandas(use_threads=False)
        return self._frames[table]

    def __iter__(self) -> Iterator[str]:
        return iter(self.arrow)

    def __len__(self) -> int:
        return len(self.arrow)


@dataclass(frozen=True)
class Task(Generic[Inputs]):
    """One call of a step. It holds only what the stage's fingerprint covers, so a skipped rebuild is always safe."""

    client: Client
    person: str  # empty in a stage that covers the whole client
    given: Inputs
    tables: Frames

    def records(self, table: str) -> list[dict[str, Any]]:
        """A table as plain Python values, with None for null."""
        return self.tables.arrow[table].to_pylist()


@dataclass(frozen=True)
class Step:
    """Python that runs before a stage's query and returns rows, less `person`, for the tables that the query reads."""

    run: Callable[[Task], Mapping[str, Rows]]
    reads: Mapping[str, str] = field(default_factory=dict)  # table -> the columns wanted, or "*"
    keeps: Sequence[Table] = ()  # stored, so later stages can read them too
    feeds: Sequence[Table] = ()  # seen by this stage's query only
    is_heavy: bool = False  # worth spreading over the cores when there are several people
    spread_from: int = 3  # as many people as make up for starting the workers


@dataclass(frozen=True, eq=False)
class Stage:
    """One table, built by `sql/<name>.sql`, and the asset of the same name."""

    table: Table
    gate: str  # one sentence on what the gate assures
    reconciliation: Sequence[pa.Check] = ()  # rules for the rows of `sql/gates/<name>.sql`, which may read any table
    step: Step | None = None
    # What the stage takes from outside the warehouse. Its repr is fingerprinted, and the step gets it as `given`.
    given: Callable[[Plan, Person], Any] | None = None
    given_to_client: Callable[[Plan], Any] | None = None  # in place of `given`, where `per_person` is false
    per_person: bool = True
    # For a stage over the whole client whose rows each belong to a person, or to "" where they concern everyone.
    # A later stage sees only its own people's rows, and is rebuilt only for those whose rows have changed.
    is_split_by_person: bool = False
    is_volatile: Callable[[Plan], bool] | None = None  # true when equal inputs may give another result
    publish: Callable[[DuckDBPyConnection, Plan], None] | None = None  # writes files, once the gate has passed
    # These two follow from the folder that the stage is declared in.
    group: str = ""
    is_after_review: bool = False

    @property
    def name(self) -> str:
        return str(self.table.name)

    @property
    def has_rows_by_person(self) -> bool:
        return self.per_person or self.is_split_by_person

    @cached_property
    def tables(self) -> dict[str, Table]:
        """All that the stage stores, by name."""
        return {str(table.name): table for table in (self.table, *(self.step.keeps if self.step else ()))}

    @cached_property
    def feeds(self) -> dict[str, Table]:
        return {str(table.name): table for table in (self.step.feeds if self.step else ())}

    @cached_property
    def reads(self) -> frozenset[str]:
        by_gate = queries.tables_read(f"gates/{self.name}") if self.reconciliation else ()
        return queries.tables_read(self.name).union(by_gate, self.step.reads if self.step else ())
