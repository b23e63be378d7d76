import pytest

from procmine_dagster.mining.hints import MAX_SCREEN_IDS, id_tokens, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Invoice INV-77112 for PO/2026/88, again INV-77112.", "INV-77112 PO/2026/88"),
        ("請求書R9622564を承認 (ticket #48213)", "R9622564 #48213"),
        ("Total 48213.50 on 2026-09-28 at 10:45, call 020 7946 0958", ""),
        ("Q3 of v2, in A4, took 250ms", ""),
        ("⟦name:abcdefgh⟧", ""),
    ],
)
def test_id_tokens(text, expected):
    assert id_tokens(text) == expected


def test_a_long_list_of_ids_is_cut_short():
    assert len(id_tokens(" ".join(f"INV-{1000 + number}" for number in range(500))).split()) == MAX_SCREEN_IDS


def test_words_of_a_script_without_spaces_are_pairs_of_characters():
    assert words("Open 請求書") == ["open", "請求", "求書"]
