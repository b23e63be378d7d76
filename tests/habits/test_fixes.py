import dataclasses
import shlex
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from procmine_dagster.habits.fixes.instructions import build_rule
from procmine_dagster.habits.fixes.ladder import choose, risks_of
from procmine_dagster.habits.fixes.model import NotBuiltError
from procmine_dagster.habits.fixes.scripts import build_script
from procmine_dagster.habits.mining.templates import fit
from tests.habits.histories import habits_of, runs_of


def script(runs):
    template, _ = fit(list(enumerate(runs)))
    return build_script("fix", template, len(runs))


def test_the_proof_executes_nothing_and_the_script_does_what_was_observed(tmp_path):
    steps = [f"printf '%s' $(echo {{0}}) > {tmp_path}/substituted", f"echo 'a b' > {tmp_path}/{{0}}.txt"]
    built = script([[steps[0].format("x"), steps[1].format(name)] for name in ("one", "two", "three")])
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "fix.sh").write_text(built.files["fix.sh"])
    subprocess.run(["bash", "fix.sh", "it's; $(true)"], cwd=tmp_path, check=True)
    assert (tmp_path / "it's; $(true).txt").read_text() == "a b\n"
    assert (tmp_path / "substituted").read_text() == "x"


def test_a_script_stops_at_the_first_failure(tmp_path):
    (tmp_path / "fix.sh").write_text(script([["false && true", "touch later"]] * 3).files["fix.sh"])
    assert subprocess.run(["bash", "fix.sh"], cwd=tmp_path).returncode == 1
    assert not (tmp_path / "later").exists()


@settings(max_examples=15)
@given(
    st.lists(
        st.text(st.sampled_from("ab '\"$`\\;&|*é日\n#("), min_size=1, max_size=8), min_size=3, max_size=3, unique=True
    )
)
@example(["it's", "a & b", "$HOME"])
def test_any_argument_comes_back_from_the_dry_run(messages):
    built = script([[f"git commit -m {shlex.quote(message)}"] for message in messages])
    assert shlex.split("\n".join(built.example[1]))[-1] == messages[0]


def test_a_script_that_gives_other_commands_is_not_handed_over():
    template, _ = fit(list(enumerate(runs_of(["make deploy ENV={0}"], "a", "b", "c"))))
    with pytest.raises(NotBuiltError, match="dry run failed"):
        build_script("fix", dataclasses.replace(template, steps=(("make clean ENV=", 0),)), 3)
    with pytest.raises(NotBuiltError, match="syntax check failed"):
        script([["for i in 1 2\necho $i\nend"]] * 3)


def test_a_rule_that_does_not_cover_its_requests_is_not_handed_over():
    with pytest.raises(NotBuiltError, match="replay"):
        build_rule("Always use tabs", ["Never mention the weather"] * 3)


@pytest.mark.parametrize(
    ("text", "kind", "variance", "cadence", "expected"),
    [
        ("Always use pnpm instead of npm", "request", 1, None, "rule"),
        ("docker compose up --build --detach", "command", 1, "daily", "script"),
        ("docker compose up --build --detach", "command", 4, None, "redesign"),
        ("Please use British spelling and never use dashes", "request", 1, None, "rule"),
        ("Too long, cut it to one page", "request", 1, "weekly", "rule"),
        ("You are a copy editor. Proofread the parish newsletter.", "request", 1, None, "skill"),
        ("Now translate it into Polish", "request", 1, "weekly", "skill"),
        ("Summarise the open incidents", "request", 1, None, "skill"),
        ("Summarise the open incidents", "request", 1, "weekly", "scheduled_agent"),
        (
            "Summarise this Jira ticket: the login page has been slow since the upgrade",
            "request",
            1,
            None,
            "mcp_server",
        ),
    ],
)
def test_the_cheapest_rung_that_fits_is_chosen(text, kind, variance, cadence, expected):
    [habit] = habits_of([text] * 3, kind)
    assert choose(habit, variance, cadence).fix_type == expected


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("rm -rf build/ dist/ .cache", "command", ("deleting",)),
        ("find . -name '*.pyc' -delete", "command", ("deleting",)),
        ("git push origin main --force", "command", ("deleting",)),
        ("curl -X POST https://example.org/api", "command", ("posting",)),
        ("stripe refunds create --charge ch", "command", ("money",)),
        ("mail -s Report team < report.txt", "command", ("messaging",)),
        ("docker run --rm -it shop:latest bash", "command", ()),
        ("git commit -am 'remove dead code'", "command", ()),
        ("Send the weekly figures to the board", "request", ("messaging",)),
        ("Proofread this email for typos", "request", ()),
    ],
)
def test_money_posting_deleting_and_messaging_are_recognised(text, kind, expected):
    [habit] = habits_of([text] * 3, kind)
    assert risks_of(habit, [text]) == expected
