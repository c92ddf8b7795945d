"""Reads a schedule's file again, for its network."""

from datetime import datetime, time, timedelta

from engine.plans import p6_xml, xer
from engine.plans.hours import STANDARD
from engine.plans.model import Activity, ReadOptions, Schedule
from engine.plans.mpp import convert_to_xml
from engine.plans.msproject_network import msproject_network
from engine.plans.network import Link, Network, Node, NodeKind, Rules
from engine.plans.p6_network import network_from
from engine.plans.reading import SentFile, unzipped
from engine.plans.sheets.raw_tables import raw_tables
from engine.refusal import Refusal

_DAY = 480  # minutes
_KINDS: dict[str, NodeKind] = {"task": "task", "milestone": "finish_milestone", "level_of_effort": "span"}


def read_network(data: bytes, name: str, options: ReadOptions, schedule: Schedule) -> Network:
    """`schedule` is what was read from the same file."""
    if schedule.format == "sheet":
        return _of_sheet(schedule)
    content = unzipped(data, name, options)[0]
    if schedule.format == "mpp":
        return msproject_network(convert_to_xml(content), "utf-8")
    if schedule.format == "msproject_xml":
        return msproject_network(content, options.encoding)
    if schedule.format == "p6_xml":
        return network_from(*p6_xml.tables_of(content, options), options.project)
    tables = raw_tables(SentFile(data, name, options).sheets(), options) or xer.tables_of(content, options)
    return network_from(tables, *xer.calendars_of(tables), options.project)


def _of_sheet(schedule: Schedule) -> Network:
    """A sheet has no calendars or constraints, so work without a predecessor stays where it is."""
    position = {activity.key: at for at, activity in enumerate(schedule.activities)}
    links = tuple(
        Link(position[link.predecessor], at, link.kind, round(_DAY * link.lag_days), "")
        for at, activity in enumerate(schedule.activities)
        for link in activity.predecessors
    )
    if not (first := min(filter(None, (each.start for each in schedule.activities)), default=None)):
        raise Refusal("forecast.no_dates")
    rules = Rules("actual_dates", lag_from_actual_start=True, milestones_wait=False)
    nodes = tuple(map(_node, schedule.activities))
    return Network(nodes, links, {"": STANDARD}, datetime.combine(first, time()), rules=rules)


def _node(activity: Activity) -> Node:
    start = STANDARD.opens(activity.start) if activity.start else None
    finish = STANDARD.closes(activity.finish) if activity.finish else None
    dated = STANDARD.between(start, finish) // timedelta(minutes=1) if start and finish else 0
    # Its dates hold what a duration does not say: elapsed days, holidays and a longer week.
    whole = dated or round(_DAY * (activity.duration_days or 0))
    is_done, has_begun = activity.status == "complete", activity.status in ("in_progress", "complete")
    left = round(whole * (1 - (activity.percent or 0) / 100))
    left = left if activity.remaining_days is None else round(_DAY * activity.remaining_days)
    resumes = start and STANDARD.after(start, timedelta(minutes=max(dated - left, 0)))
    return Node(
        key=activity.key,
        calendar="",
        kind=_KINDS[activity.kind],
        minutes=0 if is_done or activity.kind != "task" else max(left if has_begun else whole, 0),
        actual_start=start or finish if has_begun else None,
        actual_finish=finish or start if is_done else None,
        not_before=resumes if has_begun else None if activity.predecessors else start,
        stated_start=start,
        stated_finish=finish,
    )
