"""The work that drives a date, and which of it has moved that date."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

from engine.forecast.projection import Projection
from engine.language import vocabulary
from engine.plans.model import Activity, Schedule

_SPANS_THE_JOB, _LONG = 0.9, 0.25  # of the working time that is left


def _is_overhead(projection: Projection, at: int) -> bool:
    """Supervision and site offices last as long as the job does. They do not decide how long that is."""
    node, dates = projection.nodes[at], projection.dates
    activity, clock = projection.basis.activities.get(node.key), projection.basis.scheduler.clock(node)
    if not activity or not node.minutes:
        return False
    left = clock.worked(dates.finish) - clock.worked(projection.basis.now)
    is_named = node.minutes >= _LONG * left and vocabulary.has(activity.name, "overhead")
    return is_named or (node.minutes >= _SPANS_THE_JOB * left and (activity.duration_days or 0) >= 120)


def chain_to(projection: Projection, key: str | None = None) -> list[Activity]:
    """In the order of the work, up to that activity or to the finish. It may open with finished work."""
    nodes, dates, basis = projection.nodes, projection.dates, projection.basis
    before: dict[int, list[int]] = {}

    def latest(among: list[int]) -> int | None:
        ordered = sorted(
            among, key=lambda at: (-dates.finishes[at], not dates.drivers[at], dates.floats[at] or 0)
        )
        return next((at for at in ordered if not _is_overhead(projection, at)), None)

    def is_live(at: int) -> bool:
        """Finished work counts where it was reported since the update, or passes on what still drives."""
        return not nodes[at].actual_finish or bool(nodes[at].as_of) or dates.finishes[at] > basis.now

    unfinished = [at for at in basis.position.values() if dates.floats[at] is not None]
    at, found = basis.position[key] if key else latest(unfinished), []
    while at is not None:
        node = nodes[at]
        if node.key in basis.activities and (not node.actual_finish or node.as_of):
            found.append(basis.activities[node.key])
        driving = list(filter(is_live, dates.drivers[at]))
        if driving and latest(driving) is None:  # Only overheads drive it, so the next latest work stands in.
            for link in () if before else basis.network.links:
                before.setdefault(link.after, []).append(link.before)
            others = (each for first in (at, *driving) for each in before.get(first, ()))
            driving = [each for each in others if dates.floats[each] is not None]
        at = latest(driving)
    return found[::-1]


def causes(projection: Projection, was: Projection) -> list[tuple[Activity, float]]:
    """The reported work on either driving chain, with the working days by which it finishes later."""
    told = projection.scenario.progress.keys() | projection.scenario.holds.keys()
    on_chain = {each.key: each for each in (*chain_to(projection), *chain_to(was)) if each.key in told}
    return [(each, slip) for key, each in on_chain.items() if (slip := projection.slip_of(key))]


def causes_since(projection: Projection, earlier: Schedule) -> list[tuple[Activity, int | None]]:
    """Where along the chain the working days were lost or gained since then. None for work that is new."""
    then, schedule = {each.key: each.finish for each in earlier.activities}, projection.basis.schedule
    chain = [each for each in chain_to(projection) if each.kind == "task"]
    slips = {
        each.key: schedule.calendar_of(each).days_between(was, each.finish)
        for each in chain
        if (was := then.get(each.key)) and each.finish
    }
    # Only what reaches the end of the chain counts. The rest was float, or was made up.
    sign = -1 if slips and list(slips.values())[-1] < 0 else 1
    reaching = dict(
        zip(reversed(slips), accumulate((sign * n for n in reversed(slips.values())), min), strict=True)
    )
    found, carried = list[tuple[Activity, int | None]](), 0
    for activity in chain:
        if activity.key not in then:
            found.append((activity, None))
        elif (step := reaching.get(activity.key, 0) - carried) > 1:
            found.append((activity, sign * step))
            carried += step
    return found


def room_of(projection: Projection, key: str) -> int:
    """The working days that it can slip before the finish moves. Its float may be against a deadline."""
    basis, at = projection.basis, projection.basis.position[key]
    node, dates = projection.nodes[at], projection.dates
    clock = basis.scheduler.clock(node)
    most = int((clock.worked(dates.finish) - clock.worked(dates.finishes[at])) / node.day)

    def delays(days: int) -> bool:
        return Projection(basis, replace(projection.scenario, slips={key: days})).finish > projection.finish

    return bisect_left(range(1, most + 1), True, key=delays)
