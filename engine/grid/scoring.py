"""Labels a brief's sentences, with the shipped scorer or a project's own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from engine.grid.model import Brief, Criterion, Labels

_AT_ONCE = 128


class Labeller(Protocol):
    name: str
    criteria: tuple[Criterion, ...]
    trained: bool

    def score(self, sentences: Sequence[str]) -> list[Labels]: ...


def score_brief(
    brief: Brief, scorer: Labeller, on_progress: Callable[[float], None] = lambda share: None
) -> Brief:
    texts = sorted({sentence.text for sentence in brief.sentences}, key=lambda text: (len(text), text))
    labels: dict[str, Labels] = {}
    for start in range(0, len(texts), _AT_ONCE):
        batch = texts[start : start + _AT_ONCE]
        labels |= zip(batch, scorer.score(batch), strict=True)
        on_progress(len(labels) / len(texts))
    return replace(
        brief,
        source=replace(brief.source, model=scorer.name, trained=scorer.trained),
        sentences=tuple(replace(sentence, labels=labels[sentence.text]) for sentence in brief.sentences),
        criteria=scorer.criteria,
    )
