"""The decision points of a process: steps that some runs are shown to go without."""

from procmine_dagster.advice import english
from procmine_dagster.advice.model import DecisionPoint, StepProfile
from procmine_dagster.advice.rows import rows_matching
from procmine_dagster.advice.steps import Reading, Step
from procmine_dagster.wording import counted

MAX_DECISION_POINTS = 3
FORK_SHARE = 0.15  # of the runs, on each branch: less is an exception, which is not modelled


def runs_without(step: Step, reading: Reading) -> int:
    """The runs that the rows show to lack a step.

    A tracker may merge an app's windows into one row, under the first one's title. Where another step's summary tells
    of this one, that is known to happen, and a missing row then proves nothing about a step in the same app.
    """
    missing = reading.evidence.runs - step.runs_seen
    if not missing or not (said := reading.statements[step.no]):
        return missing
    seen = {row.run_no for row in reading.rows_of(step)}
    others = [row for rows in reading.evidence.rows_by_step.values() for row in rows if row.run_no not in seen]
    hidden = rows_matching(others, "|".join(one.pattern for one in said))
    same_app = {other.no for other in reading.steps if other.app == step.app}
    if any(row.step_no in same_app for row in hidden):
        return 0
    return max(missing - len({row.run_no for row in hidden}), 0)


def decision_points(reading: Reading, steps: list[StepProfile]) -> list[DecisionPoint]:
    """The most even forks first. A control is never offered as a choice."""
    runs = reading.evidence.runs
    forks: list[tuple[int, DecisionPoint]] = []
    for step, worded in zip(reading.steps, steps, strict=True):
        without = worded.runs_without
        if (smaller := min(without, runs - without)) >= max(2, FORK_SHARE * runs):
            yes = f"Yes: step {step.no} ({runs - without} of {runs} runs)"
            branches = [yes, f"No sign of it in {counted(without, 'run')}"]
            question = f"Need to {english.lower_first(worded.action)}?"
            forks.append((smaller, DecisionPoint(question=question, branches=branches)))
    return [point for _, point in sorted(forks, key=lambda fork: -fork[0])[:MAX_DECISION_POINTS]]
