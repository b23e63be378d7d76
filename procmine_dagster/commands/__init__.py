"""One module for each `procmine` subcommand. Heavy imports stay inside the functions, so `--help` is quick."""
