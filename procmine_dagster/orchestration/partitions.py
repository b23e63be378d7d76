"""One partition for each client."""

import dagster as dg

CLIENTS_NAME = "clients"
CLIENTS = dg.DynamicPartitionsDefinition(name=CLIENTS_NAME)
