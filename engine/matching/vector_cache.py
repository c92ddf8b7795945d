"""Keeps a schedule's embeddings on disk, by model and text, so that an update embeds only what changed."""

import hashlib
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from engine.matching.encoder import Encoder, Floats, OnProgress


def _checksum(keys: NDArray[np.int64], vectors: NDArray[np.float16]) -> NDArray[np.int64]:
    return np.array([zlib.crc32(keys.tobytes()), zlib.crc32(vectors.tobytes())], np.int64)


def embed_cached(
    encoder: Encoder, texts: Sequence[str], file: Path | None, on_progress: OnProgress | None
) -> Floats:
    """The file then holds exactly these texts. A damaged or unwritable one costs only time."""
    digests = (hashlib.blake2b(f"{encoder.name} {text}".encode(), digest_size=8).digest() for text in texts)
    keys = np.frombuffer(b"".join(digests), np.int64)
    known = {}
    if file:
        with suppress(OSError, SafetensorError, KeyError):
            stored = load_file(file)
            if (stored["checksum"] == _checksum(stored["keys"], stored["vectors"])).all():
                known = dict(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    missing = {key: text for key, text in zip(keys.tolist(), texts, strict=True) if key not in known}
    known.update(
        zip(missing, encoder.embed(list(missing.values()), on_progress).astype(np.float16), strict=True)
    )
    vectors = np.stack([known[key] for key in keys.tolist()])
    if file and missing:
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=file.parent, delete=False) as part:
                part.write(
                    save({"keys": keys.copy(), "vectors": vectors, "checksum": _checksum(keys, vectors)})
                )
            Path(part.name).replace(file)
    return vectors.astype(np.float32)
