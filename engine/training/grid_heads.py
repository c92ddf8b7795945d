"""What is fitted over the scorer's tuned encoder: its objectives, the sway of words, and its calibration."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from engine.grid.examples import Example
from engine.grid.model import EMPHASES, STANCES
from engine.grid.objectives import codes
from engine.grid.scorer_features import (
    Encoder,
    directions,
    match_signs,
    meanings,
    ngram_counts,
    tf_idf,
    tidy,
    waves,
)
from engine.language.text import plain_words
from engine.training.grid_tuning import marks_of
from engine.training.tenders import Question, Tender

Heads = dict[str, torch.Tensor]
_FREQUENCIES, _RIDGE, _BIAS_VARIANCE, _OF_WORDING = 4096, 1.0, 0.1, 3.0
# Set on held-out sentences, because scores of training sentences are too sure. See `probabilities`.
_CALIBRATION = {"slope": 12.0, "rivalry": 2.0, "offset": -3.8, "gate_slope": 20.0, "gate_middle": 0.58}


def rarity_of(texts: Sequence[str]) -> torch.Tensor:
    return torch.log((1 + len(texts)) / (1 + torch.from_numpy(ngram_counts(texts).getnnz(axis=0)))) + 1


def objective_heads(
    examples: Sequence[Example], vectors: torch.Tensor, rarity: torch.Tensor, seed: int
) -> Heads:
    """One ridge regression over the tuned encoder's vectors and the n-grams, solved through its kernel."""
    centre, truth = vectors.mean(0), marks_of(examples, codes()).float()
    noise = torch.randn(vectors.shape[1], _FREQUENCIES, generator=torch.Generator().manual_seed(seed))
    frequencies = noise * 2**0.5
    meaning = waves(directions(vectors, centre), frequencies)
    wording = tf_idf(ngram_counts([tidy(each.text) for each in examples]), rarity)
    shared = torch.from_numpy((wording @ wording.T).toarray()).float()
    kernel = meaning @ meaning.T + _OF_WORDING * shared + _BIAS_VARIANCE
    states_any = truth.amax(1, keepdim=True)
    # The briefs' aims are labelled less as the paper's authors would, so they are trusted less.
    noises = torch.tensor([2 * _RIDGE if each.stance else _RIDGE / 1.5 for each in examples])
    duals = torch.linalg.solve(kernel + noises.diag(), torch.cat([truth, states_any], dim=1))
    return {
        "centre": centre,
        "frequencies": frequencies,
        "waves": meaning.T @ duals,
        "ngrams": _OF_WORDING * torch.from_numpy(wording.T @ duals.numpy()).float(),
        "bias": _BIAS_VARIANCE * duals.sum(0),
        "calibration": torch.tensor(list(_CALIBRATION.values())),
    }


def _sway(wording: csr_matrix, classes: Sequence[int], looseness: float) -> torch.Tensor:
    """How far each n-gram moves the odds of each class."""
    return torch.from_numpy(
        LogisticRegression(C=looseness, fit_intercept=False, max_iter=200).fit(wording, classes).coef_.T
    ).float()


def word_heads(examples: Sequence[Example], rarity: torch.Tensor) -> Heads:
    """Fitted apart from the encoder, which knows its training sentences too well to need them."""

    def worded(texts: Sequence[str]) -> csr_matrix:
        return tf_idf(ngram_counts(list(map(tidy, texts))), rarity)

    known = [replace(each, stance=each.stance or "aim") for each in examples if each.stance or each.labels]
    titled, weighed = [each for each in known if each.title], [each for each in known if each.emphasis]
    return {
        "stance_words": _sway(worded([e.text for e in known]), [STANCES.index(e.stance) for e in known], 10),
        "stance_titles": _sway(
            worded([e.title for e in titled]), [STANCES.index(e.stance) for e in titled], 0.5
        ),
        "emphasis_words": _sway(
            worded([e.text for e in weighed]), [list(EMPHASES).index(e.emphasis) for e in weighed], 10
        ),
    }


def match_head(encoder: Encoder, heads: Mapping[str, torch.Tensor], unseen: Sequence[Tender]) -> Heads:
    """The weights of `match_signs`, and then a bias."""
    signs, marks = [], []
    for tender in unseen:
        aims = [each for each in tender.examples if each.has_labels]
        texts = [tidy(each.text) for each in aims], list(map(tidy, tender.objectives.values()))
        said, listed = (meanings(heads, encoder.read(each)) for each in texts)
        signs.append(match_signs(said @ listed.T, *texts, heads["rarity"]).flatten(0, 1))
        marks.append(marks_of(aims, list(tender.objectives)).flatten())
    fit = LogisticRegression(C=100).fit(torch.cat(signs).numpy(), torch.cat(marks).numpy())
    return {"match": torch.from_numpy(np.append(fit.coef_, fit.intercept_)).float()}


def frame_words(questions: Sequence[Question]) -> list[str]:
    """The words that ask, as against those that name what is asked about."""
    framing = Counter(word for each in questions if each.subjects for word in plain_words(each.frame))
    naming = Counter(
        word for each in questions for subject in each.subjects for word in plain_words(subject.text)
    )
    return sorted(word for word, uses in framing.items() if uses > naming[word])
