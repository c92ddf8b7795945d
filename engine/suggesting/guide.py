"""The lexicon's steps for the work most like an activity. They steer GPT-2, and give the order."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize

from engine.language.text import normalise, stem
from engine.lexicon.entries import Package, Sequence, fill, packages, sequences
from engine.matching.encoder import Encoder, Floats
from engine.matching.outline import Described

_PACKAGES, _SEQUENCE_STEPS = 4, 4
_SHARPNESS, _LEAST_SHARE = 25.0, 0.08
_TAG_WEIGHT, _STEP_SHARPNESS = 0.025, 3.0
_FIELD_LINES, _FIELD_SHARE = 14, 0.3
_ONE_STEP = ("excavate", "form", "reinforce", "pour", "cure", "strip", "backfill")
_GUESSED_OBJECT = 0.09  # taken off the cosine of steps that were filled with the activity's own words


@dataclass(frozen=True)
class Guide:
    steps: dict[str, float]  # each with a weight of at most 1
    vectors: Floats  # of the steps whose order is known
    order: Floats  # grows as the work goes on
    package: Package | None  # if one clearly is this work
    fit: float  # of the best work and the activity, as a cosine

    def position(self, step: Floats) -> float:
        return float(softmax(40 * self.vectors @ step) @ self.order)


def _object(sequence: Sequence, described: Described) -> str:
    """The family's object that the name, or else its nearest heading, speaks of."""
    for text in (described.name, *reversed(described.context)):
        said = f" {' '.join(map(stem, text.split()))} "
        named = [
            (len(synonym), synonyms[0])
            for synonyms in sequence.objects
            for synonym in synonyms
            # A short synonym, such as "box", means too many things.
            if (len(synonym) > 5 or synonym == synonyms[0])
            and f" {' '.join(map(stem, normalise(synonym).split()))} " in said
        ]
        if named:
            return max(named)[1]
    return ""


def _own_object(sequence: Sequence, name: str) -> str:
    """A piece of concrete in the name's own words, as in "Formwork for Breast Walls"."""
    worked_on = re.search(r" for (?:all |the )?(\w+(?: \w+){0,2})$", name)
    return worked_on[1] if worked_on and sequence.family == "concrete" else ""


def _sequence_steps(described: Described, actions: dict[str, float]) -> list[tuple[list[str], float]]:
    """The likeliest steps of each family, filled with the activity's object, each with a penalty."""
    found = []
    for sequence in sequences():
        known = _object(sequence, described)
        thing = known or _own_object(sequence, described.name)
        for step in sequence.steps:
            texts = [fill(text, thing) for text in step.steps if thing or "{}" not in text]
            if len(texts) > 2:
                doubt = (0.04 if known else _GUESSED_OBJECT) - _TAG_WEIGHT * np.log(
                    actions[step.action] + 0.01
                )
                found.append((actions[step.action] * (1 if known else 0.5), texts, doubt))
    found.sort(key=lambda each: -each[0])
    return [(texts, doubt) for _, texts, doubt in found[:_SEQUENCE_STEPS]]


@cache
def _verbs() -> frozenset[str]:
    firsts = Counter(step.split()[0].lower() for package in packages() for step in package.steps)
    return frozenset(word for word, count in firsts.items() if count >= 4)


def _field_lines(package: Package) -> list[str]:
    """Those of its field wordings that read as one plain instruction."""
    lines = (text for text in package.wordings if text not in package.steps and text not in package.whole)
    plain = [text for text in lines if re.fullmatch(r"[A-Za-z]+(?: [a-z-]+){2,6}", text)]
    return [text for text in plain if text.split()[0].lower() in _verbs()][:_FIELD_LINES]


def guide_for(encoder: Encoder, described: Described, name: Floats, work: Floats) -> Guide:
    activity = (name + 2 * work) / 3
    likely = encoder.tag("package", normalize([activity])[0])[: len(packages())]
    # In the lexicon's order, which within a trade is that of the work.
    numbers = sorted(np.argsort(-likely)[:_PACKAGES])
    nearest = [packages()[number] for number in numbers]
    actions = dict(zip(encoder.labels["action"], encoder.tag("action", name).tolist(), strict=True))
    works = [
        (list(p.steps), -_TAG_WEIGHT * np.log(likely[n] + 0.01))
        for p, n in zip(nearest, numbers, strict=True)
    ]
    works += [(steps, doubt) for steps, doubt in _sequence_steps(described, actions) if steps]
    texts = [text for steps, _ in works for text in steps]
    vectors = encoder.embed([normalise(text) for text in texts])
    of_work = np.repeat(np.arange(len(works)), [len(steps) for steps, _ in works])
    centres = normalize([vectors[of_work == number].mean(0) for number in range(len(works))])
    work_fits = centres @ activity - [doubt for _, doubt in works]
    shares = softmax(_SHARPNESS * work_fits)
    best = int(shares[: len(nearest)].argmax())
    # Different packages follow each other; a sequence's steps run alongside.
    order = np.concatenate([np.arange(len(steps)) / len(steps) for steps, _ in works])
    order += np.where(of_work < len(nearest), 0.15 * (of_work - best), 0)
    kept = shares[of_work] >= _LEAST_SHARE
    lines = _field_lines(nearest[best]) if shares[best] >= _LEAST_SHARE else []
    offered = np.concatenate([vectors[kept], encoder.embed([normalise(text) for text in lines])])
    fits = offered @ activity
    weights = np.concatenate([shares[of_work][kept], np.full(len(lines), shares[best] * _FIELD_SHARE)])
    weights *= np.exp(_STEP_SHARPNESS * fits)
    if (action := max(actions, key=actions.__getitem__)) in _ONE_STEP and actions[action] > 0.7:
        # "Wall Rebar" is one step of a package that also digs and pours.
        weights *= 0.02 + encoder.tag("action", offered)[:, encoder.labels["action"].index(action)] ** 0.5
    steps = dict(zip([*compress(texts, kept), *lines], (weights / weights.max()).tolist(), strict=True))
    return Guide(
        steps,
        vectors[kept],
        order[kept],
        nearest[best] if shares[best] > 0.4 else None,
        float(work_fits.max()),
    )
