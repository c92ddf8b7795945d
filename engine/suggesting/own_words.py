"""A project's own tasks, from the same work at another place."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from engine.language.model import Facts
from engine.language.reader import Reader
from engine.matching.index import ScheduleIndex
from engine.matching.model import Example

# The word that "east" leaves behind in "east side".
_SIDE = re.compile(
    r"(?:(?<=east|west)|(?<=north|south)) (?:side|end|face|half|wing|elevation)\b", re.IGNORECASE
)
_DANGLING = re.compile(r"(?:\s+(?:on|in|at|the|of|for|en|el|del|al))+$", re.IGNORECASE)
_LONGEST = 9  # words; more tell a story


def work_in(index: ScheduleIndex, text: str) -> str:
    return _DANGLING.sub("", index.gazetteer.locate(_SIDE.sub("", text)).work)


def names_work(reader: Reader, text: str) -> bool:
    """Whether it is one piece of work, and no news of it: no failure, wait, figure or day."""
    reading = reader.read(text, date.min.replace(year=2000))
    if reading.intent != "work" or len(reading.reports) != 1 or reading.notes:
        return False
    [report] = reading.reports
    # "Hanging board" is read as under way, and still only names the work.
    return report.facts in (Facts(), Facts(under_way=True)) and not (report.others or report.cleared)


def from_twins(
    index: ScheduleIndex, row: int, examples: Sequence[Example], reader: Callable[[], Reader]
) -> Iterator[tuple[str, str]]:
    """Each wording without its place, newest first, and the id of the activity that it was confirmed on."""
    twins = {
        index.activities[twin].key: index.activities[twin].id for twin in index.twins(row) if twin != row
    }
    for example in examples:
        if example.key in twins and not index.ids.rows_in(example.text):
            work = work_in(index, example.text)
            if 0 < len(work.split()) <= _LONGEST and names_work(reader(), example.text):
                yield work[0].upper() + work[1:], twins[example.key]
