"""Keeps what is worked out from a schedule for as long as someone holds that schedule."""

import weakref
from collections.abc import Callable
from typing import TypeVar

from engine.plans.model import Schedule

T = TypeVar("T")


def per_schedule(derive: Callable[[Schedule], T]) -> Callable[[Schedule], T]:
    """Caches by identity, since hashing reads every activity. The result must not refer to the schedule."""
    known: dict[int, T] = {}

    def derived(schedule: Schedule) -> T:
        if id(schedule) not in known:
            known[id(schedule)] = derive(schedule)
            weakref.finalize(schedule, known.pop, id(schedule), None)
        return known[id(schedule)]

    return derived
