"""Orders activities that the text cannot tell apart. The text always wins, so stale dates do no harm."""

import numpy as np

from engine.matching.encoder import Floats
from engine.matching.index import ScheduleIndex
from engine.matching.model import Query

_SMALLEST_EVIDENCE = 0.02
_NEAR_DAYS = 30


def tie_breaks(index: ScheduleIndex, query: Query) -> Floats:
    """For every activity: where the sender has been working, then what is under way, then what is due."""
    preference = index.under_way.copy()
    if query.day:
        day = query.day.toordinal()
        days_off = np.maximum(np.maximum(index.starts - day, day - index.finishes), 0)
        preference += np.nan_to_num(_NEAR_DAYS / (_NEAR_DAYS + days_off))
    for age, row in enumerate(index.row_of[key] for key in query.recent if key in index.row_of):
        agrees = index.places.compare(index.places.of(row))["place_agrees"]
        preference += 3 * 0.5**age * agrees[index.places.row_of] / max(agrees.max(), 1)
    return np.asarray(_SMALLEST_EVIDENCE * preference / 9, np.float32)
