"""What the scorer sees of a sentence: the encoder's reading of it, and its hashed character n-grams."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize
from transformers import PreTrainedTokenizerBase

BUCKETS = 2**16
_WINDOW_TOKENS = 128
_OVERLAP_TOKENS = 32
_BATCH = 16


def tidy(sentence: str) -> str:
    """One spelling for what differs only in typography. The encoder is cased, and misreads capitals."""
    text = " ".join(unicodedata.normalize("NFKC", sentence).replace("’", "'").split())
    return text.capitalize() if text.isupper() else text


@dataclass(frozen=True)
class Encoder:
    model: torch.nn.Module
    tokenizer: PreTrainedTokenizerBase

    def __post_init__(self) -> None:
        self.tokenizer("ready")  # its first call sets it up, which is not safe on two threads

    def windows(self, text: str) -> list[str]:
        """The text itself or, if it is long, overlapping stretches that cover all of it."""
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        spans = encoded["offset_mapping"]
        if len(spans) <= _WINDOW_TOKENS:
            return [text]
        last = len(spans) - _WINDOW_TOKENS
        starts = [*range(0, last, _WINDOW_TOKENS - _OVERLAP_TOKENS), last]
        return [text[spans[start][0] : spans[start + _WINDOW_TOKENS - 1][1]] for start in starts]

    def pool(self, token_ids: Sequence[Sequence[int]]) -> torch.Tensor:
        """The mean of each text's token vectors."""
        batch = self.tokenizer.pad({"input_ids": [list(ids) for ids in token_ids]}, return_tensors="pt")
        batch = batch.to(next(self.model.parameters()).device)
        mask = batch["attention_mask"].unsqueeze(-1)
        vectors: torch.Tensor = (self.model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
        return vectors.cpu()

    @torch.no_grad()
    def read(self, windows: Sequence[str]) -> torch.Tensor:
        """A vector for each window. Those of like length share a batch, so that little is padding."""
        token_ids = self.tokenizer(list(windows))["input_ids"]
        order = torch.tensor([len(ids) for ids in token_ids]).argsort(stable=True)
        batches = [self.pool([token_ids[row] for row in rows]) for rows in order.split(_BATCH)]
        return torch.cat(batches)[order.argsort()]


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
