"""What the activities around one say about it: the kind of frame, and which steps are theirs."""

from collections.abc import Sequence
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from engine.language.text import stems
from engine.matching.encoder import Encoder
from engine.matching.index import ScheduleIndex
from engine.matching.stages import STAGES
from engine.suggesting.precedents import telling
from engine.suggesting.steps import Step
from engine.suggesting.subjects import Subject, frame_of, storey_of

_STRUCTURAL = ("concrete", "rebar", "steel", "precast", "masonry", "carpentry")
_MAY_BE_STRUCTURE = 0.3
_SEARCHED, _VOTES = 400, 5  # rows; and the nearest of them that show a frame
_VERBS = {
    "excavate": "excavate dig",
    "form": "form shutter",
    "reinforce": "reinforce tie",
    "pour": "pour cast concrete",
    **{action: action for action in ("stress", "strip", "backfill", "waterproof", "paint")},
}
_PLAIN = 0.7  # the chance from which an action is taken as meant
_LUMP = 3  # packages that its name takes in
_THEIRS, _LEAD = 0.45, 0.06  # a step's cosine with another activity, and its lead over this one's


def _frame_around(index: ScheduleIndex, row: int) -> str:
    building = index.described[row].place.get("building")
    near = range(max(row - _SEARCHED, 0), min(row + _SEARCHED, len(index.activities)))
    works = (
        index.works[index.work_of[other]]
        for other in sorted(near, key=lambda other: abs(other - row))
        if index.described[other].place.get("building") in (building, None)
    )
    return frame_of(islice((work for work in works if frame_of([work])), _VOTES))


def subject_of(encoder: Encoder, index: ScheduleIndex, row: int) -> Subject:
    described, work = index.described[row], index.work_of[row]
    structural = sum(index.work_trades[work, encoder.labels["trade"].index(trade)] for trade in _STRUCTURAL)
    is_open = structural > _MAY_BE_STRUCTURE and not frame_of([described.name, *described.context])
    return Subject(
        described.name,
        described.context,
        _frame_around(index, row) if is_open else "",
        storey_of(described.place),
    )


def _beside(index: ScheduleIndex, row: int) -> NDArray[np.intp]:
    """Other field work at the same place. Where none is numbered, a heading is the place."""
    place = index.described[row].place
    found = {name: values[index.places.row_of] for name, values in index.places.compare(place).items()}
    agrees = found["place_agrees"] + found["loose_agrees"] >= max(len(place), 1)
    is_sibling = (index.path_of == index.path_of[row]) & (
        found["place_conflicts"] + found["loose_conflicts"] == 0
    )
    is_other = (index.stage_of == STAGES.index("work")) & (index.name_of != index.name_of[row])
    return np.flatnonzero((agrees | is_sibling) & is_other)


def _split_off(encoder: Encoder, index: ScheduleIndex, row: int) -> frozenset[str]:
    """The verbs of the work that has its own activity beside this one, as forms have beside a pour."""
    siblings = [other for other in _beside(index, row) if index.path_of[other] == index.path_of[row]]
    theirs = (index.name_actions[index.name_of[siblings]] > _PLAIN).any(0)
    apart = theirs & (index.name_actions[index.name_of[row]] < 1 - _PLAIN)
    verbs = (_VERBS.get(action, "") for action in compress(encoder.labels["action"], apart))
    return stems(" ".join(verbs)) - stems(index.names[index.name_of[row]])


def without_theirs(encoder: Encoder, index: ScheduleIndex, row: int, steps: Sequence[Step]) -> list[Step]:
    """Leaves out the steps that the schedule has as activities of their own."""
    others, own = np.unique(index.name_of[_beside(index, row)]), index.name_of[row]
    vectors, own_words = index.name_vectors[others], telling(index.names[own], *index.described[row].context)
    worded = [words for other in others if (words := telling(index.names[other])) - own_words]
    # A lump is near all of its steps. Any other activity shares steps with its neighbours, as two pours do.
    lead = -_LEAD if index.name_takes_in[own].sum() >= _LUMP else _LEAD

    split_off = _split_off(encoder, index, row)

    def is_theirs(step: Step) -> bool:
        if stems(step.text.split()[0]) & split_off:
            return True
        bar = max(_THEIRS, max(step.fit, index.name_vectors[own] @ step.vector) + lead)
        return (vectors @ step.vector).max(initial=0) >= bar or any(words <= step.words for words in worded)

    return [step for step in steps if not is_theirs(step)]
