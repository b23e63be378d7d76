"""A fleet on loopback, set up from deploy/ with the commands of its guide."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from dagster_celery.tags import DAGSTER_CELERY_TASK_ID_TAG

ROOT = Path(__file__).parents[2]
HOST = "127.0.0.1"
WORKERS = ("worker-a", "worker-b")
PATIENCE_SECONDS = 900  # only a failing test waits this long


def program(name):
    """Debian keeps PostgreSQL's server programs off the path."""
    folders = [Path(sys.executable).parent, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    assert found, f"{name} is not installed. On Debian: apt-get install postgresql redis-server"
    return found


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


class Fleet(ExitStack):
    """Leaving the context stops whatever was started, last first."""

    def __init__(self, home, logs):
        super().__init__()
        self.folder, self.logs, self.processes = home / "dagster", logs, {}
        self.postgres_port, self.redis_port = free_ports(2)
        self.variables = {
            "PROCMINE_HOME": str(home),
            "DAGSTER_HOME": str(self.folder),
            "PROCMINE_POSTGRES_URL": f"postgresql+psycopg2://procmine@{HOST}:{self.postgres_port}/postgres",
            "PROCMINE_REDIS_URL": f"redis://{HOST}:{self.redis_port}/0",
        }
        self.folder.mkdir(parents=True, mode=0o700)
        for name in ("deploy/dagster.yaml", "deploy/dagster_celery_config.py", "workspace.yaml"):
            shutil.copy(ROOT / name, self.folder)

    def start_stores(self):
        data = self.enter_context(TemporaryDirectory(prefix="procmine-postgres-"))
        options = {"cwd": data, "env": {"LC_ALL": "C"}}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(data, "nobody")
            options["user"] = "nobody"
        initdb = [program("initdb"), "-D", data, "-U", "procmine", "--auth=trust", "--no-sync", "--encoding=UTF8"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)
        address = ["-h", HOST, "-p", str(self.postgres_port)]
        self._start("postgres", ["postgres", "-D", data, *address, "-k", "", "-F"], signal.SIGINT, **options)
        self._start("redis", ["redis-server", "--bind", HOST, "--port", str(self.redis_port), "--save", ""])
        self.wait_for("PostgreSQL", lambda: subprocess.run([program("pg_isready"), "-q", *address]).returncode == 0)
        self.wait_for("Redis", lambda: "Ready to accept connections" in self.log("redis"))

    def start_dagster(self):
        for name in WORKERS:
            celery = ["celery", "-A", "dagster_celery.app", "worker", "--concurrency", "1", "--loglevel", "info"]
            self._start(name, [*celery, "--hostname", f"{name}@%h"])
        self.wait_for("the workers", lambda: all(" ready." in self.log(name) for name in WORKERS))
        self._start("daemon", ["dagster-daemon", "run"])

    def worker_of(self, run):
        task = run.tags.get(DAGSTER_CELERY_TASK_ID_TAG)
        return next((name for name in WORKERS if f"[{task}] received" in self.log(name)), None)

    def kill(self, name):
        """As a power cut would: the worker and its children at once, with no chance to say so."""
        process = self.processes.pop(name)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def log(self, name):
        return (self.logs / f"{name}.log").read_text(encoding="utf-8", errors="replace")

    def wait_for(self, what, condition, pause=1):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := condition()):
            stopped = [name for name, process in self.processes.items() if process.poll() is not None]
            if stopped or time.monotonic() > deadline:
                logs = "".join(f"\n--- {name}\n{self.log(name)[-3000:]}" for name in stopped or self.processes)
                raise AssertionError(f"Gave up waiting for {what}. Stopped by itself: {stopped or 'nothing'}.{logs}")
            time.sleep(pause)
        return found

    def _start(self, name, command, stop_signal=signal.SIGTERM, **options):
        options = {"cwd": self.folder, "env": os.environ | self.variables} | options
        with (self.logs / f"{name}.log").open("wb") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(
                [program(command[0]), *command[1:]], start_new_session=True, **streams, **options
            )
        self.processes[name] = process
        self.callback(self._stop, name, stop_signal)

    def _stop(self, name, stop_signal):
        if process := self.processes.pop(name, None):
            process.send_signal(stop_signal)
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
