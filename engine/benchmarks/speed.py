"""Times the matcher, the suggester and the scorer beside plain baselines, with the models loaded."""

import logging
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from importlib.resources import files
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import GPT2LMHeadModel

from engine.grid.criteria import built_in
from engine.grid.examples import written_examples
from engine.grid.project_scorer import ProjectScorer
from engine.grid.reading.briefs import read_paragraph
from engine.grid.scorer import Scorer
from engine.grid.scoring import score_brief
from engine.language.reader import Reader
from engine.language.tagger import Tagger
from engine.matching import gpt2
from engine.matching.encoder import BASE, MAX_TOKENS, MULTILINGUAL
from engine.matching.index import ScheduleIndex
from engine.matching.matcher import Matcher
from engine.matching.model import Query
from engine.models.store import ModelStore
from engine.plans.model import Activity
from engine.speech.audio import RATE, decode
from engine.speech.hints import hints
from engine.speech.whisper import Listener
from engine.suggesting.generating import TOP_K, TOP_P
from engine.suggesting.model import Wanted
from engine.suggesting.suggester import Suggester
from engine.training.projects import Project

log = logging.getLogger(__name__)
ACTIVITIES, PAPER_SIZE, LARGE, DISTINCT = 4_217, 2_000, 40_000, 4_000
_PAPER_SAMPLES = 50
Figures = dict[str, float]


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def _median(works: Iterable[Callable[[], object]]) -> float:
    return statistics.median(map(_seconds, works))


def _resized(activities: Sequence[Activity], size: int) -> list[Activity]:
    """Cut short, or repeated as further phases of the same job."""
    copies = (
        replace(a, key=f"{n}/{a.key}", wbs=(f"Phase {n}", *a.wbs)) for n in count(2) for a in activities
    )
    return [*activities[:size], *islice(copies, max(size - len(activities), 0))]


@torch.inference_mode()
def _stock_pass(store: ModelStore, name: str, texts: Sequence[str]) -> float:
    """In batches of like length, as sentence-transformers does."""
    model, tokenizer, ordered = store.base(name), store.tokenizer(name), sorted(texts, key=len)
    torch.nn.Module.to(model, store.device)
    settings: dict[str, Any] = {
        "padding": True,
        "truncation": True,
        "max_length": MAX_TOKENS,
        "return_tensors": "pt",
    }
    batches = (ordered[start : start + 32] for start in range(0, len(ordered), 32))
    return _seconds(
        lambda: [model(**tokenizer(each, **settings).to(store.device))[0].sum() for each in batches]
    )


class Bench:
    def __init__(self, store: ModelStore, activities: Sequence[Activity] = ()) -> None:
        """Without activities, it makes a synthetic project."""
        self._project = Project(Random("bench"), held_aside=True)
        self._activities = activities or _resized(self._project.activities, ACTIVITIES)
        self._matcher = Matcher.load(store)
        self._stock = (
            GPT2LMHeadModel.from_pretrained(store.locate(gpt2.BASE), dtype=torch.float32)
            .to(store.device)
            .eval()
        )

    def _unseen(self, number: int) -> list[Query]:
        return [Query(self._project.case().text) for _ in range(number)]

    def _one_task(self, index: ScheduleIndex) -> float:
        return _median(partial(self._matcher.match, index, [query]) for query in self._unseen(40))

    def matching(self) -> Figures:
        matcher, activities = self._matcher, self._activities
        log.info("Indexing %d activities", len(activities))
        with TemporaryDirectory() as scratch:
            build = partial(ScheduleIndex, judges=matcher.judges, cache=Path(scratch, "vectors"))
            first, cached = _seconds(partial(build, activities)), _seconds(partial(build, activities))
            index, large = build(activities), build(_resized(activities, LARGE))
            paper_sized = build(_resized(activities, PAPER_SIZE))
        log.info("Matching")
        one, at_large = self._one_task(index), self._one_task(large)
        baseline = _median(partial(self._plain_pairs, query.text) for query in self._unseen(5))
        return {
            "activities": len(activities),
            "first_indexing_s": first,
            "cached_indexing_s": cached,
            "one_task_ms": 1000 * one,
            "25_plain_gpt2_pairs_ms": 1000 * baseline,
            "times_faster_than_plain_pairs": baseline / one,
            "50_tasks_2000_activities_s": _seconds(partial(matcher.match, paper_sized, self._unseen(50))),
            "one_task_40000_activities_ms": 1000 * at_large,
            "times_slower_at_40000": at_large / one,
        }

    def indexing(self) -> Figures:
        """Each name is different. The baseline is transformers' own fp32 pass over the same texts."""
        log.info("Indexing %d distinct names", DISTINCT)
        project, store, names = self._project, self._matcher.store, dict[str, None]()
        while len(names) < DISTINCT:
            names[f"{project.case().text} {Random(len(names)).choice(project.activities).name}"[:60]] = None
        activities = [
            replace(a, name=name) for a, name in zip(_resized(self._activities, DISTINCT), names, strict=True)
        ]
        start, processor = time.perf_counter(), time.process_time()
        index = self._matcher.index(activities)
        ours, processor = time.perf_counter() - start, time.process_time() - processor
        texts = {BASE: [*index.names, *index.works, *index.words.words], MULTILINGUAL: index.works}
        stock = sum(_stock_pass(store, name, list(dict.fromkeys(rows))) for name, rows in texts.items())
        return {
            "4000_distinct_names_s": ours,
            "4000_distinct_names_cpu_s": processor,
            "stock_fp32_pass_s": stock,
            "times_faster_than_stock_pass": stock / ours,
        }

    @torch.inference_mode()
    def _plain_pairs(self, task: str) -> None:
        prompter = self._matcher.gpt2.prompter
        pairs = [
            prompter.activity(a.name, a.wbs) + prompter.task(task)
            for a in Random(task).choices(self._activities, k=25)
        ]
        self._stock.transformer(
            pad_sequence([torch.tensor(pair) for pair in pairs], batch_first=True).to(self._stock.device)
        )

    def suggesting(self) -> Figures:
        log.info("Suggesting")
        index = self._matcher.index(self._activities)
        work = [
            a
            for a, described in zip(self._activities, index.described, strict=True)
            if described.stage == "work"
        ]
        warm_up, *chosen = Random(0).choices(work or self._activities, k=8)
        different = list(
            {index.work_of[index.row_of[each.key]]: each for each in work or self._activities}.values()
        )

        def suggest(*activities: Activity) -> None:
            suggester = Suggester(self._matcher, lambda: Reader(Tagger.load(self._matcher.store)), index)
            list(suggester.suggest([Wanted(each) for each in activities]))

        suggest(warm_up)
        ours = _median(partial(suggest, activity) for activity in chosen)
        stock = _median(partial(self._stock_generate, activity) for activity in chosen[:3])
        return {
            "five_suggestions_s": ours,
            "stock_generate_s": stock,
            "share_of_stock_generate": ours / stock,
            "suggestions_for_100_different_activities_s": _seconds(
                partial(suggest, *Random(0).sample(different, min(100, len(different))))
            ),
        }

    def voice(self) -> Figures:
        """The baseline is the note's own length."""
        log.info("Transcribing")
        note, listener = (
            files("engine.speech").joinpath("sample.ogg").read_bytes(),
            Listener(self._matcher.store),
        )
        expected = hints(self._activities, date.today())
        return {
            "voice_note_length_s": len(decode(note)) / RATE,
            "voice_note_transcribed_s": _median([lambda: listener.transcribe(decode(note), expected)] * 3),
        }

    def grid(self) -> Figures:
        """The bundled sentences are half as long as a real brief's, so each here is two of them."""
        log.info("Scoring a brief")
        scorer, written = Scorer.load(self._matcher.store), [each.text for each in written_examples()]
        chance = Random(0)
        sentences = [f"{chance.choice(written).rstrip('.')}, {chance.choice(written)}" for _ in range(300)]

        def weigh(paragraph: Sequence[str]) -> None:
            scorer.forget()
            score_brief(read_paragraph("\n\n".join(paragraph)), ProjectScorer(built_in(), scorer))

        weigh(sentences[:5])
        whole = _seconds(partial(weigh, sentences))
        scorer.forget()
        singly = _seconds(lambda: [scorer.score([sentence]) for sentence in sentences])
        return {
            "paragraph_of_5_sentences_s": _median(
                partial(weigh, sentences[n : n + 5]) for n in range(0, 50, 5)
            ),
            "300_sentences_s": whole,
            "300_sentences_one_by_one_s": singly,
        }

    def _stock_generate(self, activity: Activity) -> None:
        """Stock GPT-2 seldom ends a line, so it is stopped at the length of a long task."""
        ids = torch.tensor(
            [self._matcher.gpt2.prompter.activity(activity.name, activity.wbs)], device=self._stock.device
        )
        settings = {
            "top_k": TOP_K,
            "top_p": TOP_P,
            "num_return_sequences": _PAPER_SAMPLES,
        }
        self._stock.generate(
            ids, attention_mask=torch.ones_like(ids), do_sample=True, max_new_tokens=12, **settings
        )
