"""The ledger: its typed model, and the report that is rendered from it."""

from procmine_dagster.ledger.model import Ledger, read_ledger

__all__ = ["Ledger", "read_ledger"]
