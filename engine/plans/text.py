"""Bytes into text, and text into the forms that the readers keep and compare."""

import re
import unicodedata

import chardet

from engine.plans.limits import check
from engine.plans.refusals import NotAPlan
from engine.refusal import Refusal

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise NotAPlan
    try:
        return data.decode(encoding, errors="replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise Refusal("files.unknown_encoding", encoding=encoding) from None


def tidy(text: str) -> str:
    """A name on one line, with single spaces."""
    check("text", len(text))
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation, to look up in a vocabulary."""
    letters = unicodedata.normalize("NFKD", text[:200].casefold()).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[a-z0-9]+|[%#]", letters))
