import pytest

from procmine_dagster.errors import InputError
from procmine_dagster.settings import Settings
from procmine_dagster.settings.decisions import Decisions
from procmine_dagster.settings.files import read_toml, validate


def load(tmp_path, content, model=Settings):
    path = tmp_path / "client.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return validate(model, read_toml(path), path.name)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hourly_rat = 5", "`hourly_rat` is not a setting. Did you mean `hourly_rate`"),
        ("Role = 'Clerk'", "Did you mean `role`"),
        ("working_days = 200", "Did you mean `year.working_days`"),
        ("[privacy]\nalways_stirp = []", "Did you mean `privacy.always_strip`"),
        ("hourly_rate = -4", "`hourly_rate`: .*greater than"),
        ("hourly_rate = nan", "`hourly_rate`"),
        ("hourly_rate = true", "`hourly_rate`"),
        ("salary = '80.000'", "`salary`.*without quotes"),
        ("hourly_rate = 45,50", "not valid TOML.*line 1"),
        ("timezone = 'Mars/Base'", "not a time zone"),
        ("format_version = 2\nnew_thing = 1", "format version 2.*Upgrade"),
        ("role = 'Účetní'".encode("cp1250"), "Save it as UTF-8"),
    ],
)
def test_a_fault_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=f"client.toml.*{message}"):
        load(tmp_path, content)


def test_a_file_saved_on_windows_reads_like_any_other(tmp_path):
    settings = load(tmp_path, "\ufeffrole = ' Účetní '\r\ntimezone = 'europe/prague'\r\ncurrency = 'czk'\r\n")
    assert (settings.role, settings.timezone, settings.currency) == ("Účetní", "Europe/Prague", "CZK")


def test_a_misspelt_decision_is_named_with_its_place(tmp_path):
    with pytest.raises(InputError, match=r"`decision.1.verdikt`.*Did you mean `decision.verdict`"):
        load(tmp_path, "[[decision]]\nprocess = 'p-1'\nverdikt = 'kill'", Decisions)
