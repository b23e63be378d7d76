"""Reads the trades, desktops and languages that the simulator is made of. README.md describes their fields."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
NO_ROUTINE = "no_routine"


class App(NamedTuple):
    title: str  # holds $page
    program: str = ""  # empty for a website
    host: str = ""


class Step(NamedTuple):
    app: str
    page: str
    seconds: float  # the mean
    action: str  # a key of the language's verbs
    subject: str
    chance: float = 1.0


@dataclass(frozen=True)
class Process:
    name: str
    category: str
    cadence: str  # daily, weekly, monthly or irregular
    steps: tuple[Step, ...]
    per_day: float = 0  # mean runs in four hours at the screen, if daily or irregular
    exact: bool = False  # `per_day` runs every day, not that many on average
    weekday: int = 4  # if weekly; Monday is 0
    batch: int = 1  # the most runs done back to back
    id: str = ""  # each # is a digit, each @ a letter


@dataclass(frozen=True)
class Trade:
    name: str
    role: str
    company: str
    timezone: str
    currency: str
    salary: int
    browser: App
    apps: dict[str, App]
    language: dict[str, Any]
    items: list[str]
    should_appear: list[str]
    processes: tuple[Process, ...]


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def trade_names(held_out: bool = False) -> list[str]:
    """The trades that have routines: the open ones, or those kept for final measurement."""
    folder = HERE / "trades" / ("held_out" if held_out else "open")
    return sorted(path.stem for path in folder.glob("*.toml") if path.stem != NO_ROUTINE)


@cache
def load_trade(name: str) -> Trade:
    fields = _read(HERE / "trades" / ("held_out" if name in trade_names(held_out=True) else "open") / f"{name}.toml")
    desktops = _read(HERE / "desktops.toml")
    language = _read(HERE / "languages" / f"{fields.pop('language')}.toml")
    apps = desktops["everywhere"] | desktops[fields.pop("desktop")] | language["apps"] | fields.pop("apps", {})
    processes = tuple(
        Process(**process | {"steps": tuple(Step(*step) for step in process["steps"])})
        for process in fields.pop("process", [])
    )
    return Trade(
        name=name,
        browser=App(**desktops["browsers"][fields.pop("browser")]),
        apps={role: App(**app) for role, app in apps.items()},
        language=language,
        processes=processes,
        **fields,
    )
