"""Written lists of tasks. Those of the most similar activities stand in GPT-2's prompt, as precedents."""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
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
_COVERED = 0.25  # taken off it where a list has none of the name's words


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


def _meanings(encoder: Encoder, subjects: Sequence[Subject]) -> Floats:
    texts = [(each.name, in_context(each.name, each.headings)) for each in subjects]
    vectors = encoder.embed_remembered([text for both in texts for text in both])
    return np.array([vectors[name] + 2 * vectors[work] for name, work in texts])


class Precedents:
    def __init__(
        self, lists: Sequence[TaskList], frames: Sequence[str], axes: Floats, vectors: Floats
    ) -> None:
        self.lists, self._axes, self._vectors = lists, axes, vectors
        self._frames, self._storeys = np.array(frames), np.array([each.subject.storey for each in lists])

    @classmethod
    def of(cls, encoder: Encoder, lists: Sequence[TaskList]) -> Self:
        meanings = normalize(_meanings(encoder, [each.subject for each in lists]))
        axes = np.linalg.eigh(meanings.T @ meanings).eigenvectors[:, -_WIDTH:]
        return cls(lists, [frame_of(each.tasks) for each in lists], axes, normalize(meanings @ axes))

    def to_bytes(self) -> bytes:
        text = zlib.compress(json.dumps([list(map(astuple, self.lists)), self._frames.tolist()]).encode())
        arrays = {"axes": self._axes, "vectors": self._vectors}
        halved = {name: np.ascontiguousarray(each, np.float16) for name, each in arrays.items()}
        return save({**halved, "lists": np.frombuffer(text, np.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = load(data)
        rows, frames = json.loads(zlib.decompress(arrays["lists"].tobytes()))
        lists = [
            TaskList(Subject(name, tuple(above), *rest), tuple(tasks)) for (name, above, *rest), tasks in rows
        ]
        return cls(lists, frames, arrays["axes"].astype(np.float32), arrays["vectors"].astype(np.float32))

    def nearest(self, encoder: Encoder, subjects: Sequence[Subject], count: int) -> list[list[Near]]:
        """For each subject, the nearest first."""
        found = []
        for subject, meaning in zip(subjects, _meanings(encoder, subjects), strict=True):
            vector = meaning @ self._axes
            fits = self._vectors @ (vector / np.linalg.norm(vector))
            if subject.frame:
                fits += np.where(self._frames == subject.frame, _SAME_FRAME, _OTHER_FRAME) * (
                    self._frames != ""
                )
            if subject.storey:
                fits += _SAME_STOREY * (self._storeys == subject.storey)
            fits += _COVERED * (self._covering(subject) - 1)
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

    def _covering(self, subject: Subject) -> Floats:
        """The share of the name's words that each list has. Meaning alone tends to lose the step."""
        covered, words = (
            np.zeros(len(self.lists), np.float32),
            stems(subject.name) - stems("install installation"),
        )
        for word in words:
            covered[self._rows_with.get(word, [])] += 1 / len(words)
        return covered


@cache
def shipped_precedents() -> Precedents:
    return Precedents.from_bytes((SHIPPED / "precedents.safetensors").read_bytes())


def prompt_for(prompter: Prompter, subject: Subject, precedents: Sequence[Near]) -> Tokens:
    """The nearest precedent comes last."""
    before = [
        token for each in reversed(precedents) for part in each.listed.tokens(prompter) for token in part
    ]
    return (*before, *subject.tokens(prompter))
