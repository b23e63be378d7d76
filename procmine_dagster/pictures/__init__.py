"""Pictures of an analysis, as SVG. They draw the text they are given, so the caller screens it first."""

from procmine_dagster.pictures.bars import Bar, Span, app_times, savings_ranges
from procmine_dagster.pictures.canvas import Picture
from procmine_dagster.pictures.process_map import MapStep, process_map
from procmine_dagster.pictures.timeline import Lane, day_timeline

__all__ = ["Bar", "Lane", "MapStep", "Picture", "Span", "app_times", "day_timeline", "process_map", "savings_ranges"]
