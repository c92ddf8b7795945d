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
    judge.read_ahead(links, parts)
    return _with_repeats(judge, links, judge.scopes(links, choices), parts)


def _with_repeats(judge: Judge, links: Sequence[Link], scopes: Sequence[Scope], parts: Parts) -> list[Scope]:
    """Each link is compared with the earlier parts of its activity, those of this batch included."""
    found = []
    for link, scope in zip(links, scopes, strict=True):
        found.append(judge.repeating(link, scope, parts[link.activity.key]))
        if link.task and not scope.whole:
            parts[link.activity.key][link] = found[-1]
    return found


def judge_stored(store: Store, judge: Judge, project: int, links: Sequence[tuple[int, Link]]) -> None:
    """For links that were stored without a judgement, each with its change, oldest first."""
    alone = [link for _, link in links]
    scopes = _with_repeats(judge, alone, judge.scopes(alone), defaultdict(dict))
    rows = [
        (change, link.task, link.activity.key, scope)
        for (change, link), scope in zip(links, scopes, strict=True)
    ]
    with store.transaction():
        store.scopes.add(rows)
