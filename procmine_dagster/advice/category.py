"""Choose one of the seven categories, and the step that the process exists for.

Each category collects points for the traits that define it. Most traits are structural (what starts a run, where the
time goes, how often it runs), so that an unknown app or language costs a few points and not the answer.
"""

from procmine_dagster.advice.model import Category
from procmine_dagster.advice.reading import (
    CREATIVE_ACTS,
    GLANCE_SHARE,
    MESSAGES,
    READING_ACTS,
    WRITING_ACTS,
    Reading,
    Step,
)

JUDGMENT_CATEGORIES = ("Content Generation", "Research & Synthesis")


def categorise(reading: Reading) -> Category:
    points = scores(reading)
    return max(points, key=lambda category: points[category])


def scores(reading: Reading) -> dict[Category, float]:
    """Points for each category. A tie goes to the earlier one."""
    path, steps = reading.path, reading.steps
    first, last = path[0], path[-1]
    is_regular = reading.runs_per_day < 1.5 and reading.evidence.median_minutes >= 5
    is_a_glance = is_regular and (first.share < GLANCE_SHARE or not first.label or first.has_cue("queue"))
    is_prompted = first.is_alarm or (first.surface in MESSAGES and not is_a_glance)
    is_scheduled = is_regular and not is_prompted
    reports_back = first.act == "reply" or any(step.act in ("reply", "send") for step in path[1:])
    tells_of_trouble = any(step.has_cue("alert") for step in path)

    writes = [step for step in steps if step.act in WRITING_ACTS and step.surface not in MESSAGES]
    written = sum(step.share * (0.7 if step.is_inferred else 1) for step in writes)
    in_systems = [step for step in writes if step.is_on_path and step.surface == "system"]
    in_sheets = sum(step.share for step in writes if step.surface == "sheet")
    loads_a_file = any(step.shows("transfer") for step in in_systems)
    is_shuttle = loads_a_file or (not is_prompted and any(step.shows("collect") for step in path[:-1]))
    is_shuttle = is_shuttle and not any(step.surface == "pdf" for step in path)
    moved = 1 + 2.5 * written + 0.5 * bool(in_systems) + 0.5 * (not is_scheduled and written > 0.2)
    created = reading.share(*CREATIVE_ACTS)
    surveyed = sum(
        step.share for step in steps if step.act in READING_ACTS and step.surface in ("web", "system", "pdf")
    )

    return {
        "Data Entry": moved - 0.1 * is_shuttle,
        "Data Shuttle": is_shuttle * (moved + 1.0 * loads_a_file),
        "Reporting Ritual": is_scheduled
        * (
            1.5
            + 2 * in_sheets
            + 0.75 * (in_sheets > created > 0)  # figures worked out, then presented
            + 1.0 * any(step.has_cue("report") for step in path)
            + 0.75 * any(step.surface == "dashboard" for step in path)
            + 1.0 * (last.act == "send")
            + 0.5 * (reading.evidence.cadence == "monthly")
            + 1.5 * (reading.evidence.cadence == "daily" and created > 0)  # nobody writes from scratch every day
            - 1.25 * loads_a_file
        ),
        "Review Pipeline": 4 * reading.share("check", "decide")
        + 1.0 * any(step.act == "check" for step in path) * (written < 0.2)
        + 2.0 * any(step.act == "decide" for step in path)
        + 1.25 * any("check" in step.title_acts or "decide" in step.title_acts for step in path)
        + 0.75 * any(step.has_cue("queue") for step in path),
        "Alert Response": is_prompted
        * (
            0.5
            + 1.5 * reports_back
            + 1.25 * tells_of_trouble
            + 2.0 * first.is_alarm
            + 1.5 * (written < 0.15 and created < 0.3 and reports_back)
            - 0.75 * (written >= 0.3)
            - 2.0 * (created >= 0.4)
        ),
        "Content Generation": (created >= 0.25) * (2.5 + 4 * created),
        "Research & Synthesis": (created >= 0.15 or reading.share("research") >= 0.3)
        * (
            1.5
            + 4 * surveyed
            + 2.0 * any(step.shows("summarise") and step.surface != "slides" for step in steps)
            + 1.25 * any(step.shows("research") or step.surface == "web" for step in steps)
        ),
    }


def main_step(reading: Reading, category: Category) -> Step:
    wanted = {
        "Review Pipeline": ("decide", "check"),
        "Alert Response": ("reply", "send"),
        "Content Generation": CREATIVE_ACTS,
        "Research & Synthesis": CREATIVE_ACTS,
    }.get(category, WRITING_ACTS)
    fitting = [step for step in reading.path if step.act in wanted]
    fitting = fitting or [step for step in reading.steps if step.act in wanted]
    fitting = fitting or [step for step in reading.path if step.act not in (*READING_ACTS, "use")] or reading.path

    def rank(step: Step) -> float:
        is_record = step.surface == "system" and category in ("Data Entry", "Data Shuttle")
        is_aside = step.surface in MESSAGES and category != "Alert Response"
        is_report = step.surface == "sheet" and category == "Reporting Ritual"
        return step.share + 0.5 * (is_record or is_report or step.act == "decide") - 0.2 * step.is_inferred - is_aside

    return max(fitting, key=rank)
