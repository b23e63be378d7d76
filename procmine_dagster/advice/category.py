"""Choose one of the seven categories, and the step that the process exists for.

Each category collects points for the traits that define it. Most traits are structural (what starts a run, where the
time goes, how often it runs), so that an unknown app or language costs a few points and not the answer.
"""

from procmine_dagster.advice.model import Category
from procmine_dagster.advice.reading import CREATIVE_ACTS, MESSAGES, READING_ACTS, WRITING_ACTS, Reading, Step

JUDGMENT_CATEGORIES = ("Content Generation", "Research & Synthesis")


def categorise(reading: Reading) -> Category:
    points = scores(reading)
    return max(points, key=lambda category: points[category])


def scores(reading: Reading) -> dict[Category, float]:
    """Points for each category. A tie goes to the earlier one."""
    path, steps = reading.path, reading.steps
    first, last = path[0], path[-1]
    is_prompted = first.surface in MESSAGES
    reports_back = is_prompted and any(step.act in ("reply", "send") or step.app == first.app for step in steps[1:])
    reports_back = reports_back or (is_prompted and first.act == "reply")
    is_scheduled = reading.runs_per_day < 1.5 and not is_prompted and reading.evidence.median_minutes >= 8
    is_alarm = is_prompted and (first.has_cue("alert") or "?" in first.label)

    def weight(step: Step) -> float:
        return step.share * (0.7 if step.is_inferred else 1)

    written = sum(weight(step) for step in steps if step.act in WRITING_ACTS and step.surface not in MESSAGES)
    in_systems = [step for step in path if step.act in WRITING_ACTS and step.surface == "system"]
    in_sheets = sum(step.share for step in steps if step.surface == "sheet" and step.act not in READING_ACTS)
    judged = sum(step.share for step in steps if step.shows("check", "decide") and step.act in ("check", "decide"))
    created = reading.share(*CREATIVE_ACTS)
    gathered = [step for step in steps if step.act in READING_ACTS and step.surface not in MESSAGES]
    surveyed = sum(step.share for step in gathered if step.surface in ("web", "system", "pdf"))
    loads_a_file = any(step.shows("transfer") for step in in_systems)
    is_shuttle = (any(step.shows("collect") for step in path[:-1]) and not is_prompted) or loads_a_file
    moved = 1 + 2.5 * written + 0.5 * bool(in_systems) + 0.5 * (not is_scheduled and written > 0.2)
    is_shuttle_like = is_shuttle and not any(step.surface == "pdf" for step in path)
    return {
        "Data Entry": moved - 0.1 * is_shuttle_like,
        "Data Shuttle": (moved + 1.0 * loads_a_file) * is_shuttle_like,
        "Reporting Ritual": is_scheduled
        * (
            1.5
            + 2 * in_sheets
            + 1.0 * any(step.has_cue("report") for step in path)
            + 0.75 * any(step.surface == "dashboard" for step in path)
            + 1.0 * (last.act == "send")
            + 0.5 * (reading.evidence.cadence == "monthly")
            - 1.0 * loads_a_file
        ),
        "Review Pipeline": 4 * judged
        + 2.0 * any(step.act == "decide" for step in path)
        + 1.25 * any("check" in step.title_acts or "decide" in step.title_acts for step in path)
        + 0.75 * any(step.has_cue("queue") for step in path),
        "Alert Response": is_prompted
        * (
            0.75
            + 1.25 * reports_back
            + 1.75 * is_alarm
            + 1.5 * (written < 0.15) * (created < 0.3)
            - 0.5 * (written >= 0.3)
        ),
        "Content Generation": (created >= 0.25) * (2.5 + 4 * created),
        "Research & Synthesis": (created >= 0.15 or reading.share("research") >= 0.3)
        * (
            1.5
            + 4 * surveyed
            + 2.0 * any(step.shows("summarise") and step.surface != "slides" for step in steps)
            + 1.0 * any(step.shows("research") for step in steps)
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
    fitting = fitting or [step for step in reading.path if step.act not in READING_ACTS] or reading.path

    def rank(step: Step) -> float:
        is_record = step.surface == "system" and category in ("Data Entry", "Data Shuttle")
        is_report = step.surface == "sheet" and category == "Reporting Ritual"
        return step.share + 0.5 * (is_record or is_report or step.act == "decide") - 0.2 * step.is_inferred

    return max(fitting, key=rank)
