"""Finds activity ids in a message."""

import re
from collections.abc import Sequence

from engine.language.places import LOOSE, Gazetteer
from engine.plans.model import Activity, ids_listed

_TOKEN = re.compile(r"(#\s?|\bid\b[\s:#.]*)?([^\s,;:()\[\]\"“”#]+)", re.IGNORECASE)


class IdFinder:
    def __init__(self, activities: Sequence[Activity], gazetteer: Gazetteer) -> None:
        self._rows = {activity.id.casefold(): row for row, activity in enumerate(activities)}
        self._gazetteer = gazetteer

    def cited(self, written: str) -> list[int]:
        """The activities of something known to hold ids. None, unless the schedule has them all."""
        ids = dict.fromkeys(ids_listed(written, self._rows))
        return [self._rows[each] for each in ids] if ids.keys() <= self._rows.keys() else []

    def rows_in(self, text: str) -> list[int]:
        """An id of letters and digits counts unless it reads as a place; others need `#` or `id`."""
        if (whole := self._row(text.strip(), marked=False)) is not None:
            return [whole]
        spans = self._gazetteer.locate(text).spans if "#" in text else ()
        rows = []
        for match in _TOKEN.finditer(text):
            # The "#" of "Pour #3" and "Zone # 2" numbers a place, and that of "#5 rebar" a bar size.
            numbers_a_place = any(start < match.start() < end for start, end, _ in spans)
            bar_size = re.match(
                r"\s?(?:re)?bars?\b|\s(?:dowels|stone|wire|ties|awg)\b", text[match.end() :], re.I
            )
            marked = bool(match[1]) and not numbers_a_place and not bar_size
            rows.append(self._row(match[2].rstrip(".!?"), marked))
        return [row for row in dict.fromkeys(rows) if row is not None]

    def _row(self, written: str, marked: bool) -> int | None:
        row = self._rows.get(written.casefold())
        if row is None or marked:
            return row
        if re.fullmatch(r"\d{4,}[-.]\d+", written):  # a cost code
            return row
        if not (re.search(r"\d", written) and re.search(r"[^\W\d_]", written)):
            return None
        located = self._gazetteer.locate(written)
        known = self._gazetteer.values
        is_place = any(
            (kind == "level" and len(written) < 4)
            or (kind != LOOSE and values & known.get(kind, frozenset()))
            for kind, values in located.place.items()
        )
        return None if is_place and not located.work else row
