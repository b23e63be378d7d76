"""The `[habits]` table of client.toml."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from procmine_dagster.settings.section import Section

MAX_SKILLS = 10
_Minutes = Annotated[float, Field(gt=0, le=1440)]
_Weight = Annotated[float, Field(ge=0, le=100)]


class HabitWeights(Section):
    """How much each of a chat pattern's five scores counts. Only their ratios matter."""

    frequency: _Weight = 1
    consistency: _Weight = 1
    complexity: _Weight = 1
    time_savings: _Weight = 1
    error_reduction: _Weight = 1

    @model_validator(mode="after")
    def _some_weight(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one weight must be above 0")
        return self


class HabitSettings(Section):
    """Scope, thresholds and weights for mining habits."""

    min_count: int = Field(3, ge=3, le=1000)
    shingle_similarity: float = Field(0.6, ge=0.3, le=1)
    # Supplied figures, by habit id. They are used only where the history has no times to measure.
    minutes: dict[str, _Minutes] = Field(default_factory=dict)
    per_week: dict[str, Annotated[float, Field(gt=0, le=10_000)]] = Field(default_factory=dict)
    default_minutes: _Minutes | None = None
    # The rest concerns the chat report alone.
    scope: Literal["quick", "standard", "deep", "targeted"] = "deep"
    topic: str | None = Field(None, min_length=1, max_length=200)
    since: date | None = None
    until: date | None = None
    weights: HabitWeights = HabitWeights()
    approved: tuple[str, ...] = Field((), max_length=MAX_SKILLS)

    @model_validator(mode="after")
    def _scope_fits(self) -> Self:
        if (self.scope == "targeted") != bool(self.topic or self.since or self.until):
            raise ValueError('scope = "targeted" goes together with a topic, since or until: give both or neither')
        if self.since and self.until and self.since > self.until:
            raise ValueError("since is later than until")
        return self
