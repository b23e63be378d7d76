"""What procmine knows about the world, as data files: apps, noise, verbs, names and cost bands."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    """Read `<name>.toml` from this folder. The result is shared, so callers must not change it."""
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
