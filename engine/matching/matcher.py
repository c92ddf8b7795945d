"""The default pipeline: read the task, gather evidence, rank, and say how sure the answer is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from engine.language.trade_words import is_small_talk
from engine.matching.calibration import Bars, tightened
from engine.matching.encoder import OnProgress
from engine.matching.evidence import Evidence, gather
from engine.matching.explain import missing_place, reasons
from engine.matching.index import ScheduleIndex
from engine.matching.judges import Judges
from engine.matching.memory import Memory
from engine.matching.model import NO_RECORD, Candidate, Example, Match, Query, Reason, Record, Verdict
from engine.matching.outline import Outline
from engine.matching.ranker import Ranker
from engine.matching.tasks import Parts, Task, Written, embedded, read_tasks, taken_apart
from engine.matching.ties import tie_breaks
from engine.models.store import ModelStore
from engine.plans.model import Activity

if TYPE_CHECKING:
    from engine.matching.gpt2 import Gpt2

_CERTAIN = 0.99
_TAUGHT = 12.0  # log-odds for the twins of an activity that this very wording was linked to
_CHUNK = 64


@dataclass(frozen=True)
class Ranking:
    rows: list[int]  # best first
    probabilities: list[float]
    none: float
    certain: Reason | None = None  # why the first needs no evidence


class Matcher:
    """The one owner of the models. Projects share it, and bring their own index and links."""

    def __init__(self, store: ModelStore, judges: Judges) -> None:
        self.store, self.judges = store, judges
        self.encoder, self.lumps = judges.encoder, judges.lumps
        self._read: WeakKeyDictionary[ScheduleIndex, dict[Written, Task]] = WeakKeyDictionary()
        self._memories = WeakKeyDictionary[ScheduleIndex, tuple[list[Example], Memory]]()

    @classmethod
    def load(cls, store: ModelStore) -> Self:
        return cls(store, Judges.load(store))

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker.shipped()

    @cached_property
    def gpt2(self) -> "Gpt2":
        from engine.matching.gpt2 import Gpt2  # which imports transformers

        return Gpt2.load(self.store)

    def index(
        self,
        activities: Sequence[Activity],
        cache: str = "",
        on_progress: OnProgress | None = None,
        outline: Outline | None = None,
    ) -> ScheduleIndex:
        """`cache` names the file that keeps its embeddings; successive versions of a schedule share one."""
        return ScheduleIndex(activities, self.judges, self._file(cache), on_progress, outline)

    def _file(self, cache: str) -> Path | None:
        return self.store.cache / f"{cache}.safetensors" if cache and self.store.cache else None

    def match(
        self,
        index: ScheduleIndex,
        queries: Sequence[Query],
        examples: Sequence[Example] = (),
        learned: bytes | None = None,
        limit: int = 5,
        record: Record = NO_RECORD,
    ) -> list[Match]:
        """`learned` is the project's own ranker, if it beat the shipped one."""
        ranker = self.ranker.tuned(learned) or self.ranker
        usual = ranker.calibration.bars
        strict = Bars(tightened(usual.sure, record), usual.none)
        memory, matches = self.memory(index, examples), []
        for start in range(0, len(queries), _CHUNK):
            chunk = queries[start : start + _CHUNK]
            for query, (task, evidence) in zip(chunk, self.weigh(index, chunk, memory), strict=True):
                ranking = self._rank(index, query, task, evidence, memory, ranker)
                bars = usual if ranking.certain else strict
                matches.append(_answer(index, task, evidence, ranking, bars, limit))
        return matches

    def memory(self, index: ScheduleIndex, examples: Sequence[Example], cache: str = "") -> Memory:
        """Built from the links as they stand, so a confirmation counts at once and an undo unlearns."""
        listed, (older, memory) = list(examples), self._memories.get(index) or ([], Memory(index))
        count = len(listed) - len(older)
        if count < 0 or listed[count:] != older:  # Most often there are only newer links.
            count, memory = len(listed), Memory(index)
        if newer := [each for each in listed[:count] if each.key is None or each.key in index.row_of]:
            known = self._read.setdefault(index, {})
            new = [(each.text, each.context) for each in newer if (each.text, each.context) not in known]
            known.update(zip(new, read_tasks(new, index, self.encoder, self._file(cache)), strict=True))
            self.encoder.lent[index].update((known[each].sentence, known[each].vector) for each in new)
            memory = memory.with_newer(
                [(known[e.text, e.context], index.row_of.get(e.key or "")) for e in newer]
            )
        self._memories[index] = listed, memory
        return memory

    def read_ahead(self, tasks: Sequence[tuple[ScheduleIndex, str]]) -> None:
        """Encodes tasks of any projects together, so that matching each one need not call the model."""
        self._encode(parts := [taken_apart((text, ()), index) for index, text in tasks])
        self.judges.cross.read_remembered([each.sentence for each in parts])

    def _encode(self, tasks: Sequence[Parts]) -> None:
        """In one pass of each encoder, which remembers them."""
        self.encoder.embed_remembered(
            [text for each in tasks for text in (each.sentence, each.step, *each.words)]
        )
        self.judges.multilingual.embed_remembered([each.sentence for each in tasks])

    def weigh(
        self, index: ScheduleIndex, queries: Sequence[Query], memory: Memory
    ) -> Iterator[tuple[Task, Evidence]]:
        parts = [taken_apart((query.text, query.context), index) for query in queries]
        self._encode(parts)
        tasks = embedded(parts, self.encoder)
        for query, task in zip(queries, tasks, strict=True):
            yield task, gather(task, index, memory, self.judges, tie_breaks(index, query))

    def _rank(
        self,
        index: ScheduleIndex,
        query: Query,
        task: Task,
        evidence: Evidence,
        memory: Memory,
        ranker: Ranker,
    ) -> Ranking:
        scores, none = ranker.judge(evidence)
        taught = _taught(index, task, evidence, memory)
        if taught.any():
            scores, none = scores + _TAUGHT * taught, min(none, 1 - _CERTAIN)
        elif any((other.wording, other.place) == (task.wording, task.place) for other in memory.outside):
            none = _CERTAIN
        elif _quotes_a_name(index, task, evidence):
            none = min(none, ranker.calibration.bars.none / 2)
        order = np.argsort(-scores, kind="stable")
        ranking = Ranking(evidence.rows[order].tolist(), ((1 - none) * softmax(scores[order])).tolist(), none)
        if cited := index.ids.cited(query.cited) or index.ids.rows_in(query.text):
            return _settled(ranking, cited, Reason("id"))
        if confirmed := [row for other, row in memory.same_wording(task) if other.place == task.place]:
            return _settled(ranking, list(dict.fromkeys(confirmed)), Reason("confirmed"))
        return ranking


def _taught(index: ScheduleIndex, task: Task, evidence: Evidence, memory: Memory) -> NDArray[np.bool_]:
    """The shortlisted twins of activities linked to this wording, unless their place conflicts."""
    names = [index.name_of[row] for _, row in memory.same_wording(task)]
    elsewhere = evidence.features["place_conflicts"] + evidence.features["loose_conflicts"] > 0
    return np.asarray(np.isin(index.name_of[evidence.rows], names) & ~elsewhere)


def _quotes_a_name(index: ScheduleIndex, task: Task, evidence: Evidence) -> bool:
    here = evidence.rows[evidence.features["place_conflicts"] == 0]
    return any(index.names[name] == task.sentence for name in index.name_of[here])


def _settled(ranking: Ranking, rows: list[int], reason: Reason) -> Ranking:
    rest = {row: p for row, p in zip(ranking.rows, ranking.probabilities, strict=True) if row not in rows}
    probabilities = [_CERTAIN / len(rows)] * len(rows) + [(1 - _CERTAIN) * p for p in rest.values()]
    return Ranking([*rows, *rest], probabilities, (1 - _CERTAIN) * ranking.none, reason)


def _answer(
    index: ScheduleIndex, task: Task, evidence: Evidence, ranking: Ranking, bars: Bars, limit: int
) -> Match:
    verdict = bars.verdict(ranking.probabilities[0], ranking.none)
    candidates = []
    for row, probability in zip(ranking.rows[:limit], ranking.probabilities, strict=False):
        settled = ranking.certain and probability == ranking.probabilities[0]
        why = (ranking.certain,) if ranking.certain and settled else reasons(task, index, evidence, row)
        candidates.append(Candidate(index.activities[row], probability, why))
    open_question = verdict == "ask" and not ranking.certain
    missing = missing_place(task, index, ranking.rows, ranking.probabilities) if open_question else ("", ())
    chatter = not ranking.certain and _is_chatter(task, evidence, verdict)
    return Match(task.text, task.percent, verdict, tuple(candidates), ranking.none, chatter, *missing)


def _is_chatter(task: Task, evidence: Evidence, verdict: Verdict) -> bool:
    if task.place or evidence.features["worded_as_twins"].max() == 1:
        return False
    return is_small_talk(task.work) or (evidence.about_task["chatter"] > 0.5 and verdict == "none")
