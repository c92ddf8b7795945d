"""Times the forecast: as it grows, and beside MPXJ's scheduler where that and JPype are installed."""

import logging
import shutil
import statistics
import timeit
from collections.abc import Callable
from datetime import datetime
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from random import Random

from engine.forecast.scheduler import Scheduler
from engine.plans.hours import STANDARD
from engine.plans.model import ReadOptions, RelationKind, Schedule
from engine.plans.network import Link, Network, Node
from engine.plans.networks import read_network

_KINDS: tuple[RelationKind, ...] = ("FS", "FS", "SS", "FF")
_DEPTH = 100  # activities that follow each other


def _milliseconds(
    work: Callable[[], object], warming: int = 1, before: Callable[[], None] = lambda: None
) -> float:
    return 1000 * statistics.median(timeit.repeat(work, before, number=1, repeat=warming + 7)[warming:])


def _random_network(size: int) -> Network:
    """Each activity waits for two of the stage before it."""
    chance, width = Random(size), size // _DEPTH
    nodes = tuple(Node(str(at), "", minutes=chance.randrange(60, 4800)) for at in range(size))
    links = tuple(
        Link(
            at - at % width - chance.randint(1, width), at, chance.choice(_KINDS), chance.choice((0, 480)), ""
        )
        for at in range(width, size)
        for _ in range(2)
    )
    return Network(nodes, links, {"": STANDARD}, datetime(2026, 3, 2, 8))


def scaling() -> dict[str, float]:
    small, large = (_milliseconds(Scheduler(_random_network(size)).run) for size in (4_000, 40_000))
    return {"forecast_4000_ms": small, "forecast_40000_ms": large, "forecast_times_slower": large / small}


def beside_mpxj(path: Path, schedule: Schedule) -> dict[str, float]:
    """Each has read the file. Java is run first until it has compiled its code."""
    if schedule.format != "xer" or not (shutil.which("java") and find_spec("mpxj") and find_spec("jpype")):
        return {}
    ours = _milliseconds(Scheduler(read_network(path.read_bytes(), path.name, ReadOptions(), schedule)).run)
    import_module("mpxj")  # puts its jars on the path
    import_module("jpype").startJVM()
    projects = import_module("org.mpxj.reader").UniversalProjectReader().readAll(str(path))
    project = max(projects, key=lambda each: each.getTasks().size())
    durations = [(task, task.getDuration()) for task in project.getTasks()]

    def put_back() -> None:
        """MPXJ's own run empties some."""
        for task, duration in durations:
            task.setDuration(duration)

    cpm, start = import_module("org.mpxj.cpm"), project.getProjectProperties().getPlannedStart()
    try:
        theirs = _milliseconds(lambda: cpm.PrimaveraScheduler().schedule(project, start), 10, put_back)
    except cpm.CpmException as error:
        logging.getLogger(__name__).warning("MPXJ cannot schedule this file: %s", error)
        return {"forecast_ms": ours}
    return {"forecast_ms": ours, "mpxj_forecast_ms": theirs, "share_of_mpxj": ours / theirs}
