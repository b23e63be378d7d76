import tempfile
from pathlib import Path

import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from skills_ref import validate

from procmine_dagster.skills import skill_file, slug


@given(st.text(), st.text())
@example("--Déjà  vu--" * 20, "a: b --- 'c' \"d\" [e] {f} #g\n---\n" * 80)
@example("no", "")
@example("請求書", "-\ufeff-- \x85")
def test_any_text_gives_a_valid_skill(name, description):
    text = skill_file(name, description, "# Body\n---\n")
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, slug(name))
        folder.mkdir()
        (folder / "SKILL.md").write_text(text, encoding="utf-8")
        assert validate(folder) == []
    assert yaml.safe_load(text.split("---")[1])["name"] == slug(name)


def test_slug_keeps_whole_words_and_tells_other_scripts_apart():
    assert slug("Résumé: Straße & co") == "resume-strasse-co"
    assert slug("weekly status report", 15) == "weekly-status"
    assert slug("請求書") != slug("報告")
