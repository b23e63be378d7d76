"""Take the terms that an operator has since stripped out of the records of a client's earlier analyses."""

import json
from collections.abc import Callable
from typing import Any

from procmine_dagster.engine.plan import Plan
from procmine_dagster.ledger.draft import FIXED_FIELDS
from procmine_dagster.privacy import Redactor
from procmine_dagster.storage import write_files

_KEPT_FIELDS = FIXED_FIELDS | {"file_name", "live_since", "window"}


def strip_records(plan: Plan) -> None:
    """A record that holds no such term is left exactly as it is."""
    privacy = plan.settings().privacy
    terms = [" ".join(term.casefold().split()) for term in privacy.always_strip]
    if not terms:
        return
    redactor = Redactor(privacy)

    def holds_a_term(text: str) -> bool:
        folded = text.casefold()
        return any(term in folded for term in terms)

    def strip(text: str) -> str:
        return redactor.redact(text) if holds_a_term(text) else text

    texts = {path: path.read_text(encoding="utf-8") for path in plan.client.warehouse_folder.glob("history/*.json")}
    records = {path: json.loads(text) for path, text in texts.items() if holds_a_term(text)}
    write_files({path: json.dumps(_walk(record, strip), ensure_ascii=False) for path, record in records.items()})


def _walk(value: Any, strip: Callable[[str], str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _walk(part, strip, name) for name, part in value.items()}
    if isinstance(value, list):
        return [_walk(part, strip) for part in value]
    return strip(value) if isinstance(value, str) and key not in _KEPT_FIELDS else value
