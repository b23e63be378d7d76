"""`procmine explain` and `procmine export` as jobs, for the Launchpad."""

import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from procmine_dagster.errors import InputError, ProcmineError
from procmine_dagster.exports.kinds import KINDS, export
from procmine_dagster.home.client import Client
from procmine_dagster.operations import messages, status
from procmine_dagster.orchestration.failures import private_cause
from procmine_dagster.orchestration.jobs import EXPLAIN, EXPORT
from procmine_dagster.orchestration.metadata import Metadata
from procmine_dagster.orchestration.resources import Warehouses
from procmine_dagster.orchestration.runs import CLIENT_TAG
from procmine_dagster.orchestration.ui_wording import for_the_ui
from procmine_dagster.skills import slug


class Question(dg.Config):
    client: str = Field(default="", description="The client's name, as its partition has it.")
    figure: str = Field(
        default="exec_rollup.hours_saved_per_year",
        description="A path in the ledger. Leave it empty to list the figures.",
    )
    role: str = Field(
        default="", description="In a team, whose ledger the figure is in. Leave it empty for the roll-up."
    )
    all_rows: bool = Field(default=False, description="Give every formula, run and row, not a sample.")


class Order(dg.Config):
    client: str = Field(default="", description="The client's name, as its partition has it.")
    kind: str = Field(default="deck", description=f"One of {', '.join(KINDS)}.")
    role: str = Field(default="", description="In a team, export only this person.")
    process: str = Field(default="", description="Export only this process, given by its id or name.")


@dg.op(out=dg.Out(dg.Nothing))
def explain_figure(context: dg.OpExecutionContext, config: Question, warehouses: Warehouses) -> None:
    """The answer is the `explanation` entry of this step's output."""
    # Imported here, so that no other run pays for a SQL parser.
    from procmine_dagster.explain import explain, list_figures

    def answer(client: Client) -> Metadata:
        role = config.role or None
        if config.figure:
            text = explain(client, config.figure, role, "all" if config.all_rows else "sample")
        else:
            text = list_figures(client, role)
        # An indented block has no closing mark that captured text could imitate.
        explanation = dg.MetadataValue.md(textwrap.indent(for_the_ui(text), "    "))
        return {"figure": text.partition("\n")[0], "explanation": explanation}

    _serve(context, Path(warehouses.home), config.client, answer)


@dg.op(out=dg.Out(dg.Nothing))
def write_export(context: dg.OpExecutionContext, config: Order, warehouses: Warehouses) -> None:
    """It is written to the client's reports folder, where a purge reaches it."""

    def answer(client: Client) -> Metadata:
        kind = config.kind.strip().lower()
        if kind not in KINDS:
            raise InputError(f"There is no such kind of export. Choose from {', '.join(KINDS)}.")
        parts = [slug(part) for part in (config.role, config.process) if part]
        out = f"{client.reports / 'exports'}/{'-'.join([*parts, KINDS[kind]])}"
        written = export(client, kind, out, config.role or None, config.process or None)
        return {"written": for_the_ui(written), "path": dg.MetadataValue.path(out)}

    _serve(context, Path(warehouses.home), config.client, answer)


def _serve(context: dg.OpExecutionContext, home: Path, name: str, answer: Callable[[Client], Metadata]) -> None:
    if name not in status.analysed_clients(home):
        raise dg.Failure("Set `client` to the name of an analysed client. The `overview` asset lists them.")
    client = Client(home, name)
    context.instance.add_run_tags(context.run.run_id, {CLIENT_TAG: client.name})  # so that a purge finds this run
    try:
        context.add_output_metadata(answer(client))
    except ProcmineError as error:
        message = for_the_ui(messages.without_names(client, str(error)))
    except Exception as error:
        message = f"The run stopped: {private_cause(client, error)}"
    else:
        return
    raise dg.Failure(message, allow_retries=False)


def _defaults(op: dg.OpDefinition, config: dg.Config) -> dict[str, Any]:
    return {"ops": {op.name: {"config": config.model_dump()}}}


@dg.job(name=EXPLAIN, config=_defaults(explain_figure, Question()))
def explain_job() -> None:
    """Show where a figure comes from. Name the client and the figure in the Launchpad."""
    explain_figure()


@dg.job(name=EXPORT, config=_defaults(write_export, Order()))
def export_job() -> None:
    """Write a client's analysis in another format. Name the client and the kind in the Launchpad."""
    write_export()
