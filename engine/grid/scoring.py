"""Judges a brief's sentences, and says whether they are enough for a grid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.grid.model import Brief, Evidence, Sentence
from engine.refusal import Refusal

if TYPE_CHECKING:
    from engine.grid.project_scorer import ProjectScorer

_AT_ONCE = 150
_FEWEST, _PLENTY, _LEAST_SHARE = 5, 25, 0.06  # aims with an objective


def score_brief(
    brief: Brief, scorer: "ProjectScorer", on_progress: Callable[[float], None] = lambda share: None
) -> Brief:
    judged: list[Sentence] = []
    for start in range(0, len(brief.sentences), _AT_ONCE):
        batch = brief.sentences[start : start + _AT_ONCE]
        judged += scorer.judge(batch, [brief.headings[each.section] for each in batch])
        on_progress(len(judged) / len(brief.sentences))
    source = replace(brief.source, model=scorer.name, trained=scorer.trained)
    return replace(brief, source=source, sentences=tuple(judged), criteria=scorer.criteria)


def require_evidence(name: str, sentences: Sequence[Evidence]) -> None:
    """A few stray aims in a long document are misreadings. A short one needs aims in half its sentences."""
    aims, count = sum(bool(each.labels) for each in sentences), len(sentences)
    if aims < max(min(_FEWEST, count / 2), min(_PLENTY, _LEAST_SHARE * count)):
        raise Refusal(
            "briefs.too_few_aims" if aims else "briefs.no_objectives", name=name, count=count, aims=aims
        )
