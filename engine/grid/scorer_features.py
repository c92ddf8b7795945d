"""What the scorer sees of a sentence: the encoder's reading of it, and its hashed character n-grams."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from engine.models.packing import summed_states
from engine.models.pieces import Pieces

BUCKETS = 2**16
_WINDOW_TOKENS = 128
_OVERLAP_TOKENS = 32


def tidy(sentence: str) -> str:
    """One spelling for what differs only in typography. The encoder is cased, and misreads capitals."""
    text = " ".join(unicodedata.normalize("NFKC", sentence).replace("’", "'").split())
    return text.capitalize() if text.isupper() else text


@dataclass(frozen=True)
class Encoder:
    model: torch.nn.Module
    tokenizer: Pieces

    def windows(self, text: str) -> list[str]:
        """The text itself or, if it is long, overlapping stretches that cover all of it."""
        spans = self.tokenizer.spans(text)
        if len(spans) <= _WINDOW_TOKENS:
            return [text]
        last = len(spans) - _WINDOW_TOKENS
        starts = [*range(0, last, _WINDOW_TOKENS - _OVERLAP_TOKENS), last]
        return [text[spans[start][0] : spans[start + _WINDOW_TOKENS - 1][1]] for start in starts]

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer.ids(texts, _WINDOW_TOKENS + 8)

    def pool(self, token_ids: Sequence[Sequence[int]]) -> torch.Tensor:
        return summed_states(self.model, token_ids).cpu() / torch.tensor([[len(ids)] for ids in token_ids])

    @torch.no_grad()
    def read(self, windows: Sequence[str]) -> torch.Tensor:
        """The mean of each window's token vectors."""
        return self.pool(self.tokens(windows))


def meanings(heads: Mapping[str, torch.Tensor], vectors: torch.Tensor) -> torch.Tensor:
    """Unit vectors, in which a sentence lies near the description of what it asks for."""
    return torch.nn.functional.normalize((vectors - heads["origin"]) @ heads["projection"])


def match_signs(
    cosines: torch.Tensor, texts: Sequence[str], descriptions: Sequence[str], rarity: torch.Tensor
) -> torch.Tensor:
    """For each sentence and description: their cosine, its gap to the best one, and their shared wording."""
    said, listed = (tf_idf(ngram_counts(each), rarity) for each in (texts, descriptions))
    shared = torch.from_numpy((said @ listed.T).toarray()).float()
    return torch.stack([cosines, cosines - cosines.amax(1, keepdim=True), shared], dim=2)


def directions(vectors: torch.Tensor, centre: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(vectors - centre, dim=1)


def waves(units: torch.Tensor, frequencies: torch.Tensor) -> torch.Tensor:
    """Random Fourier features: a Gaussian kernel that needs no training sentence's vector to be kept."""
    phases = units @ frequencies
    return torch.cat([phases.cos(), phases.sin()], dim=1).div(frequencies.shape[1] ** 0.5)


def ngram_counts(texts: Sequence[str]) -> csr_matrix:
    """N-grams are hashed, and none spans two words, so the weights hold no vocabulary and no word order."""
    hasher = HashingVectorizer(
        analyzer="char_wb",
        ngram_range=(3, 5),
        strip_accents="unicode",
        n_features=BUCKETS,
        alternate_sign=False,
        norm=None,
    )
    return hasher.transform([re.sub(r"\W+", " ", text) for text in texts])


def tf_idf(counts: csr_matrix, rarity: torch.Tensor) -> csr_matrix:
    return normalize(counts.log1p().multiply(rarity.numpy()).tocsr())
