"""A built fix and the record of its proof."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

PROOF_FILE = "proof.json"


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


@dataclass(frozen=True)
class Built:
    files: Mapping[str, str]
    checks: Sequence[Check]
    example: tuple[str, Sequence[str]] | None = None  # a dry run's command line, and what it printed

    def __post_init__(self) -> None:
        if failed := [check for check in self.checks if not check.is_passed]:
            raise NotBuiltError(f"its {failed[0].name} failed ({failed[0].result})")

    def with_proof(self, folder: str) -> dict[str, str]:
        """The files under their paths in the report, with the proof beside them."""
        digests = {name: digest(text.encode()) for name, text in self.files.items()}
        proof = Proof(is_passed=True, checks=list(self.checks), sha256=digests).model_dump_json(indent=2)
        return {f"{folder}/{name}": text for name, text in {**self.files, PROOF_FILE: f"{proof}\n"}.items()}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
