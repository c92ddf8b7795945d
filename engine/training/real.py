"""Reads real schedules, and links in real wording, from files that the project does not contain."""

import csv
from collections.abc import Iterable
from pathlib import Path

from engine.plans.model import ReadOptions, Schedule
from engine.plans.reading import read_plan
from engine.refusal import Refusal
from engine.training.outlines import Case, Detail, Job

_SCHEDULE = ".schedule.csv"


def _schedule(path: Path) -> Schedule:
    plan = read_plan(path.read_bytes(), path.name, ReadOptions(expect="schedule"))
    if not isinstance(plan, Schedule):
        raise Refusal("command.not_a_schedule", path=path)
    return plan


def mined(paths: Iterable[Path]) -> list[Detail]:
    found = [(path.stem, _schedule(path).activities) for path in paths]
    return [Detail(project, activities, [()] * len(activities)) for project, activities in found]


def linked(folder: Path) -> list[Job]:
    """Each `NAME.csv` of `task,activity_ids` beside its `NAME.schedule.csv`. A subfolder is one project."""
    jobs = []
    for path in sorted(folder.rglob(f"*{_SCHEDULE}")):
        name, activities = path.name.removesuffix(_SCHEDULE), _schedule(path).activities
        row_of = {activity.id: row for row, activity in enumerate(activities)}
        with path.with_name(f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            cases = [
                Case(
                    line["task"], frozenset(row_of[each] for each in line["activity_ids"].split("|") if each)
                )
                for line in csv.DictReader(file)
            ]
        jobs.append(Job(name if path.parent == folder else path.parent.name, activities, cases))
    return jobs
