"""Trains a fastText model, or loads the one already trained on the same text."""

import hashlib
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import fasttext


def _checksum(file: Path) -> str:
    return f"{zlib.crc32(file.read_bytes()):08x}"


def trained(model: str, lines: Sequence[str], cache: Path | None, **settings: object) -> Any:
    """`model` is "supervised" or "skipgram"."""
    corpus = "\n".join(Random(0).sample(lines, len(lines)))
    digest = hashlib.sha256(f"{settings}{corpus}".encode()).hexdigest()[:12]
    for file in cache.glob(f"{model}-{digest}*.bin") if cache else ():
        with suppress(OSError):  # fastText would load a cut file without a word.
            if file.stem.endswith(_checksum(file)):
                return fasttext.load_model(str(file))
            file.unlink()
    with TemporaryDirectory() as scratch:
        Path(scratch, "corpus").write_text(corpus, encoding="utf-8")
        # One thread gives the same vectors every time.
        train = fasttext.train_supervised if model == "supervised" else fasttext.train_unsupervised
        result = train(str(Path(scratch, "corpus")), thread=1, verbose=0, **settings)
    if cache:
        with suppress(OSError, ValueError):
            cache.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=cache) as scratch:
                result.save_model(str(saved := Path(scratch, model)))
                if (
                    saved.stat().st_size
                    > result.get_input_matrix().nbytes + result.get_output_matrix().nbytes
                ):
                    saved.replace(cache / f"{model}-{digest}-{_checksum(saved)}.bin")  # A full disk cuts it.
    return result
