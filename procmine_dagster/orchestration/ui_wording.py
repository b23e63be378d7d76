"""Reword a message that was written for the command line, so that it names the UI's controls."""

import re

_REWORDINGS = [
    (r",? or (?:pass|give|use) --[a-z-]+(?: [A-Z]+)?,?", ""),  # what comes before it names the setting
    (r" and --home\b", ""),
    (r"`procmine explain [^`]*--list`", "An empty `figure`"),
    (r"`procmine decide\b[^`]*`", "the Launchpad of the `analyze` job"),
    (r"`procmine status\b[^`]*`", "the `overview` asset"),
    (r"`procmine (analyze|habits|explain|export)\b[^`]*`", r"the `\1` job"),
    (r"--all\b", "`all_rows`"),
    (r"--(role|process|force)\b", r"`\1` in the Launchpad"),
    (r"(?<=[.?] )the(?= )", "The"),
]


def for_the_ui(message: str) -> str:
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    return message
