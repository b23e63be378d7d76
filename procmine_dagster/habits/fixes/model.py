"""A built fix and the record of its proof."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

PROOF_FILE = "proof.json"
FixKind = Literal["alias", "function", "script", "hook", "rule", "skill"]


class NotBuiltError(Exception):
    """A fix stays a proposal. The message completes the sentence "Not built, because ..."."""


class Check(BaseModel):
    name: str
    command: str
    is_passed: bool
    result: str


class Proof(BaseModel):
    """What was checked, and of exactly which files: `promote` installs nothing whose digest has changed."""

    is_passed: bool
    checks: list[Check]
    sha256: dict[str, str]
    kind: FixKind | None = None
    place: str | None = None  # the file or folder in which the person's shell or assistant looks for it


@dataclass(frozen=True)
class Built:
    files: Mapping[str, str]
    checks: Sequence[Check]
    kind: FixKind
    place: str | None
    is_proven: bool = False  # it reproduced held-out commands; a rule or skill cannot be tested so
    example: tuple[str, Sequence[str]] | None = None  # a use, and the commands that it gives

    def __post_init__(self) -> None:
        if failed := [check for check in self.checks if not check.is_passed]:
            raise NotBuiltError(f"its {failed[0].name} failed ({failed[0].result})")

    def with_proof(self, folder: str) -> dict[str, str]:
        """The files under their paths in the report, with the proof beside them."""
        digests = {name: digest(text.encode()) for name, text in self.files.items()}
        record = Proof(is_passed=True, checks=list(self.checks), sha256=digests, kind=self.kind, place=self.place)
        proof = record.model_dump_json(indent=2)
        return {f"{folder}/{name}": text for name, text in {**self.files, PROOF_FILE: f"{proof}\n"}.items()}


def held_out_check(command: str, verdicts: Sequence[bool], verb: str) -> Check:
    """It must fit half of the held-out occurrences. Of many, a third will do: habits have variants."""
    fitted = sum(verdicts)
    return Check(
        name="check against other occurrences",
        command=command,
        is_passed=fitted > 0 and fitted * (3 if fitted >= 3 else 2) >= len(verdicts),
        result=f"it {verb} {fitted} of the {len(verdicts)} that it was not built from",
    )


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
