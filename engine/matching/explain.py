"""Says why a candidate is there, and what one thing a vague task leaves out."""

import re
from collections.abc import Sequence

import numpy as np

from engine.language.places import LOOSE, Place
from engine.language.text import stem
from engine.language.trade_words import content_words
from engine.matching.evidence import Evidence
from engine.matching.index import ScheduleIndex
from engine.matching.model import Choice, Reason
from engine.matching.place_table import overlap
from engine.matching.tasks import Task

_MOST_CHOICES = 24


def _written(place: Place) -> str:
    return ", ".join(
        f"{kind} {'/'.join(sorted(values))}".removeprefix(f"{LOOSE} ") for kind, values in place.items()
    )


def reasons(task: Task, index: ScheduleIndex, evidence: Evidence, row: int) -> tuple[Reason, ...]:
    def measured(name: str) -> float:
        return float(evidence.everywhere[name][row])

    described = index.described[row]
    own = {stem(word) for word in " ".join((described.name, *described.headings)).split()}
    shared = [word for word in content_words(task.work) if stem(word) in own]
    stated = {kind: values for kind, values in described.place.items() if kind in task.place}
    agreeing = {kind: values for kind, values in stated.items() if overlap(task.place[kind], values)}
    differing = {kind: values for kind, values in stated.items() if kind not in agreeing}
    found = (
        (measured("like_its_tasks") > 0.6, Reason("learnt")),
        (measured("like_its_tasks") <= 0.6 < measured("like_twins_tasks"), Reason("learnt_elsewhere")),
        (measured("package") > 0.3, Reason("package", evidence.package)),
        (bool(shared), Reason("words", ", ".join(shared[:5]))),
        (not shared and measured("package") <= 0.3, Reason("meaning")),
        (bool(agreeing), Reason("same_place", _written(agreeing))),
        (bool(differing), Reason("other_place", _written(differing))),
        (described.stage != "work", Reason(described.stage)),
    )
    return tuple(reason for holds, reason in found if holds)


def missing_place(
    task: Task, index: ScheduleIndex, rows: Sequence[int], probabilities: Sequence[float]
) -> tuple[str, tuple[Choice, ...]]:
    """Where only one kind of place is open: that kind, and the activity for each answer."""
    best = rows[0]
    same_work = sum(
        p for row, p in zip(rows, probabilities, strict=True) if index.work_of[row] == index.work_of[best]
    )
    if same_work < 0.7:
        return "", ()
    fit = index.places.compare(task.place)
    twins = np.flatnonzero(index.work_of == index.work_of[best])
    twins = twins[
        fit["place_conflicts"][index.places.row_of[twins]]
        + fit["loose_conflicts"][index.places.row_of[twins]]
        == 0
    ]
    places = [index.places.of(row) for row in twins]
    open_kinds = {
        kind for place in places for kind in place if any(other.get(kind) != place[kind] for other in places)
    }
    if len(open_kinds) != 1 or (kind := open_kinds.pop()) in task.place or kind == LOOSE:
        return "", ()
    values = ["/".join(sorted(place.get(kind, ()), key=_in_order)) for place in places]
    if not all(values) or len(set(values)) != len(values) or len(values) > _MOST_CHOICES:
        return "", ()
    choices = [Choice(value, index.activities[row]) for value, row in zip(values, twins, strict=True)]
    return kind, tuple(sorted(choices, key=lambda choice: _in_order(choice.value)))


def _in_order(value: str) -> tuple[float, str]:
    number = re.match(r"-?\d+", value)
    return int(number[0]) if number else np.inf, value
