import pytest

from tests.privacy.scrubbing import REDACTOR, capture, shown


@pytest.mark.parametrize(
    "marked",
    [
        "cv_‹jan_novak›.pdf",
        "‹NOVÁK, Jan› - Karta",
        "‹Jir\u030ci\u0301 Dvor\u030ca\u0301k›.docx",
        "‹JanNovak›CV.pdf",
        "?q=‹Ji%C5%99%C3%AD%20Mare%C5%A1›&page=2",
        "Hovor s ‹Janou Černou›",
        "Chat | ‹Xochitl Tlapanco› | Microsoft Teams",
        "Asked ‹Will› to approve",
        "‹Mark Brown› - Contacts",
        "‹Liam O'Donnell›'s claim",
        "‹Tan Wei Ling› - Claims",
        "‹Siti Aminah binti Abu Bakar› - Cuti",
        "‹Kumar a/l Rajoo› - Cuti",
        "‹Juan dela Cruz› - Payslip",
        "‹Vries, A.B. de (Anneke)› | Microsoft Teams",
        "‹Kim Min-seo› - Offer.pdf",
        "Dear Ms ‹Thistlewood›",
        "‹Emma Wright› Insurance Claim.pdf",
        "Письмо от ‹Анны Петровой›",
        "发给‹刘芳›的邮件",
        "‹山田太郎› - 履歴書.pdf",
        "‹이서연› - 이력서.pdf",
        "‹أحمد المصري› - بريد",
        "‹प्रिया वर्मा› - ईमेल",
        "‹Colin Farthing› - Claim",
        "‹Rusty Coleman› - Work order",
        "‹Page, Eleanor› - Results",
        "‹de Wit, Anna› - Verlof",
        "‹SMITH/JOHN› - Itinerary",
        "‹j.whitlock› - expenses.xlsx",
        "‹JWhitlock›_expenses.xlsx",
        "‹Kalaivani a/p Perumal› - Cuti",
        "‹Sjoerd van 't Hof› - Declaratie",
        "‹Emma Wright› Travel claim",
        "‹Princess Joy Dagohoy› - Payroll",
        "‹Nate W› - Slack",
        "‹Dev Raman› - Sprint notes",
        "‹Ash Patel› (Guest)",
        "‹Jean-Baptiste ROUSSELOT› - Paie",
        "‹Hye-jin Park› - Zoom",
        "‹Yap Chin Hock› - Statement",
        "‹Vries, Sjoerd de› - Verlof",
        "En. ‹Zamri› - Sebut harga",
        "Встреча с ‹Дмитрием›",
        "‹정민호› 과장 - 회의",
        "นาย‹ประเสริฐ› - ใบลา",
        "‹タナカ›さん",
    ],
)
def test_a_name_goes_and_the_rest_stays(marked):
    before, name, after = marked.replace("›", "‹").split("‹")
    assert shown(before + name + after) == [f"{before}(a person){after}"]
    assert REDACTOR.redact(before + name + after) == f"{before}(a person){after}"


@pytest.mark.parametrize(
    "text",
    [
        "New Bill | Fernleigh Trading - Xero",
        "Mark as Paid",
        "Jan Sales Report.xlsx",
        "Grace Period Policy.docx",
        "Müller Bau GmbH - Angebot",
        "Pekárna Novák s.r.o. - Faktura",
        "Sarah Jones Consulting - Invoice",
        "Henderson Landscaping - Quote",
        "Offene Bestellungen Einkauf.xlsx",
        "Daftar Aset Tetap.xlsx",
        "Реестр Платежей.xlsx",
        "周报.docx",
        "Chat with Claude",
        "Monatsabschluss Checkliste.docx",
        "Weber Haustechnik - Rechnung",
        "Goodwin Hydraulics - Quote",
        "Murphy's Irish Pub - Order",
        "Procter & Gamble - Vendor portal",
        "Santa Clara Office Lease.pdf",
        "Holly Lodge Fire Drill.pdf",
        "Las das Auftragsblatt.",
        "Plan.xlsx - Guardado",
        "MutuaRed | Inicio",
        "Alta de paciente",
        "Dev Backlog - Jira",
        "Angebot Elektro Baumgartl.pdf",
        "Ibu Pejabat - Laporan",
        "Sky Bridge inspection",
        "Rossi S.p.A. - ordine",
        "Kutipan Sewa.xlsx",
        "Martin Place Office - Lease",
        "Entered the bill from Bidfood.",
        "Foto's met tekst",
        "duckdb unnest struct - Google Search",
        "คุณภาพสินค้า.xlsx",
        "https://anna.example.com/reports/daily",
    ],
)
def test_a_working_name_stays_exact(text):
    assert shown(text) == [text]
    assert REDACTOR.scan(text) == []


@pytest.mark.parametrize(
    "marked",
    [
        "‹Puvaneswari Letchumanan› - KWSP",
        "‹Sunny Gill› - Shift swap",
        "‹mastoris_shaun›_offer.pdf",
        "Podpis od ‹Aleny Krátké›",
        "‹Qorvin› commented on the plan",
        "Kennismaken ‹Qorvin› - Agenda",
        "‹Reg Bolt› - Pension letter",
        "‹Сидоренко А. В.› - Приказ",
        "Thanked ‹Blessing› for the quick reply.",
        "Sent the draft to ‹Kalinda› for review.",
        "‹Lesieli› approved the leave request.",
        "Read ‹Nonna›'s draft.",
        "Protokoll_‹Baumgartl›_2026.docx",
        "‹gallardo›_resume.pdf",
        "‹hinkelmann› 2019 knowledge work - Google Scholar",
        "‹van der aalst› process mining - Google Search",
    ],
)
def test_a_possible_name_is_withheld_whole(marked):
    before, name, after = marked.replace("›", "‹").split("‹")
    assert shown(before + name + after) == [f"{before}(withheld for review){after}"]


def test_cited_authors_are_not_taken_for_a_firm():
    assert "Novak" not in shown("Svoboda & Novak (2021) - Zotero")[0]


def test_a_name_learnt_in_one_row_goes_from_every_row():
    assert shown("Chat | Qorvin Zaltrek | Microsoft Teams", "zaltrek_notes.txt", "QORVIN", "qzaltrek.csv")[1:] == [
        "(a person)_notes.txt",
        "(a person)",
        "(a person).csv",
    ]
    assert shown("zaltrek_notes.txt") == ["zaltrek_notes.txt"]


def test_an_address_teaches_its_owner_but_a_shared_mailbox_teaches_nothing():
    titles = shown("anna.zaltrek@example.com", "accounts.payable@example.com", "Zaltrek plan", "Accounts Payable")
    assert titles[2:] == ["(a person) plan", "Accounts Payable"]


def test_a_first_name_that_is_a_word_goes_only_where_it_is_the_name():
    assert shown("Grace Okafor", "Grace - notes", "Grace Period Policy")[1:] == [
        "(a person) - notes",
        "Grace Period Policy",
    ]
    assert shown("Bill Turner", "New Bill")[1] == "New Bill"


def test_a_name_in_an_unspaced_script_is_found_inside_a_sentence_once_known():
    assert shown("张伟 - 微信", "下午张伟来访")[1] == "下午(a person)来访"


@pytest.mark.parametrize("evidence", ["Qorvin Zaltrek GmbH", "the qorvin is ready"])
def test_the_rest_of_the_capture_can_clear_a_doubt(evidence):
    assert shown("Qorvin Zaltrek - Plan") == ["(withheld for review) - Plan"]
    assert shown("Qorvin Zaltrek - Plan", evidence)[0] == "Qorvin Zaltrek - Plan"


def test_a_tool_that_shares_a_name_does_not_shelter_the_person():
    result = capture("Kate - notes.txt", "Kate Novak", keep=("Kate",))
    assert result.rows["title"][0] == "Kate - notes.txt"
    assert result.counts == {"name": 1}


def test_the_last_of_a_list_of_people_is_withheld_though_it_is_a_word():
    assert shown("Plan - Anna - Pavel - Sunny", "Plan - Anna - Pavel - Word") == [
        "Plan - (a person) - (a person) - (withheld for review)",
        "Plan - (a person) - (a person) - Word",
    ]


def test_a_heading_taken_with_a_name_is_not_learnt_as_one():
    assert shown("Petra Rechnung", "Qorvin Pavel Novak", "Rechnung 12")[2] == "Rechnung 12"
    assert "qorvin" not in capture("Qorvin Pavel Novak").terms
