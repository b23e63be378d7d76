"""The base of every table in a settings file."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Immutable, and strict about unknown keys so that a misspelt setting is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True)
