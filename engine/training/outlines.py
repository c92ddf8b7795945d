"""Turns a detailed schedule into links: each activity under the summary that its planner chose."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.language.text import normalise
from engine.matching.outline import Described, describe
from engine.plans.model import Activity

_OVERLAP = 0.85  # a summary is shorter than its activities end to end
_MOST_IN_SUMMARY = 60
Path = tuple[str, ...]


@dataclass(frozen=True)
class Case:
    text: str
    right: frozenset[int]  # rows of the activities; none if the schedule does not cover it


@dataclass(frozen=True)
class Job:
    """A master schedule, and tasks whose activities are known."""

    project: str
    activities: Sequence[Activity]
    cases: Sequence[Case]


@dataclass(frozen=True)
class Detail:
    """A detailed schedule, with what the field would write of each activity."""

    project: str
    activities: Sequence[Activity]
    wordings: Sequence[Sequence[str]]


def _summaries(activities: Sequence[Activity], share: float, rng: Random) -> set[Path]:
    """`share` of the lowest summaries, and a few of those above them."""
    sizes: defaultdict[Path, int] = defaultdict(int)
    for activity in activities:
        for depth in range(len(activity.wbs)):
            sizes[activity.wbs[: depth + 1]] += 1
    parents = {path[:-1] for path in sizes}
    return {
        path
        for path, size in sizes.items()
        if size <= _MOST_IN_SUMMARY and rng.random() < share * (0.12 if path in parents else 1)
    }


def _summary(path: Path, members: Sequence[Activity]) -> Activity:
    starts, finishes = [a.start for a in members if a.start], [a.finish for a in members if a.finish]
    days = [activity.duration_days or 0 for activity in members]
    summary = Activity(members[0].key, members[0].id, path[-1], path[:-1])
    if starts and finishes:
        return replace(summary, start=min(starts), finish=max(finishes))
    return replace(summary, duration_days=max(*days, sum(days) ** _OVERLAP))


def _placed(text: str, row: int, alike: Sequence[int], activities: Sequence[Activity]) -> str:
    """With the headings that tell this copy of the work from the others."""
    shared = set.intersection(*(set(activities[other].wbs) for other in alike))
    telling = [heading for heading in activities[row].wbs if heading not in shared]
    return f"{', '.join(telling[:2])}: {text}" if telling else text


def _tasks(detail: Detail, row: int, described: Described, is_rolled_up: bool) -> list[str]:
    is_task = is_rolled_up and described.stage == "work" and normalise(detail.activities[row].name)
    return [*detail.wordings[row], *([detail.activities[row].name] if is_task else [])]


def rolled_up(detail: Detail, share: float, rng: Random) -> Job:
    """The master schedule in which `share` of the summaries stand for their activities, which are tasks."""
    chosen = _summaries(detail.activities, share, rng)
    groups: defaultdict[Path | int, list[int]] = defaultdict(list)
    for row, activity in enumerate(detail.activities):
        paths = (activity.wbs[: depth + 1] for depth in range(len(activity.wbs)))
        groups[next((path for path in paths if path in chosen), row)].append(row)
    described, gazetteer = describe(detail.activities)
    activities, master_of = list[Activity](), dict[int, int]()
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for group, rows in groups.items():
        master_of |= dict.fromkeys(rows, len(activities))
        members = [detail.activities[row] for row in rows]
        activities.append(members[0] if isinstance(group, int) else _summary(group, members))
        for row in rows:
            for text in _tasks(detail, row, described[row], not isinstance(group, int)):
                alike[text].append(row)
    for row, activity in enumerate(detail.activities):  # a task's twin may have stayed an activity
        if row in groups and activity.name in alike:
            alike[activity.name].append(row)
    cases: defaultdict[str, set[int]] = defaultdict(set)
    for text, rows in alike.items():
        is_placed = len(rows) > 1 and rng.random() < 0.8
        for row in rows:
            said = _placed(text, row, rows, detail.activities) if is_placed else text
            where = [heading for heading in detail.activities[row].wbs if not gazetteer.locate(heading).work]
            if said == text and len(rows) == 1 and where and rng.random() < 0.6:
                said = f"{', '.join(where[-2:])}: {text}"
            cases[said].add(master_of[row])
    return Job(detail.project, activities, [Case(text, frozenset(right)) for text, right in cases.items()])
