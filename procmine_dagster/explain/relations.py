"""The tables and CTEs of sql/, and how each column of one is worked out."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from procmine_dagster.engine import lineage, queries
from procmine_dagster.explain import formulas
from procmine_dagster.stages import ANALYSIS

# What a reader knows one of a person's rows by: the first of these that a relation has.
_KEYS = (
    ("pattern_no",),
    ("process_id", "route_no", "step_no"),
    ("process_id", "route_no"),
    ("process_id", "step_no"),
    ("process_id",),
    ("cluster_no",),
    ("theme_id", "work"),
    ("app_rank",),
    ("kind", "reason"),
    (),
)
# A line of the team's roll-up, which has a `level`, is known by those of these that it fills.
_LINE_KEY = ("level", "currency", "department", "function", "app", "process_id")
_FINE_GRAINED = {"row_no", "case_no", "day"}
_DUCKDB = sqlglot.Dialect.get_or_raise("duckdb").generator(comments=False, unsupported_level=sqlglot.ErrorLevel.IGNORE)
ROW = "_row"  # added to every table that a select reads, so that the select can say which rows it read


@dataclass(frozen=True, eq=False)
class Relation:
    """A table as it is stored, which has no scope, or a part of a stage's query: a CTE, or the query itself."""

    stage: str
    name: str
    scope: Scope | None = None

    @cached_property
    def columns(self) -> list[str]:
        if self.scope:
            return lineage.query_of(self.scope).named_selects
        return lineage.declared_columns(ANALYSIS)[self.name]

    @cached_property
    def person_column(self) -> str | None:
        return next((name for name in ("member", "person") if name in self.columns), None)

    @cached_property
    def key_columns(self) -> tuple[str, ...]:
        if "level" in self.columns:
            return tuple(name for name in _LINE_KEY if name in self.columns)
        return next(key for key in _KEYS if set(key) <= set(self.columns))

    @cached_property
    def is_fine_grained(self) -> bool:
        """Whether a row is a captured row, a run, a day or the like, of which there are too many to follow each."""
        if _FINE_GRAINED.intersection(self.columns):
            return True
        if self.name == self.stage or not self.scope or self.branches or "level" in self.columns:
            return False
        if not (group := self.select.args.get("group")):
            return bool(self.select.args.get("distinct"))
        naming = self.columns if self.key_columns else {"person"}.intersection(self.columns)
        return any(part not in [self.projection(column) for column in naming] for part in group.expressions)

    @property
    def select(self) -> exp.Select:
        assert self.scope and isinstance(self.scope.expression, exp.Select)
        return self.scope.expression

    @cached_property
    def is_grouped(self) -> bool:
        return bool(self.select.args.get("group")) or any(map(_has_aggregate, self.select.selects))

    @cached_property
    def branches(self) -> list["Relation"]:
        """The two sides of a union, and nothing for any other query."""
        scopes = self.scope.set_operation_scopes if self.scope else []
        return [_part(self.stage, f"{self.name}.{side}", scope) for side, scope in enumerate(scopes, 1)]

    @cached_property
    def named_sources(self) -> dict[str, "Relation"]:
        """Each table and CTE that the query names, in a subquery too."""
        assert self.scope
        ctes, found = self.scope.cte_sources, {}
        clauses = [part for name, part in self.scope.expression.args.items() if name != "with_" and part]
        nodes = [node for clause in clauses for node in (clause if isinstance(clause, list) else [clause])]
        for name in (one.name for node in nodes if isinstance(node, exp.Expr) for one in node.find_all(exp.Table)):
            if isinstance(scope := ctes.get(name), Scope):
                found[name] = _part(self.stage, name, scope)
            elif name in lineage.declared_columns(ANALYSIS):
                found[name] = table(name, self.stage)
        return found

    @cached_property
    def sources(self) -> dict[str, "Relation | None"]:
        """By alias. None for a subquery or a function, which is not followed."""
        assert self.scope
        return {
            alias: self.named_sources.get(node.name) if isinstance(node, exp.Table) else None
            for alias, (node, _) in self.scope.selected_sources.items()
        }

    @cached_property
    def formulas(self) -> dict[str, "Formula"]:
        return {one.alias_or_name: Formula(self, one.unalias()) for one in self.select.selects}

    def projection(self, column: str) -> exp.Expr:
        return self.select.selects[self.columns.index(column)].unalias()


@dataclass(frozen=True)
class Term:
    """A column or an aggregate in a formula."""

    sql: str  # gives its value
    column: str  # its name, if it is a plain column
    # For each relation that it reads: SQL that gives those rows, and the columns whose values go in.
    reads: tuple[tuple[Relation, str, tuple[str, ...]], ...]
    over: str  # which rows an aggregate takes in; empty for anything else
    is_measured: bool


@dataclass(frozen=True)
class Case:
    """A formula with each of its choices made."""

    terms: list[Term]
    deciding: list[Term]  # the columns that made the choices
    text: str
    working: list[str]  # the text between its values, with each value's place in `terms` at the odd positions
    is_plain_column: bool


class Formula:
    """One column's expression. Whatever does not depend on a row is worked out once."""

    def __init__(self, relation: Relation, projection: exp.Expr) -> None:
        self.sql = as_sql(projection)
        is_written_out = all(call.name not in _macros() for call in projection.find_all(exp.Anonymous))
        self._expression = projection if is_written_out else without_macros(projection)
        self._terms = {term: _term(relation, term) for term in formulas.terms(self._expression)}
        self._tests = formulas.tests(self._expression)
        self.tests = [as_sql(test) for test in self._tests]
        group = relation.select.args.get("group")
        if group and projection in group.expressions and not isinstance(projection, exp.Column):
            # The rows of a group agree on the whole expression, but not on its parts, which SQL then refuses bare.
            self._terms = {node: replace(term, sql=f"min({term.sql})") for node, term in self._terms.items()}
            self.tests = [f"min({test})" for test in self.tests]
        self._cases: dict[tuple[bool, ...], Case] = {}

    def parts(self) -> list[str]:
        """All that must be evaluated to explain it, besides itself."""
        terms = self._terms.values()
        values = [term.sql for term in terms if term.sql != self.sql]
        return [*values, *self.tests, *(rows for term in terms for _, rows, _ in term.reads)]

    def case(self, outcomes: tuple[bool, ...]) -> Case:
        """Given the outcome of each of its `tests`."""
        if outcomes not in self._cases:
            applied, deciding = formulas.as_applied(self._expression, dict(zip(self._tests, outcomes, strict=True)))
            terms = formulas.terms(applied)
            is_plain = isinstance(applied, exp.Column)
            self._cases[outcomes] = Case(
                [self._terms[term] for term in terms],
                [self._terms[term] for term in deciding if isinstance(term, exp.Column)],
                applied.name if is_plain else formulas.with_names(applied),
                [] if terms in ([], [applied]) else formulas.with_gaps(applied, terms),
                is_plain,
            )
        return self._cases[outcomes]


def table(name: str, reader: str = "") -> Relation:
    """What a Python step fed to the `reader`'s query was not kept, but that stage's table has the same columns."""
    return _part(ANALYSIS.owners[name].name if name in ANALYSIS.owners else reader, name, None)


@cache
def query(stage: str) -> Relation:
    return Relation(stage, stage, lineage.parsed(ANALYSIS, stage))


@cache
def reading(name: str, expression: str) -> Relation:
    """A query that reads one expression, as its column `figure`, from the stored table."""
    stored = table(name)
    keys = dict.fromkeys(filter(None, (stored.person_column, *stored.key_columns)))
    sql = f"select {', '.join(keys)}, {expression} as figure from {name}"
    return Relation(stored.stage, "reading", lineage.qualified(sql, {name: stored.columns}))


def as_sql(node: exp.Expr) -> str:
    if isinstance(node, exp.Column) and node.table:  # most are, and generating SQL is the slow part of explaining
        return f'"{node.table}"."{node.name}"'
    return _DUCKDB.generate(node)


def without_macros(expression: exp.Expr) -> exp.Expr:
    """A copy with the formulas of sql/macros.sql written out."""
    copy = exp.Paren(this=expression.copy())
    for call in reversed(list(copy.find_all(exp.Anonymous))):
        if call.name in _macros():
            names, body = _macros()[call.name]
            arguments = dict(zip(names, call.expressions, strict=True))
            written_out = without_macros(body)
            for column in list(written_out.find_all(exp.Column)):
                argument = arguments[column.name].copy()
                needs_brackets = isinstance(argument, exp.Binary) and isinstance(column.parent, exp.Binary)
                column.replace(exp.Paren(this=argument) if needs_brackets else argument)
            is_operand = isinstance(written_out, exp.Binary) and isinstance(call.parent, exp.Binary)
            call.replace(exp.Paren(this=written_out) if is_operand else written_out)
    return copy.this.pop()


@cache
def _part(stage: str, name: str, scope: Scope | None) -> Relation:
    return Relation(stage, name, scope)


@cache
def _macros() -> dict[str, tuple[list[str], exp.Expr]]:
    found = re.findall(r"macro (\w+)\(([^)]*)\) as\s(?!table)(.*?);", queries.query("macros"), re.DOTALL)
    return {
        name: (re.findall(r"\w+", names), sqlglot.parse_one(body, dialect="duckdb"))
        for name, names, body in found
        if name not in formulas.ROUNDINGS
    }


def _has_aggregate(projection: exp.Expr) -> bool:
    outer = projection.dfs(prune=lambda node: isinstance(node, exp.Window | exp.Subquery))
    return any(isinstance(node, exp.AggFunc) for node in outer)


def _term(relation: Relation, term: exp.Expr) -> Term:
    function = None if isinstance(term, exp.Subquery | exp.Column) else term.find(exp.AggFunc)
    # The columns whose values go in, leaving out those that only choose or group the rows.
    within = function or term.args.get("order") or term
    columns = [] if isinstance(term, exp.Subquery) else list(within.find_all(exp.Column))
    aliases = list(dict.fromkeys(column.table for column in columns)) or list(relation.sources)[: bool(function)]
    reads = []
    for alias in aliases:
        if (source := relation.sources.get(alias)) and not source.is_fine_grained:
            names = dict.fromkeys(column.name for column in columns if column.table == alias)
            inputs = tuple(name for name in names if name not in ("person", "member", *source.key_columns))
            reads.append((source, _rows_read(relation, term, alias), inputs))
    over, is_measured = "", False
    if function:
        gathered = relation.sources.get(aliases[0]) if aliases else None
        where = relation.select.args.get("where")
        over = (gathered.name if gathered else "rows") + (f" {formulas.with_names(where)}" if where else "")
        is_measured = not gathered or gathered.is_fine_grained
    elif isinstance(term, exp.Subquery) and (named := term.find(exp.Table)) and named.name in relation.named_sources:
        over, is_measured = named.name, relation.named_sources[named.name].is_fine_grained
    return Term(as_sql(term), term.name if isinstance(term, exp.Column) else "", tuple(reads), over, is_measured)


def _rows_read(relation: Relation, term: exp.Expr, alias: str) -> str:
    """SQL for the rows that a term reads. An aggregate becomes a `list`, with the same filter and window."""
    row = f'"{alias}".{ROW}'
    if isinstance(term, exp.Column) or not term.find(exp.AggFunc):
        return f"[min({row})]" if relation.is_grouped else f"[{row}]"
    holder = exp.Paren(this=term.copy())
    function = holder.find(exp.AggFunc)
    assert function
    if isinstance(term, exp.Window) and relation.is_grouped:  # the window is over groups, each of several rows
        function.replace(exp.Var(this=f"list(list({row}))"))
        return f"flatten({as_sql(holder)})"
    is_lag = isinstance(function, exp.Lag)
    function.replace(exp.Var(this=f"{'lag' if is_lag else 'list'}({row})"))
    return f"[{as_sql(holder)}]" if is_lag else as_sql(holder)
