"""Puts steps in the order of the work, by where the lexicon has the steps most like them."""

import numpy as np
from scipy.special import softmax

from engine.lexicon.entries import packages, sequences
from engine.matching.encoder import Encoder, Floats
from engine.matching.text import normalise

_NEAREST_PACKAGES = 3


def positions(encoder: Encoder, activity: Floats, steps: Floats) -> Floats:
    """For each step, a number that grows as the work goes on. Packages are listed in that order too."""
    likely = encoder.tag("package", np.vstack([activity, steps])).sum(0)[: len(packages())]
    nearest = [packages()[number] for number in sorted(np.argsort(-likely)[:_NEAREST_PACKAGES])]
    action = encoder.labels["action"][int(encoder.tag("action", activity).argmax())]
    generic = [step for sequence in sequences() for step in sequence.steps if step.action == action][:3]
    known = [
        (text, (rank + place / len(p.steps)) / len(nearest))
        for rank, p in enumerate(nearest)
        for place, text in enumerate(p.steps)
    ]
    known += [(text, place / len(p.steps)) for p in generic for place, text in enumerate(p.steps)]
    likeness = steps @ encoder.embed([normalise(text) for text, _ in known]).T
    return np.asarray(
        softmax(40 * likeness, axis=1) @ np.array([position for _, position in known]), np.float32
    )
