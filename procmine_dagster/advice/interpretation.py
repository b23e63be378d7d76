"""Turn a process's rows into steps, each with its screen's name, what its summaries say and what is done there."""

from dataclasses import replace

from procmine_dagster.advice import acts, lexicon, step_names
from procmine_dagster.advice.model import Evidence
from procmine_dagster.advice.phrases import read_summaries
from procmine_dagster.advice.rows import sampled_runs
from procmine_dagster.advice.steps import (
    LONG_STEP_MINUTES,
    WRITING_ACTS,
    Reading,
    Step,
)

SAMPLED_RUNS = 16
SAMPLED_ROWS_PER_RUN = 2
SAMPLED_STEPS = 24


def interpret(evidence: Evidence, shared_segments: frozenset[str], is_foreign: bool) -> Reading:
    spreads = _spreads(evidence)
    table = evidence.steps.to_dict("records")
    total = sum(row["time_min"] for row in table)
    steps: list[Step] = []
    for row in table:
        is_first = not any(step.is_on_path for step in steps)
        sample = sampled_runs(evidence.rows_by_step[row["step_no"]], SAMPLED_RUNS, SAMPLED_ROWS_PER_RUN)
        runs = sample if len(steps) < SAMPLED_STEPS else []
        titles = [[one.title for one in run] for run in sample]
        said = read_summaries([found for run in runs if (found := [one.summary for one in run if one.summary])])
        has_words = any(map(step_names.name_words, step_names.segments(row["screen"], row["app"])))
        mail_act, screen = step_names.split_mail_prefix(
            row["screen"] if has_words else step_names.steady_title(titles) or row["screen"]
        )
        screen = step_names.constant_part(screen, titles)
        is_a_query = row["function_group"] == "Search"  # its title is what was typed, not the name of a screen
        label = "" if is_a_query else step_names.label(screen, row["app"], shared_segments)
        surface = _surface(row["app"], row["function_group"], label, "…" in row["screen"], steps)
        steps.append(
            Step(
                no=int(row["step_no"]),
                app=row["app"],
                group=row["function_group"],
                surface=surface,
                label=label,
                is_on_path=bool(row["is_on_path"]),
                minutes=row["time_min"],
                share=row["time_min"] / total if total else 1 / len(evidence.steps),
                runs_seen=int(row["runs_seen"]),
                visits=int(row["visits"]),
                revisits=int(row["revisits"]),
                act="",
                is_inferred=False,
                title_acts=acts.acts_in_title(label, surface, mail_act, is_first, row["time_min"]),
                said=said,
                record=step_names.record_kind(screen, row["app"]),
                has_reference="…" in row["screen"],
                spread=spreads.get(row["step_no"], 1),
            )
        )
    steps = [_without_spill(step, steps) for step in steps]
    stated = [replace(step, act=acts.stated_act(step, steps)) for step in steps]
    steps = [
        step if step.act else replace(step, act=acts.inferred_act(step, stated), is_inferred=True) for step in stated
    ]
    run_count, day_count = evidence.run_and_day_counts
    hints = set(evidence.rows["hint"].dropna().unique()) - {""}
    return Reading(evidence, steps, run_count / max(1, day_count), len(hints), is_foreign)


def _surface(app: str, group: str, label: str, has_reference: bool, earlier: list[Step]) -> str:
    is_a_form = any(lexicon.title_act(word) in WRITING_ACTS for word in lexicon.folded_words(label)[:1])
    is_one_item = has_reference or not label  # not a list or a report
    holds_the_request = (not earlier or earlier[0].app == app or group == "Support") and is_one_item and not is_a_form
    surface = lexicon.surface_of_file(step_names.file_name(label)) or lexicon.surface_of_app(
        app, group, holds_the_request
    )
    is_a_result = surface == "system" and group == "Other" and earlier and earlier[-1].group == "Search"
    return "web" if is_a_result and not is_a_form else surface


def _spreads(evidence: Evidence) -> dict[int, float]:
    """Only for long steps: a short one varies by a multiple for no reason at all."""
    steps, rows = evidence.steps, evidence.rows
    spreads = {}
    for no, minutes, runs in zip(steps["step_no"].tolist(), steps["time_min"], steps["runs_seen"], strict=True):
        if minutes < LONG_STEP_MINUTES or runs < 5:
            continue
        lower, upper = rows[rows["step_no"] == no].groupby("case_id")["seconds"].sum().quantile([0.25, 0.75])
        spreads[no] = upper / lower if lower > 0 else 1
    return spreads


def _without_spill(step: Step, steps: list[Step]) -> Step:
    """A captured row can run on into the next screen. What a much longer step says as often belongs to that step."""
    longer = [phrase for other in steps if other.share > 3 * step.share for phrase in other.said.phrases if phrase.noun]
    own = tuple(
        phrase
        for phrase in step.said.phrases
        if not any((p.verb, p.noun) == (phrase.verb, phrase.noun) and p.share >= phrase.share for p in longer)
    )
    return replace(step, said=replace(step.said, phrases=own))
