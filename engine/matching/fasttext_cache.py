"""Trains a fastText model, or loads the one already trained on the same text."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import fasttext


def trained(model: str, lines: Sequence[str], cache: Path | None, **settings: object) -> Any:
    """`model` is "supervised" or "skipgram"."""
    corpus = "\n".join(Random(0).sample(lines, len(lines)))
    digest = hashlib.sha256(f"{settings}{corpus}".encode()).hexdigest()[:12]
    file = cache / f"{model}-{digest}.bin" if cache else None
    if file and file.exists():
        with suppress(ValueError):
            return fasttext.load_model(str(file))
    with TemporaryDirectory() as scratch:
        Path(scratch, "corpus").write_text(corpus, encoding="utf-8")
        # One thread gives the same vectors every time.
        train = fasttext.train_supervised if model == "supervised" else fasttext.train_unsupervised
        result = train(str(Path(scratch, "corpus")), thread=1, verbose=0, **settings)
    if file:
        with suppress(OSError, ValueError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=file.parent) as scratch:
                result.save_model(str(Path(scratch, file.name)))
                Path(scratch, file.name).replace(file)
    return result
