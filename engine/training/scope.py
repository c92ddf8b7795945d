"""Trains the scope judge on what the shipped encoder makes of its pairs."""

from collections.abc import Sequence

import numpy as np
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression, Ridge

from engine.matching.encoder import Encoder
from engine.matching.lumps import Lumps
from engine.progress.scope_model import features
from engine.training.scope_pairs import Example


def train_scope(encoder: Encoder, lumps: Lumps, examples: Sequence[Example]) -> bytes:
    table = features(encoder, lumps, [(each.first, each.second) for each in examples])
    learners = {
        "whole": LogisticRegression(C=2, fit_intercept=False, solver="liblinear"),
        "share": Ridge(alpha=2, fit_intercept=False),
        "same": LogisticRegression(C=1, fit_intercept=False, solver="liblinear"),
    }
    weights = {}
    for name, learner in learners.items():
        known = {
            row: value for row, each in enumerate(examples) if (value := getattr(each, name)) is not None
        }
        learner.fit(table[list(known)], list(known.values()))
        weights[name] = learner.coef_.ravel().astype(np.float16)
    return save(weights)
