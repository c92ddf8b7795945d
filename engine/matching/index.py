"""A schedule made ready for matching. Work that repeats across floors is embedded and scored once."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr
from sklearn.feature_extraction.text import TfidfVectorizer

from engine.language.trade_words import content_words, terms_in
from engine.matching.encoder import Floats, OnProgress, in_context
from engine.matching.ids import IdFinder
from engine.matching.judges import Judges
from engine.matching.outline import Outline, describe
from engine.matching.place_table import PlaceTable
from engine.matching.spelling import foreign_share
from engine.matching.stages import STAGES
from engine.matching.vector_cache import embed_cached
from engine.matching.vocabulary import Bags, Vocabulary
from engine.plans.model import Activity

T = TypeVar("T", bound=Hashable)
_UNDER_WAY = {"in_progress": 2.0, "complete": 0.0}
SOFT_SCALE = 12.0  # a lump belongs to several packages, so an activity's tags are kept soft


def _distinct(items: Iterable[T]) -> tuple[list[T], NDArray[np.intp]]:
    numbers: dict[T, int] = {}
    rows = np.array([numbers.setdefault(item, len(numbers)) for item in items], np.intp)
    return list(numbers), rows


def _day_numbers(days: Iterable[date | None]) -> NDArray[np.float64]:
    return np.array([day.toordinal() if day else np.nan for day in days])


def _lengths(activities: Sequence[Activity], spans: NDArray[np.float64]) -> Floats:
    """How long each is beside the schedule's usual activity, on a log scale. An unknown length is usual."""
    days = np.array([np.nan if each.duration_days is None else each.duration_days for each in activities])
    logs = np.log1p(np.maximum(np.where(np.isnan(days), spans * 5 / 7, days), 0))
    usual = np.median(logs[logs > 0]) if (logs > 0).any() else 0
    return np.asarray(np.nan_to_num(logs - usual), np.float32)


def _between(start: float, end: float, on_progress: OnProgress | None) -> OnProgress:
    def report(share: float) -> None:
        if on_progress and (share < 1 or end == 1):  # a small schedule reports only that it is done
            on_progress(start + share * (end - start))

    return report


class ScheduleIndex:
    """Activities with one `name` are twins; with one `work`, they also share their nearest headings."""

    def __init__(
        self,
        activities: Sequence[Activity],
        judges: Judges,
        cache: Path | None = None,
        on_progress: OnProgress | None = None,
        outline: Outline | None = None,
    ) -> None:
        encoder, self.activities = judges.encoder, activities
        self.row_of = {activity.key: row for row, activity in enumerate(activities)}
        self.described, self.gazetteer = outline or describe(activities)
        self.ids = IdFinder(activities, self.gazetteer)
        self.places = PlaceTable([each.place for each in self.described])
        self.stage_of = np.array([STAGES.index(each.stage) for each in self.described])
        self.under_way = np.array([_UNDER_WAY.get(each.status or "", 0.5) for each in activities])
        self.starts = _day_numbers(each.start for each in activities)
        self.finishes = _day_numbers(each.finish for each in activities)
        self.names, self.name_of = _distinct(each.name for each in self.described)
        self.works, self.work_of = _distinct(in_context(each.name, each.context) for each in self.described)
        outlines, self.path_of = _distinct(each.headings for each in self.described)
        self.paths = [" ".join(outline) for outline in outlines]
        pairs, self.pair_of = _distinct(zip(self.name_of.tolist(), self.path_of.tolist(), strict=True))
        self.pair_names, self.pair_paths = np.array(pairs).T

        self.words = self._vocabulary(content_words)
        headings = dict.fromkeys(["", *(heading for outline in outlines for heading in outline)])
        numbers = {heading: number for number, heading in enumerate(headings)}
        self.headings = Bags([[self.words.number.get(w, 0) for w in content_words(each)] for each in numbers])
        self.path_headings = Bags([[numbers[heading] for heading in outline] for outline in outlines])
        self.terms = self._vocabulary(terms_in)
        self.ngrams = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, dtype=np.float32
        )
        ngrams = self.ngrams.fit_transform([*self.names, *self.paths, "none"])
        self.name_ngrams = ngrams[: len(self.names)].T.tocsr()
        self.path_ngrams = ngrams[len(self.names) : -1].T.tocsr()

        texts, rows = _distinct([*self.names, *self.works, *self.words.words])
        vectors = embed_cached(encoder, texts, cache, _between(0, 0.5, on_progress))[rows]
        parts = np.split(vectors, np.cumsum([len(self.names), len(self.works)]))
        self.name_vectors, self.work_vectors, self.word_vectors = parts
        self.word_vectors[0] = 0
        encoder.lent[self] = dict(
            zip(
                [*self.names, *self.words.words[1:]],
                [*self.name_vectors, *self.word_vectors[1:]],
                strict=True,
            )
        )
        other_cache = cache and cache.with_suffix(".multilingual.safetensors")
        self.multilingual_vectors = embed_cached(
            judges.multilingual, self.works, other_cache, _between(0.5, 1, on_progress)
        )
        self.work_packages = encoder.tag("package", self.work_vectors, SOFT_SCALE)
        self.name_actions = encoder.tag("action", self.name_vectors)
        self.work_trades = encoder.tag("trade", self.work_vectors)
        self._trades = encoder.labels["trade"]
        self.name_takes_in = judges.lumps.taken_in(self.name_vectors)
        self.work_subwords = judges.subwords.embed(self.works)
        self.name_wordings = judges.wordings.embed(self.names)
        self.lengths = _lengths(activities, self.finishes - self.starts + 1)
        self.name_sizes = np.array([len(content_words(name)) for name in self.names], np.float32)
        self.work_breadths = entr(self.work_packages).sum(1)
        self.foreign = foreign_share(self.words.words[1:])

    def twins(self, row: int) -> NDArray[np.intp]:
        """The activities with the same name, including this one."""
        return np.flatnonzero(self.name_of == self.name_of[row])

    def trade_of(self, row: int) -> str:
        return self._trades[int(self.work_trades[self.work_of[row]].argmax())]

    def _vocabulary(self, split: Callable[[str], list[str]]) -> Vocabulary:
        names, paths = [split(name) for name in self.names], [split(path) for path in self.paths]
        return Vocabulary(names, paths, Counter(word for text in (*names, *paths) for word in text))
