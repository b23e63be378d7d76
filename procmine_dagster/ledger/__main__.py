"""Prints the ledger's JSON Schema."""

import json

from procmine_dagster.ledger.model import Ledger

if __name__ == "__main__":
    print(
        json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | Ledger.model_json_schema(), indent=1)
    )
