"""The method as stages over a client's warehouse. It runs without Dagster, which only wires it."""
