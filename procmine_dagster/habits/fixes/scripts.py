"""Build a script or hook from a template, and prove it by a dry run that executes none of its commands.

The dry run holds captured text only inside single quotes, and only prints it.
"""

import json
import shlex
import sys
from pathlib import PurePosixPath

from procmine_dagster.habits.fixes import shortcuts
from procmine_dagster.habits.fixes.model import Built, Check, NotBuiltError
from procmine_dagster.habits.fixes.sandbox import bash, printed_by
from procmine_dagster.habits.mining.shell import words_of
from procmine_dagster.habits.mining.templates import arguments_for
from procmine_dagster.habits.model import Template

HOOK_SETTINGS = "settings.json"
HOOK_FOLDER = '"$CLAUDE_PROJECT_DIR"/.claude/hooks'

_HOOK = '''#!/usr/bin/env python3
"""A PostToolUse hook: run {script} after the assistant edits a file."""

import json
import subprocess
import sys
from pathlib import Path

path = json.load(sys.stdin).get("tool_input", {{}}).get("file_path", "")
if not path.endswith({endings!r}):
    sys.exit(0)
script = Path(__file__).with_name("{script}")
result = subprocess.run(["bash", script, *sys.argv[1:]{argument}], capture_output=True, text=True)
print(result.stdout, end="")
if result.returncode:
    # Exit status 2 shows standard error to the assistant, which can then fix what was found.
    print(result.stdout + result.stderr, file=sys.stderr)
    sys.exit(2)
'''


def build_script(name: str, template: Template) -> Built:
    file, text = f"{name}.sh", script_text(name, template)

    def dry_run(arguments: shortcuts.Arguments) -> list[str]:
        words = [word for number in template.arguments for word in arguments[number]]
        variables = {variable: arguments[n][0] for n, variable in shortcuts.variables(name, template).items()}
        return (printed_by([bash(), file, "--dry-run", *words], {file: text}, variables=variables) or "").splitlines()

    # If bash parsed the script differently from how it was meant, its dry run could run the real steps.
    if not (syntax := shortcuts.syntax_check(file, [text, "\n".join(template.filled(lambda number: "x"))])).is_passed:
        raise NotBuiltError(f"its {syntax.name} failed ({syntax.result})")
    command = shortcuts.usage(f"bash {file} --dry-run", template)
    checks = [syntax, shortcuts.reproduction_check(command, template, dry_run)]
    return Built({file: text}, checks, "script", "~/bin", True, shortcuts.example(name, template, dry_run))


def script_text(name: str, template: Template) -> str:
    slots = shortcuts.slots(name, template)
    quoted = {n: f'"$(printf %q {slot})"' for n, slot in slots.items()}
    quoted |= {n: f"\"$(printf '%q ' {slot})\"" for n, slot in slots.items() if template.parameters[n].role == "list"}
    shown = [
        "".join(shlex.quote(part) if isinstance(part, str) else quoted[part] for part in step)
        for step in template.steps
    ]
    return "\n".join(
        [
            "#!/usr/bin/env bash",
            *shortcuts.comments(name, template),
            '[ "${1-}" = --dry-run ] && shift && dry_run=true || dry_run=false',
            shortcuts.guard(name, template).replace("return", "exit"),
            'if "$dry_run"; then',
            f"    printf '%s\\n' {' '.join(shown)}",
            "    exit",
            "fi",
            "",
            *shortcuts.stopping(template.filled(slots.__getitem__), " || exit"),
            "",
        ]
    )


def edited_endings(template: Template) -> tuple[str, ...]:
    """The kinds of file that a command was run on. An edit's path must be the only thing that changes in it."""
    runs = (arguments_for(template, run) for run in template.built_from)
    paths = [path for found in runs if found for given in found.values() for path in given]
    if len(template.parameters) > len(template.arguments[:1]) or not all(PurePosixPath(p).suffix for p in paths):
        raise NotBuiltError("more than the edited file changes in its command")
    return tuple(sorted({PurePosixPath(path).suffix for path in paths}))


def build_hook(folder: str, name: str, template: Template) -> Built:
    endings, script = edited_endings(template), build_script(name, template)
    hook = _HOOK.format(script=f"{name}.sh", endings=endings or ("",), argument=", path" if endings else "")
    command = f"python3 {HOOK_FOLDER}/{folder}/hook.py"
    entry = {"matcher": "Edit|MultiEdit|Write", "hooks": [{"type": "command", "command": command}]}
    settings = json.dumps({"hooks": {"PostToolUse": [entry]}}, indent=2)
    files = {**script.files, "hook.py": hook, HOOK_SETTINGS: f"{settings}\n"}
    path = f"example{endings[0] if endings else '.txt'}"
    event = json.dumps({"tool_name": "Edit", "tool_input": {"file_path": path}})
    printed = printed_by([sys.executable, "-I", "hook.py", "--dry-run"], files, event)
    is_fired = list(map(words_of, (printed or "").splitlines())) == list(map(words_of, template.filled(lambda n: path)))
    result = "printed the command for the edited file and exited with 0" if is_fired else "did not print the command"
    check = Check(
        name="trial with an edit event", command="python3 hook.py --dry-run < event", is_passed=is_fired, result=result
    )
    return Built(files, [*script.checks, check], "hook", ".claude/settings.json", True, script.example)
