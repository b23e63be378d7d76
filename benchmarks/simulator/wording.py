"""Fills in titles, and words summaries as unevenly as a vision model does."""

import re
import unicodedata
from random import Random
from string import ascii_uppercase, digits

from benchmarks.simulator.trades import Trade

EMPTY_SUMMARY = 0.04
VAGUE_SUMMARY = 0.08
WRONG_VERB = 0.10
MENTIONS_DETAIL = 0.55
TYPO = 0.06
PRIVATE_DETAIL = 0.015

# Numbers reserved for fiction or published for testing.
PRIVATE_NUMBERS = (
    "+44 7700 900318",
    "(415) 555-0172",
    "+61 491 570 110",
    "+49 30 23125 417",
    "NL91 ABNA 0417 1643 00",
    "CZ6508000000192000145399",
    "4012 8888 8888 1881",
    "378282246310005",
)

_CHOICE = re.compile(r"\{([^{}]*)\}")
_DETAIL = re.compile(r"<([^<>]*)>")
_VARIABLE = re.compile(r"\$([a-z]+)")

Facts = dict[str, str]


def _address(name: str, domain: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z.]", "", plain.lower().replace(" ", ".")) + "@" + domain


class Wording:
    """The words of one person's world. In a template, {a|b} is a choice, <...> may be left out and $x is a fact."""

    def __init__(self, trade: Trade, random: Random) -> None:
        self.trade, self.language, self.random = trade, trade.language, random
        names = [f"{a} {b}" for group in self.language["names"] for a in group["given"] for b in group["family"]]
        me, *self.people = random.sample(names, 60)
        self.colleagues = self.people[:6]
        self.own_address = _address(me, "example.com")
        self.details = [*PRIVATE_NUMBERS, *(_address(name, "example.org") for name in self.people[6:12])]
        self.private = [me, *self.people, self.own_address, *self.details]
        self.topics: list[str] = []

    def facts(self, id_shape: str = "") -> Facts:
        """What one run, or one piece of other work, is about."""
        pick = self.random.choice
        return {
            "id": "".join(pick(digits) if c == "#" else pick(ascii_uppercase) if c == "@" else c for c in id_shape),
            "person": pick(self.people[6:]),
            "colleague": pick(self.colleagues),
            "org": pick(self.language["organisations"]),
            "place": pick(self.language["places"]),
            "item": pick(self.trade.items),
            "number": str(self.random.randrange(10, 9000)),
            "company": self.trade.company,
            "me": self.own_address,
        }

    def new_topic(self) -> str:
        """A subject for one-off work; none comes back until all have been used."""
        if not self.topics:
            words = self.language
            self.topics = [shape.replace("$x", theme) for shape in words["topic_shapes"] for theme in words["themes"]]
            self.random.shuffle(self.topics)
        return self.topics.pop()

    def fill(self, template: str, facts: Facts) -> str:
        if "<" in template:
            template = _DETAIL.sub(lambda m: m[1] if self.random.random() < MENTIONS_DETAIL else "", template)
        if "{" in template:
            template = _CHOICE.sub(lambda m: self.random.choice(m[1].split("|")), template)
        return _VARIABLE.sub(lambda m: facts[m[1]], template)

    def summary(self, deeds: list[tuple[str, str, Facts]]) -> str:
        """One paragraph for the actions, with their subjects, that a row covers."""
        random, language = self.random, self.language
        luck = random.random()
        if luck < EMPTY_SUMMARY:
            return ""
        if luck < EMPTY_SUMMARY + VAGUE_SUMMARY:
            return self.fill(random.choice(language["vague"]), {})
        sentences = []
        for action, subject, facts in deeds[:3]:
            verbs = language["verbs"]["any" if random.random() < WRONG_VERB else action]
            sentence = f"{random.choice(verbs)} {self.fill(subject, facts)}{random.choice(language['asides'])}."
            sentences.append(self._mistype(sentence) if random.random() < TYPO else sentence)
        sentences += [
            self.fill(filler, self.facts()) for filler in random.sample(language["filler"], random.randrange(3))
        ]
        if random.random() < PRIVATE_DETAIL:
            facts = self.facts() | {"detail": random.choice(self.details)}
            sentences.append(self.fill(language["private"], facts))
        return " ".join(sentences)

    def _mistype(self, text: str) -> str:
        at = self.random.randrange(1, len(text) - 2)
        return text[:at] + text[at + 1] + text[at] + text[at + 2 :]
