"""How one version of a schedule differs from the one before."""

from dataclasses import dataclass

from engine.plans.model import Activity, Schedule


@dataclass(frozen=True, slots=True)
class Update:
    added: tuple[Activity, ...]
    renamed: tuple[tuple[Activity, Activity], ...]
    removed: tuple[Activity, ...]
    other_project: bool
    older: bool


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
