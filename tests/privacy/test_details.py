"""Details that have a pattern. Both layers must remove them, and nothing beside them."""

import pytest

from procmine_dagster.privacy.marks import LABELS
from tests.privacy.scrubbing import REDACTOR, shown

# The detail stands between ‹ and ›.
DETAILS = {
    "email": [
        "Inbox - ‹first.last+tag@mail.example.co.nz› - Outlook",
        "‹a.b@example.cz›.pdf",
        "https://example.com/find?q=‹a.b%40example.com›&page=2",
        "Inbox - ‹long.name@exam›…",
        "‹someone [at] example [dot] com›",
        "‹some\u200bone@example.com›",
    ],
    "phone": [
        "‹09175550123› - Viber",
        "Call ‹+49 30 23125 417› - 3CX",
        "‹+44 7700 900461›",
        "Ring ‹+49 (0)30 5550 1288›.",
        "‹(202) 555-0143›",
        "‹0491\u00a0570\u00a0156›",
        "Tel. ‹601555019›",
        "https://wa.me/‹60125550194›",
    ],
    "card": ["‹4111 1111 1111 1111›", "card_‹5555555555554444›.png", "‹3782 822463 10005›", "Card ending in ‹4242›"],
    "iban": [
        "‹DE89 3704 0044 0532 0130 00› EUR",
        "‹GB82WEST12345698765432›",
        "Platba ‹19-2000145399/0800›",
        "Account number: ‹12345678›",
    ],
    "national_id": [
        "Pag-IBIG MID ‹1211-0000-4455›",
        "NI ‹AB123456C›",
        "No. K/P ‹900101145678›",
        *(
            f"Record ‹{number}› open"
            for number in (
                "123-45-6789",
                "34-5550123-7",
                "123-555-789-000",
                "12-055501234-5",
                "900101-14-5678",
                "855120/1234",
                "36 574 261 809",
                "65170839J003",
                "1237 010180",
                "756.9217.0769.85",
                "123 456 782",
                "2123 45670 1",
                "49-091-850",
            )
        ),
        "ssn_‹123456789›.pdf",
        "Passport No ‹X1234567›",
    ],
    "birth_date": [
        "Geb.-Datum ‹12.05.1970›",
        "DOB: ‹3 Jan 1980›",
        "Geburtsdatum ‹01.02.1975›",
        "born on ‹March 3, 1979›",
    ],
    "handle": [
        "Bump the linter by ‹qvarn› · Pull Request #7 · example/tools",
        "@‹quill_88› mentioned you",
        "C:\\Users\\‹qbx›\\Month End",
        "cd /home/‹qbx›/exports",
        "https://example.com/aging?user=‹q.bx›&tab=2",
        "https://www.linkedin.com/in/‹qbx-4b2a19›/",
    ],
    "secret": [
        "Your verification code is ‹771204›",
        "Mot de passe : ‹Lune!2026›",
        "https://example.com/a/b?token=‹Zx81kQpLm3Vb7Rt2›&page=2",
        "https://example.com/a?X-Amz-Signature=‹9c1be04f7a6d›",
        "https://example.com/a#access_token=‹hT5kW9pZ›",
        "‹eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJleGFtcGxlIn0.c2ln›",
        "‹AKIAIOSFODNN7EXAMPLE›",
        "export DB_PASS='‹two words›'",
        "PGPASSWORD=‹hunter› psql",
        "mysql -u root -p‹hunter› sales",
        "sshpass -p ‹hunter› ssh host",
        "docker login -p ‹hunter›",
        "redis-cli -a ‹hunter›",
        "tool --api-key ‹hunter› run",
        "curl -u ‹ci:hunter› https://example.com",
        'curl -H "Authorization: Bearer ‹9fK2mXq7Lp0Z›"',
        "git clone https://‹abcdefghijklmnopqrstuvwxyz›@example.com/a.git",
        "psql postgres://‹ci:p@ss›@db.example.com/sales",
        '{"password": "‹hunter2›"}',
        "my password is ‹Sunfl0wer!›",
        "use ‹wJ4lrXUtnF3MIk7MDeNGbPxRf1CYeX4mPl› here",
        "‹-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEA0000\nabc=\n-----END RSA PRIVATE KEY-----› done",
        "‹-----BEGIN PRIVATE KEY-----\nMIIEowIBAAKCAQEA0000›",
    ],
    "address": [
        "Adresa bydliště: ‹Pod Kaštany 15, Praha 6› - Karta",
        "Home: ‹88 Willow Bend, Austin TX 78704›",
        "Domicilio: ‹Calle Almendros 23, 2º B› - Ficha",
        "Lives at ‹12 Elm Street, Springfield›",
        "Privatadresse ‹Hauptstraße 5, 10115 Berlin›",
    ],
    "health": [
        "Chart shows ‹stage 3 kidney disease›.",
        "Result: ‹HIV positive›",
        "Claim for a ‹broken ankle›",
        "Patient presented with ‹shortness of breath›.",
        "Result: ‹cholesterol 7.1 mmol/L›",
        "Takes ‹lisinopril› daily",
        "Diagnosed with ‹kidney disease›.",
        "Sick note - ‹depression›.pdf",
        "Chart - ‹acute myeloid leukaemia›",
        "Takes ‹Examplin 20 mg› daily",
        "MRN ‹0048291›",
    ],
    "doubtful": ["‹DE00 3704 0044 0532 0130 00›", "Route to ‹Kerkweg 91›"],
    "message": [
        'The chat showed "‹I am going to resign›".',
        "Napsal zprávu „‹dneska nepřijdu, je mi špatně›“.",
        'Replied "‹sorry. Away until noon›" in the chat',
        "The customer wrote: ‹please refund me›",
    ],
}


@pytest.mark.parametrize(("kind", "marked"), [(kind, text) for kind, texts in DETAILS.items() for text in texts])
def test_a_detail_is_replaced_by_its_label(kind, marked):
    before, value, after = marked.replace("›", "‹").split("‹")
    assert shown(before + value + after) == [before + LABELS[kind] + after]
    assert REDACTOR.redact(before + value + after) == before + LABELS[kind] + after


@pytest.mark.parametrize(
    "text",
    [
        "4111111111111112",
        "Order 4111111111111111",
        "Invoice 123-456-789",
        "INV-202-555-0143.pdf",
        "123456789",
        "Total 123 456 789 Kč",
        "Backup 01.02.2025 14.30",
        "+12.50000000",
        "Account 400100 - General Ledger",
        "Office at 1 Market Street, Suite 300",
        "https://example.com/api/users/42/edit?key=OPS-12",
        "https://docs.example.com/d/1vGVAK1f77QviHAA8zvJPdNBsvup2OfQx7Lm/edit",
        "git clone git@github.com:team/repo.git",
        "npm install @types/node react@18.2.0",
        "look at @src/file.py",
        "git show a94a8fe5ccb19ba61c4c0873d391e987982fbbd3",
        'curl -H "Authorization: Bearer $TOKEN"',
        "mkdir -p out && docker run -u 1000:1000 -p 8080:80 image",
        'git commit -m "Fix the rounding of totals"',
        "Password: reset",
        "Date of Birth column",
        "Great Depression Lecture.pptx",
        "icon@2x.png",
        "OTP 2022 request form",
        "CPR 2026 refresher",
        "Medical Certificate Template.docx",
        "Broken Link Report",
        "Address Book Export 2026, Final.csv",
        "Status: waiting for your approval",
        'Clicked "Save and send to approver" in Coupa.',
    ],
)
def test_a_look_alike_stays_exact(text):
    assert shown(text) == [text]
    assert REDACTOR.scan(text) == []


def test_an_account_goes_with_its_banks_code_but_a_ledger_account_stays():
    assert shown("Sort code 20-00-00, Acct 5577 9911", "Account 4000 1200 - Trial balance") == [
        "Sort code (bank account), Acct (bank account)",
        "Account 4000 1200 - Trial balance",
    ]


def test_a_preview_of_a_message_goes_with_its_sender():
    assert shown("Nina Voss: can you cover my shift - Slack", "Nina Voss: Q3 Forecast - Outlook") == [
        "(a person): (message text) - Slack",
        "(a person): Q3 Forecast - Outlook",
    ]
