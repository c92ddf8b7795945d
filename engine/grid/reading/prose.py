"""Tells a paragraph of a brief from a field task, with no model to load.

It weighs the length, and the words by naive Bayes over the bundled brief sentences and the lexicon.
"""

import math
import re
from collections import Counter
from functools import cache
from importlib.resources import files

from engine.language.stated import read_stated
from engine.language.text import fold, stem
from engine.lexicon.entries import packages, site_chat

PARAGRAPH = 0.0
_MOST_PER_WORD, _EVEN_LENGTH = 2.5, 13
_CHAT_REPEATS = 8  # the lexicon has few ways to report work, beside its many kinds of work
# The lexicon is terse, so its want of these words says nothing about a task that is written out in full.
_LINKING = re.compile(
    r"(?:d[ae]|ne|su|a)(?:l|ll[aeo]?|i|gli)|[dl]|di|da|in|con|per|il|l[aeo]|gli|[aeio]|the|of|and"
)


def _stems(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+|\d+|%", fold(text))
    return ["0" if word[0].isdigit() else stem(word) for word in words if not _LINKING.fullmatch(word)]


def _log_odds(language: str, tasks: list[str]) -> dict[str, float]:
    written = files("engine.grid").joinpath("data").iterdir()
    briefs = [file.read_text("utf-8") for file in written if file.name.endswith(f"-{language}.txt")]
    chat = [each for kind in ("frames", "outside", "chatter") for each in site_chat()[kind][language]]
    in_briefs = Counter(_stems(re.sub(r"\[.*", "", "\n".join(briefs))))
    in_tasks = Counter(_stems("\n".join(tasks + _CHAT_REPEATS * chat)))
    brief_words, task_words = in_briefs.total(), in_tasks.total()
    prior = 0.5 / brief_words
    odds = {
        word: math.log((in_briefs[word] / brief_words + prior) / (in_tasks[word] / task_words + prior))
        for word in in_briefs | in_tasks
    }
    return {word: max(-_MOST_PER_WORD, min(value, _MOST_PER_WORD)) for word, value in odds.items()}


@cache
def _evidence() -> list[dict[str, float]]:
    """By language, or Italian itself would look like a sign of a brief."""
    english = [text for package in packages() for text in package.wordings]
    foreign = [text for package in packages() for text in (*package.foreign_wordings, *package.foreign_names)]
    return [_log_odds("en", english), _log_odds("it", foreign)]


def paragraph_odds(text: str) -> float:
    """Above `PARAGRAPH` for a brief's prose."""
    stems, lines = _stems(text), [line for line in text.splitlines() if line.strip()]
    if not stems:
        return -math.inf
    # A list of tasks is as long as one of its lines. A hard-wrapped sentence runs on to its full stop.
    units = (len(re.findall(r"[.;!?](?:\s|$)", text)) or len(lines)) if len(lines) > 1 else 1
    length = len(text.split()) / units
    evidence = max(_evidence(), key=lambda known: sum(each in known for each in stems))
    wording = sum(evidence.get(each, 0.0) for each in stems) / len(stems)
    reports_progress = len(stems) < 40 and read_stated(text).percent is not None
    return 8 * (wording - 0.2) + 4 * math.log(min(length, 30) / _EVEN_LENGTH) - 4 * reports_progress
