"""The network in MS Project's XML. A summary becomes two gates, one before its tasks and one after."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal
from xml.etree.ElementTree import Element

from engine.plans.fields import day_length, moment, number
from engine.plans.hours import ROUND_THE_CLOCK, WorkingHours
from engine.plans.markup import parse, words
from engine.plans.msproject import (
    ELAPSED_FORMATS,
    PERCENT_LAGS,
    RELATIONS,
    flag,
    hours_in,
    key_of,
    live_tasks,
)
from engine.plans.msproject_hours import Calendars
from engine.plans.network import ROUND_THE_CLOCK_KEY, Constraint, End, Link, Network, Node, Rules
from engine.plans.omissions import Omissions
from engine.plans.outline import leaves_under
from engine.refusal import Refusal

_TAGS = """StartDate MinutesPerDay HonorConstraints MultipleCriticalPaths Tasks Task UID ID Name IsNull Active
    ExternalTask Summary Milestone Manual OutlineLevel CalendarUID Start Finish ActualStart ActualFinish
    Resume Duration DurationFormat ActualDuration RemainingDuration PercentComplete ConstraintType
    ConstraintDate Deadline LevelingDelay PredecessorLink PredecessorUID CrossProject Type LinkLag
    LagFormat"""
_CONSTRAINTS: dict[str, tuple[End, Literal["on", "not_before", "not_after"]]] = {
    "2": ("start", "on"),
    "3": ("finish", "on"),
    "4": ("start", "not_before"),
    "5": ("start", "not_after"),
    "6": ("finish", "not_before"),
    "7": ("finish", "not_after"),
}


def msproject_network(data: bytes, encoding: str | None) -> Network:
    root, calendars = parse(data, set(_TAGS.split()), encoding), Calendars(data, encoding)
    tasks = live_tasks(root, Omissions())
    under = leaves_under([number(task.findtext("OutlineLevel")) or 0 for task in tasks])
    hours = {key: calendars.hours(key) for key in {"", *map(_calendar, tasks)}}
    hours[ROUND_THE_CLOCK_KEY] = ROUND_THE_CLOCK
    day, honours = (
        60 * day_length((number(root.findtext("MinutesPerDay")) or 0) / 60),
        flag(root, "HonorConstraints"),
    )
    nodes = [
        _gate(task, "start") if at in under or flag(task, "Summary") else _node(task, hours, day, honours)
        for at, task in enumerate(tasks)
    ]
    finish_of, links = {at: at for at in range(len(tasks))}, []
    for summary, leaves in under.items():
        finish_of[summary] = len(nodes)
        nodes.append(_gate(tasks[summary], "finish"))
        links += [Link(summary, leaf, "FS", 0, ROUND_THE_CLOCK_KEY) for leaf in leaves]
        links += [Link(leaf, finish_of[summary], "FF", 0, ROUND_THE_CLOCK_KEY) for leaf in leaves]
    position = {key_of(task): at for at, task in enumerate(tasks)}
    for at, task in enumerate(tasks):
        for link in task.iterfind("PredecessorLink"):
            if (before := position.get(words(link, "PredecessorUID"))) is None or flag(link, "CrossProject"):
                continue
            kind = RELATIONS.get(words(link, "Type"), "FS")
            first = min(
                under.get(before, [before]), key=lambda leaf: _when(tasks[leaf], "Start") or datetime.max
            )
            ends = first if kind[0] == "S" else finish_of[before], at if kind[1] == "S" else finish_of[at]
            is_elapsed = words(link, "LagFormat") in ELAPSED_FORMATS
            calendar = ROUND_THE_CLOCK_KEY if is_elapsed else words(task, "CalendarUID")
            links.append(Link(*ends, kind, _lag(link, tasks[before]), calendar if calendar in hours else ""))
    if not (
        start := _when(root, "StartDate")
        or min(filter(None, (_when(t, "Start") for t in tasks)), default=None)
    ):
        raise Refusal("forecast.no_dates")
    rules = Rules("actual_dates", True, flag(root, "MultipleCriticalPaths"), milestones_wait=False)
    levelled = any(number(task.findtext("LevelingDelay")) for task in tasks)
    return Network(tuple(nodes), tuple(links), hours, start, rules=rules, levelled=levelled)


def _when(element: Element, tag: str) -> datetime | None:
    return None if (text := element.findtext(tag)) == "NA" else moment(text)


def _minutes(task: Element, tag: str) -> int | None:
    return None if (hours := hours_in(task.findtext(tag))) is None else round(60 * hours)


def _calendar(task: Element) -> str:
    return (
        ROUND_THE_CLOCK_KEY
        if words(task, "DurationFormat") in ELAPSED_FORMATS
        else words(task, "CalendarUID")
    )


def _lag(link: Element, before: Element) -> int:
    lag = number(link.findtext("LinkLag")) or 0
    is_percent = words(link, "LagFormat") in PERCENT_LAGS
    return round((_minutes(before, "Duration") or 0) * lag / 100 if is_percent else lag / 10)


def _constraints(task: Element, honours: bool) -> Iterator[Constraint]:
    """Where constraints are honoured, "must start on" overrules the links."""
    if (found := _CONSTRAINTS.get(words(task, "ConstraintType"))) and (when := _when(task, "ConstraintDate")):
        yield Constraint(found[0], "mandatory" if honours and found[1] == "on" else found[1], when)
    if deadline := _when(task, "Deadline"):
        yield Constraint("finish", "not_after", deadline)


def _gate(summary: Element, end: End) -> Node:
    constraints = tuple(each for each in _constraints(summary, False) if each.end == end)
    return Node(f"\0{end} {key_of(summary)}", ROUND_THE_CLOCK_KEY, "gate", constraints=constraints)


def _node(task: Element, hours: dict[str, WorkingHours], day: float, honours: bool) -> Node:
    calendar, percent = _calendar(task), number(task.findtext("PercentComplete")) or 0
    start, finish, whole = _when(task, "Start"), _when(task, "Finish"), _minutes(task, "Duration") or 0
    began = _when(task, "ActualStart") or (start if percent else None)
    ended = _when(task, "ActualFinish") or (finish if percent >= 100 else None)
    left = _minutes(task, "RemainingDuration") if began else whole
    left = 0 if ended else round(whole * (1 - percent / 100)) if left is None else left
    resumes = None
    if began and not ended:
        worked = hours[calendar].after(began, timedelta(minutes=max(whole - left, 0)))
        resumes = max(worked, _when(task, "Resume") or worked)
    return Node(
        key=key_of(task),
        calendar=calendar,
        kind="task" if whole else "finish_milestone",
        minutes=left,
        day=1440 if calendar == ROUND_THE_CLOCK_KEY else day,
        actual_start=began or ended,
        actual_finish=ended,
        # A task that is scheduled by hand stays where it is, but later work still has to wait for it.
        not_before=resumes or (start if flag(task, "Manual") else None),
        constraints=tuple(_constraints(task, honours)),
        as_late_as_possible=words(task, "ConstraintType") == "1",
        stated_start=start,
        stated_finish=finish,
    )
