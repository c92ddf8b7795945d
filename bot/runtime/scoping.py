"""Has links judged as whole or part, in the light of what their project has stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from engine.plans.model import Activity
from engine.progress.judge import Judge, Link
from engine.progress.model import WHOLE, Scope
from storage.store import Store
from storage.tasks import Task

Parts = defaultdict[str, dict[Link, Scope]]  # by the activity's key


def link_of(task: Task, activity: Activity) -> Link:
    return Link(activity, task.text, task.context, task.percent, task.id)


def _parts(store: Store, project: int, activities: Mapping[str, Activity]) -> Parts:
    tasks = store.tasks.linked_to(project, activities)
    numbers = [task.id for task in tasks]
    judged, shares = store.scopes.judged(project, numbers), store.scopes.shares(project, numbers)
    parts: Parts = defaultdict(dict)
    for task in tasks:
        for key, scope in judged[task.id].items():
            whole = shares[task.id][key] == WHOLE if key in shares[task.id] else scope.whole
            if not whole and key in activities and task.decision and key in task.decision.keys:
                parts[key][link_of(task, activities[key])] = scope
    return parts


def judged(store: Store, judge: Judge, project: int, links: Sequence[Link]) -> list[Scope]:
    activities = {link.activity.key: link.activity for link in links}
    twins = {twin.key: twin for activity in activities.values() for twin in judge.twins.of(activity)}
    choices = [
        (Link(twins[key], text, context), share)
        for key, text, context, share in store.scopes.choices(project, twins)
    ]
    parts = _parts(store, project, activities)
    return [
        judge.repeating(link, scope, parts[link.activity.key])
        for link, scope in zip(links, judge.scopes(links, choices), strict=True)
    ]


def judge_stored(store: Store, judge: Judge, project: int, links: Sequence[tuple[int, Link]]) -> None:
    """For links that were stored without a judgement, each with its change, oldest first."""
    parts: Parts = defaultdict(dict)
    rows = []
    for (change, link), scope in zip(links, judge.scopes([link for _, link in links]), strict=True):
        key = link.activity.key
        scope = judge.repeating(link, scope, parts[key])
        rows.append((change, link.task, key, scope))
        if not scope.whole:
            parts[key][link] = scope
    store.scopes.add(rows)
