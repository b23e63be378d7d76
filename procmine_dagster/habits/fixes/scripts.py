"""Build a script or hook from a template, and prove it by a dry run that executes none of its commands.

Captured text enters a script only inside single quotes, and a dry run only prints it. As a second guard, proofs run in
an empty folder with an empty PATH.
"""

import ast
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from procmine_dagster.habits.fixes.model import Built, Check, NotBuiltError
from procmine_dagster.habits.model import Run, Template

_TIMEOUT_SECONDS = 20
_MIN_SHARE = 0.6

_SCRIPT = r"""#!/usr/bin/env bash
# Written by procmine from commands that were run again and again. Read it before you use it.
# With --dry-run first, it prints the commands and runs none. It stops at the first one that fails.
set -e

dry_run=false
if [ "${{1-}}" = --dry-run ]; then
    dry_run=true
    shift
fi
if [ "$#" -ne {count} ]; then
    echo "Usage: {usage}" >&2
    exit 2
fi

# An argument stays one word, whatever characters it holds.
quote() {{
    local escaped="'\\''"
    case $1 in
        '' | *[!A-Za-z0-9_./:@%+=,-]*) printf "'%s'" "${{1//\'/"$escaped"}}" ;;
        *) printf '%s' "$1" ;;
    esac
}}

step() {{
    if "$dry_run"; then
        printf '%s\n' "$1"
    else
        printf '+ %s\n' "$2" >&2
        eval "$1" || exit
    fi
}}

{steps}
"""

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


def build_script(name: str, template: Template, occurrence_count: int) -> Built:
    if template.run_count < max(2, _MIN_SHARE * occurrence_count):
        raise NotBuiltError(f"only {template.run_count} of its {occurrence_count} runs have the same shape")
    if any(re.match(r"(?:export|source|\.|alias|unset|conda activate)\s", line) for line in template.lines()[-1:]):
        raise NotBuiltError(
            "it ends by changing the shell it runs in, which a script cannot do; make it a shell function"
        )
    file = f"{name}.sh"
    text = script_text(file, template)
    with _scratch({file: text}) as folder:
        printed = [_run(folder, [_bash(), file, "--dry-run", *run.arguments]) for run in template.runs]
        # The steps are strings to the script, so their own syntax is checked on what the dry run printed.
        is_valid = all(_run(folder, [_bash(), "-n"], given) is not None for given in (text, printed[0] or ""))
    matches = sum(_reproduces(output, run) for output, run in zip(printed, template.runs, strict=True))
    checks = [
        Check(
            name="syntax check",
            command=f"bash -n {file}",
            is_passed=is_valid,
            result="valid" if is_valid else "not valid bash",
        ),
        Check(
            name="dry run",
            command=f"bash {file} --dry-run {_usage(template)}".strip(),
            is_passed=matches == len(template.runs),
            result=f"printed the observed commands for {matches} of {len(template.runs)} distinct sets of arguments "
            f"and ran none; {template.run_count} of {occurrence_count} observed runs have this shape",
        ),
    ]
    example = shlex.join([f"./{file}", "--dry-run", *template.runs[0].arguments])
    return Built({file: text}, checks, (example, (printed[0] or "").splitlines()))


def script_text(file: str, template: Template) -> str:
    steps = []
    for number, step in enumerate(template.steps, 1):
        words = (shlex.quote(part) if isinstance(part, str) else f'"$(quote "${{{part + 1}}}")"' for part in step)
        # Progress names the step without its arguments, since one of them may be a password.
        steps.append(f"step {''.join(words)} 'step {number} of {len(template.steps)}'")
    usage = f"{file} [--dry-run] {_usage(template)}".strip()
    return _SCRIPT.format(count=len(template.parameters), usage=usage, steps="\n".join(steps))


def build_hook(name: str, template: Template, occurrence_count: int) -> Built:
    """The hook passes the edited file's whole path, so that must be the only thing that changes in the command."""
    paths = [run.arguments[0] for run in template.runs if run.arguments]
    if len(template.parameters) > 1 or not all(Path(path).suffix for path in paths):
        raise NotBuiltError("more than the edited file changes in its command")
    script = build_script(name, template, occurrence_count)
    endings = tuple(sorted({Path(path).suffix for path in paths})) or ("",)
    hook = _HOOK.format(script=f"{name}.sh", endings=endings, argument=", path" if paths else "")
    command = f'python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/{name}/hook.py'
    entry = {"matcher": "Edit|MultiEdit|Write", "hooks": [{"type": "command", "command": command}]}
    files = {
        **script.files,
        "hook.py": hook,
        "settings.json": json.dumps({"hooks": {"PostToolUse": [entry]}}, indent=2) + "\n",
    }
    ast.parse(hook)
    event = json.dumps({"tool_name": "Edit", "tool_input": {"file_path": paths[0] if paths else "example.txt"}})
    with _scratch(files) as folder:
        (folder / "bash").symlink_to(_bash())
        printed = _run(folder, [sys.executable, "-I", "hook.py", "--dry-run"], event, path=str(folder))
    is_fired = _reproduces(printed, template.runs[0])
    result = "printed the observed command and exited with 0" if is_fired else "did not print the observed command"
    check = Check(
        name="trial with an edit event", command="python3 hook.py --dry-run < event", is_passed=is_fired, result=result
    )
    return Built(files, [*script.checks, check], script.example)


def _reproduces(printed: str | None, run: Run) -> bool:
    """Whether the shell would read the same words and operators in both, however they are quoted and spaced."""
    observed = "\n".join(run.commands).replace("\\\n", " ")
    try:
        return printed is not None and (printed.strip() == observed or _words(printed) == _words(observed))
    except ValueError:
        return False


def _words(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    return list(lexer)


def _usage(template: Template) -> str:
    return " ".join(f"<{name}>" for name in template.parameters)


def _bash() -> str:
    if found := shutil.which("bash"):
        return found
    raise NotBuiltError("this machine has no bash to prove it with")


@contextmanager
def _scratch(files: dict[str, str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        yield Path(folder)


def _run(folder: Path, command: Sequence[str], given: str = "", path: str = "/nonexistent") -> str | None:
    """What the command printed, or None if it failed."""
    try:
        done = subprocess.run(
            command, cwd=folder, env={"PATH": path}, input=given.encode(), capture_output=True, timeout=_TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else done.stdout.decode(errors="replace")
