import pytest

from procmine_dagster import markup


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Q3_Budget.xlsx & co", "Q3_Budget.xlsx & co"),
        ("a|b\n# c\x1b", r"a\|b # c"),
        ("# _x_ *y* `z`", r"\# \_x\_ \*y\* \`z\`"),
        ("![i](https://e.test) <b>&lt;", r"!\[i\](https\://e.test) \<b\>\&lt;"),
        ("a -> ~5 ~~b~~", r"a -> ~5 \~\~b\~\~"),
        ("1. first", r"1\. first"),
    ],
)
def test_markdown(text, shown):
    assert markup.markdown(text) == shown


@pytest.mark.parametrize("text", ["=1+1", " @SUM(A1)", "+cmd", "-2+3"])
def test_a_formula_is_quoted(text):
    assert markup.spreadsheet_cell(text) == f"'{text}"
