"""How one version of a schedule differs from the one before."""

from collections import defaultdict, deque
from dataclasses import dataclass, replace

from engine.plans.model import Activity, Schedule


@dataclass(frozen=True, slots=True)
class Update:
    added: tuple[Activity, ...]
    renamed: tuple[tuple[Activity, Activity], ...]
    removed: tuple[Activity, ...]
    other_project: bool
    older: bool


def with_keys_of(old: Schedule, new: Schedule) -> Schedule:
    """A sheet's keys may be made of its WBS. An activity that only gains headings keeps its key."""
    if not old.format == new.format == "sheet":
        return new
    known, present = ({activity.key for activity in each.activities} for each in (old, new))

    def place(activity: Activity) -> tuple[str, ...]:
        return tuple(heading for heading in activity.wbs if not heading.isdigit())

    free = defaultdict[tuple[str, tuple[str, ...]], deque[str]](deque)
    for activity in old.activities:
        if activity.key not in present:
            free[activity.name, place(activity)].append(activity.key)
    keys = {}
    for activity in new.activities:
        is_made_up = activity.key not in known and activity.key != activity.id
        if is_made_up and (earlier := free[activity.name, place(activity)] or free[activity.name, ()]):
            keys[activity.key] = earlier.popleft()

    def rekeyed(activity: Activity) -> Activity:
        links = (
            replace(e, predecessor=keys.get(e.predecessor, e.predecessor)) for e in activity.predecessors
        )
        return replace(activity, key=keys.get(activity.key, activity.key), predecessors=tuple(links))

    return replace(new, activities=tuple(map(rekeyed, new.activities))) if keys else new


def compare(old: Schedule, new: Schedule) -> Update:
    before, after = ({activity.key: activity for activity in each.activities} for each in (old, new))
    kept = [(before[key], after[key]) for key in after if key in before]
    renamed = tuple(
        (was, now) for was, now in kept if was.name.casefold().split() != now.name.casefold().split()
    )
    # Ids alone prove nothing: most P6 projects count up from A1000, and every MS Project file from 1.
    same = len(kept) - len(renamed)
    return Update(
        added=tuple(activity for key, activity in after.items() if key not in before),
        renamed=renamed,
        removed=tuple(activity for key, activity in before.items() if key not in after),
        other_project=2 * same < len(before),
        older=bool(old.data_date and new.data_date and new.data_date < old.data_date),
    )
