"""Lets `python -m procmine_dagster` stand in for `procmine`."""

from procmine_dagster.cli import main

if __name__ == "__main__":
    main(prog_name="procmine")
