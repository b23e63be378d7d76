"""The `procmine` command. It launches the same jobs that the UI does."""

import atexit
import gc
import io
import logging
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from procmine_dagster import commands
from procmine_dagster.errors import ProcmineError


class _Procmine(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        progress, handler = logging.getLogger("procmine.progress"), logging.StreamHandler()
        progress.setLevel(logging.INFO)
        progress.addHandler(handler)
        try:
            return super().invoke(ctx)
        except ProcmineError as error:
            from procmine_dagster.privacy import Redactor
            from procmine_dagster.settings import PrivacySettings

            click.echo(f"procmine: {Redactor(PrivacySettings()).redact(str(error))}", err=True)
            ctx.exit(error.exit_status)
        except BrokenPipeError:
            raise
        except OSError as error:
            click.echo(f"procmine: a file could not be read or written: {error.strerror or error}.", err=True)
            ctx.exit(1)
        finally:
            progress.removeHandler(handler)


@click.group(cls=_Procmine, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="procmine")
def main() -> None:
    """Find the processes a person repeats, and what each is worth automating.

    Exit status: 0 done, 1 a gate or the run failed, 2 bad input or usage.
    """


for module in pkgutil.iter_modules(commands.__path__):
    if command := getattr(import_module(f"{commands.__name__}.{module.name}"), "command", None):
        main.add_command(command)


def run() -> None:
    """The command in a process of its own, where it may tune the interpreter."""
    # Importing the stack makes a million objects that never die. Scanning them, again at exit, costs a second.
    gc.set_threshold(100_000, 20, 100)
    atexit.register(gc.freeze)
    # Arrow's own allocator keeps what it has freed, a tenth of a run's memory.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The matrices are small, so further threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A terminal's code page may lack a sign in a figure or a title, which is no reason to fail.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    main(prog_name="procmine")
