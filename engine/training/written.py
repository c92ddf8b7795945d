"""Reads the model-written schedules, breakdowns and reports in `data`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from zlib import crc32

from engine.lexicon.entries import sections
from engine.plans.model import Activity
from engine.training.outlines import Detail

_REPEAT = re.compile(r"\{([A-Z])=([^}]*)\}")


@dataclass(frozen=True)
class Breakdown:
    activity: Activity
    tasks: tuple[str, ...]  # in the order of the work


def data_files(folder: str, suffix: str) -> list[Traversable]:
    found = files("engine.training").joinpath("data", folder).iterdir()
    return sorted((file for file in found if file.name.endswith(suffix)), key=lambda file: file.name)


def _lines(file: Traversable) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(" ; "))))


def _depth(line: str) -> int:
    return (len(line) - len(line.lstrip())) // 2


def _repeated(lines: Sequence[str]) -> Iterator[str]:
    position = 0
    while position < len(lines):
        line, end = lines[position], position + 1
        if not (repeat := _REPEAT.search(line)):
            yield line
        else:
            while end < len(lines) and _depth(lines[end]) > _depth(line):
                end += 1
            block = [line.replace(repeat[0], f"{{{repeat[1]}}}"), *lines[position + 1 : end]]
            for value in repeat[2].split(","):
                yield from _repeated([each.replace(f"{{{repeat[1]}}}", value.strip()) for each in block])
        position = end


def read_schedule(project: str, lines: Sequence[str]) -> Detail:
    activities, wordings, path = list[Activity](), [], list[str]()
    for line in _repeated(lines):
        name, *rest = map(str.strip, line.split("|"))
        path = path[: _depth(line)]
        if not rest:
            path.append(name)
            continue
        number, days = f"A{1000 + 10 * len(activities)}", float(rest[0])
        activities.append(
            Activity(number, number, name, tuple(path), "task" if days else "milestone", duration_days=days)
        )
        wordings.append(_listed(rest[1]) if rest[1:] else ())
    return Detail(project, activities, wordings)


def schedules() -> list[Detail]:
    return [read_schedule(file.name, _lines(file)) for file in data_files("schedules", ".txt")]


def is_held_aside(project: str) -> bool:
    """One schedule in six is kept from the encoders, so that the ranker sees how they do on a new job."""
    return crc32(project.encode()) % 6 == 0


def _activity(title: str, number: int) -> Activity:
    *headings, name = map(str.strip, title.split(" > "))
    return Activity(f"A{number}", f"A{number}", name, tuple(headings))


def breakdowns() -> list[Breakdown]:
    lines = [line.rpartition(" | ") for file in data_files("breakdowns", ".txt") for line in _lines(file)]
    return [Breakdown(_activity(title, n), _listed(tasks)) for n, (title, _, tasks) in enumerate(lines)]


def reported() -> list[Detail]:
    """The scope judge's activities, each with every report of it or of a part."""
    details = []
    for file in data_files("scopes", ".ini"):
        reports: defaultdict[str, list[str]] = defaultdict(list)
        for title, lists in sections(file).items():
            for key, listed in lists.items():
                reports[title] += listed if key == "whole" else listed[1:]
        activities = [_activity(title, number) for number, title in enumerate(reports)]
        details.append(Detail(file.name, activities, list(reports.values())))
    return details
