"""Write Agent Skills packages whose front matter is valid whatever text went into them."""

import hashlib
import re
import unicodedata

from procmine_dagster.markup import one_line

NAME_LIMIT = 64
DESCRIPTION_LIMIT = 1024


def slug(text: str, limit: int = NAME_LIMIT) -> str:
    """A name of lower-case ASCII letters, digits and single hyphens, safe as a skill's name and as a file name.

    Text with no Latin letters at all is named by its hash, so that two such names still differ.
    """
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    name = "-".join(re.findall(r"[a-z0-9]+", letters))
    if len(name) > limit:
        name = name[: limit + 1].rpartition("-")[0] or name[:limit]
    return name or hashlib.sha256(text.encode(errors="replace")).hexdigest()[: min(8, limit)]


def skill_file(name: str, description: str, body: str) -> str:
    """The text of `<slug(name)>/SKILL.md`. `body` is Markdown, so the caller escapes captured text in it."""
    # The reference parser ends the front matter at the first three hyphens, even inside quotes.
    text = re.sub(r"-{3,}", "--", one_line(description).replace("\ufeff", "")).strip() or slug(name)
    if len(text) > DESCRIPTION_LIMIT:
        text = text[: DESCRIPTION_LIMIT - 1] + "…"
    quoted = text.replace("'", "''")
    # A bare name such as `no` or `2025` would be read by most YAML parsers as something other than text.
    written = slug(name) if re.match(r"[a-z].*-", slug(name)) else f"'{slug(name)}'"
    return f"---\nname: {written}\ndescription: '{quoted}'\n---\n\n{body.strip()}\n"
