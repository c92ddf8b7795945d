"""Cuts text into a BERT's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    spans: list[tuple[int, int]]


class Pieces:
    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # The library has no narrower kind.
            raise ValueError(error) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def of(self, texts: Sequence[str], most: int) -> list[Tokens]:
        """Between its opening and its closing token. What is past `most` is cut."""
        found = ((each.ids, each.offsets) for each in self._tokenizer.encode_batch(list(texts)))
        return [
            Tokens(ids[:-1][: most - 1] + ids[-1:], spans[:-1][: most - 1] + spans[-1:])
            for ids, spans in found
        ]

    def ids(self, texts: Sequence[str], most: int) -> list[list[int]]:
        return [each.ids for each in self.of(texts, most)]

    def spans(self, text: str) -> list[tuple[int, int]]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).offsets)
