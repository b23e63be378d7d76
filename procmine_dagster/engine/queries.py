"""The files in sql/, and what can be read off them: descriptions and inputs."""

import re
from functools import cache
from itertools import takewhile
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


@cache
def query(name: str) -> str:
    return (SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def description(name: str) -> str:
    """The comment at the top of the file, which says what one row means."""
    lines = takewhile(lambda line: line.startswith("--"), query(name).splitlines())
    return " ".join(line.removeprefix("--").strip() for line in lines)


@cache
def written_out(name: str) -> str:
    """The query with the text of each table macro in place of its call, for a parser that knows no macros."""
    text = query(name)
    for macro, parameter, body in re.findall(r"macro (\w+)\((\w+)\) as table\n(.*?);", query("macros"), re.DOTALL):
        text = re.sub(rf"select \* from {macro}\((\w+)\)", body.replace(f"query_table({parameter})", r"\1"), text)
    return text


@cache
def tables_read(name: str) -> frozenset[str]:
    """The names after `from` or `join`, less the query's own CTEs. A test checks this against a real parser."""
    code = re.sub(r"--.*|'[^']*'|distinct from", "", query(name))
    return frozenset(re.findall(r"\b(?:from|join)\s+([a-z_]\w*)(?![\w(])", code)) - set(
        re.findall(r"(\w+) as \(", code)
    )
