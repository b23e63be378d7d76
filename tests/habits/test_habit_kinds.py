"""What is a habit and what is not, and the inputs that real histories showed to be hard."""

from pathlib import Path

import pytest
from skills_ref import validate

from procmine_dagster.habits.mining.miner import mine
from procmine_dagster.habits.mining.prose import clauses
from procmine_dagster.habits.model import LONGEST_TYPED
from procmine_dagster.habits.sources import Event, read_histories
from procmine_dagster.habits.sources.logins import Logins
from procmine_dagster.privacy import PSEUDONYM
from procmine_dagster.settings.habits import HabitSettings
from tests.habits.histories import DAY, MONDAY, ONE_OFFS, chats, habits_of, jsonl, report, run, said, zsh

CASES = Path(__file__).with_name("cases")
NOISE = [f"tool{number} --option" for number in range(400)]


def titles(texts, kind="request"):
    return [habit.title for habit in habits_of(texts, kind)]


def case(home, name):
    path = CASES / name
    client = run(home, {file.name: file.read_text() for file in (sorted(path.iterdir()) if path.is_dir() else [path])})
    folder = client.reports / "habits"
    return client, {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "text",
    [
        "exit",
        ":q",
        "[Image #1]",
        "[Pasted text #2 +40 lines]",
        "the second one",
        "staging",
        "TypeError: handle.doc is not a function\n    at render (editor.js:10:4)",
        "error[E0432]: unresolved import\n --> src/main.rs:1:12\n\nFor more information, try the manual",
    ],
)
def test_quit_words_placeholders_choices_and_pasted_output_are_no_habit(text):
    assert titles([text] * 5) == []


def test_a_few_words_are_an_answer_after_a_question_and_a_request_otherwise(tmp_path):
    def mined(reply, text):
        times = [(MONDAY + day * DAY, str(day)) for day in range(4)]
        records = (record for when in times for record in (said(reply, *when, "assistant"), said(text, *when)))
        (tmp_path / "a.jsonl").write_text(jsonl(records))
        return len(mine(read_histories([tmp_path / "a.jsonl"]).events, HabitSettings()))

    assert mined("Which cluster?", "the Frankfurt staging cluster") == 0
    assert mined("Anything else?", "commit and push") == mined("Done.", "weekly incident numbers") == 1


@pytest.mark.parametrize(
    "frame",
    [
        "The workspace is a git repository.\nThe selected file is open in the editor.\nThe shell is at the root.\n{}",
        "## Input\n\n{}\n\n## Steps\n\nConsider the input above before you go on.\nRead the project's guidelines first."
        "\nList what was changed at the end.",
    ],
)
def test_a_frame_around_unrelated_requests_is_no_habit_and_hides_none(frame):
    asked = [*ONE_OFFS, *["Proofread the parish newsletter"] * 2, "Please proofread our parish newsletter"]
    [habit] = habits_of([frame.format(text) for text in asked])
    assert (habit.title, len(habit.occurrences)) == ("Proofread the parish newsletter", 3)


def test_an_instruction_is_found_alone_reworded_and_inside_other_requests():
    asked = [
        "great. now update docs/README.md",
        "Rename the loader to reader, then update the README",
        "The cache is fine as it is. Can you update `README.md`?",
        "update README.md to explain how the linter is set up",
        "Move the fixtures to a folder of their own, and refresh the readme please",
    ]
    [habit] = habits_of([*asked, *ONE_OFFS])
    assert (habit.elements, len(habit.occurrences)) == (("updat", "readm"), 5)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("pip install {}", "sudo pip install {}"),
        ("pip install {}", "pip install --user {}"),
        ("pip isntall {}", "pip install {}"),
        ("pip install {}", "pip3 install {}"),
    ],
)
def test_a_failed_command_and_its_retry_are_one_command(first, second):
    typed = [line for n in range(3) for line in (first.format("requests"), second.format("requests"), NOISE[n])]
    typed += [line for n in range(9) for line in (second.format(f"other{n}"), NOISE[9 + n])]
    assert not any(habit.kind == "sequence" for habit in habits_of(typed, "command"))


def test_variants_of_a_routine_take_one_place():
    endings = [["git push"]] * 6 + [["git push -u origin main"]] * 3 + [[]] * 4
    runs = [["git add .", f"git commit -m 'fix {n:c}'", *ending, NOISE[n]] for n, ending in enumerate(endings, 97)]
    [habit] = habits_of([line for lines in runs for line in lines], "command")
    assert [step.split()[1] for step in habit.steps] == ["add", "commit", "push"]


def test_a_sequence_does_not_span_work_in_an_editor():
    typed = ["git pull --rebase origin", "vim a.c", "make install PREFIX=out", "vim b.c"] * 5
    assert {habit.kind for habit in habits_of(typed, "command")} == {"command"}


def test_a_burst_is_no_habit_where_the_history_shows_other_occasions():
    burst = [line for n in range(5) for line in ("openssl s_client -connect example.org:443", NOISE[n])]
    assert len(titles(burst, "command")) == 1
    assert titles([*NOISE[10:200], *burst, *NOISE[200:]], "command") == []


@pytest.mark.parametrize("is_dated", [True, False])
def test_recent_and_spread_habits_rank_above_old_and_bunched_ones(tmp_path, is_dated):
    days = [["ls"] * 50 for _ in range(12)]
    for name, used in {"recent": (8, 9, 10, 11), "former": (2, 3, 4, 5), "packed": (6, 6, 6, 7)}.items():
        for day in used:
            days[day] = [f"{name} --verbose --input data.csv", "vim notes", *days[day]]
    text = zsh(days, 20, step_seconds=5) if is_dated else "".join(f"{line}\n" for day in days for line in day)
    ranked = [
        (row["id"], row["freq"] is not None) for row in report(run(tmp_path, {".zsh_history": text}), "scored.json")
    ]
    assert ranked == [("recent", is_dated), ("former", is_dated), ("packed", False)]


def test_nothing_is_built_that_would_not_repay_its_setting_up(tmp_path):
    client = run(tmp_path, {".zsh_history": zsh([["brew upgrade --greedy"]] * 3, days_apart=120)})
    assert "None would repay the time that it takes to set up" in report(client, "summary.md")
    assert not (client.reports / "habits" / "built").exists()


def test_a_skill_holds_the_rules_that_follow_the_code_and_is_not_called_proven(tmp_path):
    client, files = case(tmp_path, "rules-after-code.jsonl")
    [skill] = [text for name, text in files.items() if name.endswith("SKILL.md")]
    instructions = skill.partition("## Instructions")[2].partition("## Examples")[0]
    assert "<material>" in instructions and "3. Never assign the result of a call." in instructions
    assert "def f" not in instructions and "proven" not in files["summary.md"]
    assert [validate(folder) for folder in (client.reports / "habits" / "built").iterdir()] == [[]]


def test_a_skill_has_the_corrections_that_were_made_more_than_once(tmp_path):
    replies = ["No, use metric units", "Wait, the oven is broken", "no - metric units please", "Thanks"]
    client = run(tmp_path, {"a.jsonl": chats([["Turn this recipe into a shopping list by aisle", r] for r in replies])})
    skill = report(client, f"built/{report(client, 'scored.json')[0]['id']}/SKILL.md")
    assert "metric units" in skill.partition("## Quality standards")[2] and "oven" not in skill


def test_two_prompts_under_one_heading_are_two_skills(tmp_path):
    files = case(tmp_path, "two-tasks-one-heading.jsonl")[1]
    skills = [text for name, text in files.items() if name.endswith("SKILL.md")]
    found = [("story <number>" in text, "Create a branch" in text, "five questions" in text) for text in skills]
    assert sorted(found) == [(True, False, True), (True, True, False)]


def test_a_short_command_that_is_typed_often_gets_an_alias(tmp_path):
    assert "alias ysy='yay -Syu'" in case(tmp_path, "failed-then-sudo-and-aliases.zsh_history")[1]["built/yay/ysy.zsh"]


@pytest.mark.parametrize("name", ["codex-control", "codex-code-mode", "codex-custom-source", "codex-my-request"])
def test_a_fix_is_for_the_assistant_in_use(tmp_path, name):
    client, files = case(tmp_path, name)
    assert [row["id"] for row in report(client, "scored.json")] == ["after-edit-ruff-format"]
    assert "--into AGENTS.md" in files["proposals/1-after-edit-ruff-format.md"]
    assert not any(".claude" in text for text in files.values())


def test_logins_and_hosts_become_variables_and_reach_no_report(tmp_path):
    files = case(tmp_path, "logins-and-hosts.zsh_history")[1]
    assert [word for word in ("jdoe42", "acme-example", "10.20.30", "printsrv") if word in str(files).lower()] == []
    assert 'scp report.pdf "${SRP_LOGIN:?}"@"${SRP_HOST:?}":/srv/in' in files["built/scp/srp.zsh"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("ssh -i key.pem -l maria -p 22 buildbox", "ssh -i key.pem -l handle -p 22 host"),
        ("rsync -av site/ deploy@web1:/srv && make deploy", "rsync -av site/ handle@host:/srv && make deploy"),
        ("mysql -umaria -h db.example.com shop", "mysql -uhandle -h host shop"),
        ("curl http://jenkins:8080/job http://192.168.1.5/a", "curl http://host:8080/job http://host/a"),
        ("open https://wiki.corp.example.com/x nas.local", "open https://host/x host"),
        ("PGUSER=maria kubectl --server=k8s-prod get pods", "PGUSER=handle kubectl --server=host get pods"),
        ("git clone git@github.com:a/b.git https://example.com/c", None),
        ("cp .env.local settings.local.json && curl localhost:80 127.0.0.1 && ls -l docs", None),
        ("pip install --user requests && aws s3 ls s3://bucket/x", None),
    ],
)
def test_a_login_or_host_is_known_by_its_place_or_its_look(command, expected):
    [masked] = Logins([command], b"key").masked([command], ["command"])
    assert PSEUDONYM.sub(r"\1", masked) == (expected or command)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (
            [
                "Warum ist der Build rot? Antworte auf Deutsch.",
                "Erkläre den Parser. Antworte bitte auf Deutsch.",
                "Neue Tests? Antworte auf Deutsch.",
            ],
            ["Antworte auf Deutsch"],
        ),
        (
            [
                "把按钮移动到右侧。注释使用中文",
                "修复登录窗口。注释请使用中文",
                "新增设置页面。注释使用中文。",
                *["继续", "好的"] * 3,
            ],
            ["注释使用中文。"],
        ),
    ],
)
def test_an_instruction_is_found_in_a_language_whose_verbs_are_not_known(asked, expected):
    assert titles(asked) == expected


def test_orders_that_always_come_together_are_one_prompt_and_background_is_an_aside():
    goods = ["A steel kettle with a quiet lid.", "Our wool socks come in five colours.", "The lamp has a heavy base."]
    orders = "Translate the above into German. Use the formal Sie. Keep product names in English."
    [habit] = habits_of([f"{text}\n\n{orders}" for text in goods])
    assert (habit.title, "aside" in habit.markers) == (orders, False)
    background = "I am a nurse on a busy night ward. We use metric units for every dose. Never give me brand names."
    [habit] = habits_of([f"{background} {text}" for text in ONE_OFFS[:5]])
    assert (habit.title, "aside" in habit.markers) == (background, True)


def test_the_same_long_path_is_a_habit_and_a_first_try_is_no_step():
    typed = ["cd work/clients/harbour/site/", "ls", "sudo nano /var/log/web/error.log", "cd work/clients/harbour/site"]
    assert sorted(titles(typed * 5, "command")) == ["cd work/clients/harbour/site", "sudo nano /var/log/web/error.log"]
    run = ["docker compose up", "sudo systemctl start docker", "docker compose up"]
    typed = [line for n in range(6) for line in (*run, NOISE[2 * n], NOISE[2 * n + 1])]
    assert all(habit.steps.count("docker compose up") <= 1 for habit in habits_of(typed, "command"))


def test_a_verb_whose_inputs_are_all_that_changes_is_a_habit_and_a_bare_verb_is_not():
    [habit] = habits_of(["Apply 7", "apply 12 and 30", "Let's apply #4", "apply 2, 9, 11", *ONE_OFFS])
    assert len(habit.occurrences) == 4
    assert titles(["explain", "explain why", "Explain that", "please explain it", *ONE_OFFS]) == []


def test_edits_to_one_document_are_one_habit_and_references_to_it_are_not():
    edits = [
        "update NOTES.md",
        "Add a warning about stale caches to the NOTES.md",
        "Rename the two loaders and improve NOTES.md so that newcomers find the entry point",
        "change NOTES.md: the port is configurable",
    ]
    references = ["Fix the crash described in NOTES.md", "Change the schema according to NOTES.md"]
    [habit] = habits_of([*edits, *references, *ONE_OFFS])
    assert [occurrence.events[0] for occurrence in habit.occurrences] == [0, 1, 2, 3]


def test_an_order_after_a_bare_and_is_a_clause_but_two_verbs_of_one_order_are_not():
    assert list(clauses("Move the fixtures over and run the linter")) == ["Move the fixtures over", "run the linter"]
    assert list(clauses("commit and push the branch")) == ["commit and push the branch"]


def test_orders_that_open_alike_are_one_in_a_language_whose_verbs_are_not_known():
    endings = ["检查登录页面的布局问题", "重新构建数据库迁移脚本", "发布下周的测试版本", "清理过期的缓存目录"]
    [habit] = habits_of([f"通过CI/CD{ending}" for ending in endings])
    assert len(habit.occurrences) == 4
    assert titles([f"订单系统{ending}" for ending in endings]) == []


@pytest.mark.parametrize("stamp", ["2025-03-04 09:15", "03/04/25 9:15", "04.03.2025, 09:15"])
def test_output_after_a_dated_line_is_no_instruction_however_the_date_is_written(stamp):
    assert titles([f"{text}\n\n[{stamp}] sync\nOpen the dashboard to see progress" for text in ONE_OFFS]) == []


def test_a_request_sent_again_at_once_counts_once_even_if_an_answer_had_begun():
    text = "Proofread the parish newsletter"
    times = [MONDAY, MONDAY + 10, MONDAY + DAY]
    events = [Event("test", "request", n, text, at, "s", 5) for n, at in enumerate(times)]
    assert mine(events, HabitSettings()) == []


@pytest.mark.parametrize(("apart", "count"), [(600, 0), (DAY, 1)])
def test_a_long_prompt_started_over_in_new_conversations_is_one_occasion(apart, count):
    prompt = "Go through the archive folder and list every letter that was never answered."
    sent = [(text, MONDAY + day * DAY) for day, text in enumerate(ONE_OFFS)]
    sent += [(prompt, MONDAY + 10 * DAY + n * apart) for n in range(3)]
    events = [Event("test", "request", n, text, at, str(n)) for n, (text, at) in enumerate(sent)]
    assert len(mine(events, HabitSettings())) == count


def test_a_long_afternoon_with_other_work_between_has_several_occasions():
    afternoon = [line for n in range(3) for line in ("make firmware BOARD=rev2", *NOISE[60 * n : 60 * n + 60])]
    days = [["ls"], afternoon, ["ls"]]
    timed = ((MONDAY + day * DAY + n * 20, text) for day, texts in enumerate(days) for n, text in enumerate(texts))
    [habit] = mine([Event("test", "command", n, text, at) for n, (at, text) in enumerate(timed)], HabitSettings())
    assert habit.occurrences[-1].occasion == 3


def test_a_long_command_run_three_times_ranks_below_a_short_one_run_often(tmp_path):
    long, short = "convert scan.png -resize 50% -strip -quality 80 out.jpg", "make preview-site"
    days = [[short, "vim a", *([long] if day > 3 else [])] for day in range(7)]
    ranked = report(run(tmp_path, {".zsh_history": zsh(days, days_apart=1)}), "scored.json")
    assert [row["title"] for row in ranked] == [short, long]
    assert ranked[0]["minutes_saved"] < ranked[1]["minutes_saved"]


def test_a_long_prompt_is_taken_to_be_pasted_and_a_path_to_be_completed():
    prompt = "Read the minutes of the last meeting, list who promised what, and flag every promise that has no date"
    assert habits_of([prompt] * 3)[0].keystrokes <= LONGEST_TYPED
    assert (
        habits_of(["cd Documents/correspondence/suppliers"] * 5, "command")[0].keystrokes == len("cd Doc cor sup ") - 3
    )


def test_loops_that_differ_in_a_word_or_two_take_one_place():
    loops = [f'for f in *.{kind}; do cp -p "$f" backup/; done' for kind in ("png", "svg")]
    loops.append('for name in *.log; do gzip "$name"; done')
    typed = [line for loop in loops for _ in range(4) for line in (loop, "vim a")]
    assert len(habits_of(typed, "command")) == 2


@pytest.mark.parametrize(("asked", "is_rule"), [("Update the changelog", True), ("Update the repository", False)])
def test_no_rule_has_an_assistant_push_unasked_under_another_name(tmp_path, asked, is_rule):
    client = run(tmp_path, {"a.jsonl": chats([asked, asked, ONE_OFFS[0], ONE_OFFS[1], asked])})
    assert (report(client, "scored.json")[0]["fix_type"] == "rule") == is_rule
