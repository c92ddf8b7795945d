"""The words that Whisper is told to expect."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from engine.plans.model import Activity

_NEAREST, _MOST_WORDS = 300, 60


def hints(activities: Sequence[Activity], today: date) -> str:
    """The commonest words of the unfinished activities nearest to today, and of their headings."""

    def distance(activity: Activity) -> tuple[bool, int]:
        return activity.status == "complete", max(((activity.start or today) - today).days, 0)

    near = sorted(activities, key=distance)[:_NEAREST]
    texts = [text for activity in near for text in (activity.name, *activity.wbs)]
    counts = Counter(word.lower() for text in set(texts) for word in re.findall(r"[^\W\d_]{4,}", text))
    return " ".join(sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_WORDS]) + "."
