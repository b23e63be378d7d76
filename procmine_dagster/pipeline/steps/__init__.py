"""The Python steps of the stages: each hands warehouse tables to a domain package and returns tables."""
