"""Lets `python -m procmine_dagster` stand in for `procmine`."""

from procmine_dagster.cli import run

if __name__ == "__main__":
    run()
