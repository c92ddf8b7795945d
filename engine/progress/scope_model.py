"""A linear model of what is left over when a task's words are aligned with an activity's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler
from safetensors.numpy import load
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.feature_extraction import FeatureHasher

from engine.language.text import STOP_WORDS, stem
from engine.language.trade_words import substance, terms_in
from engine.matching.encoder import Encoder, Floats
from engine.matching.lumps import Lumps
from engine.models.adapters import SHIPPED

Pair = tuple[str, str]  # a task, and an activity's name with its headings after bars; or two tasks
Features = dict[str, float]
OUTPUTS = ("whole", "share", "same")
_MOST_WORDS, _ALIKE = 32, 0.7
_HASHER = FeatureHasher(2**17, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Reading:
    whole: float  # the log-odds that a task is all of an activity
    share: float  # of the activity, from 0 to 1, if it is not
    same: float  # the chance that two tasks are one piece of work


def _words(text: str) -> list[str]:
    return text.split()[:_MOST_WORDS] or ["?"]


def _name(text: str) -> str:
    return text.partition(" | ")[0]


def _weights(words: Sequence[str]) -> Floats:
    return np.array([substance(word) * (word not in STOP_WORDS) for word in words], np.float32)


def _aligned(task: str, activity: str, vectors: Mapping[str, Floats]) -> Features:
    """What the activity does not explain of the task, and what the task leaves out of its name."""
    name, said, listed = _name(activity), _words(task), _words(activity)
    own = listed[: len(_words(name))]
    said_vectors, listed_vectors = (np.array([vectors[word] for word in words]) for words in (said, listed))
    meant = np.clip((said_vectors @ listed_vectors.T - 0.3) / 0.5, 0, 1)
    spelt = process.cdist(list(map(stem, said)), list(map(stem, listed)), scorer=JaroWinkler.similarity)
    spelt = np.clip((spelt - 0.75) * 4, 0, 1)
    alike, weights, own_weights = np.maximum(meant, spelt), _weights(said), _weights(own)
    extra, covered = weights * (1 - alike.max(1)), alike.max(0)[: len(own)]
    kin = said_vectors @ vectors[name]
    shape = [
        "NAME"
        if row[: len(own)].max() > _ALIKE
        else "HEADING"
        if row.max() > _ALIKE
        else f"~{word}"
        if near > _ALIKE
        else word
        for word, row, near in zip(said, spelt, meant[:, : len(own)].max(1), strict=True)
    ]
    tokens = [*shape, *map(" ".join, pairwise(["<", *shape, ">"])), f"name:{name}"]
    tokens += [
        f"{'said' if found > _ALIKE else 'unsaid'}:{word}" for word, found in zip(own, covered, strict=True)
    ]
    measures = {
        "extra": np.log1p(extra.sum()),
        "most extra": extra.max(),
        "extra of its kind": (extra * kin).max(),
        "extra of another kind": (extra * (1 - kin)).max(),
        "in the name": weights @ alike[:, : len(own)].max(1) / (weights.sum() + 0.1),
        "of its kind": weights @ kin / (weights.sum() + 0.1),
        "covered": own_weights @ covered / (own_weights.sum() + 0.1),
        "left out": np.log1p(own_weights @ (1 - covered)),
        "first covered": covered[0],
        "last covered": covered[-1],
        "least covered": covered.min(),
        "task words": len(said) / 10,
        "name words": len(own) / 6,
        "always": 1,
    }
    added = {f"adds:{stem(word)}": 0.5 for word, row in zip(said, spelt, strict=True) if row.max() <= _ALIKE}
    measured = {f"#{key}": float(value) for key, value in measures.items()}
    return dict.fromkeys(tokens, len(tokens) ** -0.5) | added | measured


def _from_lexicon(encoder: Encoder, lumps: Lumps, tasks: Floats, names: Floats) -> dict[str, Floats]:
    """For each pair: whether both are of one package, action and trade, and whether the name is a lump."""
    found = {"meaning": (tasks * names).sum(1)}
    for head in ("package", "action", "trade"):
        one, other = encoder.tag(head, tasks), encoder.tag(head, names)
        found |= {
            head: np.sqrt((one * other).sum(1)),
            f"task {head}": one.max(1),
            f"name {head}": other.max(1),
        }
    takes_in = lumps.taken_in(names)
    return found | {
        "taken in": (takes_in * encoder.tag("package", tasks)).sum(1),
        "lump": np.log1p(takes_in.sum(1)) / 3,
    }


def _features(encoder: Encoder, lumps: Lumps, pairs: Sequence[Pair]) -> Iterator[Features]:
    texts = [text for one, other in pairs for text in (one, _name(other), *_words(one), *_words(other))]
    vectors = encoder.embed_remembered(texts)
    tasks = np.array([vectors[task] for task, _ in pairs])
    names = np.array([vectors[_name(activity)] for _, activity in pairs])
    known = _from_lexicon(encoder, lumps, tasks, names)
    for number, (task, activity) in enumerate(pairs):
        said, named = set(terms_in(task)), set(terms_in(_name(activity)))
        yield {
            **_aligned(task, activity, vectors),
            **{f"#{key}": float(values[number]) for key, values in known.items()},
            "#shared terms": len(said & named) / (len(named) + 0.5),
            "#extra terms": len(said - named) / 3,
            "#terms left out": len(named - said) / 3,
        }


def features(encoder: Encoder, lumps: Lumps, pairs: Sequence[Pair]) -> csr_matrix:
    return _HASHER.transform(_features(encoder, lumps, pairs))


@dataclass(frozen=True)
class ScopeModel:
    encoder: Encoder
    lumps: Lumps
    weights: Floats  # a column for each of `OUTPUTS`

    @classmethod
    def load(cls, encoder: Encoder, lumps: Lumps, stored: bytes | None = None) -> Self:
        arrays = load(stored or (SHIPPED / "scope.safetensors").read_bytes())
        return cls(encoder, lumps, np.column_stack([arrays[name] for name in OUTPUTS]).astype(np.float32))

    def read_ahead(self, tasks: Iterable[str]) -> None:
        self.encoder.embed_remembered([text for task in tasks for text in (task, *_words(task))])

    def read(self, pairs: Sequence[Pair]) -> list[Reading]:
        if not pairs:
            return []
        rows = (features(self.encoder, self.lumps, pairs) @ self.weights).tolist()
        return [Reading(whole, share, float(expit(same))) for whole, share, same in rows]
