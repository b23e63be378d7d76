"""One reader per capture format, all yielding one row shape."""

from procmine_dagster.sources.files import is_capture, read_captures
from procmine_dagster.sources.model import ROW_TYPES, Capture, Pattern, ReadOptions, Source

__all__ = ["ROW_TYPES", "Capture", "Pattern", "ReadOptions", "Source", "is_capture", "read_captures"]
