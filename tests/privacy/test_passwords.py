import pytest

from procmine_dagster.habits.audit.run import audit
from tests.privacy.scrubbing import REDACTOR, shown


@pytest.mark.parametrize(
    "form",
    [
        "echo {} | sudo -S systemctl restart nginx",
        "echo -n {} | docker login -u ci --password-stdin",
        "zip -r -P {} out.zip report.pdf",
        "7z a -p{} out.7z report.pdf",
        "ldapsearch -x -D cn=admin -w {} -b dc=example",
        "openssl pkcs12 -in a.p12 -passin pass:{}",
        "htpasswd -bc users ci {}",
    ],
)
@pytest.mark.parametrize("password", ["marmot", "'two words'", '"two words"'])
def test_a_password_is_known_by_its_place(form, password):
    expected = form.format(password.replace(password.strip("'\""), "(secret)"))
    assert shown(form.format(password)) == [expected]
    assert REDACTOR.redact(form.format(password)) == expected


@pytest.mark.parametrize(
    "text",
    ['echo "$PASS" | sudo -S true', "echo done | sudo tee log", "zip -r a.zip b; grep -P x", "unzip -p a.zip"],
)
def test_other_arguments_stay(text):
    assert shown(text) == [text]


def test_an_audit_withholds_them_too(tmp_path):
    (tmp_path / "notes.md").write_text("Every day I run zip -P marmot out.zip on the reports.")
    assert "zip -P (secret) out.zip" in audit(tmp_path / "notes.md").evidence[0].snippet
