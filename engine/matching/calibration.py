"""Adjusts the ranker, which has seen only synthetic projects, to real schedules.

The weights were fitted on the development cases; docs/matching.md has the method.
"""

import torch
from scipy.special import expit, softmax

from engine.matching.encoder import Floats
from engine.matching.evidence import Evidence
from engine.matching.ranker import Ranker

_SHARPNESS = 1.4
_BLEND = {"other_stage": -0.85, "ngrams": 0.75, "copies": 0.4, "senses_found": 1.6, "words_in_path": 0.6}
_NONE_SHARPNESS, _NONE_BIAS, _NONE_WORDING = 1.2, 1.0, -1.75
_MOST_DOUBT = 0.35


@torch.inference_mode()
def calibrated(ranker: Ranker, evidence: Evidence) -> tuple[Floats, float]:
    """The shortlist's scores, as log-odds, and the probability that no activity covers the task."""
    raw, uncovered = (values[0].numpy() for values in ranker(*ranker.batch([evidence])))
    features = evidence.features
    scores = _SHARPNESS * raw + sum(weight * features[name] for name, weight in _BLEND.items())
    wording = softmax(scores) @ features["wording"]
    none = expit(_NONE_SHARPNESS * uncovered + _NONE_BIAS + _NONE_WORDING * wording)
    # Servicing a thing is worded much like removing it, so a hint of site life is enough to rule out "sure".
    doubt = min(3 * evidence.about_task["site_life"], _MOST_DOUBT)
    return scores + features["tie"], max(float(none), doubt)
