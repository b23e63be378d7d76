"""The least that a team's rows can cost: copying them from SQLite into a DuckDB file.

usage: python -m benchmarks.load FOLDER DUCKDB_FILE
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pandas as pd


def main(folder: Path, target: Path) -> None:
    with duckdb.connect(target) as warehouse:
        for number, path in enumerate(sorted(folder.rglob("*.db"))):
            with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
                warehouse.register("incoming", pd.read_sql("select * from activities", database, dtype={"tld": "str"}))
            warehouse.execute(f"{'insert into activities' if number else 'create table activities as'} from incoming")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
