"""Written lists of tasks. Those of the most similar activities stand in GPT-2's prompt, as precedents."""

import json
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from safetensors.numpy import load, save
from sklearn.preprocessing import normalize

from engine.language.text import stem, stems
from engine.matching.encoder import Encoder, Floats, in_context
from engine.matching.gpt2 import Prompter, Tokens
from engine.models.adapters import SHIPPED
from engine.suggesting.subjects import Subject, frame_of

IN_A_PROMPT = 2
_WIDTH = 128  # of the encoder's 384, to keep the file small
_OTHER_FRAME, _SAME_FRAME, _SAME_STOREY = -0.25, 0.05, 0.02  # added to a cosine
_COVERED, _ACTION = 0.15, 0.35  # taken off it where a list has none of the name's words, or another action


@dataclass(frozen=True, slots=True)
class TaskList:
    subject: Subject
    tasks: tuple[str, ...]

    def tokens(self, prompter: Prompter) -> tuple[Tokens, Tokens]:
        return self.subject.tokens(prompter), prompter.steps(self.tasks)


@dataclass(frozen=True, slots=True)
class Near:
    listed: TaskList
    fit: float  # about a cosine


def _read(encoder: Encoder, subjects: Sequence[Subject]) -> tuple[Floats, Floats]:
    """Each one's meaning, and the action that its name gives. Both compare by their product."""
    texts = [(each.name, in_context(each.name, each.headings)) for each in subjects]
    vectors = encoder.embed_remembered([text for both in texts for text in both])
    names, works = (np.array([vectors[both[side]] for both in texts]) for side in (0, 1))
    return normalize(names + 2 * works), np.sqrt(encoder.tag("action", names))


def telling(*texts: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, stems(" ".join(texts)))) - stems("install installation work")


class Precedents:
    def __init__(
        self, lists: Sequence[TaskList], frames: Sequence[str], arrays: Mapping[str, Floats]
    ) -> None:
        self.lists, self._arrays = lists, arrays
        self._frames, self._storeys = np.array(frames), np.array([each.subject.storey for each in lists])

    @classmethod
    def of(cls, encoder: Encoder, lists: Sequence[TaskList]) -> Self:
        meanings, actions = _read(encoder, [each.subject for each in lists])
        axes = np.linalg.eigh(meanings.T @ meanings).eigenvectors[:, -_WIDTH:]
        arrays = {"axes": axes, "meanings": normalize(meanings @ axes), "actions": actions}
        return cls(lists, [frame_of(each.tasks) for each in lists], arrays)

    def to_bytes(self) -> bytes:
        text = zlib.compress(json.dumps([list(map(astuple, self.lists)), self._frames.tolist()]).encode())
        halved = {name: np.ascontiguousarray(each, np.float16) for name, each in self._arrays.items()}
        return save({**halved, "lists": np.frombuffer(text, np.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = load(data)
        rows, frames = json.loads(zlib.decompress(arrays.pop("lists").tobytes()))
        lists = [
            TaskList(Subject(name, tuple(above), *rest), tuple(tasks)) for (name, above, *rest), tasks in rows
        ]
        return cls(lists, frames, {name: each.astype(np.float32) for name, each in arrays.items()})

    def fits(self, encoder: Encoder, subjects: Sequence[Subject]) -> Iterator[Floats]:
        """For each subject, how well every list suits it. Meaning alone tends to lose the step."""
        arrays, (meanings, actions) = self._arrays, _read(encoder, subjects)
        for subject, meaning, action in zip(
            subjects, normalize(meanings @ arrays["axes"]), actions, strict=True
        ):
            fits = arrays["meanings"] @ meaning + _ACTION * (arrays["actions"] @ action - 1)
            if subject.frame:
                fits += np.where(self._frames == subject.frame, _SAME_FRAME, _OTHER_FRAME) * (
                    self._frames != ""
                )
            if subject.storey:
                fits += _SAME_STOREY * (self._storeys == subject.storey)
            yield fits + _COVERED * (self._covering(subject) - 1)

    def nearest(self, encoder: Encoder, subjects: Sequence[Subject], count: int) -> list[list[Near]]:
        """For each subject, the nearest first."""
        found = []
        for fits in self.fits(encoder, subjects):
            best = np.sort(np.argpartition(-fits, count)[:count])
            found.append(
                sorted((Near(self.lists[row], float(fits[row])) for row in best), key=lambda each: -each.fit)
            )
        return found

    @cached_property
    def _rows_with(self) -> dict[str, list[int]]:
        """For each stem, the lists that have it in their name or headings."""
        rows = defaultdict(list)
        for row, each in enumerate(self.lists):
            for word in set(map(stem, " ".join((each.subject.name, *each.subject.headings)).split())):
                rows[word].append(row)
        return dict(rows)

    def rarity(self, word: str) -> float:
        return math.log(len(self.lists) / (len(self._rows_with.get(word, ())) + 3))

    def _covering(self, subject: Subject) -> Floats:
        """The share of the name's words that each list has, with the rare ones counting most."""
        covered, words = np.zeros(len(self.lists), np.float32), telling(subject.name) & self._rows_with.keys()
        for word in words:
            covered[self._rows_with[word]] += self.rarity(word)
        return covered / (sum(map(self.rarity, words)) or 1)


@cache
def shipped_precedents() -> Precedents:
    return Precedents.from_bytes((SHIPPED / "precedents.safetensors").read_bytes())


def prompt_for(prompter: Prompter, subject: Subject, precedents: Sequence[Near]) -> Tokens:
    """The nearest precedent comes last."""
    before = [
        token for each in reversed(precedents) for part in each.listed.tokens(prompter) for token in part
    ]
    return (*before, *subject.tokens(prompter))
