"""A retrained scorer is stored as the agreed labels that it was taught, so that it outlasts any encoder."""

import hashlib
from collections.abc import Collection, Mapping

import numpy as np
from safetensors.numpy import load, save

Agreed = Mapping[str, Collection[str]]  # sentences, with the codes that they state


def _hashed(text: str, codes: Collection[str]) -> int:
    return int.from_bytes(hashlib.sha256("\n".join([text, *sorted(codes)]).encode()).digest()[:7])


def to_bytes(taught: Agreed) -> bytes:
    return save({"lessons": np.array([_hashed(*each) for each in taught.items()], np.int64)})


def taught_among(agreed: Agreed, stored: bytes) -> Agreed:
    """A label that has changed since is no longer taught."""
    lessons = set(load(stored)["lessons"].tolist())
    return {text: codes for text, codes in agreed.items() if _hashed(text, codes) in lessons}
