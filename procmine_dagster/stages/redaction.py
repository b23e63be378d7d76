"""The redactor that knows the names learnt from one person's capture."""

from duckdb import DuckDBPyConnection

from procmine_dagster.engine.stage import Task
from procmine_dagster.privacy import Redactor
from procmine_dagster.settings import Settings
from procmine_dagster.stages.ground.clean_activities import working_names


def person_redactor(task: Task, settings: Settings) -> Redactor:
    """For a step that reads `personal_terms`."""
    return _redactor(task.tables["personal_terms"]["term"].tolist(), settings)


def stored_redactor(connection: DuckDBPyConnection, person: str, settings: Settings) -> Redactor:
    """For code that reads the warehouse itself."""
    rows = connection.execute("select term from personal_terms where person = ?", [person]).fetchall()
    return _redactor([term for (term,) in rows], settings)


def _redactor(terms: list[str], settings: Settings) -> Redactor:
    return Redactor(settings.privacy, terms, working_names(settings))
