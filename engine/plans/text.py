"""Bytes into text."""

import chardet

from engine.plans.refusals import NotAPlan
from engine.refusal import Refusal

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise NotAPlan
    try:
        return data.decode(encoding, errors="replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise Refusal("files.unknown_encoding", encoding=encoding) from None
