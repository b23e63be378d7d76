"""The failures a user is meant to read. Anything else that is raised is a bug."""


class ProcmineError(Exception):
    """A failure whose message is complete, so it is shown without a traceback."""

    exit_status = 1


class InputError(ProcmineError):
    """Bad input or usage. The message names the file, the cause and the remedy, and quotes no captured text."""

    exit_status = 2


class GateError(ProcmineError):
    """A table failed its gate, or is out of date, so nothing may be built on it."""
