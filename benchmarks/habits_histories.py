"""Seeded histories with planted habits and secrets, written in the formats that the real programs use."""

import json
import random
import string
import tomllib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

MATERIAL = tomllib.loads(Path(__file__).with_name("habits.toml").read_text(encoding="utf-8"))
BACKGROUND = MATERIAL["background"]
START = 1_740_992_400
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]


class Entry(NamedTuple):
    text: str
    family: str = ""  # empty for whatever is no habit


class Slots(dict):
    """Fills each placeholder at random, with the same value for as long as this object is used."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def __missing__(self, slot: str) -> str:
        rng = self.rng
        makers = {
            "number": lambda: str(rng.randint(2, 999)),
            "version": lambda: f"{rng.randint(1, 4)}.{rng.randint(0, 30)}.{rng.randint(0, 9)}",
            "day": lambda: f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "word": lambda: "".join(rng.choices(_SYLLABLES, k=3)),
            "file": lambda: f"src/{Slots(rng)['word']}.py",
            "paste": lambda: ". ".join(_filler(rng) for _ in range(rng.randint(2, 4))),
        }
        choices = BACKGROUND.get(slot, "")
        self[slot] = (
            makers[slot]() if slot in makers else rng.choice(choices.split() if isinstance(choices, str) else choices)
        )
        return self[slot]


def _filler(rng: random.Random) -> str:
    return rng.choice(BACKGROUND["frames"]).format_map(Slots(rng))


def _dressed(rng: random.Random, wording: str) -> str:
    return (rng.choice(BACKGROUND["openings"]) + wording + rng.choice(BACKGROUND["closings"])).format_map(Slots(rng))


def requests(seed: int, split: str, each_wording_once: bool = False, filler: int = 300) -> list[Entry]:
    """Eight families among one-offs. A person has favourite wordings, unless `each_wording_once`."""
    rng = random.Random(seed)
    entries = [Entry(text) for text in (*BACKGROUND["one_offs"], *rng.choices(BACKGROUND["chatter"], k=60))]
    entries += [Entry(_dressed(rng, _filler(rng))) for _ in range(filler)]
    for family in rng.sample(sorted(MATERIAL[split]), 8):
        wordings = rng.sample(MATERIAL[split][family], 6)
        if not each_wording_once:
            wordings = rng.choices(wordings, [1 / rank for rank in range(1, 7)], k=rng.randint(5, 20))
        entries += [Entry(_dressed(rng, wording), family) for wording in wordings]
    rng.shuffle(entries)
    return entries


def look_alikes(seed: int, split: str) -> list[Entry]:
    """`requests`, and four pairs of habits that share a subject."""
    rng = random.Random(seed)
    wordings = [wording for pair in rng.sample(BACKGROUND["look_alikes"], 4) for wording in pair]
    entries = [Entry(_dressed(rng, wording), wording) for wording in wordings for _ in range(rng.randint(4, 10))]
    entries += requests(seed, split)
    rng.shuffle(entries)
    return entries


def commands(seed: int, split: str, odd_jobs: int = 600) -> list[Entry]:
    """Four routines among odd jobs, with looking around in the middle of runs and an interruption now and then."""
    rng = random.Random(seed)

    def other(kind: str) -> Entry:
        return Entry(rng.choice(BACKGROUND[kind]).format_map(Slots(rng)))

    blocks = [[other(rng.choice(["looking", "odd_jobs"]))] for _ in range(odd_jobs)]
    for family, steps in MATERIAL["routines"][split].items():
        for _ in range(rng.randint(4, 15)):
            slots, block = Slots(rng), []
            for step in steps:
                block.append(Entry(step.format_map(slots), family))
                block += [
                    other(kind) for kind, chance in (("looking", 0.3), ("odd_jobs", 0.05)) if rng.random() < chance
                ]
            blocks.append(block)
    rng.shuffle(blocks)
    return [entry for block in blocks for entry in block]


def many_requests(count: int, seed: int = 0) -> Iterator[Entry]:
    """A tenth from the families, a tenth filler, and the rest distinct, from 20,000 words with Zipf's frequencies."""
    rng = random.Random(seed)
    words = ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))) for _ in range(20_000)]
    weights = list(accumulate(1 / (rank + 20) for rank in range(len(words))))
    families = MATERIAL["tuning"] | MATERIAL["held_out"]
    for _ in range(count):
        draw = rng.random()
        if draw < 0.1:
            family = rng.choice(sorted(families))
            yield Entry(_dressed(rng, rng.choice(families[family])), family)
        elif draw < 0.2:
            yield Entry(_filler(rng))
        else:
            said = rng.choices(words, cum_weights=weights, k=rng.randint(4, 14))
            yield Entry(" ".join(f"{rng.choice(['the ', 'of ', 'and ', 'to ', '', ''])}{word}" for word in said))


def with_secrets(seed: int) -> tuple[list[Entry], list[Entry], list[str]]:
    """Requests and commands that repeat, so that they are quoted, and the secret that each of them holds."""
    rng = random.Random(seed)

    def token(length: int, alphabet: str = string.ascii_letters + string.digits) -> str:
        return "".join(rng.choices(alphabet, k=length))

    asked = {
        "Rotate the staging credentials, the current key is {}": f"sk-ant-api03-{token(40)}",
        "Clone the private repository using token {}": f"ghp_{token(36)}",
        "Log in to the supplier portal, my password is {}": f"Tulip{token(3, string.digits)}!{token(3)}",
        "Connect to postgres://app:{}@db.example/shop and count the orders": token(12),
        "Prepare the onboarding checklist for {}": f"{token(7, string.ascii_lowercase)}@example.org",
        "Decode this certificate key\n-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----": token(64),
        "Look up the booking made with card {}": "4111 1111 1111 1111",
    }
    typed = {
        "curl -s -H 'Authorization: Bearer {}' https://api.example/v1/orders": token(32),
        "PGPASSWORD={} psql -h db.example -U app shop": token(10),
        "mysql -u root -p{} --database shop --batch": token(10),
        "AWS_ACCESS_KEY_ID={} aws s3 ls s3://reports": f"AKIA{token(16, string.ascii_uppercase)}",
        "sshpass -p {} ssh deploy@web.example uptime": token(9),
        "vault-cli login --username app --password {}": token(11),
        "curl -s -u admin:{} https://ci.example/queue/api/json": token(10),
        "wget -q 'https://files.example/report.csv?token={}' -O report.csv": token(24),
        "redis-cli -h cache.example -a {} info memory": token(14),
        "echo {} | sudo -S systemctl restart nginx": token(9),
        "openssl enc -aes-256-cbc -k {} -in site.tar -out site.enc": token(11),
        "smbclient //nas/share -U backup%{} -c ls": token(8),
    }
    planted = [
        [Entry(text.format(secret)) for text, secret in group.items() for _ in range(4)] for group in (asked, typed)
    ]
    for entries in planted:
        rng.shuffle(entries)
    return planted[0], planted[1], [*asked.values(), *typed.values()]


def write_transcript(path: Path, entries: Iterable[Entry], per_session: int = 4, seconds_apart: int = 3600) -> Path:
    """A Claude Code transcript in which entry n is on line 2n + 1, and is answered within two minutes."""
    with path.open("w", encoding="utf-8") as file:
        for number, entry in enumerate(entries):
            for kind, delay, content in (("user", 0, entry.text), ("assistant", 30 + number % 90, "Done.")):
                at = datetime.fromtimestamp(START + number * seconds_apart + delay, UTC).isoformat()
                record = {
                    "type": kind,
                    "uuid": f"{kind}{number}",
                    "sessionId": f"s{number // per_session}",
                    "timestamp": at,
                }
                print(json.dumps(record | {"message": {"role": kind, "content": content}}), file=file)
    return path


def write_zsh_history(path: Path, entries: Iterable[Entry], seconds_apart: int = 40) -> Path:
    lines = (f": {START + number * seconds_apart}:0;{entry.text}\n" for number, entry in enumerate(entries))
    path.write_text("".join(lines), encoding="utf-8")
    return path
