"""Why a file cannot be read. Readers give the cause and the remedy; `files` puts the file's name in front."""


class FileFault(Exception):
    """The rest of a sentence that starts with the file's name. It quotes no captured text."""


class NotACapture(FileFault):
    """The file is sound but holds something else, so inside an archive it is skipped."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}. Give a capture from MemoryLane, ActivityWatch, Tockler, ManicTime, RescueTime or screenpipe, "
            "or a table with a header row that names a start time and an app or title."
        )


class Damaged(FileFault):
    """The file is of a known kind, but cut short or corrupt."""

    def __init__(self, kind: str) -> None:
        super().__init__(f"is a truncated or damaged {kind}. Export or copy it again.")


class OverLimit(FileFault):
    """The file is past one of `limits`."""

    def __init__(self, limit: int, what: str, remedy: str = "Export a shorter period.") -> None:
        super().__init__(f"is over the limit of {limit:,} {what}. {remedy}")


def overlong_row(limit: int) -> OverLimit:
    return OverLimit(limit, "characters in one row", "Remove or shorten that row.")
