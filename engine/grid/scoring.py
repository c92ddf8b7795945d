"""Labels a brief's sentences: with the trained scorer, or from the descriptions of other objectives."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from engine.grid.criteria import built_in
from engine.grid.model import Brief, Criterion, Labels

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from engine.grid.scorer import Scorer

_AT_ONCE = 128
# Cosines: the least that counts, and how near to the sentence's best another objective must come.
_NEAR, _OF_BEST = 0.35, 0.85


def score_brief(
    brief: Brief,
    scorer: "Scorer",
    own: Sequence[Criterion] = (),
    on_progress: Callable[[float], None] = lambda share: None,
) -> Brief:
    label: Callable[[Sequence[str]], list[Labels]] = scorer.score
    if own:
        described = scorer.embed([f"{each.name['it']}. {each.description['it']}" for each in own])
        label = partial(_by_description, scorer, [each.code for each in own], described)
    texts = sorted({sentence.text for sentence in brief.sentences}, key=lambda text: (len(text), text))
    labels: dict[str, Labels] = {}
    for start in range(0, len(texts), _AT_ONCE):
        batch = texts[start : start + _AT_ONCE]
        labels |= zip(batch, label(batch), strict=True)
        on_progress(len(labels) / len(texts))
    return replace(
        brief,
        source=replace(brief.source, model=scorer.name, trained=not own),
        sentences=tuple(replace(sentence, labels=labels[sentence.text]) for sentence in brief.sentences),
        criteria=tuple(own) or built_in(),
    )


def _by_description(
    scorer: "Scorer", codes: list[str], described: "NDArray[np.float32]", texts: Sequence[str]
) -> list[Labels]:
    return [
        {
            code: round(min(cosine, 1.0), 4)
            for cosine, code in sorted(zip(cosines, codes, strict=True), reverse=True)
            if cosine >= max(_NEAR, _OF_BEST * max(cosines)) and any(map(str.isalpha, text))
        }
        for text, cosines in zip(texts, (scorer.embed(texts) @ described.T).tolist(), strict=True)
    ]
